#include "soak/excuses.h"

#include "soak/trial.h"
#include "soak/verdict.h"

#include <assert.h>

static_assert(LS_EXCUSE_COUNT <= LS_MAX_EXCUSES, "Each excuse has a place in the result.");

const char *ls_soak_excuse_name(int32_t index) {
    static const char *const NAMES[LS_EXCUSE_COUNT] = {
        [LS_EXCUSE_QUORUM_KILLED] = "quorum-killed",
        [LS_EXCUSE_WINNERS_KILLED] = "winners-killed",
        [LS_EXCUSE_NO_ADDRESS] = "no-address",
        [LS_EXCUSE_CALL_DISTURBED] = "call-disturbed",
        [LS_EXCUSE_NOT_RESTORABLE] = "not-restorable",
        [LS_EXCUSE_SOLE_PLAYER] = "corrupt-sole-player",
        [LS_EXCUSE_SENIOR_IN_TIE] = "corrupt-senior-in-tie",
        [LS_EXCUSE_RIVALS_HINDERED] = "corrupt-rivals-hindered",
    };
    return index >= 0 && index < LS_EXCUSE_COUNT ? NAMES[index] : NULL;
}

void ls_excuse_grant(ls_trial *trial, ls_excuse excuse, const ls_arena_peer *peer) {
    assert(excuse != LS_NO_EXCUSE);
    trial->result.excused[excuse]++;
    ls_arena_log(&trial->arena, LS_LOG_INFO, peer->machine, "EXCUSED %s",
                 ls_soak_excuse_name(excuse));
}

const ls_arena_peer *ls_seen_in_seat(const ls_arena_peer *viewer, int32_t seat) {
    ls_player player = ls_match_player(viewer->match, seat);
    int32_t life = ls_witness_life_named(viewer->arena, player.name);
    return player.state == LS_SEAT_PRESENT && life >= 0 ? viewer->arena->lives[life] : NULL;
}

/* With a victim, it is taken for dead, and so are all who are on their way out. */
static bool sees_quorum(const ls_trial *trial, const ls_arena_peer *viewer,
                        const ls_arena_peer *victim) {
    uint64_t present = 0;
    uint64_t alive = 0;
    for (int32_t seat = 0; seat < viewer->status.max_players; seat++) {
        const ls_arena_peer *sitter = ls_seen_in_seat(viewer, seat);
        if (sitter == NULL) {
            continue;
        }
        bool goes = victim != NULL &&
                    (sitter == victim || trial->machines[sitter->machine].intent != LS_PLAYS);
        bool sits = sitter->match != NULL && sitter->status.player == seat;
        uint64_t rank = ls_attendance_rank(trial, seat);
        present |= rank;
        alive |= sits && !goes ? rank : 0;
    }
    return ls_verdict_is_quorum(alive, present);
}

static bool anyone_sees_quorum(const ls_trial *trial, const ls_arena_peer *victim) {
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        const ls_arena_peer *peer = ls_running_on(trial, machine);
        if (peer != NULL && peer->status.player >= 0 && sees_quorum(trial, peer, victim)) {
            return true;
        }
    }
    return false;
}

bool ls_can_spare(const ls_trial *trial, const ls_arena_peer *victim) {
    /* A player knows best whether it is needed: the others may not have heard of its seat yet. */
    return victim->status.player >= 0 ? sees_quorum(trial, victim, victim)
                                      : anyone_sees_quorum(trial, victim);
}

/* It has run every agreed turn, and no verdict on one of them can have passed it by. */
static bool holds_history(const ls_trial *trial, const ls_arena_peer *peer) {
    int64_t agreed = ls_witness_agreed(&trial->arena);
    for (int32_t i = 0; i < trial->referee.case_count; i++) {
        int64_t turn = trial->referee.cases[i].corruption.turn;
        if (turn >= peer->status.agreed_turn && turn < agreed) {
            return false;
        }
    }
    return ls_max(peer->status.agreed_turn, peer->status.turn - peer->def.prediction) >= agreed &&
           ls_witness_has_run_agreed_events(peer);
}

/* Every seat has a player who lives or will be restarted, and none had gone on without it. */
static bool sees_restarts(const ls_trial *trial, const ls_arena_peer *viewer) {
    for (int32_t seat = 0; seat < viewer->status.max_players; seat++) {
        const ls_arena_peer *sitter = ls_seen_in_seat(viewer, seat);
        if (sitter == NULL || trial->machines[sitter->machine].intent != LS_PLAYS ||
            sitter->status.players < viewer->status.players || sitter->status.player != seat) {
            return false;
        }
    }
    return holds_history(trial, viewer);
}

bool ls_can_outlast_restarts(const ls_trial *trial, const ls_arena_peer *victim) {
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        const ls_arena_peer *peer = ls_running_on(trial, machine);
        if (peer != NULL && peer != victim && peer->status.player >= 0 &&
            sees_restarts(trial, peer)) {
            return true;
        }
    }
    return anyone_sees_quorum(trial, victim);
}

/* A turn was corrupted, a player who had run it has died, and no living player is past it. The
 * dead one may have held the only copy of the world that won. */
static bool may_have_lost_winners(const ls_trial *trial) {
    const ls_arena *arena = &trial->arena;
    for (int32_t i = 0; i < trial->referee.case_count; i++) {
        const ls_corruption_case *dispute = &trial->referee.cases[i];
        bool died = false;
        bool is_held = false;
        for (int32_t life = 0; life < arena->life_count; life++) {
            const ls_arena_peer *peer = arena->lives[life];
            bool seated = peer->status.player >= 0;
            died |= peer->match == NULL && peer->ended_at >= dispute->struck_at &&
                    peer->status.turn > dispute->corruption.turn;
            is_held |= peer->match != NULL && seated &&
                       peer->status.agreed_turn > dispute->corruption.turn;
        }
        if (died && !is_held) {
            return true;
        }
    }
    return false;
}

ls_excuse ls_excuse_for_ending(const ls_trial *trial) {
    bool any_killed = false;
    for (int32_t life = 0; life < trial->arena.life_count; life++) {
        const ls_arena_peer *peer = trial->arena.lives[life];
        any_killed |= peer->match == NULL;
        if (peer->match != NULL && peer->finished &&
            trial->machines[peer->machine].intent != LS_STAYS_OFF) {
            return LS_NO_EXCUSE;
        }
    }
    return !any_killed                             ? LS_NO_EXCUSE
           : !ls_can_outlast_restarts(trial, NULL) ? LS_EXCUSE_QUORUM_KILLED
           : may_have_lost_winners(trial)          ? LS_EXCUSE_WINNERS_KILLED
                                                   : LS_NO_EXCUSE;
}

static bool knows_address(const ls_arena_peer *peer, const ls_arena_peer *other) {
    const ls_simnet *net = &peer->arena->net;
    return ls_arena_is_at(other, ls_simnet_last_sender(net, other->machine, peer->machine));
}

/* The player still seats an earlier life of this peer, so it may be stuck for want of it. */
static bool awaits_restart(const ls_arena_peer *player, const ls_arena_peer *peer) {
    for (int32_t seat = 0; seat < player->status.max_players; seat++) {
        const ls_arena_peer *sitter = ls_seen_in_seat(player, seat);
        if (sitter != NULL && sitter != peer && sitter->machine == peer->machine) {
            return true;
        }
    }
    return false;
}

/* Neither it nor any player has had a datagram from the other's present address. Nobody owes a call
 * to one who was kicked. */
ls_excuse ls_excuse_for_straying(const ls_trial *trial, const ls_arena_peer *peer) {
    bool is_wanted = !ls_is_put_out(&trial->machines[peer->machine]);
    bool has_others = false;
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        const ls_arena_peer *other = ls_running_on(trial, machine);
        if (other == NULL || other->status.player < 0) {
            continue;
        }
        /* One that stands where this peer does, or behind, has lost the match too. */
        bool is_lost = other->status.agreed_turn <= peer->status.agreed_turn ||
                       (ls_is_stuck(trial, other) && !other->finished);
        if (is_lost && !(awaits_restart(other, peer) && ls_witness_has_run_agreed_events(other))) {
            continue;
        }
        if (knows_address(peer, other) || (is_wanted && knows_address(other, peer))) {
            return LS_NO_EXCUSE;
        }
        has_others = true;
    }
    return has_others ? LS_EXCUSE_NO_ADDRESS : LS_NO_EXCUSE;
}

static bool was_disturbed(const ls_trial *trial, const ls_arena_peer *peer) {
    for (int32_t other = 0; other < trial->schedule.machines; other++) {
        if (ls_schedule_disturbed(&trial->schedule, peer->machine, other, 0)) {
            return true;
        }
    }
    return false;
}

ls_excuse ls_excuse_for_error(const ls_trial *trial, const ls_arena_peer *peer) {
    const ls_machine *machine = &trial->machines[peer->machine];
    const ls_arena_peer *called = machine->called;
    bool unanswered = peer->status.max_players == 0 && called != NULL &&
                      (peer->result == LS_ERROR_UNREACHABLE || peer->result == LS_ERROR_NOT_FOUND);
    if (unanswered && (called->match == NULL || called->result < LS_OK ||
                       trial->machines[called->machine].intent == LS_STAYS_OFF ||
                       ls_schedule_disturbed(&trial->schedule, peer->machine, called->machine,
                                             machine->called_at))) {
        return LS_EXCUSE_CALL_DISTURBED;
    }
    /* It may have run turns on the last inputs of a player, which the match then dropped. */
    bool needed_restoring = peer->result == LS_ERROR_UNSUPPORTED && !ls_can_restore(&trial->game) &&
                            trial->has_lost_player;
    return needed_restoring && was_disturbed(trial, peer) ? LS_EXCUSE_NOT_RESTORABLE : LS_NO_EXCUSE;
}
