/* Running the timeline over the streams, on real inputs or on a guess. */
#include "protocol/parts.h"

#include "timeline/setup_codec.h"

#include <inttypes.h>

/* Longer than this in one update, and the others would begin to miss this peer. */
#define LONGEST_UPDATE (100 * LS_MILLISECOND)

static ls_result create_timeline(ls_node *node, ls_error *error) {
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
    /* Settled turns are kept so that a repair can compare the very turn that went wrong. */
    ls_timeline_def def = {.game = &node->def.game,
                           .setup = setup,
                           .context = node->def.context,
                           .allocator = node->def.allocator,
                           .logger = node->def.logger,
                           .history_turns = (int32_t)ls_most(node->epoch.rules.window, 16),
                           .history_bytes = node->def.history_bytes};
    node->play.timeline = ls_timeline_create(&def, error);
    ls_setup_free(node->allocator, setup);
    if (node->play.timeline == NULL) {
        return error->code;
    }
    if (node->resumed_world.size > 0) {
        result =
            ls_timeline_load(node->play.timeline, ls_buffer_bytes(&node->resumed_world), error);
        ls_buffer_free(&node->resumed_world);
    }
    return result;
}

void ls_make_world(ls_node *node) {
    ls_error error;
    if (create_timeline(node, &error) != LS_OK) {
        ls_node_fail(node, &error);
        return;
    }
    ls_settle_world(node);
    ls_start_recording(node);
    ls_notify(node, (ls_notice){.kind = LS_NOTICE_LOADING, .player = node->slot},
              "The world has been made.");
}

static ls_time stopwatch(const ls_node *node) {
    return node->def.stopwatch(node->def.stopwatch_context);
}

static void report_stray_writes(ls_node *node) {
    int64_t turn = 0;
    char text[LS_TEXT_SIZE];
    while (ls_timeline_take_stray_write(node->play.timeline, &turn, text, sizeof text)) {
        ls_notify(node,
                  (ls_notice){.kind = LS_NOTICE_STRAY_WRITE, .turn = turn, .player = node->slot},
                  "%s", text);
    }
}

bool ls_run_turn(ls_node *node, ls_bytes events, uint32_t flags) {
    ls_play *play = &node->play;
    if (!play->announced_start) {
        play->announced_start = true;
        ls_notify(
            node, (ls_notice){.kind = LS_NOTICE_STARTED, .turn = play->run, .player = node->slot},
            "The match is running, with %d %s.",
            ls_seat_count(node->epoch.present | node->epoch.bots),
            ls_seat_count(node->epoch.present | node->epoch.bots) == 1 ? "player" : "players");
    }
    ls_error error;
    ls_time began = stopwatch(node);
    ls_result result = ls_timeline_run(play->timeline, events,
                                       flags | (play->skipping ? LS_RUN_SKIPPING : 0), &error);
    if (result != LS_OK) {
        if (result != LS_FULL) {
            ls_node_fail(node, &error);
        }
        return false;
    }
    ls_note_step_cost(node, stopwatch(node) - began);
    report_stray_writes(node);
    play->run++;
    play->waiting_since = LS_NEVER;
    return true;
}

bool ls_roll_back(ls_node *node, int64_t turns) {
    ls_play *play = &node->play;
    ls_error error;
    if (turns == play->run) {
        return true;
    }
    if (!ls_timeline_can_restore(play->timeline)) {
        ls_node_fail_with(node, LS_ERROR_UNSUPPORTED,
                          "This peer ran turn %" PRId64 " on inputs that the match did not keep, "
                          "and the game cannot be restored to before it.",
                          turns);
        return false;
    }
    if (ls_timeline_roll_back(play->timeline, turns, &error) != LS_OK) {
        ls_node_fail(node, &error);
        return false;
    }
    node->totals.reruns += play->run - turns;
    play->run = turns;
    if (play->confirmed > turns) {
        play->confirmed = turns;
        ls_forget_votes(node);
    }
    return true;
}

void ls_note_skipping(ls_node *node, int64_t backlog) {
    ls_play *play = &node->play;
    bool skipping = backlog > (play->skipping ? 2 : ls_most(ls_turns_in(node, LS_SECOND / 2), 8));
    if (skipping != play->skipping) {
        play->skipping = skipping;
        ls_notice notice = {.kind = skipping ? LS_NOTICE_SKIPPING : LS_NOTICE_SKIPPING_ENDED,
                            .turn = play->run,
                            .player = node->slot,
                            .value = ls_most(backlog, 0)};
        ls_notify(node, notice,
                  skipping ? "Skipping ahead from turn %" PRId64 "."
                           : "Caught up at turn %" PRId64 ".",
                  play->run);
    }
}

bool ls_can_run_streams(const ls_node *node, const ls_inputs *inputs) {
    return ls_is_playing(node) && ls_is_sound(node) && inputs->valid_from <= node->play.confirmed;
}

static bool assemble(ls_node *node, int64_t turn, bool is_final) {
    int64_t forbidden = ls_assemble(node, turn);
    node->mesh.drops[LS_DROP_FORBIDDEN] += is_final ? forbidden : 0;
    if (node->play.events.failed) {
        ls_node_fail_memory(node);
    }
    return !node->play.events.failed;
}

static void confirm_next(ls_play *play) {
    play->confirmed++;
    *ls_checksum_slot(play, play->confirmed) =
        ls_timeline_checksum_at(play->timeline, play->confirmed);
}

/* Holds the turns that were run on a guess, or in an earlier epoch, against what is known now. A
 * guess that was right costs no rerun. */
static void review(ls_node *node, const ls_inputs *inputs) {
    ls_play *play = &node->play;
    int64_t until = play->inputs_changed ? play->run : ls_least(play->run, inputs->complete);
    play->inputs_changed = false;
    for (int64_t turn = play->confirmed; turn < until; turn++) {
        if (!assemble(node, turn, false)) {
            return;
        }
        if (!ls_bytes_equal(ls_buffer_bytes(&play->events),
                            ls_timeline_events_of(play->timeline, turn))) {
            ls_roll_back(node, turn);
            return;
        }
        if (turn < inputs->complete) {
            confirm_next(play);
        }
    }
}

typedef enum obstacle {
    NO_OBSTACLE,
    NO_INPUT,
    NO_AGREEMENT
} obstacle;

static obstacle run_next(ls_node *node, const ls_inputs *inputs) {
    ls_play *play = &node->play;
    int64_t turn = play->run;
    bool guessing = turn >= inputs->complete;
    if (guessing && (turn - inputs->complete >= node->def.prediction ||
                     turn >= play->streams[node->slot].sealed)) {
        return NO_INPUT;
    }
    if (turn - play->agreed >= node->epoch.rules.window) {
        ls_settle(node, ls_count_votes(node));
    }
    if (turn - play->agreed >= node->epoch.rules.window || !assemble(node, turn, !guessing) ||
        !ls_run_turn(node, ls_buffer_bytes(&play->events), guessing ? LS_RUN_PREDICTED : 0)) {
        return NO_AGREEMENT;
    }
    if (!guessing && play->confirmed == turn) {
        confirm_next(play);
    }
    return NO_OBSTACLE;
}

static int32_t slowest_voter(ls_node *node) {
    int32_t slowest = LS_NO_SLOT;
    int64_t least = LS_NEVER;
    LS_EACH_SEAT (slot, node->epoch.voters & ~ls_only(node->slot)) {
        const ls_contact *voter = ls_contact_at(node, slot);
        int64_t matched = voter == NULL ? -1 : voter->tally.matched;
        slowest = matched < least ? slot : slowest;
        least = ls_least(least, matched);
    }
    return slowest;
}

static void count_beats(ls_node *node, const ls_inputs *inputs, obstacle stopped, int64_t due) {
    ls_play *play = &node->play;
    ls_pacing *pacing = &play->pacing;
    int32_t waiting_for = stopped == NO_INPUT       ? inputs->slowest
                          : stopped == NO_AGREEMENT ? slowest_voter(node)
                                                    : LS_NO_SLOT;
    if (stopped != NO_INPUT || waiting_for != play->waiting_for) {
        play->waiting_since = LS_NEVER;
    } else {
        play->waiting_since = ls_least(play->waiting_since, ls_now(node));
    }
    play->waiting_for = waiting_for;
    if (ls_is_seated(node) && due > node->epoch.chairs[node->slot].from) {
        node->totals.beats += pacing->fresh_beats;
        node->totals.stalls +=
            stopped == NO_OBSTACLE ? 0 : ls_within(due - play->run, 0, pacing->fresh_beats);
    }
    pacing->fresh_beats = pacing->fresh_ticks = 0;
}

void ls_run_due_turns(ls_node *node, ls_time began) {
    ls_play *play = &node->play;
    ls_inputs inputs = ls_inputs_at_hand(node);
    int64_t due = ls_due(node);
    if (!ls_can_run_streams(node, &inputs) || ls_has_failed(node)) {
        count_beats(node, &inputs, ls_is_seated(node) ? NO_AGREEMENT : NO_OBSTACLE, due);
        return;
    }
    /* The budget limits catching up, never keeping up. */
    int64_t owed = play->run + ls_most(play->pacing.fresh_ticks, 1);
    review(node, &inputs);
    ls_note_skipping(node, ls_least(due, inputs.complete) - play->run);
    obstacle stopped = NO_OBSTACLE;
    for (bool first = true; stopped == NO_OBSTACLE && !ls_has_failed(node) &&
                            play->run < ls_least(due, ls_timeline_end(play->timeline));
         first = false) {
        if (!first &&
            stopwatch(node) - began > (play->run < owed ? LONGEST_UPDATE : node->def.budget)) {
            play->out_of_time = true;
            break;
        }
        stopped = run_next(node, &inputs);
    }
    ls_settle(node, ls_count_votes(node));
    count_beats(node, &inputs, stopped, due);
}
