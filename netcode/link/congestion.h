/* How fast large data may go down one link. It watches the round trip and backs off as a queue
 * builds, because a queue delays the inputs that share the link; random loss does not slow it. */
#ifndef LS_LINK_CONGESTION_H
#define LS_LINK_CONGESTION_H

#include "link/scalars.h"

#include <stdbool.h>

typedef struct ls_congestion {
    int64_t window; /* bytes that may be in flight */
    int64_t in_flight;
    int64_t credit; /* bytes that may be sent now */
    ls_time credited_at;
    ls_time base_round_trip; /* the round trip with empty queues */
    bool has_backed_off;
    int32_t rounds_at_minimum; /* in a row with the smallest window */

    /* The present round, which lasts one round trip. */
    ls_time round_began;
    ls_time shortest_trip;
    int32_t sent;
    int32_t resent;
    bool filled_window;
} ls_congestion;

void ls_congestion_init(ls_congestion *congestion);
/* Before sending. `slack` is the part of a round trip that jitter and the two ends' other work
 * explain. */
void ls_congestion_advance(ls_congestion *congestion, ls_time now, ls_time round_trip,
                           ls_time slack);
bool ls_congestion_has_room(ls_congestion *congestion);
void ls_congestion_sent(ls_congestion *congestion, int64_t size, bool again);
void ls_congestion_measured(ls_congestion *congestion, ls_time round_trip);

#endif
