/* Drafting the next epoch from a quorum's promises. */
#ifndef LS_PROTOCOL_BALLOT_PROPOSAL_H
#define LS_PROTOCOL_BALLOT_PROPOSAL_H

#include "protocol/ballot/electorate.h"
#include "protocol/ballot/verdict.h"

typedef struct ls_proposal_terms {
    ls_seats cut;
    int64_t sealed;   /* the proposer's own stream */
    uint64_t fork_id; /* the id that a fork's match gets */
} ls_proposal_terms;

/* `next` points into the present epoch's bytes and into the promises. */
void ls_draft_proposal(const ls_electorate *electorate, const ls_promises *promises,
                       const ls_proposal_terms *terms, ls_epoch *next);

#endif
