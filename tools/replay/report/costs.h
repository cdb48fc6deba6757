/* What each turn of a replay costs on this machine: the game's step, the library's checksum, and
 * the bytes that change in each region. */
#ifndef TOOLS_REPLAY_REPORT_COSTS_H
#define TOOLS_REPLAY_REPORT_COSTS_H

#include "report/span.h"
#include "source.h"

enum {
    COST_BINS = 500
};

typedef struct timing {
    int64_t sum_ns, longest_ns;
} timing;

typedef struct cost_bin {
    int64_t timed, counted; /* turns */
    timing step, checksum;
    uint64_t changed[LS_MAX_REGIONS];
} cost_bin;

/* Starts as {0}, and must not move. */
typedef struct costs {
    ls_game game; /* with a `step` that is timed */
    void (*step)(ls_world *world, const ls_turn *turn);
    bool is_timing;
    int64_t step_began, step_ended;

    turn_span turns;
    int64_t played, timed, counted; /* turns */
    int64_t timed_ns, counting_ns;
    int64_t due; /* the next turn whose bytes are counted */
    cost_bin bins[COST_BINS];
} costs;

/* Puts the timed game into a definition that is about to be opened. */
void costs_attach(costs *spent, ls_replay_def *def);
void costs_start(costs *spent, int64_t first, int64_t last);
/* Plays one turn or more, as source_play_to does, but not past `furthest`. */
bool costs_play(costs *spent, source *from, int64_t furthest);

void costs_write(FILE *file, const costs *spent, const ls_world *world);

#endif
