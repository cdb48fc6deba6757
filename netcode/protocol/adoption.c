/* Moving to a new epoch. */
#include "protocol/parts.h"

#include <inttypes.h>

static int32_t own_slot_in(const ls_node *node, const ls_epoch *epoch) {
    const ls_credentials *own = &node->mesh.credentials;
    int32_t slot = ls_epoch_seat_of(epoch, &own->identity.public_key);
    bool ours = ls_has(epoch->present, slot) && epoch->chairs[slot].incarnation == own->incarnation;
    return ours ? slot : LS_NO_SLOT;
}

static bool supersedes(const ls_node *node, const ls_epoch *next) {
    const ls_epoch *present = &node->epoch;
    if (present->number == 0) {
        return true;
    }
    if (next->round != present->round) {
        return next->round > present->round && ls_says(&node->self, LS_WANTS_LOBBY);
    }
    if (next->number <= present->number || next->started < present->started ||
        ls_says(&node->self, LS_IS_ALONE)) {
        return false;
    }
    /* The game has sized its world by the seats. */
    if (present->started && next->rules.max_players != present->rules.max_players) {
        return false;
    }
    if (ls_says(&node->self, LS_IS_FORKING)) {
        return next->match_id != present->match_id && own_slot_in(node, next) != LS_NO_SLOT;
    }
    return next->match_id == present->match_id;
}

static const char *words_for(ls_leave_cause cause) {
    static const char *const WORDS[] = {"", "is away", "has left", "has surrendered", "was kicked"};
    return WORDS[cause];
}

static void announce_seat(ls_node *node, const ls_epoch *next, int32_t slot) {
    const ls_epoch *last = &node->epoch;
    const ls_chair *was = &last->chairs[slot];
    const ls_chair *is = &next->chairs[slot];
    bool same_stay =
        last->started ? was->tenure == is->tenure : was->incarnation == is->incarnation;
    bool stays = same_stay && was->state == is->state;
    if (!stays && (was->state == LS_SEAT_PRESENT ||
                   (was->state == LS_SEAT_AWAY && same_stay && is->state == LS_SEAT_EMPTY))) {
        ls_leave_cause cause = same_stay && next->started ? is->cause
                               : next->started            ? LS_LEAVE_AWAY
                                                          : LS_LEAVE_QUIT;
        int64_t turn = same_stay && next->started ? is->until : next->floor;
        ls_notice notice = {.kind = cause == LS_LEAVE_AWAY ? LS_NOTICE_AWAY : LS_NOTICE_LEFT,
                            .turn = turn,
                            .player = slot,
                            .value = cause};
        if (next->started) {
            ls_notify(node, notice, "%s %s, as of turn %" PRId64 ".", ls_label_of(last, slot).text,
                      words_for(cause), turn);
        } else {
            ls_notify(node, notice, "%s has left the lobby.", ls_label_of(last, slot).text);
        }
    }
    if (!stays && is->state == LS_SEAT_PRESENT) {
        ls_notice notice = {.kind = LS_NOTICE_JOINED, .turn = is->from, .player = slot};
        if (next->started) {
            ls_notify(node, notice, "%s joins at turn %" PRId64 ".", ls_label_of(next, slot).text,
                      is->from);
        } else {
            ls_notify(node, notice, "%s is in the lobby.", ls_label_of(next, slot).text);
        }
    }
}

static void announce_pause(ls_node *node, const ls_epoch *next) {
    ls_notice notice = {.kind = next->paused ? LS_NOTICE_PAUSED : LS_NOTICE_RESUMED,
                        .turn = node->play.run,
                        .player = next->paused_by};
    const char *verb = next->paused ? "paused" : "resumed";
    if (next->paused_by != LS_NO_SLOT) {
        ls_notify(node, notice, "%s has %s the match.", ls_label_of(next, next->paused_by).text,
                  verb);
    } else if (next->paused) {
        ls_notify(node, notice, "The match is paused, waiting for %s.",
                  ls_label_of(next, ls_senior(next->away)).text);
    } else {
        ls_notify(node, notice, "The match has resumed.");
    }
}

static void announce(ls_node *node, const ls_epoch *next) {
    const ls_epoch *last = &node->epoch;
    for (int32_t slot = 0; last->number != 0 && slot < next->rules.max_players; slot++) {
        announce_seat(node, next, slot);
    }
    if (!next->started) {
        ls_notify(node, (ls_notice){.kind = LS_NOTICE_LOBBY, .player = LS_NO_SLOT},
                  "The lobby has %d of %d players.", ls_seat_count(next->present | next->bots),
                  next->rules.manual_start ? next->rules.max_players : next->rules.players);
    }
    if (next->paused != last->paused) {
        announce_pause(node, next);
    }
    if (last->number != 0 && next->speed != last->speed) {
        ls_notify(node,
                  (ls_notice){.kind = LS_NOTICE_SPEED,
                              .turn = node->play.run,
                              .player = LS_NO_SLOT,
                              .value = next->speed},
                  "The speed is now %d%%.", next->speed);
    }
}

static void renew_streams(ls_node *node, const ls_epoch *next) {
    for (int32_t slot = 0; slot < next->rules.max_players; slot++) {
        const ls_chair *chair = &next->chairs[slot];
        const ls_chair *was = &node->epoch.chairs[slot];
        ls_stream *stream = &node->play.streams[slot];
        bool is_new = stream->tenure != chair->tenure;
        if (!ls_has(next->feeding, slot)) {
            ls_stream_free(stream);
            *stream = (ls_stream){0};
            continue;
        }
        if (is_new) {
            ls_stream_start(stream, node->allocator, chair->tenure, chair->from);
            ls_delay_forget(&node->play.pacing, slot);
        }
        if (chair->until != LS_NEVER && (is_new || was->until == LS_NEVER) &&
            !ls_stream_replace(stream, &chair->tail)) {
            ls_node_fail_memory(node);
        }
    }
}

static void give_up_seat(ls_node *node, const ls_epoch *next) {
    const ls_chair *chair = &next->chairs[node->slot];
    bool known = chair->tenure == node->epoch.chairs[node->slot].tenure;
    ls_abandon_commands(node, known ? chair->until : node->play.agreed);
    ls_standing *standing = &node->self.standing;
    if (standing->leaving == LS_LEAVE_SURRENDER) {
        ls_set_flag(node, LS_SPECTATES, true);
    }
    if (standing->leaving != LS_LEAVE_QUIT) {
        standing->leaving = 0;
    }
    ls_set_flag(node, LS_HAS_QUORUM, false);
    node->play.caught_up_at = LS_NEVER;
}

/* Two histories never merge: a new match keeps only its own players. */
static void part_from_old_match(ls_node *node) {
    ls_error reason;
    ls_error_set(&reason, LS_ERROR_NOT_FOUND, "That match is no longer played here.");
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        if (node->mesh.links[i]->slot == LS_NO_SLOT) {
            ls_mesh_dismiss(&node->mesh, node->mesh.links[i], &reason);
        }
    }
    ls_set_flag(node, LS_IS_FORKING, false);
}

static void expect_newcomers(ls_node *node, const ls_epoch *next) {
    LS_EACH_SEAT (slot, next->present) {
        const ls_chair *was = &node->epoch.chairs[slot];
        if (was->tenure != next->chairs[slot].tenure) {
            /* Twice the usual patience, as its links may still have to be made. */
            node->heard_at[slot] = ls_now(node) + next->rules.silence_ms * LS_MILLISECOND;
        }
        if (!ls_key_equal(&was->identity, &next->chairs[slot].identity)) {
            node->hints[slot].size = 0;
        }
    }
}

static void adopt(ls_node *node, const ls_epoch *next) {
    if (node->epoch.number != 0 && next->round != node->epoch.round) {
        ls_node_reset_play(node);
        memset(&node->epoch, 0, sizeof node->epoch);
        node->slot = LS_NO_SLOT;
    }
    int32_t slot = own_slot_in(node, next);
    bool was_playing = ls_is_playing(node);
    bool plays_on = was_playing && slot == node->slot &&
                    next->chairs[slot].tenure == node->epoch.chairs[slot].tenure;
    announce(node, next);
    expect_newcomers(node, next);
    if (was_playing && !plays_on) {
        give_up_seat(node, next);
    }
    if (next->started) {
        renew_streams(node, next);
    }
    node->epoch = *next;
    node->slot = slot;
    node->adopted_at = ls_now(node);
    node->decided_here = false;
    node->mesh.is_deaf = false;
    node->mesh.silence = next->rules.silence_ms * LS_MILLISECOND;
    node->self.standing.epoch = next->number;
    node->self.standing.round = next->round;
    ls_set_flag(node, LS_WANTS_SEAT,
                ls_says(&node->self, LS_WANTS_SEAT) && slot == LS_NO_SLOT &&
                    (!next->started || node->play.caught_up_at != LS_NEVER));
    ls_bind_seats(node);
    if (ls_says(&node->self, LS_IS_FORKING)) {
        part_from_old_match(node);
    }
    if (next->started) {
        node->play.confirmed = node->play.agreed;
        node->play.unreconciled = node->play.inputs_changed = true;
        ls_forget_votes(node);
        ls_ballot_reset(node);
        ls_await_findings(node);
    }
    ls_survey(node);
    if (ls_is_playing(node) && !plays_on) {
        ls_open_own_stream(node);
        ls_delay_start(node);
    }
    ls_log(&node->def.logger, LS_LOG_DEBUG,
           "Epoch %" PRIu64 ": present %" PRIx64 ", voters %" PRIx64 ", floor %" PRId64
           ", outvoted %" PRIx64 "; agreed %" PRId64 ", run %" PRId64 ".",
           next->number, next->present, next->voters, next->floor, next->verdict.outvoted,
           node->play.agreed, node->play.run);
}

void ls_consider_epoch(ls_node *node, ls_bytes bytes) {
    ls_buffer copy = {.allocator = node->allocator};
    ls_write_bytes(&copy, bytes.data, bytes.size);
    if (copy.failed) {
        ls_node_fail_memory(node);
    } else if (!ls_epoch_read(ls_buffer_bytes(&copy), &node->draft)) {
        node->mesh.drops[LS_DROP_MALFORMED]++;
    } else if (supersedes(node, &node->draft)) {
        adopt(node, &node->draft);
        ls_buffer last = node->epoch_bytes;
        node->epoch_bytes = copy;
        copy = last;
    }
    ls_buffer_free(&copy);
}

bool ls_could_follow(ls_node *node, ls_bytes bytes) {
    const ls_epoch *present = &node->epoch;
    const ls_epoch *next = &node->draft;
    return ls_epoch_read(bytes, &node->draft) && next->started &&
           next->number == present->number + 1 && next->round == present->round &&
           next->rules.max_players == present->rules.max_players &&
           (next->match_id != present->match_id) == ls_says(&node->self, LS_IS_FORKING);
}

ls_epoch *ls_draft_epoch(ls_node *node) {
    node->draft = node->epoch;
    node->draft.number++;
    node->draft.verdict = (ls_verdict){0};
    return &node->draft;
}

void ls_decree(ls_node *node, const ls_epoch *epoch) {
    ls_buffer bytes = {.allocator = node->allocator};
    ls_epoch_write(&bytes, epoch);
    if (bytes.failed) {
        ls_node_fail_memory(node);
    } else {
        ls_consider_epoch(node, ls_buffer_bytes(&bytes));
        node->decided_here = true;
    }
    ls_buffer_free(&bytes);
}
