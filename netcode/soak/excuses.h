/* Outcomes that no protocol can prevent. Each is decided from the faults, from what the harness
 * has seen on its network, and from the status and seats that an application sees. */
#ifndef LS_SOAK_EXCUSES_H
#define LS_SOAK_EXCUSES_H

#include "soak/schedule.h"

typedef enum ls_excuse {
    LS_NO_EXCUSE = -1,
    LS_EXCUSE_QUORUM_KILLED,
    LS_EXCUSE_WINNERS_KILLED,
    LS_EXCUSE_NO_ADDRESS,
    LS_EXCUSE_CALL_DISTURBED,
    LS_EXCUSE_NOT_RESTORABLE,
    LS_EXCUSE_SOLE_PLAYER,
    LS_EXCUSE_SENIOR_IN_TIE,
    LS_EXCUSE_RIVALS_HINDERED,
    LS_EXCUSE_COUNT
} ls_excuse;

/* Counts it, and tells the log. */
void ls_excuse_grant(ls_trial *trial, ls_excuse excuse, const ls_arena_peer *peer);

/* The peer that is present in a seat, as far as `viewer` knows; or NULL. */
const ls_arena_peer *ls_seen_in_seat(const ls_arena_peer *viewer, int32_t seat);
/* Those who mean to keep their seats are a quorum without this peer. */
bool ls_can_spare(const ls_trial *trial, const ls_arena_peer *victim);
/* Whether the match goes on with every agreed turn once the crashed who mean to play have been
 * restarted. The victim, which may be NULL, is taken for one of those. */
bool ls_can_outlast_restarts(const ls_trial *trial, const ls_arena_peer *victim);
/* Why the match cannot go on. */
ls_excuse ls_excuse_for_ending(const ls_trial *trial);
/* Why this peer cannot find the match. */
ls_excuse ls_excuse_for_straying(const ls_trial *trial, const ls_arena_peer *peer);
/* Why this peer alone has ended with its error. */
ls_excuse ls_excuse_for_error(const ls_trial *trial, const ls_arena_peer *peer);

#endif
