/* Matches of the network benchmarks. */
#ifndef BENCH_NETWORK_BOUT_H
#define BENCH_NETWORK_BOUT_H

#include "harness/match.h"
#include "network/games.h"

enum {
    BOUT_SEEDS = 5
};

/* bout_start, with input_game unless another is given. */
ls_arena *bout_open(bench_run *run, const bout_def *def);

typedef struct bout_figures {
    double stall_percent;
    double delay;
    double kb_per_s; /* sent by one peer */
} bout_figures;

/* Means over the first `peers` peers and five seeds of one minute, from the first turn on. */
bout_figures bout_measure(bench_run *run, bout_def def, int32_t peers);

#endif
