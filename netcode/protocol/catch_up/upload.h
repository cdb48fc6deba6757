/* Serving one peer that is behind: a joiner, a spectator, a returner or one that was outvoted. It
 * gets agreed turns from the log, after a world if the log does not reach back or its own is wrong.
 */
#ifndef LS_PROTOCOL_CATCH_UP_UPLOAD_H
#define LS_PROTOCOL_CATCH_UP_UPLOAD_H

#include "protocol/catch_up/turn_log.h"
#include "timeline/transfer.h"

typedef enum ls_upload_state {
    LS_UPLOAD_IDLE,
    LS_UPLOAD_REQUESTED,
    LS_UPLOAD_PINNED,  /* a world is held, until a spectator's delay lets it go */
    LS_UPLOAD_OFFERED, /* waiting to hear which pages are wanted */
    LS_UPLOAD_PAGES,
    LS_UPLOAD_TURNS
} ls_upload_state;

/* Starts as `{.pages_wanted.allocator = allocator}`. */
typedef struct ls_upload {
    ls_upload_state state;
    ls_catch_up_request request;
    ls_log_position next;
    ls_sender *world;
    ls_buffer pages_wanted; /* until the next pass that may touch the timeline */
    uint64_t acked;
    ls_time progress_at;
    /* The world of a verdict against that peer. History may have passed it by the time it asks. */
    ls_sender *verdict_world;
    ls_time verdict_at;
} ls_upload;

/* What this peer has to give. */
typedef struct ls_upload_source {
    const ls_epoch *epoch;
    ls_timeline *timeline;
    const ls_turn_log *log;
    int64_t agreed;
    int64_t released; /* the count of turns that the other peer may have by now */
    bool may_pin;     /* another world */
    ls_time now;
    ls_buffer *scratch;
} ls_upload_source;

/* The reliable lane to that peer. */
typedef struct ls_upload_lane {
    size_t backlog;
    uint64_t acked;
    void *context;
    /* Returns the new backlog, or SIZE_MAX once the lane has closed. */
    size_t (*post)(void *context, const ls_buffer *message);
} ls_upload_lane;

void ls_upload_start(ls_upload *upload, const ls_catch_up_request *request, ls_time now);
/* False if there is no memory. */
bool ls_upload_take_pages_wanted(ls_upload *upload, ls_bytes reply);
void ls_upload_stop(ls_upload *upload);
/* Lets go of every world, as must be done before the timeline goes. */
void ls_upload_free(ls_upload *upload);

/* Replaces the verdict's world by the timeline's at `turns`, or by none if `timeline` is NULL. */
void ls_upload_keep_verdict(ls_upload *upload, ls_timeline *timeline, int64_t turns, ls_time now);

static inline bool ls_upload_has_work(const ls_upload *upload) {
    return upload->state != LS_UPLOAD_IDLE || upload->verdict_world != NULL;
}

/* Posts what is due. False if the other peer has stopped reading; the caller then ends it. */
bool ls_upload_serve(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane);
/* Tells the other peer to ask someone else, and stops. */
void ls_upload_decline(ls_upload *upload, const ls_upload_source *source, ls_upload_lane *lane);

/* The first turn that the log must keep for it, or LS_NEVER. */
static inline int64_t ls_upload_needs_from(const ls_upload *upload) {
    return upload->state >= LS_UPLOAD_PINNED ? upload->next.turn : LS_NEVER;
}

#endif
