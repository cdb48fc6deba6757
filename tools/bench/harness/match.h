/* One match on the virtual clock, at 60 frames a second, for measuring. */
#ifndef BENCH_HARNESS_MATCH_H
#define BENCH_HARNESS_MATCH_H

#include "harness/bench.h"
#include "soak/arena.h"

enum {
    BOUT_RATE = 60
};

#define BOUT_TURN (LS_SECOND / BOUT_RATE)

typedef struct bout_def {
    ls_match_def match; /* `turn_rate` defaults to 60 */
    double round_trip_ms;
    double loss_percent;
    double last_round_trip_ms; /* of the last peer's links, if not 0 */
    uint64_t seed;
} bout_def;

/* Starts every peer, and returns once the first turn has run. NULL after reporting a failure. */
ls_arena *bout_start(bench_run *run, const bout_def *def);
void bout_close(bench_run *run, ls_arena *arena);
void bout_run(ls_arena *arena, ls_time duration);

#endif
