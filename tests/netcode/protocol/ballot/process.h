/* One peer in a ballot: the real acceptor and proposer, joined as node/ballots.c joins them, over a
 * game that is only a count of turns. Its whole state is a value, which goes by a number. */
#ifndef TESTS_NETCODE_PROTOCOL_BALLOT_PROCESS_H
#define TESTS_NETCODE_PROTOCOL_BALLOT_PROCESS_H

#include "netcode/protocol/ballot/pool.h"
#include "protocol/ballot/acceptor.h"
#include "protocol/ballot/proposer.h"

enum {
    MOST_PLAYERS = 4,
    /* Process N plays in seat N, and process MOST_PLAYERS + N is what it is restarted as. If there
     * is no such player, that one is a newcomer. */
    MOST_PROCESSES = 2 * MOST_PLAYERS
};

typedef enum newcomer_kind {
    NO_NEWCOMER,
    LATE_JOINER,
    FRIEND /* for a seat that the host has freed, in a match without late joins */
} newcomer_kind;

typedef struct bounds {
    int32_t players;
    ls_seats voters;
    int32_t turns;          /* that each may run */
    int32_t ballots;        /* that may be opened, by all together */
    int32_t restarts;       /* likewise */
    newcomer_kind newcomer; /* one more peer wants a seat */
    ls_seats faulty;        /* a voter whose last turn gives another checksum */
    bool heals;             /* but not when it is run again */
} bounds;

/* Messages and epochs are numbers too. All members have one type, so there is no padding. */
typedef struct process {
    int32_t index;
    int32_t ran, agreed;
    struct {
        int32_t state, last_vote, promised, accepted, epoch;
        int32_t proposer, number, cut, rerun, wants_events, has_rerun;
    } acceptor;
    int32_t promise;
    struct {
        int32_t state, number, cut, rerun, wants_events, message;
    } proposer;
    int32_t committed;
} process;

/* What a process makes of the others when it leads. */
typedef struct view {
    uint32_t reports[MOST_PROCESSES]; /* the last that it has had from each, or 0 */
    uint32_t silent;                  /* the processes that it has given up on */
    uint32_t overdue;                 /* its patience has run out */
    uint32_t yields;                  /* to a senior; else each of those says it has no quorum */
} view;

typedef struct model {
    bounds bounds;
    ls_epoch epoch, scratch;
    string_pool processes, messages;
    /* The real code runs once for each distinct call. */
    string_pool calls;
    ls_buffer results;
} model;

model *model_open(const bounds *limits);
void model_close(model *match);

uint64_t ballot_of(ls_bytes message);
ls_peer_id process_id(int32_t index);
uint64_t process_checksum(const model *match, int32_t index, int64_t turns);
/* The events of a turn, which are also each stream's batch for it. */
ls_bytes events_of_turn(int64_t turn);

/* Valid until the next call that gives a process. */
const process *process_at(const model *match, uint32_t number);
int32_t process_seat(const model *match, int32_t index);
int64_t process_vote(const model *match, uint32_t number);

/* Each of these gives the process as it is afterwards. */
uint32_t process_start(model *match, int32_t index);
uint32_t process_run_turn(model *match, uint32_t number);
uint32_t process_agree(model *match, uint32_t number, int32_t turns);
uint32_t process_hear(model *match, uint32_t number, uint32_t message);
uint32_t process_lead(model *match, uint32_t number, const view *seen);
/* Without its latest PREPARE and its answer, apart from the streams that it holds. */
uint32_t process_forget_prepare(model *match, uint32_t number);
uint32_t process_stand_down(model *match, uint32_t number);
/* What the others can learn of it: its status, its pulse and its latest promise. */
uint32_t process_report(model *match, uint32_t number);

#endif
