#include "protocol/node/hooks.h"

#include "protocol/node/announce.h"
#include "protocol/node/contacts.h"
#include "protocol/node/datagrams.h"

static void introduce(void *context, ls_buffer *to) {
    const ls_node *node = context;
    ls_admission_introduce(&node->admission, &node->epoch, ls_is_spectator(node), to);
}

static ls_result admit(void *context, const ls_key *identity, ls_reader *introduction,
                       ls_error *refusal) {
    const ls_node *node = context;
    bool has_left = node->membership.state == LS_MEMBER_GONE || ls_is_forking(node);
    return ls_admission_judge(&node->admission, node->mesh, has_left ? NULL : &node->epoch,
                              identity, introduction, refusal);
}

static ls_result answered(void *context, const ls_handshake *handshake, ls_error *refusal) {
    ls_node *node = context;
    return ls_admission_take_answer(&node->admission, &node->mesh->credentials, handshake, refusal);
}

/* Whether a refusal from this link ends the match for this peer. A lobby's host ignores refusals. A
 * player believes only another player's, over a link. Any other peer ignores a guest's, once it has
 * an epoch. */
static bool may_put_out(const ls_node *node, const ls_link *link) {
    return !ls_hosts_lobby(node) &&
           (link == NULL ? !ls_is_playing(node)
                         : link->seat != LS_NO_SEAT || node->epoch.number == 0);
}

/* Anyone can forge the refusal of a call, so it ends only a peer that has nothing to lose. */
static void refused(void *context, ls_link *link, const ls_error *refusal) {
    ls_node *node = context;
    if (link == NULL && node->epoch.number == 0) {
        ls_node_fail_with(node, refusal->code, "%s refused the call. %s", node->first_address_text,
                          refusal->text);
    } else if (refusal->code == LS_ERROR_REFUSED && may_put_out(node, link)) {
        ls_node_fail(node, refusal);
    } else if (link != NULL && link->seat != LS_NO_SEAT && refusal->code == LS_ERROR_UNREACHABLE) {
        ls_liveness_give_up(&node->liveness, link->seat);
    }
}

static void explain(void *context, ls_reader *introduction, ls_error *refusal, ls_buffer *answer) {
    const ls_node *node = context;
    ls_admission_explain(&node->admission, introduction, refusal, answer);
}

static bool inquire(void *context, ls_error *refusal, ls_reader *answer) {
    ls_node *node = context;
    ls_admission *admission = &node->admission;
    return node->epoch.number == 0 &&
           ls_inquiry_take(&admission->inquiry, admission->outline, refusal, answer);
}

static bool opened(void *context, ls_link *link) {
    return ls_contact_open(context, link);
}

static void closed(void *context, ls_link *link) {
    ls_contact_close(context, link);
}

static void read_frame(void *context, ls_link *link, uint8_t first, ls_reader *reader) {
    ls_read_frame(context, link, first, reader);
}

ls_mesh_hooks ls_mesh_hooks_of(ls_node *node) {
    return (ls_mesh_hooks){node,   introduce, admit,      answered, refused,
                           opened, closed,    read_frame, explain,  inquire};
}
