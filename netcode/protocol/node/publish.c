#include "protocol/node/publish.h"

#include "protocol/node/status.h"
#include "protocol/wire/epoch_codec.h"

/* Whoever committed an epoch sends it at once; the others only if that seems to have failed. */
#define EPOCH_RELAY_DELAY (120 * LS_MILLISECOND)

/* True once for each version. */
static bool is_news(uint64_t *told, uint64_t version) {
    bool news = *told != version;
    *told = version;
    return news;
}

static bool lacks_epoch(const ls_node *node, const ls_link *link) {
    const ls_peer_info *peer = ls_info_of(link);
    if (!peer->has_status || peer->status.epoch >= node->epoch.number) {
        return false;
    }
    if (peer->status.epoch == 0) {
        return true;
    }
    if (peer->status.round < node->epoch.round && !ls_says(peer, LS_WANTS_LOBBY)) {
        return false;
    }
    return node->committed_here ||
           ls_now(node) - node->adopted_at > EPOCH_RELAY_DELAY + link->gauge.round_trip;
}

static void post_epoch(ls_node *node, ls_link *link) {
    ls_buffer *message = &node->message;
    ls_message_begin(message, LS_MESSAGE_EPOCH);
    ls_write_blob(message, node->epoch_bytes.data, node->epoch_bytes.size);
    /* In one message, so that whoever knows of the players also knows where they are. */
    ls_routing_write_addresses(&node->routing, node->mesh, &node->peers,
                               node->epoch.present | node->epoch.away, link, message);
    ls_link_post(link, LS_CONTROL, message);
}

static void post_ballot(ls_node *node, ls_link *link) {
    const ls_round *round = &node->round;
    ls_contact *to = link->contact;
    if (round->proposer.state != LS_PROPOSER_IDLE &&
        is_news(&to->told_ballot, node->ballot_version)) {
        ls_link_post(link, LS_CONTROL, &round->proposer.message);
    }
    if (round->acceptor.proposer == link->seat && !round->acceptor.owes_promise &&
        is_news(&to->told_promise, node->promise_version)) {
        ls_link_post(link, LS_CONTROL, &round->promise);
    }
}

static void post_news(ls_node *node, ls_link *link, bool has_failed) {
    ls_contact *to = link->contact;
    ls_buffer *message = &node->message;
    if (is_news(&to->told_inventory, node->inventory_version)) {
        ls_inventory_write(message, &node->own.inventory);
        ls_link_post(link, LS_CONTROL, message);
    }
    if (is_news(&to->told_profile, node->profile_version)) {
        ls_message_begin(message, LS_MESSAGE_PROFILE);
        ls_profile_write(message, &node->own.profile);
        ls_write_varint(message, node->own.ready_for);
        ls_write_last_text(message, node->own.build);
        ls_link_post(link, LS_CONTROL, message);
    }
    if (lacks_epoch(node, link) && is_news(&to->told_epoch, node->epoch.number)) {
        post_epoch(node, link);
    }
    /* Before the status that asks to leave, so that it arrives while this peer has its seat. */
    if (has_failed && !to->told_failure) {
        to->told_failure = true;
        ls_failure_write(message, &node->membership.error);
        ls_link_post(link, LS_CONTROL, message);
    }
    if (is_news(&to->told_status, node->status_version)) {
        ls_peer_status_write(message, &node->published);
        ls_link_post(link, LS_CONTROL, message);
    }
    if (ls_unreached_by(link, node->peers.direct) != 0) {
        ls_routing_post_addresses(&node->routing, node->mesh, &node->epoch, &node->peers, link,
                                  message);
    }
    if (link->seat != LS_NO_SEAT) {
        post_ballot(node, link);
    }
}

void ls_publish(ls_node *node) {
    ls_refresh_status(node);
    if (memcmp(&node->published, &node->own.status, sizeof node->published) != 0) {
        node->published = node->own.status;
        node->status_version++;
    }
    bool has_failed = ls_has_failed(node) && ls_is_playing(node) && !ls_has_finished(node);
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        ls_link *link = node->mesh->links[i];
        /* A link that is skipped loses nothing: it gets the newest versions once it has room. */
        if (ls_link_is_live(node->mesh, link) && ls_has_control_room(link)) {
            post_news(node, link, has_failed);
        }
    }
}
