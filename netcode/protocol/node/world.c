#include "protocol/node/world.h"

#include "protocol/node/announce.h"
#include "protocol/node/round.h"
#include "timeline/setup_codec.h"

#include <assert.h>
#include <inttypes.h>

static ls_result create_timeline(ls_node *node, ls_bytes resumed, ls_error *error) {
    ls_reader reader = ls_reader_over(node->epoch.setup);
    ls_setup *setup = NULL;
    ls_result result = ls_setup_read(&reader, node->allocator, &setup, error);
    if (result != LS_OK) {
        return result;
    }
    if (setup->max_players != node->epoch.rules.max_players) {
        ls_setup_free(node->allocator, setup);
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The match's setup does not fit its seats.");
    }
    ls_setup whole = *setup;
    whole.content = node->stock.list.items;
    whole.content_count = node->stock.list.count;
    /* Settled turns are kept so that a repair can compare the very turn that went wrong. */
    ls_timeline_def def = {.game = &node->def.game,
                           .setup = &whole,
                           .context = node->def.context,
                           .allocator = node->def.allocator,
                           .logger = node->def.logger,
                           .history_turns = (int32_t)ls_max(node->epoch.rules.window, 16),
                           .history_bytes = node->def.history_bytes};
    node->round.game_called_at = ls_now(node);
    ls_timeline *timeline = ls_timeline_create_pumped(
        &def, (ls_pump){node->def.hooks.pump, node->def.hooks.context}, error);
    node->round.game_called_at = LS_NEVER;
    ls_setup_free(node->allocator, setup);
    if (timeline == NULL) {
        return error->code;
    }
    if (node->def.history_bytes == 0) {
        ls_timeline_limit_memory(timeline, node->def.prediction);
    }
    result = resumed.size > 0 ? ls_timeline_load(timeline, resumed, error) : LS_OK;
    if (result == LS_OK) {
        node->round.timeline = timeline;
    } else {
        ls_timeline_destroy(timeline);
    }
    return result;
}

static void forget_agreed(ls_node *node) {
    ls_round *round = &node->round;
    int64_t agreed = round->frontier.agreed;
    ls_votes_pass(&round->votes, agreed);
    ls_inputs_trim(&round->inputs, &node->epoch, agreed);
    ls_outbox_account(&node->outbox, agreed);
}

void ls_take_new_world(ls_node *node) {
    ls_round *round = &node->round;
    int64_t turns = ls_timeline_turns(round->timeline);
    bool jumps_ahead = turns > round->frontier.agreed;
    ls_frontier_jump(&round->frontier, turns, ls_timeline_checksum(round->timeline), ls_now(node));
    ls_votes_forget(&round->votes);
    forget_agreed(node);
    ls_turn_log_restart(&round->log, &node->epoch, turns);
    node->def.hooks.took_world(node->def.hooks.context, round->stage == LS_STAGE_NO_WORLD,
                               jumps_ahead);
}

void ls_make_world(ls_node *node, ls_bytes resumed) {
    ls_error error;
    if (create_timeline(node, resumed, &error) != LS_OK) {
        ls_node_fail(node, &error);
        return;
    }
    ls_take_new_world(node);
    ls_round_enter(&node->round, LS_STAGE_LOADED);
    ls_node_notify(node, (ls_notice){.kind = LS_NOTICE_LOADING, .player = node->peers.self},
                   "The world has been made.");
}

static void begin_running(ls_node *node) {
    int32_t players = ls_seat_count(node->epoch.present | node->epoch.bots);
    ls_round_enter(&node->round, LS_STAGE_RUNNING);
    ls_node_notify(node,
                   (ls_notice){.kind = LS_NOTICE_STARTED,
                               .turn = node->round.frontier.run,
                               .player = node->peers.self},
                   "The match is running, with %d %s.", players,
                   players == 1 ? "player" : "players");
}

static void report_stray_writes(ls_node *node) {
    int64_t turn = 0;
    char text[LS_TEXT_SIZE];
    while (ls_timeline_take_stray_write(node->round.timeline, &turn, text, sizeof text)) {
        ls_node_notify(
            node,
            (ls_notice){.kind = LS_NOTICE_STRAY_WRITE, .turn = turn, .player = node->peers.self},
            "%s", text);
    }
}

bool ls_has_time_for_turn(ls_node *node) {
    ls_time now = ls_stopwatch(node);
    if (!ls_budget_take(&node->budget, now)) {
        return false;
    }
    if (now - node->passed_at > node->round.clock.period / 2) {
        node->def.hooks.pump(node->def.hooks.context);
    }
    return true;
}

bool ls_run_turn(ls_node *node, ls_bytes events, uint32_t flags) {
    ls_round *round = &node->round;
    if (round->stage == LS_STAGE_LOADED) {
        begin_running(node);
    }
    ls_error error;
    ls_time began = ls_stopwatch(node);
    round->game_called_at = ls_now(node);
    ls_result result = ls_timeline_run(round->timeline, events,
                                       flags | (round->skipping ? LS_RUN_SKIPPING : 0), &error);
    round->game_called_at = LS_NEVER;
    if (result != LS_OK) {
        if (result != LS_FULL) {
            ls_node_fail(node, &error);
        }
        return false;
    }
    ls_cpu_note_step(&round->cpu, &node->epoch, ls_stopwatch(node) - began);
    report_stray_writes(node);
    ls_frontier_run(&round->frontier);
    assert(round->frontier.run == ls_timeline_turns(round->timeline));
    return true;
}

bool ls_roll_back(ls_node *node, int64_t turns) {
    ls_round *round = &node->round;
    ls_error error;
    if (turns == round->frontier.run) {
        return true;
    }
    if (!ls_timeline_can_restore(round->timeline)) {
        ls_node_fail_with(node, LS_ERROR_UNSUPPORTED,
                          "This peer ran turn %" PRId64 " on inputs that the match did not keep, "
                          "and the game cannot be restored to before it.",
                          turns);
        return false;
    }
    if (ls_timeline_roll_back(round->timeline, turns, &error) != LS_OK) {
        ls_node_fail(node, &error);
        return false;
    }
    node->totals.reruns += round->frontier.run - turns;
    if (ls_frontier_roll_back(&round->frontier, turns)) {
        ls_votes_forget(&round->votes);
    }
    return true;
}

void ls_confirm_turn(ls_node *node) {
    ls_frontier *frontier = &node->round.frontier;
    ls_frontier_confirm(frontier,
                        ls_timeline_checksum_at(node->round.timeline, frontier->confirmed + 1));
}

void ls_settle(ls_node *node, int64_t turns) {
    ls_round *round = &node->round;
    if (turns <= round->frontier.agreed) {
        return;
    }
    for (int64_t turn = round->frontier.agreed; turn < turns; turn++) {
        ls_bytes events = ls_timeline_events_of(round->timeline, turn);
        uint64_t checksum = ls_timeline_checksum_at(round->timeline, turn + 1);
        if (!ls_turn_log_add(&round->log, events, checksum)) {
            ls_node_fail_memory(node);
        }
        node->def.hooks.agreed_turn(node->def.hooks.context, turn, events, checksum);
        ls_frontier_agree(&round->frontier, checksum, ls_now(node));
    }
    ls_timeline_settle(round->timeline, turns);
    forget_agreed(node);
}

void ls_note_backlog(ls_node *node, int64_t turns) {
    ls_round *round = &node->round;
    bool skipping =
        turns > (round->skipping ? 2 : ls_max(ls_turns_in(&node->epoch, LS_SECOND / 2), 8));
    if (skipping == round->skipping) {
        return;
    }
    round->skipping = skipping;
    ls_notice notice = {.kind = skipping ? LS_NOTICE_SKIPPING : LS_NOTICE_SKIPPING_ENDED,
                        .turn = round->frontier.run,
                        .player = node->peers.self,
                        .value = ls_max(turns, 0)};
    ls_node_notify(node, notice,
                   skipping ? "Skipping ahead from turn %" PRId64 "."
                            : "Caught up at turn %" PRId64 ".",
                   notice.turn);
}
