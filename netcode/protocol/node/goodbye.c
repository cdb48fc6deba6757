#include "protocol/node/goodbye.h"

#include "protocol/node/uploads.h"

#define LONGEST_GOODBYE (3 * LS_SECOND)
#define LAST_WORD (500 * LS_MILLISECOND)

void ls_node_leave(ls_node *node) {
    ls_membership_leave(&node->membership, ls_now(node));
}

void ls_node_depart(ls_node *node) {
    ls_error reason;
    ls_error_set(&reason, LS_ERROR_UNREACHABLE, "The peer has closed its match.");
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        ls_mesh_dismiss(node->mesh, node->mesh->links[i], &reason);
    }
    ls_membership_depart(&node->membership);
}

/* Someone in reach still lacks the last epoch, or turns that this peer has. */
static bool is_needed(const ls_node *node) {
    bool is_last = ls_has_finished(node) || node->epoch.present == 0;
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        const ls_link *link = node->mesh->links[i];
        /* A player that is not live may only be in a short outage. */
        bool expected = ls_link_is_live(node->mesh, link) ||
                        (is_last && link->seat != LS_NO_SEAT && ls_link_is_open(link));
        const ls_peer_info *peer = expected ? ls_info_of(link) : NULL;
        if (peer == NULL || peer->status.round != node->epoch.round) {
            continue;
        }
        if (is_last ? peer->pulse.agreed < node->round.frontier.agreed && peer->status.leaving == 0
                    : link->seat != LS_NO_SEAT && peer->status.epoch < node->epoch.number) {
            return true;
        }
    }
    return false;
}

void ls_continue_leaving(ls_node *node) {
    if (node->membership.state != LS_MEMBER_LEAVING) {
        return;
    }
    ls_time waited = ls_now(node) - node->membership.leaving_since;
    bool gives_up_seat = ls_is_playing(node) && !ls_has_finished(node);
    bool waits = gives_up_seat ? node->round.fitness.has_quorum || waited < LAST_WORD
                               : node->epoch.started && is_needed(node);
    ls_time longest =
        ls_has_finished(node) && ls_is_uploading(node) ? 3 * LONGEST_GOODBYE : LONGEST_GOODBYE;
    if (!waits || waited > longest || node->membership.is_alone) {
        ls_node_depart(node);
    }
}
