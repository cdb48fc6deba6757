/* Running one seed, and invariants 3 to 5. */
#include "soak/trial.h"

#include "base/memory.h"

#include <inttypes.h>

#define STEP (10 * LS_MILLISECOND)
#define SAMPLE_INTERVAL (250 * LS_MILLISECOND)
#define RECOVERY (10 * LS_SECOND)
#define LONGEST_STANDSTILL (3 * LS_SECOND)
#define LONGEST_LOBBY (30 * LS_SECOND)
#define MEMORY_SETTLES (60 * LS_SECOND)

enum {
    MEMORY_ALLOWANCE = 128 * 1024 * 1024,
    WORLDS_ALLOWED = 40,
    GROWTH_ALLOWANCE = 256 * 1024
};

static void on_notice(void *context, ls_arena_peer *peer, const ls_notice *notice) {
    ls_trial *trial = context;
    ls_soak_result *result = &trial->result;
    bool own = notice->player == peer->status.player;
    if (notice->kind == LS_NOTICE_STARTED) {
        trial->started_at = ls_least(trial->started_at, ls_arena_now(&trial->arena));
    } else if (notice->kind == LS_NOTICE_REPAIRED && own) {
        result->repairs++;
        result->repair_bytes += notice->value;
    } else if (notice->kind == LS_NOTICE_AWAY && peer->status.player < 0 &&
               notice->player == trial->machines[peer->machine].seat) {
        result->absences++;
    }
}

static void on_update(void *context, ls_arena_peer *peer) {
    ls_trial *trial = context;
    ls_machine *machine = &trial->machines[peer->machine];
    machine->seat = peer->status.player;
    if (peer->status.agreed_turn != machine->agreed) {
        machine->agreed = peer->status.agreed_turn;
        machine->advanced_at = ls_arena_now(&trial->arena);
    }
    if (peer->status.phase == LS_PHASE_PLAYING && peer->status.player >= 0) {
        machine->delay_sum += peer->status.input_delay;
        machine->delay_samples++;
    }
    if (trial->viewers != NULL) {
        bool is_calm = ls_arena_now(&trial->arena) - trial->calm_at > RECOVERY;
        ls_viewers_update(trial->viewers, peer, is_calm && !trial->result.quorum_lost);
    }
    ls_trial_note_epoch(trial, peer);
    ls_trial_spring_traps(trial, peer);
}

static void check_memory(ls_trial *trial, const ls_arena_peer *peer) {
    ls_machine *machine = &trial->machines[peer->machine];
    size_t most = MEMORY_ALLOWANCE + WORLDS_ALLOWED * peer->world_bytes + peer->def.history_bytes;
    if (ls_arena_now(&trial->arena) - trial->calm_at > MEMORY_SETTLES) {
        if (machine->settled_bytes == 0) {
            machine->settled_bytes = peer->live_bytes;
        }
        most = 2 * machine->settled_bytes + GROWTH_ALLOWANCE;
    }
    if (peer->live_bytes > most) {
        ls_arena_violate(&trial->arena, 5, peer, "it holds %zu bytes, where %zu should do.",
                         peer->live_bytes, most);
    }
}

static void sample(ls_trial *trial, ls_time interval) {
    for (int32_t i = 0; i < trial->schedule.machines; i++) {
        const ls_arena_peer *peer = ls_running_on(trial, i);
        ls_status *last = &trial->machines[i].sampled;
        if (peer == NULL) {
            continue;
        }
        const ls_status *status = &peer->status;
        int64_t sent = status->bytes_sent - last->bytes_sent;
        ls_soak_sample taken = {.time_us = ls_arena_now(&trial->arena),
                                .peer = i,
                                .input_delay = status->input_delay,
                                .beats = status->beats - last->beats,
                                .stalls = status->stalls - last->stalls,
                                .bytes_per_s = sent * LS_SECOND / interval,
                                .agreed_turn = status->agreed_turn};
        trial->result.beats += taken.beats;
        trial->result.stalls += taken.stalls;
        trial->result.desyncs = ls_most(trial->result.desyncs, status->desyncs);
        if (last->turn > 0 && peer->result == LS_OK) {
            trial->bytes_sent += sent;
            trial->time_sending += interval;
        }
        if (trial->def.on_sample != NULL && status->turn > 0 && peer->result == LS_OK) {
            trial->def.on_sample(trial->def.context, &taken);
        }
        *last = *status;
        check_memory(trial, peer);
    }
}

static void check_progress(ls_trial *trial, const ls_arena_peer *peer) {
    const ls_machine *machine = &trial->machines[peer->machine];
    const ls_status *status = &peer->status;
    ls_time standstill = LONGEST_STANDSTILL + 3 * LS_SECOND / trial->match.turn_rate;
    if (ls_arena_now(&trial->arena) - machine->advanced_at > standstill) {
        ls_arena_violate(&trial->arena, 3, peer,
                         "it has stood at agreed turn %" PRId64 " since the faults ended.",
                         status->agreed_turn);
    } else if (status->player < 0 && !machine->spectates) {
        ls_arena_violate(&trial->arena, 3, peer, "it has no seat, long after the last fault.");
    }
}

/* True while the machine has something left to do. */
static bool tend(ls_trial *trial, int32_t index, bool is_calm) {
    ls_machine *machine = &trial->machines[index];
    ls_arena_peer *peer = ls_running_on(trial, index);
    if (!machine->wanted) {
        if (peer != NULL && peer->result != LS_OK && peer->match->node.has_left) {
            ls_arena_kill(peer);
        }
        return ls_running_on(trial, index) != NULL;
    }
    /* Like a person, a joiner whose call went to a peer in trouble tries another. */
    bool unanswered = peer != NULL && peer->result != LS_OK && peer->status.max_players == 0 &&
                      (peer->result == LS_ERROR_UNREACHABLE || peer->result == LS_ERROR_NOT_FOUND);
    /* No protocol can bring together peers who have no address for each other; a person can. */
    bool stranded = peer != NULL && peer->result == LS_OK && is_calm &&
                    ls_arena_now(&trial->arena) - machine->advanced_at > LONGEST_STANDSTILL &&
                    !trial->result.quorum_lost && ls_trial_is_stranded(trial, peer);
    if (peer == NULL || unanswered || stranded) {
        if (trial->result.quorum_lost) {
            return false;
        }
        ls_trial_rejoin(trial, index);
        trial->calm_at = ls_most(trial->calm_at, ls_arena_now(&trial->arena) - RECOVERY / 2);
        return ls_running_on(trial, index) != peer;
    }
    if (peer->result < LS_OK && !(peer->result == LS_ERROR_ALONE && trial->result.quorum_lost)) {
        ls_arena_violate(&trial->arena, 3, peer, "its match ended. %s", peer->failure.text);
    } else if (peer->result == LS_OK && is_calm && !trial->result.quorum_lost &&
               peer->status.phase != LS_PHASE_CALLING) {
        check_progress(trial, peer);
    }
    return peer->result == LS_OK;
}

static bool has_anyone_finished(const ls_trial *trial) {
    for (int32_t i = 0; i < trial->schedule.machines; i++) {
        const ls_arena_peer *peer = ls_running_on(trial, i);
        if (peer != NULL && peer->match->node.play.finished && trial->machines[i].wanted) {
            return true;
        }
    }
    return false;
}

static void check_deadlines(ls_trial *trial) {
    ls_time now = ls_arena_now(&trial->arena);
    if (trial->started_at == LS_NEVER && now > LONGEST_LOBBY) {
        ls_arena_violate(&trial->arena, 3, trial->arena.lives[0], "the match never started.");
    }
    ls_time told_by = trial->calm_at + 2 * (trial->match.alone_ms * LS_MILLISECOND + RECOVERY);
    for (int32_t i = 0; trial->result.quorum_lost && now > told_by && i < trial->schedule.machines;
         i++) {
        const ls_arena_peer *peer = ls_running_on(trial, i);
        if (peer != NULL && peer->result == LS_OK) {
            ls_arena_violate(&trial->arena, 3, peer, "the quorum is dead, and it was not told so.");
        }
    }
}

static void play(ls_trial *trial) {
    ls_arena *arena = &trial->arena;
    ls_time sampled_at = 0;
    for (bool busy = true;
         busy && arena->violation.code == LS_OK && trial->failure.code == LS_OK;) {
        ls_arena_run_until(arena, ls_arena_now(arena) + STEP);
        ls_time now = ls_arena_now(arena);
        bool started = trial->started_at != LS_NEVER;
        bool stormy = !started || ls_trial_run_faults(trial);
        trial->calm_at = stormy ? now : trial->calm_at;
        bool is_calm = now - trial->calm_at > RECOVERY;
        trial->result.quorum_lost = started && now - trial->calm_at > RECOVERY / 2 &&
                                    !ls_trial_survives_without(trial, NULL) &&
                                    !has_anyone_finished(trial);
        busy = stormy;
        for (int32_t i = 0; i < trial->schedule.machines; i++) {
            busy |= tend(trial, i, is_calm);
        }
        if (now - sampled_at >= SAMPLE_INTERVAL || !busy) {
            sample(trial, now - sampled_at);
            sampled_at = now;
            check_deadlines(trial);
        }
    }
}

/* A sticky fault can win a tie, or strike the only voter. The match then agrees on a turn that no
 * replay can reproduce, and the replay is right to say so. */
static bool was_corrupted(const ls_trial *trial, const ls_arena_peer *peer, int64_t reached) {
    for (int32_t i = 0; i < trial->schedule.fault_count; i++) {
        const ls_planned_fault *fault = &trial->schedule.faults[i];
        if (fault->kind == LS_FAULT_CORRUPTION && fault->turn >= 0 && reached >= fault->turn &&
            ls_witness_agreed_on_fault(peer, fault->turn)) {
            return true;
        }
    }
    return false;
}

static void conclude(ls_trial *trial) {
    ls_soak_result *result = &trial->result;
    for (int32_t i = 0; i < trial->schedule.machines && trial->arena.violation.code == LS_OK; i++) {
        ls_arena_peer *peer = ls_running_on(trial, i);
        if (peer == NULL || !peer->match->node.play.finished) {
            continue;
        }
        result->turns = peer->status.agreed_turn;
        result->checksum = peer->status.checksum;
        ls_error error;
        int64_t reached = 0;
        ls_result verified = ls_witness_replay(peer, &reached, &error);
        if (verified != LS_OK &&
            !(verified == LS_ERROR_DESYNC && was_corrupted(trial, peer, reached))) {
            ls_arena_violate(&trial->arena, 4, peer, "its replay does not verify. %s", error.text);
        }
    }
    result->duration_us = ls_arena_now(&trial->arena);
    result->desyncs = ls_most(result->desyncs, result->repairs);
    result->bytes_per_s =
        trial->bytes_sent * 1000 / ls_most(trial->time_sending / LS_MILLISECOND, 1);
    result->players = trial->match.players;
    for (int32_t i = 0; i < result->players; i++) {
        const ls_machine *machine = &trial->machines[i];
        result->input_delay[i] =
            (ls_fix)(machine->delay_sum * LS_FIX_ONE / ls_most(machine->delay_samples, 1));
    }
}

static ls_result check_links(const ls_soak_def *def, int32_t players, ls_error *error) {
    ls_result result =
        def->conditions != NULL ? ls_conditions_check(def->conditions, error) : LS_OK;
    for (size_t i = 0; i < def->link_count && result == LS_OK; i++) {
        const ls_soak_link *link = def->links != NULL ? &def->links[i] : NULL;
        if (link == NULL || link->from < 0 || link->from >= players || link->to < 0 ||
            link->to >= players) {
            return LS_FAIL(error, LS_ERROR_ARGUMENT, "Link %zu does not join two of the %d peers.",
                           i, players);
        }
        result = ls_conditions_check(&link->conditions, error);
    }
    return result;
}

static ls_result prepare(ls_trial *trial, ls_error *error) {
    ls_match_def *match = &trial->match;
    match->players = match->players != 0 ? match->players : 4;
    match->turn_rate = match->turn_rate != 0 ? match->turn_rate : LS_DEFAULT_TURN_RATE;
    match->turns = match->turns != 0 ? match->turns : (int64_t)match->turn_rate * 30;
    match->game = NULL;
    match->name = match->identity_path = match->record_path = match->bundle_path = NULL;
    match->resume_path = match->bind = NULL;
    match->conditions = NULL;
    match->port = 0;
    match->manual_start = match->manual_ready = match->manual_load = false;
    match->late_join = true;
    match->seed = trial->def.seed + 1;
    ls_rules rules;
    ls_result result = ls_rules_from(match, &rules, error);
    result = result != LS_OK ? result : check_links(&trial->def, match->players, error);
    if (result != LS_OK) {
        return result;
    }
    ls_schedule *schedule = &trial->schedule;
    ls_schedule_draw(schedule, trial->def.seed, trial->def.faults, match->players,
                     match->turns * LS_SECOND / match->turn_rate);
    match->max_players =
        (int32_t)ls_most(match->max_players, match->players + schedule->late_players);
    /* Outages may follow each other for as long as the storm lasts. */
    match->alone_ms = (int32_t)ls_within((schedule->storm + 2 * RECOVERY) / LS_MILLISECOND,
                                         rules.alone_ms, LS_MAX_WAIT_MS);
    trial->started_at = LS_NEVER;
    ls_rng_seed(&trial->rng, trial->def.seed);
    ls_arena_def arena = {.game = &trial->game,
                          .machines = schedule->machines,
                          .seed = trial->def.seed,
                          .frame_rate = match->turn_rate < 20 ? 60 : match->turn_rate,
                          .use_enet = trial->def.use_enet,
                          .records = true,
                          .logger = trial->def.logger,
                          .context = trial,
                          .on_notice = on_notice,
                          .on_update = on_update};
    return ls_arena_init(&trial->arena, &arena, error);
}

static ls_result run(ls_trial *trial, ls_error *error) {
    ls_result result = prepare(trial, error);
    if (result != LS_OK) {
        return result;
    }
    uint32_t faults = trial->def.faults;
    if ((faults & LS_FAULT_VIEWERS) != 0 && (faults != LS_FAULTS_ALL || trial->def.seed % 2 == 1)) {
        trial->viewers = ls_viewers_start(&trial->arena, trial->def.seed);
        if (trial->viewers == NULL) {
            (void)LS_FAIL_MEMORY(&trial->failure);
        }
    }
    ls_trial_set_links(trial);
    for (int32_t i = 0; i < trial->match.players && trial->failure.code == LS_OK; i++) {
        ls_trial_start_peer(trial, i, i == 0 ? -1 : 0);
    }
    if (trial->failure.code == LS_OK) {
        play(trial);
        conclude(trial);
    }
    trial->result.views = ls_viewers_stop(trial->viewers);
    result = ls_arena_free(&trial->arena, error);
    if (trial->failure.code != LS_OK) {
        return LS_FAIL(error, trial->failure.code, "%s", trial->failure.text);
    }
    return result;
}

ls_result ls_soak_run_sized(const ls_soak_def *def, ls_soak_result *result, ls_error *error,
                            size_t def_size, size_t result_size, size_t match_size,
                            size_t game_size) {
    if (def == NULL || def->match == NULL) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "A soak needs a definition, with a match in it.");
    }
    ls_trial *trial = ls_allocate(NULL, sizeof *trial);
    if (trial == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    ls_copy_sized(&trial->def, sizeof trial->def, def, def_size);
    ls_copy_sized(&trial->match, sizeof trial->match, def->match, match_size);
    ls_result outcome = ls_game_adopt(&trial->game, trial->match.game, game_size, error);
    outcome = outcome != LS_OK ? outcome : run(trial, error);
    if (result != NULL) {
        ls_copy_sized(result, result_size, &trial->result, sizeof trial->result);
    }
    ls_release(NULL, trial, sizeof *trial);
    return outcome;
}
