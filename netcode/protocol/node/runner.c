#include "protocol/node/runner.h"

#include "protocol/node/announce.h"
#include "protocol/node/commands.h"
#include "protocol/node/contacts.h"
#include "protocol/node/repairs.h"
#include "protocol/node/round.h"
#include "protocol/node/timing.h"
#include "protocol/node/world.h"
#include "protocol/turns/assembly.h"

#include <inttypes.h>

/* Longer than this in one update, and the others would begin to miss this peer. */
#define LONGEST_UPDATE (100 * LS_MILLISECOND)

enum {
    STUCK_SILENCES = 10
};

typedef enum obstacle {
    NO_OBSTACLE,
    NO_INPUT,
    NO_AGREEMENT
} obstacle;

static ls_seats other_voters(const ls_node *node) {
    return ls_without(node->epoch.voters, node->peers.self);
}

static void settle_votes(ls_node *node) {
    ls_round *round = &node->round;
    if (!ls_is_seated(node) || !ls_is_sound(node)) {
        return;
    }
    int64_t disputed = round->votes.disputed;
    int64_t matched = ls_votes_count(&round->votes, other_voters(node), &round->frontier);
    if (round->votes.disputed != disputed) {
        ls_repair_note_dispute(&round->repair, ls_now(node));
        ls_log(&node->def.logger, LS_LOG_WARNING,
               "Player %d has another checksum at turn %" PRId64 ".", round->votes.disputant,
               round->votes.disputed - 1);
    }
    ls_settle(node, ls_is_voter(node) ? ls_min(matched, ls_own_vote(node)) : matched);
}

static bool assemble(ls_node *node, int64_t turn, bool is_final) {
    ls_round *round = &node->round;
    int64_t forbidden = ls_assemble(&round->inputs, &node->epoch, turn, &round->events);
    node->mesh->drops[LS_DROP_FORBIDDEN] += is_final ? forbidden : 0;
    if (round->events.failed) {
        ls_node_fail_memory(node);
    }
    return !round->events.failed;
}

/* Holds the turns that were run on a guess, or in an earlier epoch, against what is known now. A
 * guess that was right costs no rerun. */
static void review(ls_node *node, const ls_input_reach *reach) {
    ls_round *round = &node->round;
    int64_t run = round->frontier.run;
    int64_t until = ls_inputs_take_change(&round->inputs) ? run : ls_min(run, reach->complete);
    for (int64_t turn = round->frontier.confirmed; turn < until; turn++) {
        if (!assemble(node, turn, false)) {
            return;
        }
        if (!ls_bytes_equal(ls_buffer_bytes(&round->events),
                            ls_timeline_events_of(round->timeline, turn))) {
            ls_roll_back(node, turn);
            return;
        }
        if (turn < reach->complete) {
            ls_confirm_turn(node);
        }
    }
}

static obstacle run_next(ls_node *node, const ls_input_reach *reach) {
    ls_round *round = &node->round;
    const ls_frontier *frontier = &round->frontier;
    int64_t turn = frontier->run;
    bool guessing = turn >= reach->complete;
    if (guessing && (turn - reach->complete >= node->def.prediction ||
                     turn >= round->inputs.streams[node->peers.self].sealed)) {
        return NO_INPUT;
    }
    if (turn - frontier->agreed >= node->epoch.rules.window) {
        settle_votes(node);
    }
    if (turn - frontier->agreed >= node->epoch.rules.window || !assemble(node, turn, !guessing) ||
        !ls_run_turn(node, ls_buffer_bytes(&round->events), guessing ? LS_RUN_PREDICTED : 0)) {
        return NO_AGREEMENT;
    }
    if (!guessing && frontier->confirmed == turn) {
        ls_confirm_turn(node);
    }
    return NO_OBSTACLE;
}

static void note_waiting(ls_node *node, const ls_input_reach *reach, obstacle stopped) {
    ls_round *round = &node->round;
    int32_t waiting_for = stopped == NO_INPUT ? reach->slowest
                          : stopped == NO_AGREEMENT
                              ? ls_votes_slowest(&round->votes, other_voters(node))
                              : LS_NO_SEAT;
    if (stopped != NO_INPUT || waiting_for != round->waiting_for) {
        round->waiting_since = LS_NEVER;
    } else if (round->waiting_since == LS_NEVER || round->waiting_at != round->frontier.run) {
        round->waiting_since = ls_now(node);
        round->waiting_at = round->frontier.run;
    }
    round->waiting_for = waiting_for;
}

static void count_beats(ls_node *node, obstacle stopped, int64_t due) {
    int64_t beats = ls_clock_take_beats(&node->round.clock);
    if (ls_is_seated(node) && due > node->epoch.seats[node->peers.self].from) {
        node->totals.beats += beats;
        node->totals.stalls +=
            stopped == NO_OBSTACLE ? 0 : ls_clamp(due - node->round.frontier.run, 0, beats);
    }
}

bool ls_run_due_turns(ls_node *node, ls_time began) {
    ls_round *round = &node->round;
    const ls_frontier *frontier = &round->frontier;
    ls_input_reach reach = ls_reach_of_inputs(node);
    int64_t due = ls_turns_due(node);
    obstacle stopped = ls_is_seated(node) ? NO_AGREEMENT : NO_OBSTACLE;
    bool in_time = true;
    if (ls_can_run_streams(node, &reach) && !ls_has_failed(node)) {
        /* The budget limits catching up. The turns of this update's own ticks are owed anyway. */
        int64_t owed = frontier->run + ls_max(round->clock.fresh_ticks, 1);
        review(node, &reach);
        ls_note_backlog(node, ls_min(due, reach.complete) - frontier->run);
        stopped = NO_OBSTACLE;
        for (bool first = true; stopped == NO_OBSTACLE && in_time && !ls_has_failed(node) &&
                                frontier->run < ls_min(due, ls_timeline_end(round->timeline));
             first = false) {
            ls_time allowed = frontier->run < owed ? LONGEST_UPDATE : node->def.budget;
            in_time = first || ls_stopwatch(node) - began <= allowed;
            stopped = in_time ? run_next(node, &reach) : stopped;
        }
        settle_votes(node);
    }
    note_waiting(node, &reach, stopped);
    count_beats(node, stopped, due);
    return in_time;
}

int32_t ls_stuck_player(const ls_node *node) {
    const ls_round *round = &node->round;
    bool stuck = round->waiting_since != LS_NEVER && round->waiting_for != node->peers.self &&
                 ls_now(node) - round->waiting_since > STUCK_SILENCES * node->mesh->silence;
    return stuck ? round->waiting_for : LS_NO_SEAT;
}

void ls_check_finish(ls_node *node) {
    ls_round *round = &node->round;
    int64_t agreed = round->frontier.agreed;
    if (agreed < ls_timeline_end(round->timeline)) {
        return;
    }
    ls_error error;
    ls_result outcome = ls_timeline_outcome(round->timeline, &round->result, &error);
    ls_round_enter(round, LS_STAGE_FINISHED);
    round->waiting_for = LS_NO_SEAT;
    ls_node_stop_download(node);
    ls_note_backlog(node, 0);
    ls_abandon_commands(node, agreed);
    node->def.hooks.ended(node->def.hooks.context);
    ls_expire_desyncs(node);
    node->pulse_version++;
    if (outcome != LS_FINISHED) {
        ls_node_fail(node, &error);
        return;
    }
    ls_node_notify(node,
                   (ls_notice){.kind = LS_NOTICE_FINISHED,
                               .turn = agreed - 1,
                               .player = node->peers.self,
                               .value = round->result},
                   "The match has finished after %" PRId64 " turns, with checksum %016" PRIx64 ".",
                   agreed, ls_frontier_checksum(&round->frontier, agreed));
}
