/* Invariant 9: a save that any peer makes in the storm resumes, with the agreed world and each
 * player in its seat. The match itself plays on, and the save is resumed after it, on other peers.
 */
#ifndef LS_SOAK_RESUMPTION_H
#define LS_SOAK_RESUMPTION_H

#include "base/file.h"
#include "soak/schedule.h"

/* Of one match. Starts as zero. */
typedef struct ls_resumption {
    const ls_arena_peer *saver; /* NULL until there is a save */
    char path[LS_PATH_SIZE];
    int64_t turns;
    bool substitutes;
    int32_t machines[LS_MAX_MATCH_PLAYERS]; /* by seat, as the saver saw them; -1 for none */

    /* What the witness saw before each turn, and who is in the world by now. */
    ls_buffer moments;
    ls_seats in_world;
} ls_resumption;

/* The fault. */
bool ls_resumption_save(ls_trial *trial, ls_planned_fault *fault);
/* Also holds every turn to the part of invariant 2 that only those who have joined have events. */
void ls_resumption_agreed(ls_trial *trial, const ls_arena_peer *peer, const ls_sighting *sighting);
void ls_resumption_notice(ls_trial *trial, const ls_arena_peer *peer, const ls_notice *notice);
/* After the match: resumes the save if all is well, and removes it. */
void ls_resumption_finish(ls_trial *trial);

#endif
