#include "soak/progress.h"

#include "soak/trial.h"

#include <inttypes.h>

/* A player who dies in `init` is waited for for a minute. */
#define LONGEST_LOBBY (75 * LS_SECOND)

enum {
    INVARIANT = 3
};

void ls_progress_disturb(ls_trial *trial) {
    ls_progress *progress = &trial->progress;
    progress->disturbed_at = progress->recovering_at = ls_arena_now(&trial->arena);
    progress->ending = LS_NO_EXCUSE;
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        progress->peers[machine].best_percent = -1;
        progress->peers[machine].least_lag = INT64_MAX;
    }
}

void ls_progress_update(ls_trial *trial, const ls_arena_peer *peer) {
    ls_progress *progress = &trial->progress;
    ls_advance *advance = &progress->peers[peer->machine];
    const ls_status *status = &peer->status;
    ls_time now = ls_arena_now(&trial->arena);
    if (status->agreed_turn != advance->agreed) {
        advance->agreed = status->agreed_turn;
        advance->agreed_at = now;
    }
    int64_t lag = ls_witness_agreed(&trial->arena) - status->agreed_turn;
    if (status->progress < 100 && status->progress > advance->best_percent) {
        advance->best_percent = status->progress;
        advance->least_lag = INT64_MAX;
        progress->recovering_at = now;
    } else if (status->progress == 100 && status->phase == LS_PHASE_CATCHING_UP &&
               lag < advance->least_lag) {
        progress->recovering_at = advance->least_lag != INT64_MAX ? now : progress->recovering_at;
        advance->least_lag = lag;
    }
}

bool ls_progress_is_due(const ls_trial *trial) {
    return trial->started_at != LS_NEVER && trial->progress.ending == LS_NO_EXCUSE &&
           ls_arena_now(&trial->arena) - trial->progress.recovering_at > LS_RECOVERY;
}

static bool has_all_bots(const ls_trial *trial, const ls_arena_peer *peer) {
    int32_t bots = 0;
    int32_t most = trial->bots + trial->stand_ins;
    for (int32_t seat = 0; seat < peer->status.max_players && most > 0; seat++) {
        if (ls_awaits_stand_in(trial, peer, seat)) {
            return false;
        }
        bots += ls_match_player(peer->match, seat).state == LS_SEAT_BOT;
    }
    return bots >= trial->bots && bots <= most;
}

/* NULL if the peer is where it should be. */
static const char *complaint_of(const ls_trial *trial, const ls_arena_peer *peer) {
    const ls_status *status = &peer->status;
    switch (trial->machines[peer->machine].intent) {
    case LS_STAYS_OFF:
        return "it is still saying goodbye";
    case LS_IS_KICKED:
    case LS_IS_BANNED:
        return "it was kicked, and has not been told so";
    case LS_PLAYS:
        if (status->player < 0) {
            return "it has no seat";
        }
        break;
    default:
        if (status->player >= 0) {
            return "it has a seat that it does not want";
        }
    }
    return status->speed_percent != 100 ? "its speed is not the one last asked for"
           : !has_all_bots(trial, peer) ? "it lacks a bot"
                                        : NULL;
}

static bool has_player_moved(const ls_trial *trial) {
    return trial->moved != NULL && trial->moved->match != NULL && trial->moved->status.player >= 0;
}

static void check_peer(ls_trial *trial, const ls_arena_peer *peer) {
    const char *complaint = complaint_of(trial, peer);
    if (ls_is_stuck(trial, peer) && trial->machines[peer->machine].intent != LS_STAYS_OFF) {
        ls_arena_violate(&trial->arena, INVARIANT, peer,
                         "it has stood at agreed turn %" PRId64 " since the faults ended%s%s%s.",
                         peer->status.agreed_turn,
                         peer->status.phase == LS_PHASE_PAUSED ? ", paused" : "",
                         peer->status.player < 0 ? ", without a seat" : "",
                         peer->status.player < 0 && has_player_moved(trial)
                             ? ", and a player has changed its port"
                             : "");
    } else if (complaint != NULL) {
        ls_arena_violate(&trial->arena, INVARIANT, peer,
                         "%s, after %d s without a fault or any progress.", complaint,
                         (int)(LS_RECOVERY / LS_SECOND));
    }
}

void ls_progress_check(ls_trial *trial) {
    ls_progress *progress = &trial->progress;
    ls_time calm_for = ls_arena_now(&trial->arena) - progress->disturbed_at;
    if (trial->started_at == LS_NEVER && calm_for > LONGEST_LOBBY &&
        progress->ending == LS_NO_EXCUSE) {
        ls_arena_violate(&trial->arena, INVARIANT, trial->arena.lives[0],
                         "the match never started.");
    }
    /* By then the survivors have the same seats, so theirs can be believed. */
    if (calm_for > LS_RECOVERY / 2) {
        progress->ending = ls_excuse_for_ending(trial);
    }
    bool is_overdue = calm_for > 2 * (trial->match.alone_ms * LS_MILLISECOND + LS_RECOVERY);
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        const ls_arena_peer *peer = ls_running_on(trial, machine);
        if (peer == NULL || peer->result != LS_OK || peer->status.phase == LS_PHASE_CALLING) {
            continue;
        }
        if (progress->ending != LS_NO_EXCUSE && is_overdue) {
            ls_arena_violate(&trial->arena, INVARIANT, peer,
                             "the match cannot go on, and it was not told so.");
        } else if (ls_progress_is_due(trial)) {
            check_peer(trial, peer);
        }
    }
}
