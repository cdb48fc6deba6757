/* The input delay that keeps turns from stalling.
 *
 * At tick N a player seals its stream through turn N + lead, and runs turn N - buffer. The lead
 * covers its own distance from the others and the gaps that most of them see in its stream, so
 * that whoever has the bad link pays for it. The buffer covers what still comes late. */
#ifndef LS_PROTOCOL_PACING_DELAY_H
#define LS_PROTOCOL_PACING_DELAY_H

#include "protocol/roster/epoch.h"

enum {
    LS_LATENESS_SPANS = 4,
    LS_LONGEST_GAP = 30 /* turns; a longer one counts as this long */
};

/* The application's settings, in turns. */
typedef struct ls_delay_limits {
    int32_t least;
    int32_t most; /* negative: half a second's worth */
    int32_t prediction;
} ls_delay_limits;

/* The link to one other player, and how far its stream has come. */
typedef struct ls_path_state {
    int64_t sealed;
    ls_time round_trip;
    int32_t loss_in_ppm;
    int32_t loss_out_ppm;
    int32_t gap_out; /* the `gap` that it sees in this peer's stream */
} ls_path_state;

typedef struct ls_delay_input {
    const ls_epoch *epoch;
    ls_delay_limits limits;
    ls_time now;
    int64_t tick;
    ls_time period;
    ls_time frame_time; /* the usual time between this peer's updates */
    bool timely;        /* false if datagrams may have lain unread for long */
    ls_seats others;    /* the live players, whose entries in `paths` are filled */
    const ls_path_state *paths;
} ls_delay_input;

/* How late one stream has been. */
typedef struct ls_lateness {
    int64_t seen_seal;
    ls_time seen_at;
    int64_t missed;                      /* ticks since a seal last came */
    int32_t worst[LS_LATENESS_SPANS];    /* in each of the last half seconds */
    ls_time gaps[LS_LONGEST_GAP + 1][2]; /* when seals were last missed for so many turns */
    int32_t gap;                         /* the length of those that recur */
    int32_t margin;                      /* for those, or for loss */
} ls_lateness;

/* Starts zeroed. */
typedef struct ls_delay {
    int32_t lead;
    int32_t buffer;
    int32_t wanted_lead;
    int64_t lead_needed_at; /* ticks */
    int64_t shrunk_at;
    ls_time span_began;
    uint32_t span;
    ls_lateness streams[LS_MAX_SEATS];
} ls_delay;

/* Chooses a first delay, and forgets how late anyone has been. */
void ls_delay_start(ls_delay *delay, const ls_delay_input *input);
void ls_delay_forget(ls_delay *delay, ls_seats seats);
/* After the clock has made so many ticks. */
void ls_delay_tune(ls_delay *delay, const ls_delay_input *input, int64_t ticks);

#endif
