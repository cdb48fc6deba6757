#include "protocol/catch_up/upload.h"

#include <assert.h>

#define LONGEST_REPLAY (5 * LS_SECOND) /* further behind than this, a world is quicker */
#define LONGEST_STANDSTILL (10 * LS_SECOND)

enum {
    ENOUGH_BACKLOG = 768 * 1024,
    CHUNKS_PER_PASS = 4 /* compressing them takes time from the game's frame */
};

static void move(ls_upload *upload, ls_upload_state from, ls_upload_state to) {
    assert(upload->state == from);
    (void)from;
    upload->state = to;
}

static void release(ls_sender **world) {
    ls_sender_destroy(*world);
    *world = NULL;
}

void ls_upload_stop(ls_upload *upload) {
    release(&upload->world);
    ls_buffer_free(&upload->pages_wanted);
    upload->state = LS_UPLOAD_IDLE;
    upload->request = (ls_catch_up_request){0};
}

void ls_upload_free(ls_upload *upload) {
    ls_upload_stop(upload);
    release(&upload->verdict_world);
}

void ls_upload_start(ls_upload *upload, const ls_catch_up_request *request, ls_time now) {
    ls_upload_stop(upload);
    move(upload, LS_UPLOAD_IDLE, LS_UPLOAD_REQUESTED);
    upload->request = *request;
    upload->acked = 0;
    upload->progress_at = now;
}

bool ls_upload_take_pages_wanted(ls_upload *upload, ls_bytes reply) {
    if (upload->state == LS_UPLOAD_OFFERED) {
        ls_buffer_clear(&upload->pages_wanted);
        ls_write_bytes(&upload->pages_wanted, reply.data, reply.size);
    }
    return !upload->pages_wanted.failed;
}

void ls_upload_keep_verdict(ls_upload *upload, ls_timeline *timeline, int64_t turns, ls_time now) {
    release(&upload->verdict_world);
    upload->verdict_at = now;
    if (timeline != NULL) {
        (void)ls_sender_create(timeline, turns, &upload->verdict_world, NULL);
    }
}

static ls_buffer *begin(const ls_upload *upload, const ls_upload_source *source, ls_message kind) {
    ls_upload_header header = {kind, upload->request.id, source->epoch->number};
    ls_upload_header_write(source->scratch, &header);
    return source->scratch;
}

static void post(ls_upload_lane *lane, const ls_buffer *message) {
    lane->backlog = lane->post(lane->context, message);
}

static void refuse(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane,
                   bool for_good) {
    ls_buffer *message = begin(upload, source, LS_MESSAGE_UNAVAILABLE);
    ls_write_u8(message, for_good);
    post(lane, message);
    ls_upload_stop(upload);
}

void ls_upload_decline(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane) {
    refuse(upload, source, lane, false);
}

/* The count of turns of the world to send, or -1 if there is no useful one yet. A repair gets the
 * very turn that went wrong if it is still here: then few pages differ, and the field can be named.
 * A game that declines to save may have only an older world; the log then bridges the rest. */
static int64_t choose_world(const ls_catch_up_request *request, const ls_upload_source *source) {
    int64_t turns = ls_timeline_restorable(source->timeline, source->agreed);
    int64_t after_fault = request->turn + 1;
    if (request->needs_world && after_fault >= source->log->first &&
        after_fault <= source->agreed &&
        ls_timeline_restorable(source->timeline, after_fault) == after_fault) {
        turns = after_fault;
    }
    bool useful = request->needs_world ? source->agreed > request->turn : turns > request->turn;
    return useful && turns >= source->log->first ? turns : -1;
}

static void pin_world(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane) {
    int64_t after_fault = upload->request.turn + 1;
    if (upload->request.needs_world && upload->verdict_world != NULL &&
        after_fault >= source->log->first &&
        ls_sender_turns(upload->verdict_world) == after_fault) {
        upload->world = upload->verdict_world;
        upload->verdict_world = NULL;
    } else {
        int64_t turns = choose_world(&upload->request, source);
        if (turns < 0 || !source->may_pin) {
            return;
        }
        if (ls_sender_create(source->timeline, turns, &upload->world, NULL) != LS_OK) {
            refuse(upload, source, lane, false);
            return;
        }
    }
    upload->next = ls_turn_log_seek(source->log, ls_sender_turns(upload->world));
    move(upload, LS_UPLOAD_REQUESTED, LS_UPLOAD_PINNED);
}

static void choose_start(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane) {
    const ls_catch_up_request *request = &upload->request;
    if (request->turn > source->agreed) {
        return;
    }
    bool restorable = ls_timeline_can_restore(source->timeline);
    bool logged = !request->needs_world && request->turn >= source->log->first;
    bool near = source->released - request->turn <= ls_turns_in(source->epoch, LONGEST_REPLAY);
    if (logged && (near || !restorable)) {
        upload->next = ls_turn_log_seek(source->log, request->turn);
        move(upload, LS_UPLOAD_REQUESTED, LS_UPLOAD_TURNS);
    } else if (restorable) {
        pin_world(upload, source, lane);
    } else {
        refuse(upload, source, lane, true);
    }
}

static void send_world(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane) {
    ls_result result = LS_OK;
    if (upload->state == LS_UPLOAD_PINNED) {
        ls_buffer *message = begin(upload, source, LS_MESSAGE_OFFER);
        ls_sender_write_offer(upload->world, message);
        post(lane, message);
        move(upload, LS_UPLOAD_PINNED, LS_UPLOAD_OFFERED);
    }
    if (upload->pages_wanted.size > 0) {
        result = ls_sender_take_reply(upload->world, ls_buffer_bytes(&upload->pages_wanted), NULL);
        ls_buffer_free(&upload->pages_wanted);
        move(upload, LS_UPLOAD_OFFERED, LS_UPLOAD_PAGES);
    }
    for (int i = 0; i < CHUNKS_PER_PASS && result == LS_OK && upload->state == LS_UPLOAD_PAGES &&
                    lane->backlog < ENOUGH_BACKLOG;
         i++) {
        ls_buffer *message = begin(upload, source, LS_MESSAGE_PAGES);
        result = ls_sender_write_chunk(upload->world, message, NULL);
        if (result >= LS_OK) {
            post(lane, message);
        }
    }
    if (result == LS_FINISHED) {
        release(&upload->world);
        move(upload, LS_UPLOAD_PAGES, LS_UPLOAD_TURNS);
    } else if (result != LS_OK) {
        refuse(upload, source, lane, false);
    }
}

static void send_turns(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane) {
    for (ls_agreed_turn turn; upload->next.turn < source->released &&
                              lane->backlog < ENOUGH_BACKLOG &&
                              ls_turn_log_read(source->log, &upload->next, &turn);) {
        ls_buffer *message = begin(upload, source, LS_MESSAGE_TURN);
        ls_agreed_turn_write(message, &turn);
        post(lane, message);
    }
}

/* The deadline counts lack of progress, so a slow link is never cut short. */
static bool has_stopped_reading(ls_upload *upload, const ls_upload_lane *lane, ls_time now) {
    bool waiting = lane->backlog > 0 || upload->state == LS_UPLOAD_OFFERED;
    if (lane->acked != upload->acked || !waiting) {
        upload->acked = lane->acked;
        upload->progress_at = now;
    }
    return now - upload->progress_at > LONGEST_STANDSTILL;
}

bool ls_upload_serve(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane) {
    if (upload->verdict_world != NULL && source->now - upload->verdict_at > LONGEST_STANDSTILL) {
        release(&upload->verdict_world);
    }
    /* What earlier requests left in the lane goes first, so asking again and again piles up
     * nothing. */
    if (upload->state == LS_UPLOAD_REQUESTED && lane->backlog < ENOUGH_BACKLOG) {
        choose_start(upload, source, lane);
    }
    if (upload->state < LS_UPLOAD_PINNED) {
        return true;
    }
    if (has_stopped_reading(upload, lane, source->now)) {
        return false;
    }
    if (ls_turn_log_has_dropped(source->log, upload->next)) {
        refuse(upload, source, lane, false);
    } else if (upload->state == LS_UPLOAD_TURNS) {
        send_turns(upload, source, lane);
    } else if (upload->next.turn <= source->released) {
        send_world(upload, source, lane);
    }
    return true;
}
