/* Invariant 5: a peer's memory must not grow with the turns. */
#ifndef LS_SOAK_GROWTH_H
#define LS_SOAK_GROWTH_H

#include "soak/arena.h"

/* Of one life in one match. Starts as zero. */
typedef struct ls_growth {
    int64_t first_turn;
    int64_t span; /* turns from the first to the next checkpoint; 0 before there is a first */
    int64_t unexplained_bytes; /* at the last checkpoint */
    int64_t held_bytes;
    int32_t rises; /* in a row */
    int64_t largest_world;
    int64_t most_unagreed;
    size_t settled_bytes; /* once it should have stopped growing altogether */
} ls_growth;

/* Call it several times a second. `event_bytes` counts those of the whole match so far. */
void ls_growth_check(ls_growth *growth, ls_arena_peer *peer, int64_t event_bytes, ls_time calm_for);

#endif
