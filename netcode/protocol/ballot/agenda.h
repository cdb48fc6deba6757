/* What the next epoch should change, going by what the peers say of themselves. */
#ifndef LS_PROTOCOL_BALLOT_AGENDA_H
#define LS_PROTOCOL_BALLOT_AGENDA_H

#include "protocol/ballot/electorate.h"

/* Players whom the proposer hears, but who say that they cannot hear another. */
typedef struct ls_complaints {
    ls_seats from;
    ls_time since[LS_MAX_SEATS];
} ls_complaints;

/* The players whose streams must end: the silent, the leaving, the kicked, and `stuck`, who is
 * heard but seals nothing (or is LS_NO_SEAT). */
ls_seats ls_seats_to_cut(const ls_electorate *electorate, int32_t stuck, ls_complaints *complaints);

/* Whether anything else needs a ballot. Every voter has voted on `all_voted` turns. */
bool ls_has_business(const ls_electorate *electorate, int64_t agreed, int64_t all_voted);

/* Why this present player wants to give up its seat, or 0. */
ls_leave_cause ls_wish_to_leave(const ls_electorate *electorate, int32_t seat);
/* A live player's request that no epoch has granted, or NULL. */
const ls_request *ls_open_request(const ls_electorate *electorate, int32_t seat);
/* The voters, less those who are behind and with those who have caught up. */
ls_seats ls_fit_voters(const ls_electorate *electorate);
/* The seat that this guest would get in `next`, were its floor at `floor`; or LS_NO_SEAT. */
int32_t ls_seat_for_guest(const ls_electorate *electorate, const ls_epoch *next,
                          const ls_peer_info *guest, int64_t floor);

#endif
