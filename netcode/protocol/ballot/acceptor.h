/* This peer as a Paxos acceptor, within one epoch.
 *
 * From its first promise it casts no newer vote. The voters are a quorum and so are those who
 * promise, so no turn can be agreed that the proposer does not hear of. */
#ifndef LS_PROTOCOL_BALLOT_ACCEPTOR_H
#define LS_PROTOCOL_BALLOT_ACCEPTOR_H

#include "protocol/ballot/electorate.h"
#include "protocol/wire/ballot.h"

typedef enum ls_acceptor_state {
    LS_ACCEPTOR_VOTING,   /* it has promised nothing */
    LS_ACCEPTOR_PROMISED, /* its votes are frozen */
    LS_ACCEPTOR_ACCEPTED  /* and it holds a proposal, which binds every later ballot */
} ls_acceptor_state;

typedef struct ls_acceptor {
    ls_acceptor_state state;
    int64_t last_vote; /* once frozen */
    uint64_t promised; /* ballot numbers, or 0 */
    uint64_t accepted;
    ls_buffer accepted_epoch;

    /* The latest PREPARE. */
    int32_t proposer;
    uint64_t number;
    ls_prepare prepare;
    ls_rerun rerun;
    bool owes_promise;
} ls_acceptor;

void ls_acceptor_init(ls_acceptor *acceptor, const ls_allocator *allocator);
void ls_acceptor_free(ls_acceptor *acceptor);
/* For a new epoch, or a fork. */
void ls_acceptor_reset(ls_acceptor *acceptor);
/* Casts no vote beyond this one until the next epoch. */
void ls_acceptor_freeze(ls_acceptor *acceptor, int64_t vote);

/* The count of turns that a sound voter may vouch for, or 0. */
int64_t ls_acceptor_vote(const ls_acceptor *acceptor, int64_t agreed, int64_t confirmed);

typedef enum ls_acceptor_answer {
    LS_ANSWER_LATER,   /* it is for an epoch or a fork that this peer has yet to reach */
    LS_ANSWER_IGNORED, /* it is outdated */
    LS_ANSWER_MALFORMED,
    LS_ANSWER_NO_MEMORY,
    LS_ANSWER_PROMISED, /* the caller must hold the streams in `prepare.cut` where they are */
    LS_ANSWER_ACCEPTED
} ls_acceptor_answer;

/* Takes a whole PREPARE or PROPOSAL. `vote` is this peer's at present. Overwrites `scratch`. */
ls_acceptor_answer ls_acceptor_hear(ls_acceptor *acceptor, const ls_electorate *electorate,
                                    int32_t from, ls_bytes message, int64_t vote,
                                    ls_epoch *scratch);

/* The turn that the proposer wants run again and that has not been, or -1. */
int64_t ls_acceptor_rerun_due(const ls_acceptor *acceptor);
void ls_acceptor_note_rerun(ls_acceptor *acceptor, const ls_rerun *rerun);

/* While `owes_promise`. */
void ls_acceptor_write_promise(ls_acceptor *acceptor, const ls_electorate *electorate,
                               const ls_holdings *holdings, ls_buffer *to);

#endif
