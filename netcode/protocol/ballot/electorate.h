/* Who takes part in this peer's ballots, what makes a quorum of them, and who leads. */
#ifndef LS_PROTOCOL_BALLOT_ELECTORATE_H
#define LS_PROTOCOL_BALLOT_ELECTORATE_H

#include "protocol/wire/peer_table.h"

/* As one seated peer sees it now. */
typedef struct ls_electorate {
    const ls_epoch *epoch;
    const ls_peer_table *peers;
    ls_time now;
    /* A fork is a new match among players who were left without a quorum. */
    bool forking;
    ls_time forking_since;
    uint64_t forked_in; /* the first epoch of this peer's last fork, or 0 */
} ls_electorate;

/* The live players on this peer's side of any fork, and itself. */
ls_seats ls_electors(const ls_electorate *electorate);
/* A quorum of the epoch, or else every player that has not been restarted. */
bool ls_is_ballot_quorum(const ls_electorate *electorate, ls_seats seats);
/* Whether no player above this one on its side has a quorum, or may turn out to have one. */
bool ls_is_first_in_line(const ls_electorate *electorate);

#endif
