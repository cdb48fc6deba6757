/* Leading a ballot. */
#include "protocol/ballot.h"
#include "protocol/parts.h"

#include <inttypes.h>

/* How long a fork waits for the others on its side to make up their minds. */
#define FORK_PATIENCE (5 * LS_SECOND)

ls_seats ls_electors(ls_node *node) {
    uint64_t side = node->self.standing.flags & LS_IS_FORKING;
    ls_seats electors = 0;
    LS_EACH_SEAT (slot, node->live) {
        uint64_t flags = ls_contact_at(node, slot)->standing.flags;
        electors |= (flags & (LS_IS_FORKING | LS_IS_ALONE)) == side ? ls_only(slot) : 0;
    }
    return electors;
}

/* A fork is a new match, so its quorum is all who are in it. */
bool ls_is_ballot_quorum(ls_node *node, ls_seats seats) {
    if (!ls_says(&node->self, LS_IS_FORKING)) {
        return ls_is_quorum(seats, node->epoch.present);
    }
    ls_seats side = ls_electors(node);
    bool settled = side == node->live || ls_now(node) - node->forking_since > FORK_PATIENCE;
    return settled && (seats & side) == side;
}

static bool should_lead(ls_node *node) {
    if (!ls_says(&node->self, LS_HAS_QUORUM) || node->play.finished) {
        return false;
    }
    LS_EACH_SEAT (slot, node->live & (ls_only(node->slot) - 1)) {
        const ls_contact *senior = ls_contact_at(node, slot);
        bool same_side = ls_says(senior, LS_IS_FORKING) == ls_says(&node->self, LS_IS_FORKING);
        if (same_side && (ls_says(senior, LS_HAS_QUORUM) || !senior->has_standing)) {
            return false;
        }
    }
    return true;
}

static uint64_t highest_promise(ls_node *node) {
    uint64_t highest = 0;
    LS_EACH_SEAT (slot, ls_electors(node)) {
        const ls_contact *contact = ls_contact_at(node, slot);
        if (ls_in_our_epoch(node, contact) && contact->standing.promised > highest) {
            highest = contact->standing.promised;
        }
    }
    return highest;
}

/* The leader is an elector like the others, and hears its own motion at once. */
static void move(ls_node *node, ls_ballot_phase phase) {
    ls_leader *leader = &node->play.leader;
    ls_buffer_clear(&node->self.motion);
    ls_write_bytes(&node->self.motion, leader->motion.data, leader->motion.size);
    if (leader->motion.failed || node->self.motion.failed) {
        leader->phase = LS_BALLOT_IDLE;
        ls_node_fail_memory(node);
        return;
    }
    leader->phase = phase;
    leader->moved_at = ls_now(node);
    node->motion_version++;
    ls_answer_motions(node);
}

static void prepare(ls_node *node, int64_t rerun) {
    ls_leader *leader = &node->play.leader;
    leader->rerun = rerun;
    ls_ballot_write_header(node, LS_MESSAGE_PREPARE, leader->number, &leader->motion);
    ls_write_varint(&leader->motion, leader->cut);
    ls_write_varint(&leader->motion, (uint64_t)(rerun + 1));
    move(node, LS_BALLOT_PREPARING);
}

static void open_ballot(ls_node *node, ls_seats cut) {
    ls_leader *leader = &node->play.leader;
    leader->number = (highest_promise(node) / LS_SLOTS + 1) * LS_SLOTS + (uint64_t)node->slot;
    leader->cut = cut;
    ls_log(&node->def.logger, LS_LOG_DEBUG, "Ballot %" PRIu64 " opens, to cut %" PRIx64 ".",
           leader->number, cut);
    /* On a clean link the first vote that differed is for the first bad turn. */
    prepare(node, node->play.disputed - 1);
}

static void gather(ls_node *node, ls_reports *reports) {
    reports->from = 0;
    LS_EACH_SEAT (slot, node->epoch.present) {
        const ls_contact *contact = ls_contact_at(node, slot);
        ls_report *report = &reports->of[slot];
        if (contact != NULL && ls_report_read(node, ls_buffer_bytes(&contact->report), report) &&
            (report->accepted_number == 0 || ls_could_follow(node, report->accepted))) {
            reports->from |= ls_only(slot);
        }
    }
}

static const ls_report *highest_accepted(const ls_reports *reports) {
    const ls_report *highest = NULL;
    LS_EACH_SEAT (slot, reports->from) {
        const ls_report *report = &reports->of[slot];
        if (report->accepted_number > (highest == NULL ? 0 : highest->accepted_number)) {
            highest = report;
        }
    }
    return highest;
}

static bool all_have_rerun(const ls_reports *reports, int64_t turn) {
    LS_EACH_SEAT (slot, reports->from) {
        if (reports->of[slot].has_voted && reports->of[slot].rerun != turn) {
            return false;
        }
    }
    return true;
}

static void propose_when_ready(ls_node *node, bool overdue) {
    ls_leader *leader = &node->play.leader;
    ls_reports reports;
    gather(node, &reports);
    bool everyone = (ls_electors(node) & ~reports.from) == 0;
    if (!ls_is_ballot_quorum(node, reports.from) || !(everyone || overdue)) {
        return;
    }
    const ls_report *accepted = highest_accepted(&reports);
    int64_t bad_turn = accepted == NULL ? ls_first_difference(node, &reports) : -1;
    if (bad_turn >= 0 && bad_turn != leader->rerun) {
        prepare(node, bad_turn);
        return;
    }
    if (bad_turn >= 0 && !all_have_rerun(&reports, bad_turn) && !overdue) {
        return;
    }
    ls_ballot_write_header(node, LS_MESSAGE_PROPOSAL, leader->number, &leader->motion);
    leader->proposal_at = leader->motion.size;
    if (accepted != NULL) {
        ls_write_bytes(&leader->motion, accepted->accepted.data, accepted->accepted.size);
    } else {
        ls_epoch_write(&leader->motion, ls_draft_proposal(node, &reports));
    }
    move(node, LS_BALLOT_PROPOSING);
}

static void decide_when_accepted(ls_node *node) {
    ls_leader *leader = &node->play.leader;
    ls_seats accepting = 0;
    LS_EACH_SEAT (slot, ls_electors(node)) {
        const ls_contact *contact = ls_contact_at(node, slot);
        if (ls_in_our_epoch(node, contact) && contact->standing.accepted == leader->number) {
            accepting |= ls_only(slot);
        }
    }
    if (ls_is_ballot_quorum(node, accepting)) {
        ls_consider_epoch(node, (ls_bytes){leader->motion.data + leader->proposal_at,
                                           leader->motion.size - leader->proposal_at});
        node->decided_here = true;
    }
}

void ls_lead(ls_node *node) {
    ls_leader *leader = &node->play.leader;
    if (!should_lead(node)) {
        leader->phase = LS_BALLOT_IDLE;
        return;
    }
    ls_seats cut = ls_seats_to_cut(node);
    if (leader->phase == LS_BALLOT_IDLE) {
        /* Whoever has promised casts no votes, so a ballot that was left open must be finished. */
        if (ls_now(node) < leader->rest_until ||
            (cut == 0 && highest_promise(node) == 0 && !ls_has_business(node))) {
            return;
        }
        open_ballot(node, cut);
    }
    ls_time patience = 300 * LS_MILLISECOND + 3 * ls_longest_trip(node);
    if (highest_promise(node) > leader->number) {
        leader->phase = LS_BALLOT_IDLE;
        leader->rest_until = ls_now(node) + patience * (1 + node->slot % 4) / 2;
        return;
    }
    if (leader->phase == LS_BALLOT_PREPARING && cut != leader->cut) {
        open_ballot(node, cut);
    }
    if (leader->phase == LS_BALLOT_PREPARING) {
        propose_when_ready(node, ls_now(node) - leader->moved_at > patience);
    }
    if (leader->phase == LS_BALLOT_PROPOSING) {
        decide_when_accepted(node);
    }
}
