#include "soak/referee.h"

#include "base/memory.h"
#include "soak/excuses.h"
#include "soak/probe.h"
#include "soak/trial.h"

#include <assert.h>
#include <inttypes.h>

/* A player who was behind or away needs a ballot to vote again. This much play leaves time. */
#define STEADY_TIME (2 * LS_SECOND)

enum {
    INVARIANT = 7,
    HARMLESS_DROPS = 1 /* on a link, during a ballot: one resend is always waited for */
};

static ls_corruption_case *case_at(ls_referee *referee, int64_t turn) {
    for (int32_t i = 0; i < referee->case_count; i++) {
        if (referee->cases[i].corruption.turn == turn) {
            return &referee->cases[i];
        }
    }
    return NULL;
}

static size_t wire_count(const ls_trial *trial) {
    return (size_t)trial->schedule.machines * (size_t)trial->schedule.machines;
}

bool ls_referee_corrupt(ls_trial *trial, ls_arena_peer *peer, uint64_t seed, bool sticky) {
    ls_referee *referee = &trial->referee;
    ls_corruption corruption = {.turn = peer->status.turn + 1, .seed = seed, .sticky = sticky};
    /* One to a turn, so that a dispute has two sides. */
    while (case_at(referee, corruption.turn) != NULL) {
        corruption.turn++;
    }
    ls_timeline *timeline = ls_probe_timeline(peer->match);
    int64_t *dropped = ls_allocate_array(NULL, wire_count(trial), sizeof *dropped);
    if (dropped == NULL || timeline == NULL ||
        ls_timeline_corrupt(timeline, &corruption, NULL) != LS_OK) {
        ls_release(NULL, dropped, wire_count(trial) * sizeof *dropped);
        return false;
    }
    for (size_t i = 0; i < wire_count(trial); i++) {
        dropped[i] = trial->arena.net.wires[i].dropped;
    }
    assert(referee->case_count < LS_MAX_FAULTS);
    referee->cases[referee->case_count++] =
        (ls_corruption_case){.corruption = corruption,
                             .culprit = peer,
                             .struck_at = ls_arena_now(&trial->arena),
                             .dropped = dropped};
    return true;
}

static ls_mark mark_now(const ls_trial *trial) {
    return (ls_mark){ls_arena_now(&trial->arena), ls_witness_agreed(&trial->arena)};
}

static bool is_recent(const ls_trial *trial, ls_mark mark, const ls_corruption_case *dispute) {
    int64_t turns = STEADY_TIME * trial->match.turn_rate / LS_SECOND;
    return mark.time != 0 && (mark.time > dispute->struck_at - STEADY_TIME ||
                              mark.turn > dispute->corruption.turn - turns);
}

void ls_referee_update(ls_trial *trial, const ls_arena_peer *peer) {
    ls_referee *referee = &trial->referee;
    const ls_status *status = &peer->status;
    if (peer->finished || (status->turn == 0 && ls_witness_agreed(&trial->arena) == 0)) {
        return;
    }
    ls_mark now = mark_now(trial);
    referee->most_run = ls_most(referee->most_run, status->turn - peer->def.prediction);
    bool is_level = referee->most_run - status->turn <= trial->match.agreement_window / 2;
    if (status->player < 0 || !is_level ||
        (status->phase != LS_PHASE_PLAYING && status->phase != LS_PHASE_PAUSED)) {
        referee->unsteady[peer->machine] = now;
    }
    if (status->player >= 0) {
        referee->last_seats[peer->machine] = status->player;
        referee->seated_at[peer->machine] = now.time;
        referee->occupied[status->player] = now;
    }
}

static bool is_steady(const ls_trial *trial, int32_t machine, const ls_corruption_case *dispute) {
    const ls_arena_peer *peer = ls_running_on(trial, machine);
    return peer != NULL && peer->status.player >= 0 && peer->result == LS_OK &&
           trial->machines[machine].intent == LS_PLAYS &&
           !is_recent(trial, trial->referee.unsteady[machine], dispute) &&
           !ls_schedule_disturbed(&trial->schedule, machine, machine,
                                  dispute->struck_at - STEADY_TIME);
}

static bool was_link_poor(const ls_trial *trial, int32_t a, int32_t b,
                          const ls_corruption_case *dispute) {
    const ls_simnet *net = &trial->arena.net;
    int64_t dropped = ls_simnet_wire(net, a, b)->dropped + ls_simnet_wire(net, b, a)->dropped -
                      dispute->dropped[a * net->machines + b] -
                      dispute->dropped[b * net->machines + a];
    return dropped > HARMLESS_DROPS ||
           ls_schedule_disturbed(&trial->schedule, a, b, dispute->struck_at - STEADY_TIME / 2);
}

static bool has_sat_since(const ls_trial *trial, int32_t machine, ls_time since) {
    const ls_arena_peer *peer = ls_running_on(trial, machine);
    return trial->referee.seated_at[machine] >= since || (peer != NULL && peer->status.player >= 0);
}

/* A verdict that counts the culprit is led by it, or by a player senior to it. */
static bool may_be_unheard(const ls_trial *trial, int32_t machine,
                           const ls_corruption_case *dispute) {
    const ls_referee *referee = &trial->referee;
    for (int32_t leader = 0; leader < trial->schedule.machines; leader++) {
        if (leader != machine && has_sat_since(trial, leader, dispute->struck_at) &&
            referee->last_seats[leader] <= referee->last_seats[dispute->culprit->machine] &&
            was_link_poor(trial, machine, leader, dispute)) {
            return true;
        }
    }
    return false;
}

static ls_dispute weigh(const ls_trial *trial, const ls_corruption_case *dispute) {
    const ls_referee *referee = &trial->referee;
    int32_t culprit = dispute->culprit->machine;
    ls_dispute sides = {.sticky = dispute->corruption.sticky,
                        .is_steady = is_steady(trial, culprit, dispute)};
    if (has_sat_since(trial, culprit, dispute->struck_at)) {
        sides.culprit = UINT64_C(1) << referee->last_seats[culprit];
    }
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        if (machine != culprit && is_steady(trial, machine, dispute)) {
            uint64_t seat = UINT64_C(1) << trial->arena.on[machine]->status.player;
            *(may_be_unheard(trial, machine, dispute) ? &sides.hindered : &sides.heard) |= seat;
            sides.is_steady &= !was_link_poor(trial, machine, culprit, dispute);
        }
    }
    for (int32_t seat = 0; seat < LS_MAX_MATCH_PLAYERS; seat++) {
        sides.unsteady |= (uint64_t)is_recent(trial, referee->occupied[seat], dispute) << seat;
    }
    sides.unsteady &= ~(sides.culprit | sides.heard | sides.hindered);
    return sides;
}

/* Whoever loses may be without a vote until it has been repaired. */
static void unsettle_losers(ls_trial *trial, const ls_corruption_case *dispute) {
    bool may_win = ls_verdict_for(&dispute->dispute) != LS_CULPRIT_LOSES;
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        if (machine == dispute->culprit->machine ? dispute->corruption.sticky : may_win) {
            trial->referee.unsteady[machine] = mark_now(trial);
        }
    }
}

/* The text leads with the field, since that is what the game's author has to find. */
static void describe_desync(ls_error *error, const ls_arena_peer *peer, int64_t turn,
                            const char *difference) {
    int64_t ms = ls_arena_now(peer->arena) / LS_MILLISECOND;
    ls_error_set(error, LS_ERROR_DESYNC,
                 "%.300s No fault caused this desync of turn %" PRId64 ", so invariant %d broke on "
                 "peer %d at %" PRId64 ".%03d s. `lockstep check` can find why.",
                 difference, turn, INVARIANT, peer->machine, ms / 1000, (int)(ms % 1000));
}

static void report_desync(ls_trial *trial, const ls_arena_peer *peer, int64_t turn,
                          const char *difference) {
    if (trial->arena.violation.code == LS_OK) {
        describe_desync(&trial->arena.violation, peer, turn, difference);
    }
}

void ls_referee_notice(ls_trial *trial, const ls_arena_peer *peer, const ls_notice *notice) {
    ls_referee *referee = &trial->referee;
    const ls_corruption_case *dispute = case_at(referee, notice->turn);
    bool is_desync = notice->kind == LS_NOTICE_DESYNC && dispute == NULL;
    if (is_desync || notice->kind == LS_NOTICE_STRAY_WRITE) {
        /* The sentence gives the turn, a colon, and then the field if there is one. */
        const char *colon = strstr(notice->text, ": ");
        const char *difference = colon != NULL ? colon + 2 : notice->text;
        if (strncmp(difference, "the ", 4) != 0) {
            report_desync(trial, peer, notice->turn, difference);
        } else if (referee->nameless.code == LS_OK) {
            describe_desync(&referee->nameless, peer, notice->turn, notice->text);
        }
    } else if (notice->kind == LS_NOTICE_REPAIRED && dispute != NULL && dispute->culprit == peer &&
               notice->player == peer->status.player && !dispute->corruption.sticky &&
               notice->value > 0) {
        ls_arena_violate(&trial->arena, INVARIANT, peer,
                         "it took a world for turn %" PRId64 ", which a rerun would have healed.",
                         notice->turn);
    }
}

static void report_difference(ls_trial *trial, ls_arena_peer *peer, int64_t turns) {
    ls_buffer agreed = {0};
    ls_difference difference = {0};
    char text[LS_TEXT_SIZE] = "The agreed world differs from another run of the same events.";
    if (ls_timeline_dump(ls_probe_timeline(peer->match), turns, &agreed, NULL) == LS_OK) {
        (void)ls_timeline_compare(trial->referee.timeline, (ls_bytes){0}, ls_buffer_bytes(&agreed),
                                  &difference, NULL, NULL, NULL);
    }
    ls_buffer_free(&agreed);
    if (difference.count > 0) {
        const ls_field_difference *field = &difference.fields[0];
        ls_text_format(text, sizeof text, "%s is %s in the match and %s in another run of it.",
                       field->place, field->theirs, field->ours);
    }
    report_desync(trial, peer, turns - 1, text);
}

static void run_last_events(ls_trial *trial) {
    ls_referee *referee = &trial->referee;
    trial->arena.bystanders_timeline = referee->timeline;
    ls_error error;
    if (ls_timeline_run(referee->timeline, ls_buffer_bytes(&referee->last_events), 0, &error) !=
        LS_OK) {
        trial->failure = error;
    }
    trial->arena.bystanders_timeline = NULL;
}

static bool has_world(const ls_referee *referee, uint64_t world) {
    return ls_witness_hash(ls_timeline_world(referee->timeline)) == world;
}

/* Runs the last turn again with the corruption, and says whether that gives this world. */
static bool uphold(ls_trial *trial, const ls_corruption_case *dispute, uint64_t world) {
    ls_referee *referee = &trial->referee;
    ls_write_bytes(&trial->arena.upheld, &dispute->corruption, sizeof dispute->corruption);
    if (ls_timeline_roll_back(referee->timeline, dispute->corruption.turn, NULL) == LS_OK) {
        run_last_events(trial);
    }
    return has_world(referee, world);
}

static void check_verdict(ls_trial *trial, const ls_corruption_case *dispute, bool won) {
    static const ls_excuse EXCUSES[] = {[LS_CULPRIT_LOSES] = LS_NO_EXCUSE,
                                        [LS_CULPRIT_IS_ALONE] = LS_EXCUSE_SOLE_PLAYER,
                                        [LS_CULPRIT_WINS_TIE] = LS_EXCUSE_SENIOR_IN_TIE,
                                        [LS_CULPRIT_MAY_WIN] = LS_EXCUSE_RIVALS_HINDERED};
    const ls_dispute *sides = &dispute->dispute;
    ls_excuse excuse = EXCUSES[ls_verdict_for(sides)];
    if (won && excuse != LS_NO_EXCUSE) {
        ls_excuse_grant(trial, excuse, dispute->culprit);
    } else if (won || ls_verdict_must_win(sides)) {
        ls_arena_violate(&trial->arena, INVARIANT, dispute->culprit,
                         "its world, with a %s corruption, %s at turn %" PRId64
                         ". As bits, its seat "
                         "was %" PRIx64 ", and the others %" PRIx64 " (heard), %" PRIx64
                         " (hindered) and %" PRIx64 " (unsteady).",
                         sides->sticky ? "sticky" : "stray",
                         won ? "won though it had to lose" : "lost though it had to win",
                         dispute->corruption.turn, sides->culprit, sides->heard, sides->hindered,
                         sides->unsteady);
    }
}

static bool make_world(ls_trial *trial, const ls_arena_peer *peer) {
    ls_timeline_def def = {.game = &trial->arena.watched_game,
                           .setup = ls_world_setup(ls_match_world(peer->match)),
                           .context = trial->match.context,
                           .allocator = ls_witness_bystander(&trial->arena),
                           .history_turns = 1};
    trial->referee.timeline = ls_timeline_create(&def, &trial->failure);
    return trial->referee.timeline != NULL;
}

void ls_referee_agreed(ls_trial *trial, ls_arena_peer *peer, const ls_sighting *sighting) {
    ls_referee *referee = &trial->referee;
    if (trial->arena.violation.code != LS_OK || trial->failure.code != LS_OK ||
        (referee->timeline == NULL && !make_world(trial, peer))) {
        return;
    }
    /* A turn's result is first seen as the world that the next turn is given. */
    const ls_corruption_case *last = case_at(referee, sighting->turn - 1);
    bool is_clean = has_world(referee, sighting->world);
    if (!is_clean && (last == NULL || !uphold(trial, last, sighting->world))) {
        report_difference(trial, peer, sighting->turn);
        return;
    }
    if (last != NULL) {
        check_verdict(trial, last, !is_clean);
    }
    ls_timeline_settle(referee->timeline, sighting->turn);
    ls_corruption_case *next = case_at(referee, sighting->turn);
    if (next != NULL) {
        next->dispute = weigh(trial, next);
        unsettle_losers(trial, next);
    }
    if (sighting->turn < ls_timeline_end(referee->timeline)) {
        ls_buffer_clear(&referee->last_events);
        ls_write_bytes(&referee->last_events, sighting->events.data, sighting->events.size);
        run_last_events(trial);
    }
}

void ls_referee_finish(ls_trial *trial) {
    ls_referee *referee = &trial->referee;
    if (referee->nameless.code != LS_OK && trial->arena.violation.code == LS_OK) {
        trial->arena.violation = referee->nameless;
    }
    for (int32_t i = 0; i < referee->case_count; i++) {
        ls_release(NULL, referee->cases[i].dropped, wire_count(trial) * sizeof(int64_t));
    }
    ls_timeline_destroy(referee->timeline);
    ls_buffer_free(&referee->last_events);
    memset(referee, 0, sizeof *referee);
}
