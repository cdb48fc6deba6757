/* The messages of a ballot, which decides the next epoch by Paxos among the present players.
 *
 *     PREPARE   leader: a number, the seats to cut, perhaps a turn to run again
 *     REPORT    each: what it has accepted, its checksums, the tails of those seats
 *     PROPOSAL  leader: the next epoch; an acceptance shows in the sender's standing */
#ifndef LS_PROTOCOL_BALLOT_H
#define LS_PROTOCOL_BALLOT_H

#include "protocol/node.h"

/* The start of all three. */
typedef struct ls_ballot_header {
    ls_message kind;
    uint64_t epoch;
    uint64_t number; /* the leader's slot is in its low bits */
    bool forking;
} ls_ballot_header;

void ls_ballot_write_header(const ls_node *node, ls_message kind, uint64_t number, ls_buffer *to);

/* Points into the message. */
typedef struct ls_report {
    uint64_t accepted_number;
    ls_bytes accepted;
    int64_t agreed;
    int64_t last; /* its last vote, or `agreed` if it has cast none */
    bool has_voted;
    ls_bytes checksums; /* at each count from `agreed` to `last` */
    int64_t rerun;      /* the turn that it has run again, or -1 */
    uint64_t rerun_checksum;
    uint64_t rerun_events;
    ls_bytes tails; /* one for each seat to cut */
} ls_report;

typedef struct ls_reports {
    ls_seats from;
    ls_report of[LS_SLOTS];
} ls_reports;

/* False unless it is well formed and answers this peer's ballot. */
bool ls_report_read(const ls_node *node, ls_bytes message, ls_report *report);

/* The turn on which the reporting voters first differ, or -1. */
int64_t ls_first_difference(const ls_node *node, const ls_reports *reports);
const ls_epoch *ls_draft_proposal(ls_node *node, const ls_reports *reports);

#endif
