/* One match on the virtual clock, at 60 frames a second, for measuring. */
#ifndef BENCH_NETWORK_BOUT_H
#define BENCH_NETWORK_BOUT_H

#include "harness/bench.h"
#include "network/games.h"
#include "soak/arena.h"

enum {
    BOUT_RATE = 60,
    BOUT_SEEDS = 5
};

#define BOUT_TURN (LS_SECOND / BOUT_RATE)

typedef struct bout_def {
    ls_match_def match; /* `game` defaults to input_game, and `turn_rate` to 60 */
    double round_trip_ms;
    double loss_percent;
    double last_round_trip_ms; /* of the last peer's links, if not 0 */
    uint64_t seed;
} bout_def;

/* Starts every peer, and returns once the first turn has run. NULL after reporting a failure. */
ls_arena *bout_open(bench_run *run, const bout_def *def);
void bout_close(bench_run *run, ls_arena *arena);
void bout_run(ls_arena *arena, ls_time duration);

typedef struct bout_figures {
    double stall_percent;
    double delay;
    double kb_per_s; /* sent by one peer */
} bout_figures;

/* Means over the first `peers` peers and five seeds of one minute, from the first turn on. */
bout_figures bout_measure(bench_run *run, bout_def def, int32_t peers);

#endif
