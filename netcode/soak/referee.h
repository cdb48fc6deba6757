/* Invariant 7. The referee runs the agreed events on a world of its own, which the match must equal
 * after every turn. Where the harness corrupted a peer, it works out beforehand whether that world
 * must, may or must not win. A desync that the harness did not cause is a failure. */
#ifndef LS_SOAK_REFEREE_H
#define LS_SOAK_REFEREE_H

#include "soak/schedule.h"
#include "soak/verdict.h"

typedef struct ls_corruption_case {
    ls_corruption corruption;
    const ls_arena_peer *culprit;
    ls_time struck_at;
    ls_dispute dispute; /* once its turn is agreed */
} ls_corruption_case;

/* Starts as zero. */
typedef struct ls_referee {
    ls_timeline *timeline;
    ls_buffer last_events;
    ls_corruption_case cases[LS_MAX_FAULTS];
    int32_t case_count;

    ls_error nameless; /* a desync whose field is not known yet */
} ls_referee;

/* Flips a bit of the peer's world after one of its next turns. False if it has no world. */
bool ls_referee_corrupt(ls_trial *trial, ls_arena_peer *peer, uint64_t seed, bool sticky);

/* The arena's callbacks. */
void ls_referee_notice(ls_trial *trial, const ls_arena_peer *peer, const ls_notice *notice);
void ls_referee_agreed(ls_trial *trial, ls_arena_peer *peer, const ls_sighting *sighting);

/* At the end of a match. Afterwards it is ready for another. */
void ls_referee_finish(ls_trial *trial);

#endif
