/* The one uplink that all of a peer's links share. It has no limit until most links find a queue on
 * the way out. Its budget is then a little less than what was getting through, and after a quiet
 * time it grows until it is lifted, or the queue is back. Turns have first call on the budget, and
 * large data gets the rest. Control messages may take a whole budget besides, since they are few
 * and a ballot waits for them. */
#ifndef LS_LINK_UPLINK_H
#define LS_LINK_UPLINK_H

#include "link/rate_limit.h"

#include <stddef.h>

/* Starts zeroed. Rates are in bytes a second. */
typedef struct ls_uplink {
    int64_t budget; /* 0 for no limit */
    int64_t capacity;
    bool is_queueing;
    ls_time queued_at;
    ls_time hold; /* the quiet time, which grows whenever the queue comes back */
    ls_time reviewed_at;

    int64_t reviewed_bytes; /* all that had been sent by then */
    int64_t large_bytes;    /* since then */
    int64_t rate;
    int64_t other_rate; /* of all but large data */
    ls_rate_limit large_data;
    ls_rate_limit control;
    ls_time large_data_at;
    int64_t bonus; /* for a transfer, which may find that there is more room than the budget */
} ls_uplink;

/* What the direct links have measured. */
typedef struct ls_uplink_survey {
    int32_t links; /* that can tell */
    int32_t queueing;
    ls_time shortest_queue; /* among those */
    int64_t delivered;      /* a rate, over all links */
    bool is_transferring;   /* a lane has data waiting to be sent */
    int64_t bytes_sent;     /* ever */
} ls_uplink_survey;

#define LS_UPLINK_REVIEW_INTERVAL (100 * LS_MILLISECOND)

void ls_uplink_review(ls_uplink *uplink, const ls_uplink_survey *survey, ls_time now);

/* Under a megabit a second, as far as is known. */
static inline bool ls_uplink_is_narrow(const ls_uplink *uplink) {
    return uplink->budget != 0 && uplink->budget + uplink->bonus < 125000;
}

/* The time that the turns' share of the budget needs for so many bytes; 0 without a limit. */
ls_time ls_uplink_time_for(const ls_uplink *uplink, int64_t bytes, ls_time now);

/* For large data: whether a piece may go now, its size up to `largest`, and that it has gone. */
bool ls_uplink_has_room(const ls_uplink *uplink, bool is_control, ls_time now);
size_t ls_uplink_piece(const ls_uplink *uplink, size_t largest);
void ls_uplink_charge(ls_uplink *uplink, bool is_control, size_t size, ls_time now);

#endif
