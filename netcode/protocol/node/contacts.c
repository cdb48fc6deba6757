#include "protocol/node/contacts.h"

#include "base/memory.h"
#include "protocol/node/announce.h"

/* Votes, complaints and acknowledgements belong to one peer in one seat. */
static void change_seat(ls_node *node, ls_link *link, int32_t seat) {
    ls_contact *contact = link->contact;
    ls_flow_reset(&contact->stream, &link->congestion);
    LS_EACH_SEAT (each, ls_only(contact->seat) | ls_only(seat)) {
        ls_votes_forget_voter(&node->round.votes, each);
        ls_proposer_forget_player(&node->round.proposer, each);
    }
    contact->seat = seat;
}

void ls_contacts_bind(ls_node *node) {
    ls_table_bind(&node->peers, node->mesh, &node->epoch, &node->own);
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        ls_link *link = node->mesh->links[i];
        if (link->contact != NULL && link->contact->seat != link->seat) {
            change_seat(node, link, link->seat);
        }
    }
}

bool ls_contact_open(ls_node *node, ls_link *link) {
    const ls_allocator *allocator = node->allocator;
    ls_contact *contact = ls_allocate_raw(allocator, sizeof *contact);
    if (contact == NULL) {
        return false;
    }
    *contact = (ls_contact){.seat = LS_NO_SEAT,
                            .upload.pages_wanted.allocator = allocator,
                            .epoch.allocator = allocator,
                            .ballot.allocator = allocator,
                            .promise.allocator = allocator,
                            .dispute.allocator = allocator,
                            .stream.allocator = allocator};
    ls_peer_init(&contact->peer, link);
    contact->peer.came_banned = ls_epoch_bans(&node->epoch, &contact->peer.info.id);
    ls_flow_reset(&contact->stream, &link->congestion);
    link->contact = contact;
    ls_contacts_bind(node);
    return true;
}

void ls_contact_close(ls_node *node, ls_link *link) {
    ls_contact *contact = link->contact;
    link->closing = true;
    ls_table_remove(&node->peers, node->mesh, link);
    if (contact == NULL) {
        return;
    }
    if (link->seat == LS_NO_SEAT && link->sessions[0].id != 0 &&
        ls_now(node) - link->mutual_at >= node->mesh->silence) {
        ls_routing_lose_guest(&node->routing, link, ls_now(node));
    }
    if (contact->peer.announced) {
        ls_announce_spectator(node, link, false);
    }
    if (node->round.download.source == link->serial) {
        ls_download_stop(&node->round.download);
    }
    change_seat(node, link, LS_NO_SEAT);
    ls_upload_free(&contact->upload);
    ls_buffer_free(&contact->epoch);
    ls_buffer_free(&contact->ballot);
    ls_buffer_free(&contact->promise);
    ls_buffer_free(&contact->dispute);
    ls_release(node->allocator, contact, sizeof *contact);
    link->contact = NULL;
}

ls_link *ls_download_link(const ls_node *node) {
    uint64_t serial = node->round.download.source;
    for (int32_t i = 0; serial != 0 && i < node->mesh->link_count; i++) {
        if (node->mesh->links[i]->serial == serial) {
            return node->mesh->links[i];
        }
    }
    return NULL;
}

void ls_node_stop_download(ls_node *node) {
    ls_link *link = ls_download_link(node);
    if (link != NULL && ls_link_is_open(link)) {
        ls_catch_up_begin_reply(&node->message, LS_MESSAGE_CATCH_UP_STOP, node->round.download.id);
        ls_link_post(link, LS_CONTROL, &node->message);
    }
    ls_download_stop(&node->round.download);
}
