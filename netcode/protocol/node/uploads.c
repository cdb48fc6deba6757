#include "protocol/node/uploads.h"

enum {
    MAX_PINNED_WORLDS = 4
};

void ls_read_upload_request(ls_node *node, ls_link *from, ls_message kind, ls_reader *reader) {
    ls_upload *upload = &from->contact->upload;
    if (kind == LS_MESSAGE_CATCH_UP) {
        ls_catch_up_request request;
        ls_catch_up_request_read(reader, &request);
        if (!reader->failed) {
            /* Old answers would hold the new ones up, for long on a slow link. */
            ls_link_retract_bulk(from);
            ls_upload_start(upload, &request, ls_now(node));
        }
    } else if (ls_read_varint(reader) != upload->request.id) {
        return;
    } else if (kind == LS_MESSAGE_CATCH_UP_STOP) {
        ls_link_retract_bulk(from);
        ls_upload_stop(upload);
    } else {
        from->closing |= !ls_upload_take_pages_wanted(upload, ls_read_rest(reader));
    }
}

int32_t ls_worlds_being_sent(const ls_node *node) {
    int32_t count = 0;
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        const ls_contact *contact = node->mesh->links[i]->contact;
        count += contact != NULL && contact->upload.world != NULL;
    }
    return count;
}

bool ls_is_uploading(const ls_node *node) {
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        const ls_link *link = node->mesh->links[i];
        if (ls_link_is_live(node->mesh, link) && link->contact->upload.state != LS_UPLOAD_IDLE) {
            return true;
        }
    }
    return false;
}

void ls_keep_verdict_worlds(ls_node *node) {
    int32_t kept = 0;
    LS_EACH_SEAT (seat, node->epoch.verdict.outvoted & ls_live_others(&node->peers)) {
        ls_upload_keep_verdict(&node->mesh->seats[seat]->contact->upload,
                               kept++ < MAX_PINNED_WORLDS ? node->round.timeline : NULL,
                               node->epoch.floor, ls_now(node));
    }
}

static size_t post_bulk(void *context, const ls_buffer *message) {
    ls_link *link = context;
    ls_link_post(link, LS_BULK, message);
    return link->closing ? SIZE_MAX : ls_link_backlog(link, LS_BULK);
}

static void serve(ls_node *node, ls_link *link) {
    const ls_round *round = &node->round;
    ls_upload *upload = &link->contact->upload;
    bool delayed = ls_says(ls_info_of(link), LS_SPECTATES) && !ls_has_finished(node);
    ls_time delay = delayed ? node->epoch.rules.spectator_delay_ms * LS_MILLISECOND : 0;
    ls_upload_source source = {.epoch = &node->epoch,
                               .timeline = round->timeline,
                               .log = &round->log,
                               .agreed = round->frontier.agreed,
                               .released =
                                   round->frontier.agreed - ls_turns_in(&node->epoch, delay),
                               .may_pin = upload->state == LS_UPLOAD_REQUESTED &&
                                          ls_worlds_being_sent(node) < MAX_PINNED_WORLDS,
                               .now = ls_now(node),
                               .scratch = &node->message};
    ls_upload_lane lane = {.backlog = ls_link_backlog(link, LS_BULK),
                           .acked = link->lanes[LS_BULK].out.acked,
                           .context = link,
                           .post = post_bulk};
    if (ls_upload_serve(upload, &source, &lane)) {
        return;
    }
    if (link->seat != LS_NO_SEAT) {
        ls_upload_decline(upload, &source, &lane);
        return;
    }
    ls_error reason;
    ls_error_set(&reason, LS_ERROR_LIMIT, "A peer stopped reading what it had asked for.");
    ls_log(&node->def.logger, LS_LOG_WARNING, "%s", reason.text);
    ls_mesh_dismiss(node->mesh, link, &reason);
    ls_upload_stop(upload);
}

void ls_serve_uploads(ls_node *node) {
    int64_t needed_from = LS_NEVER;
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        ls_link *link = node->mesh->links[i];
        if (ls_link_is_open(link) && ls_upload_has_work(&link->contact->upload)) {
            serve(node, link);
            needed_from = ls_min(needed_from, ls_upload_needs_from(&link->contact->upload));
        }
    }
    ls_turn_log_trim(&node->round.log, &node->epoch, node->round.frontier.agreed, needed_from);
}
