/* Invariant 3. Its deadlines count the time without progress, so that a world may take as long to
 * arrive as its size demands. */
#ifndef LS_SOAK_PROGRESS_H
#define LS_SOAK_PROGRESS_H

#include "soak/excuses.h"

#define LS_RECOVERY (10 * LS_SECOND)

/* Only a new best counts as progress, so that a transfer that keeps starting again does not. */
typedef struct ls_advance {
    int64_t agreed;
    ls_time agreed_at;
    int32_t best_percent; /* of a world, since the last fault */
    int64_t least_lag;    /* in turns, since the last fault or piece of a world */
} ls_advance;

typedef struct ls_progress {
    ls_time disturbed_at;  /* by a fault, or by a peer that joins anew */
    ls_time recovering_at; /* the same, or the last time that a peer got nearer to its place */
    ls_excuse ending;      /* why the match cannot go on */
    ls_advance peers[LS_MAX_MACHINES];
} ls_progress;

/* The deadlines start again. */
void ls_progress_disturb(ls_trial *trial);
/* After each update of a peer. */
void ls_progress_update(ls_trial *trial, const ls_arena_peer *peer);
/* Everyone should be in place by now. */
bool ls_progress_is_due(const ls_trial *trial);
/* Call it several times a second. */
void ls_progress_check(ls_trial *trial);

#endif
