/* The match clock, and the input delay that keeps turns from stalling.
 *
 * The clock counts ticks. At tick N a player seals its stream through turn N + lead, and runs turn
 * N - buffer. The lead covers its own distance from the others, the buffer what still comes late.
 */
#ifndef LS_PROTOCOL_PACING_H
#define LS_PROTOCOL_PACING_H

#include "protocol/seats.h"

enum {
    LS_CLOCK_ONE = 65536, /* a turn */
    LS_LATENESS_SPANS = 4,
    LS_LONGEST_GAP = 10 /* turns; a longer one is an outage, not worth a margin */
};

/* How late one stream has been. */
typedef struct ls_lateness {
    int64_t seen_seal;
    int64_t missed;                      /* ticks since a seal last came */
    int32_t worst[LS_LATENESS_SPANS];    /* in each of the last half seconds */
    ls_time gaps[LS_LONGEST_GAP + 1][2]; /* when seals were last missed for so many turns */
    int32_t margin;
} ls_lateness;

typedef struct ls_pacing {
    bool running;
    int64_t clock;
    int64_t error; /* towards the senior's clock */
    int64_t held;  /* clock time lost while waiting, less than a turn */
    int64_t remainder;
    int64_t tick;
    ls_time period;
    ls_time advanced_at;
    int32_t pace;        /* percent, for the whole match */
    int64_t fresh_ticks; /* since turns were last run */
    int64_t fresh_beats; /* the same, with those for which the clock was held */

    int32_t lead;
    int32_t buffer;
    int32_t wanted_lead;
    int64_t lead_needed_at; /* ticks */
    int64_t shrunk_at;
    ls_time span_began;
    uint32_t span;
    ls_lateness streams[LS_SLOTS];

    ls_time step_cost; /* smoothed, in sixteenths of a microsecond */
    int32_t own_pace;
    ls_time slow_since;
} ls_pacing;

#endif
