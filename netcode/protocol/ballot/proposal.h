/* Drafting the next epoch from a quorum's promises. */
#ifndef LS_PROTOCOL_BALLOT_PROPOSAL_H
#define LS_PROTOCOL_BALLOT_PROPOSAL_H

#include "protocol/ballot/electorate.h"
#include "protocol/ballot/verdict.h"

/* `next` points into the present epoch's bytes and into the promises. `fork_id` is the id that a
 * fork's match gets. */
void ls_draft_proposal(const ls_electorate *electorate, const ls_promises *promises, ls_seats cut,
                       uint64_t fork_id, ls_epoch *next);

#endif
