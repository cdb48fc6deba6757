/* This peer's world against the agreed one. Where they differ on the same events, the turn is run
 * again; if that does not heal it, the pages that differ are fetched. */
#include "protocol/parts.h"

#include <inttypes.h>
#include <xxhash.h>

#define QUICK_SUCCESSION (10 * LS_SECOND)
#define FIRST_BACK_OFF (100 * LS_MILLISECOND)

enum {
    FREE_STRIKES = 2,
    LAST_STRIKE = 7
};

static bool was_named(ls_repair *repair, const ls_difference *difference) {
    const char *place = difference->count > 0 ? difference->fields[0].place : "";
    uint64_t hash = XXH3_64bits(place, strlen(place));
    if (difference->count > 0) {
        ls_text_format(repair->last_place, sizeof repair->last_place, "%s", place);
    }
    for (uint32_t i = 0; i < repair->named_count; i++) {
        if (repair->named[i] == hash) {
            return true;
        }
    }
    if (repair->named_count < LS_REMEMBERED_FINDINGS) {
        repair->named[repair->named_count++] = hash;
    }
    return false;
}

static void publish(ls_node *node, const ls_difference *difference, bool repaired) {
    ls_repair *repair = &node->play.repair;
    ls_finding finding = {.turn = repair->turn,
                          .winners = repair->winners,
                          .events_differ = repair->events_differ,
                          .difference = *difference,
                          .repeated = was_named(repair, difference),
                          .repaired = repaired,
                          .took = ls_now(node) - repair->began_at,
                          .bytes = repair->bytes};
    ls_publish_finding(node, &finding);
}

static void open_repair(ls_node *node, int64_t turn, uint64_t checksum) {
    ls_repair *repair = &node->play.repair;
    const ls_epoch *epoch = &node->epoch;
    if (repair->strikes == 0 || turn - repair->last_turn > ls_turns_in(node, QUICK_SUCCESSION)) {
        repair->strikes = 0;
        repair->named_count = 0;
    }
    bool judged = epoch->verdict.winners != 0 && epoch->floor == turn + 1;
    repair->strikes++;
    repair->turn = repair->last_turn = turn;
    repair->checksum = checksum;
    repair->began_at = judged ? ls_least(node->play.disputed_at, ls_now(node)) : ls_now(node);
    repair->bytes = 0;
    repair->winners = judged ? epoch->verdict.winners : epoch->voters & ~ls_only(node->slot);
    repair->events_differ = judged && epoch->verdict.events_differ;
    node->play.disputed_at = LS_NEVER;
}

static bool give_up_if_hopeless(ls_node *node) {
    const ls_repair *repair = &node->play.repair;
    bool restorable = ls_timeline_can_restore(node->play.timeline);
    if (restorable && repair->strikes <= LAST_STRIKE) {
        return false;
    }
    if (restorable) {
        ls_node_fail_with(
            node, LS_ERROR_DESYNC,
            "This peer's world went wrong again at turn %" PRId64 ", after %d repairs "
            "in a row%s%s. The game is not deterministic here; `lockstep check` can "
            "find why.",
            repair->turn, LAST_STRIKE, repair->last_place[0] != '\0' ? ", the last of " : "",
            repair->last_place);
    } else {
        publish(node, &(ls_difference){0}, false);
        ls_node_fail_with(node, LS_ERROR_DESYNC,
                          "This peer's world went wrong at turn %" PRId64
                          ", and cannot be repaired: "
                          "the game has no `save` and `load`.",
                          repair->turn);
    }
    return true;
}

static bool has_result(const ls_play *play, int64_t turn, uint64_t checksum) {
    return play->run > turn && ls_timeline_checksum_at(play->timeline, turn + 1) == checksum;
}

static bool heal_by_rerun(ls_node *node, ls_bytes events) {
    ls_play *play = &node->play;
    const ls_repair *repair = &play->repair;
    uint64_t again = 0;
    ls_difference difference = {0};
    if (ls_timeline_probe(play->timeline, repair->turn, &again, &difference, NULL) != LS_OK ||
        again != repair->checksum) {
        return false;
    }
    ls_keep_evidence(node, NULL);
    if (!ls_roll_back(node, repair->turn) || !ls_run_turn(node, events, 0) ||
        !has_result(play, repair->turn, repair->checksum)) {
        return false;
    }
    ls_settle(node, repair->turn + 1);
    publish(node, &difference, true);
    return true;
}

static void repair_turn(ls_node *node, int64_t turn, uint64_t checksum) {
    ls_play *play = &node->play;
    ls_repair *repair = &play->repair;
    open_repair(node, turn, checksum);
    if (give_up_if_hopeless(node) || heal_by_rerun(node, ls_buffer_bytes(&repair->events)) ||
        ls_has_failed(node) || !ls_roll_back(node, turn + 1)) {
        return;
    }
    repair->broken = true;
    ls_intake_stop(node);
    play->intake.rest_until = ls_now(node);
    if (repair->strikes > FREE_STRIKES) {
        play->intake.rest_until += FIRST_BACK_OFF << (repair->strikes - FREE_STRIKES - 1);
    }
}

void ls_apply_agreed(ls_node *node, ls_bytes events, uint64_t checksum) {
    ls_play *play = &node->play;
    int64_t turn = play->agreed;
    if (!has_result(play, turn, checksum)) {
        /* A copy, since running the game may move what `events` points into. */
        ls_buffer *kept = &play->repair.events;
        ls_buffer_clear(kept);
        ls_write_bytes(kept, events.data, events.size);
        if (kept->failed) {
            ls_node_fail_memory(node);
            return;
        }
        bool has_run =
            play->run > turn && ls_bytes_equal(events, ls_timeline_events_of(play->timeline, turn));
        if (!has_run &&
            (!ls_roll_back(node, turn) || !ls_run_turn(node, ls_buffer_bytes(kept), 0))) {
            return;
        }
    }
    if (has_result(play, turn, checksum)) {
        ls_settle(node, turn + 1);
    } else {
        repair_turn(node, turn, checksum);
    }
}

void ls_reconcile(ls_node *node) {
    ls_play *play = &node->play;
    const ls_epoch *epoch = &node->epoch;
    bool pending = play->unreconciled;
    play->unreconciled = false;
    if (!pending || play->repair.broken || play->agreed >= epoch->floor ||
        play->run < epoch->floor) {
        return;
    }
    if (has_result(play, epoch->floor - 1, epoch->floor_checksum)) {
        ls_settle(node, epoch->floor);
        ls_keep_verdict_worlds(node);
        play->disputed_at = LS_NEVER;
    } else if (ls_has(epoch->verdict.outvoted, node->slot) && !epoch->verdict.events_differ) {
        /* A verdict says that the turns before the bad one matched. */
        ls_settle(node, epoch->floor - 1);
        ls_apply_agreed(node, ls_timeline_events_of(play->timeline, epoch->floor - 1),
                        epoch->floor_checksum);
    }
}

bool ls_take_world(ls_node *node, ls_receiver *receiver) {
    ls_play *play = &node->play;
    ls_repair *repair = &play->repair;
    int64_t turns = ls_receiver_turns(receiver);
    bool same_turn = repair->broken && turns == repair->turn + 1;
    if ((turns <= play->agreed && !repair->broken) ||
        (same_turn && ls_receiver_checksum(receiver) != repair->checksum) ||
        (turns == node->epoch.floor &&
         ls_receiver_checksum(receiver) != node->epoch.floor_checksum)) {
        return false;
    }
    if (repair->broken) {
        ls_keep_evidence(node, same_turn ? receiver : NULL);
    }
    ls_difference difference = {0};
    ls_error error;
    if (ls_receiver_apply(receiver, same_turn ? &difference : NULL, &error) != LS_OK) {
        ls_log(&node->def.logger, LS_LOG_WARNING, "A world was not taken. %s", error.text);
        return false;
    }
    ls_settle_world(node);
    if (repair->broken) {
        repair->broken = false;
        publish(node, &difference, true);
    }
    return true;
}
