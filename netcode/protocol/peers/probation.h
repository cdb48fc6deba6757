/* Each time that a player falls silent, the match freezes until it is set away. So one that has
 * been away again and again asks for its seat only when its link has been steady for a while, which
 * is longer each time. */
#ifndef LS_PROTOCOL_PEERS_PROBATION_H
#define LS_PROTOCOL_PEERS_PROBATION_H

#include "link/scalars.h"

/* Starts zeroed. */
typedef struct ls_probation {
    int32_t absences; /* in a row */
    ls_time seated_at;
    ls_time watched_at;
    ls_time steady_since;
} ls_probation;

/* On each pass, with or without a seat. `in_touch`: a player has just been heard. */
void ls_probation_watch(ls_probation *probation, bool in_touch, ls_time now);
void ls_probation_take_seat(ls_probation *probation, ls_time now);
/* This peer has been set away against its will. */
void ls_probation_lose_seat(ls_probation *probation, ls_time now);
bool ls_probation_is_over(const ls_probation *probation, ls_time now);

#endif
