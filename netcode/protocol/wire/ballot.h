/* The messages of a ballot, which decides the next epoch by Paxos among the present players.
 *
 *     PREPARE   proposer: a number, the seats to cut, perhaps a turn to run again
 *     PROMISE   each acceptor: what it has accepted, its checksums, the tails of those seats
 *     PROPOSAL  proposer: the next epoch. An acceptance shows in the acceptor's status
 *     DISPUTE   proposer, to spectators: the turns from its last agreed to a disputed one
 *     OPINION   each spectator: its checksum after them */
#ifndef LS_PROTOCOL_WIRE_BALLOT_H
#define LS_PROTOCOL_WIRE_BALLOT_H

#include "protocol/wire/frames.h"

/* Starts the first three messages. A PROPOSAL is this and an epoch. */
typedef struct ls_ballot_id {
    uint64_t epoch;
    uint64_t number; /* the proposer's seat, modulo LS_MAX_SEATS */
    bool forking;
} ls_ballot_id;

void ls_ballot_begin_message(ls_buffer *to, ls_message kind, const ls_ballot_id *id);
ls_ballot_id ls_ballot_id_read(ls_reader *reader);

typedef struct ls_prepare {
    ls_seats cut;
    int64_t rerun; /* a turn, or -1 */
    bool wants_events;
} ls_prepare;

/* The readers of PREPARE and PROMISE start after the id. */
void ls_prepare_write(ls_buffer *to, const ls_ballot_id *id, const ls_prepare *prepare);
void ls_prepare_read(ls_reader *reader, ls_prepare *prepare);

/* A voter's second run of a disputed turn. */
typedef struct ls_rerun {
    int64_t turn; /* or -1 */
    uint64_t checksum;
    uint64_t events_hash;
} ls_rerun;

/* The turns and the inputs that an acceptor holds. */
typedef struct ls_holdings {
    int64_t agreed;
    int64_t last; /* its last vote, or `agreed` if it has cast none */
    bool has_voted;
    ls_bytes checksums; /* at each count from `agreed` to `last` */
    ls_bytes events;    /* if wanted, a blob for each turn between those counts */
    ls_bytes tails;     /* one for each seat to cut, lowest first */
} ls_holdings;

typedef struct ls_promise {
    uint64_t accepted_number; /* or 0 */
    ls_bytes accepted;
    ls_holdings holdings;
    ls_rerun rerun;
} ls_promise;

void ls_promise_write(ls_buffer *to, const ls_ballot_id *id, const ls_promise *promise);
/* The promise points into the message. */
void ls_promise_read(ls_reader *reader, const ls_prepare *prepare, ls_promise *promise);

uint64_t ls_holdings_checksum(const ls_holdings *holdings, int64_t turns);
/* The turns between two counts, from holdings that have their events. */
ls_carried_turns ls_holdings_turns(const ls_holdings *holdings, int64_t from, int64_t to);
/* The tail of one of the seats in `cut`. */
ls_tail ls_holdings_tail(const ls_holdings *holdings, ls_seats cut, int32_t seat);

typedef struct ls_disputed_turns {
    int64_t first;
    int64_t count;
    ls_bytes events; /* a blob for each */
} ls_disputed_turns;

/* The caller appends the blobs. */
void ls_dispute_begin(ls_buffer *to, int64_t first, int64_t count);
void ls_disputed_turns_read(ls_reader *reader, ls_disputed_turns *turns);

void ls_opinion_write(ls_buffer *to, ls_vote opinion);
ls_vote ls_opinion_read(ls_reader *reader);

#endif
