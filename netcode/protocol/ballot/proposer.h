/* This peer as a Paxos proposer, within one epoch. */
#ifndef LS_PROTOCOL_BALLOT_PROPOSER_H
#define LS_PROTOCOL_BALLOT_PROPOSER_H

#include "protocol/ballot/agenda.h"
#include "protocol/wire/ballot.h"

typedef enum ls_proposer_state {
    LS_PROPOSER_IDLE,
    LS_PROPOSER_PREPARING, /* waiting for promises */
    LS_PROPOSER_PROPOSING  /* waiting for acceptances */
} ls_proposer_state;

typedef struct ls_proposer {
    ls_proposer_state state;
    uint64_t number;
    ls_prepare prepare;
    ls_buffer message; /* the latest PREPARE or PROPOSAL */
    ls_time sent_at;
    ls_time rest_until; /* after being overtaken */
    ls_complaints complaints;
} ls_proposer;

/* What a proposer decides from. This peer's own entry in the table must be up to date. */
typedef struct ls_proposer_input {
    ls_electorate electorate;
    int64_t agreed;
    int64_t sealed;    /* its own stream */
    int64_t disputed;  /* as in ls_votes */
    int64_t all_voted; /* the count of turns that every voter has voted on */
    int32_t stuck;     /* a player who is heard but seals nothing, or LS_NO_SEAT */
    ls_time longest_trip;
    uint64_t fork_id;
    const ls_bytes *promises; /* by present seat: its latest whole PROMISE, or none */
} ls_proposer_input;

typedef enum ls_proposer_action {
    LS_PROPOSER_WAIT,
    LS_PROPOSER_SEND,   /* `message` is new: give it to every acceptor, this peer's too */
    LS_PROPOSER_COMMIT, /* a quorum has accepted ls_proposer_epoch */
    LS_PROPOSER_NO_MEMORY
} ls_proposer_action;

void ls_proposer_init(ls_proposer *proposer, const ls_allocator *allocator);
void ls_proposer_free(ls_proposer *proposer);
/* For a new epoch, or a fork. */
void ls_proposer_reset(ls_proposer *proposer);
/* When another peer should lead, or this one has no quorum. */
void ls_proposer_stand_down(ls_proposer *proposer);
/* The seat has another link, or none. */
void ls_proposer_forget_player(ls_proposer *proposer, int32_t seat);

/* For a peer that should lead. Call it again after LS_PROPOSER_SEND. Overwrites `scratch`. */
ls_proposer_action ls_proposer_step(ls_proposer *proposer, const ls_proposer_input *input,
                                    ls_epoch *scratch);
ls_bytes ls_proposer_epoch(const ls_proposer *proposer);

#endif
