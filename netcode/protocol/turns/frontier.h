/* How far this peer has come, as three counts of turns: agreed <= confirmed <= run.
 *
 *     run        the timeline has run them, perhaps on a guess
 *     confirmed  they ran with every real input of the present epoch
 *     agreed     every voter has the same checksum, so they are never undone */
#ifndef LS_PROTOCOL_TURNS_FRONTIER_H
#define LS_PROTOCOL_TURNS_FRONTIER_H

#include "protocol/wire/ballot.h"

typedef struct ls_frontier {
    int64_t agreed;
    int64_t confirmed;
    int64_t run;
    ls_time agreed_at;
    uint64_t checksums[LS_MOST_UNAGREED_TURNS]; /* a ring, from `agreed` to `confirmed` */
} ls_frontier;

/* The chained checksum at a count from `agreed` to `confirmed`. */
uint64_t ls_frontier_checksum(const ls_frontier *frontier, int64_t turns);
/* Appends those from `agreed` to `last`, as a promise carries them. */
void ls_frontier_write_checksums(const ls_frontier *frontier, int64_t last, ls_buffer *to);

/* Each of these three moves one count on by a turn. */
void ls_frontier_run(ls_frontier *frontier);
void ls_frontier_confirm(ls_frontier *frontier, uint64_t checksum);
void ls_frontier_agree(ls_frontier *frontier, uint64_t checksum, ls_time now);

/* True if it undid a confirmed turn. */
bool ls_frontier_roll_back(ls_frontier *frontier, int64_t turns);
/* A new epoch may give the unagreed turns other inputs. */
void ls_frontier_unconfirm(ls_frontier *frontier);
/* The timeline has been given the agreed world after so many turns. */
void ls_frontier_jump(ls_frontier *frontier, int64_t turns, uint64_t checksum, ls_time now);

#endif
