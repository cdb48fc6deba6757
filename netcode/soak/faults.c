/* Every kind of fault: a row of TYPES, and the functions that the row names. */
#include "soak/trial.h"

#include "base/memory.h"
#include "soak/probe.h"

#include <lockstep/lobby.h>

#include <assert.h>

static void add_latency(const ls_planned_fault *fault, ls_conditions *link) {
    link->latency_us += fault->amount * 1000;
}

static void add_loss(const ls_planned_fault *fault, ls_conditions *link) {
    link->loss_ppm = (int32_t)ls_max(link->loss_ppm, (int64_t)fault->amount * LS_PERCENT);
}

static void add_bursts(const ls_planned_fault *fault, ls_conditions *link) {
    link->burst_ppm = 2 * LS_PERCENT;
    link->burst_us = fault->amount * 1000;
}

static void add_jitter(const ls_planned_fault *fault, ls_conditions *link) {
    link->jitter_us += fault->amount * 1000;
}

static void add_duplicates(const ls_planned_fault *fault, ls_conditions *link) {
    link->duplicate_ppm = fault->amount * LS_PERCENT;
}

static void add_reordering(const ls_planned_fault *fault, ls_conditions *link) {
    link->reorder_ppm = fault->amount * LS_PERCENT;
}

static void limit_rate(const ls_planned_fault *fault, ls_conditions *link) {
    link->bytes_per_s = fault->amount * 1000;
}

static void cut_link(const ls_planned_fault *fault, ls_conditions *link) {
    (void)fault;
    link->loss_ppm = LS_MILLION;
}

static bool reaches_one_way(const ls_planned_fault *fault, int32_t from, int32_t to) {
    int32_t near_end = fault->variant ? to : from;
    int32_t far_end = fault->variant ? from : to;
    return near_end == fault->machine && (fault->other == LS_EVERYONE || far_end == fault->other);
}

static bool reaches_across(const ls_planned_fault *fault, int32_t from, int32_t to) {
    return (fault->bits >> (from % 64) & 1) != (fault->bits >> (to % 64) & 1);
}

/* Once only: two peers that have both moved could never find each other again. */
static void move_port(ls_trial *trial, ls_planned_fault *fault) {
    if (fault->variant && fault->other == LS_EVERYONE && trial->moved == NULL) {
        trial->arena.net.sockets[fault->machine].port++;
        trial->moved = trial->arena.on[fault->machine];
    }
}

static ls_time share_of_turn(const ls_trial *trial, int32_t percent) {
    return LS_SECOND * percent / 100 / trial->match.turn_rate;
}

/* A standing fault may have made the step costly already. */
static bool slow_cpu(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    if (peer != NULL) {
        peer->step_cost = ls_max(share_of_turn(trial, fault->amount), trial->step_cost);
    }
    return peer != NULL;
}

static void restore_cpu(ls_trial *trial, ls_planned_fault *fault) {
    trial->arena.on[fault->machine]->step_cost = trial->step_cost;
}

static bool hitch(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    if (peer != NULL) {
        peer->held_until = ls_max(peer->held_until, ls_arena_now(&trial->arena) + fault->duration);
    }
    return peer != NULL;
}

static bool begin_long_step(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    if (peer != NULL) {
        peer->pumps_only = true;
    }
    return peer != NULL;
}

static void end_long_step(ls_trial *trial, ls_planned_fault *fault) {
    trial->arena.on[fault->machine]->pumps_only = false;
}

static bool plan_long_load(ls_trial *trial, ls_planned_fault *fault) {
    trial->match.manual_load = true;
    trial->machines[fault->machine].long_load = fault;
    return true;
}

static bool reaches_all(const ls_planned_fault *fault, int32_t from, int32_t to) {
    (void)fault;
    return from != to;
}

static bool black_out(ls_trial *trial, ls_planned_fault *fault) {
    fault->duration = (trial->match.alone_ms + fault->amount) * LS_MILLISECOND;
    trial->alone_until = ls_arena_now(&trial->arena) + fault->duration + LS_RECOVERY;
    return true;
}

/* A fault that would end the lobby or kill a quorum outright tests nothing, so it is passed over.
 */
static ls_arena_peer *victim_of(const ls_trial *trial, const ls_planned_fault *fault,
                                bool restarts) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    ls_intent intent = trial->machines[fault->machine].intent;
    if (peer == NULL || peer->result != LS_OK || (intent != LS_PLAYS && intent != LS_WATCHES)) {
        return NULL;
    }
    bool hosts_lobby = trial->started_at == LS_NEVER && peer->status.player >= 0 &&
                       peer->status.player == peer->status.host;
    bool is_spared = ls_can_spare(trial, peer) ||
                     (restarts && peer->status.players > 1 && peer->status.agreed_turn > 0 &&
                      ls_can_outlast_restarts(trial, peer));
    return !hosts_lobby && is_spared ? peer : NULL;
}

static bool crash(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *victim = victim_of(trial, fault, false);
    if (victim != NULL) {
        trial->machines[fault->machine].intent = LS_STAYS_OFF;
        ls_arena_kill(victim);
    }
    return victim != NULL;
}

/* Only one who began the match: a late joiner comes again in a rematch, and needs its seat. */
static bool crash_for_a_bot(ls_trial *trial, ls_planned_fault *fault) {
    fault->machine %= trial->schedule.players;
    if (!crash(trial, fault)) {
        return false;
    }
    trial->machines[fault->machine].replaced = trial->arena.on[fault->machine];
    trial->stand_ins++;
    return true;
}

static bool crash_for_a_while(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *victim = victim_of(trial, fault, true);
    if (victim != NULL) {
        trial->machines[fault->machine].rests_until = ls_arena_now(&trial->arena) + fault->duration;
        ls_arena_kill(victim);
    }
    return victim != NULL;
}

/* When the last player goes the match is over, which tests nothing either. */
static bool leave(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *victim = victim_of(trial, fault, false);
    if (victim == NULL || ls_probe_is_about_to_be_sole(victim->match)) {
        return false;
    }
    trial->machines[fault->machine].intent = LS_STAYS_OFF;
    return ls_match_leave(victim->match) == LS_OK;
}

static bool arrive(ls_trial *trial, ls_planned_fault *fault) {
    ls_machine *machine = &trial->machines[fault->machine];
    if (machine->intent != LS_STAYS_OFF || machine->banned ||
        ls_running_on(trial, fault->machine) != NULL) {
        return false;
    }
    machine->intent = (fault->type->traits & LS_ADDS_SPECTATOR) != 0 ? LS_WATCHES : LS_PLAYS;
    return true;
}

static bool corrupt(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    return peer != NULL && ls_referee_corrupt(trial, peer, fault->bits, fault->variant);
}

static bool pause_match(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    bool asked = peer != NULL && ls_match_set_paused(peer->match, true) == LS_OK;
    trial->pauses += asked;
    return asked;
}

static void allow_resuming(ls_trial *trial, ls_planned_fault *fault) {
    (void)fault;
    trial->pauses--;
}

/* The first player from the fault's machine on who can be spared, and is not the host if so asked.
 */
static ls_arena_peer *find_player(ls_trial *trial, ls_planned_fault *fault, bool spare_host) {
    for (int32_t tries = 0; tries < trial->schedule.machines; tries++) {
        ls_arena_peer *peer = victim_of(trial, fault, false);
        if (peer != NULL && peer->status.player >= 0 &&
            !(spare_host && peer->status.player == peer->status.host)) {
            return peer;
        }
        fault->machine = (fault->machine + 1) % trial->schedule.machines;
    }
    return NULL;
}

static bool kick(ls_trial *trial, ls_planned_fault *fault) {
    if (find_player(trial, fault, true) == NULL) {
        return false;
    }
    ls_machine *machine = &trial->machines[fault->machine];
    machine->banned = fault->variant || !ls_can_restore(&trial->game);
    machine->intent = machine->banned ? LS_IS_BANNED : LS_IS_KICKED;
    return true;
}

static bool surrender(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = find_player(trial, fault, false);
    if (peer == NULL || ls_probe_is_about_to_be_sole(peer->match) ||
        ls_match_surrender(peer->match) != LS_OK) {
        return false;
    }
    trial->machines[fault->machine].intent = LS_SURRENDERS;
    return true;
}

static bool change_speed(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    bool asked = peer != NULL && ls_match_set_speed(peer->match, fault->amount) == LS_OK;
    trial->speeds += asked;
    return asked;
}

static void allow_normal_speed(ls_trial *trial, ls_planned_fault *fault) {
    (void)fault;
    trial->speeds--;
}

static bool make_room_for_bots(ls_trial *trial, ls_planned_fault *fault) {
    if (trial->match.max_players + fault->amount > LS_MAX_MATCH_PLAYERS) {
        return false;
    }
    trial->bots = fault->amount;
    trial->match.players += fault->amount;
    trial->match.max_players += fault->amount;
    return true;
}

static void add_bots(const ls_planned_fault *fault, ls_arena_peer *peer) {
    for (int32_t i = 0; i < fault->amount && peer->life == 0; i++) {
        (void)ls_match_add_bot(peer->match, NULL, 0, NULL);
    }
}

static bool wait_for_away(ls_trial *trial, ls_planned_fault *fault) {
    (void)fault;
    trial->match.wait_for_away = true;
    return true;
}

static int32_t count_seated(const ls_trial *trial) {
    int32_t count = 0;
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        const ls_arena_peer *peer = ls_running_on(trial, machine);
        count += peer != NULL && peer->status.player >= 0;
    }
    return count;
}

/* Crashes the players in turn, from the fault's machine on, until the rest have no quorum. */
static bool kill_quorum(ls_trial *trial, ls_planned_fault *fault) {
    int32_t machines = trial->schedule.machines;
    fault->machine = fault->variant ? fault->machine : 0;
    for (int32_t i = 0; i < machines && ls_excuse_for_ending(trial) == LS_NO_EXCUSE; i++) {
        int32_t machine = (fault->machine + i) % machines;
        ls_arena_peer *peer = ls_running_on(trial, machine);
        if (peer != NULL && peer->status.player >= 0 && count_seated(trial) > 1) {
            trial->machines[machine].intent = LS_STAYS_OFF;
            trial->plays_on = true;
            ls_arena_kill(peer);
        }
    }
    return trial->plays_on;
}

static bool ask_hasty_rematch(ls_trial *trial, ls_planned_fault *fault) {
    (void)fault;
    trial->rematch = true;
    return true;
}

static bool hold_lobby(ls_trial *trial, ls_time length) {
    trial->match.manual_start = true;
    trial->lobby_length = ls_max(trial->lobby_length, length);
    return true;
}

/* The host waits for everyone, so that the next storm finds nobody between two matches. */
static bool ask_rematch(ls_trial *trial, ls_planned_fault *fault) {
    return ask_hasty_rematch(trial, fault) && hold_lobby(trial, 0);
}

static bool trouble_lobby(ls_trial *trial, ls_planned_fault *fault) {
    ls_schedule_draw_lobby(&trial->schedule, fault->bits, fault->duration);
    return hold_lobby(trial, fault->duration);
}

static bool plan_lobby_outage(ls_trial *trial, ls_planned_fault *fault) {
    fault->machine %= trial->schedule.players;
    ls_schedule_add(&trial->schedule, "outage", fault->machine, LS_SECOND, fault->duration);
    return hold_lobby(trial, LS_SECOND + fault->duration);
}

static bool make_step_costly(ls_trial *trial, ls_planned_fault *fault) {
    trial->step_cost = ls_max(trial->step_cost, share_of_turn(trial, fault->amount));
    return true;
}

/* On its own machine, or on all. */
static void slow_frames(const ls_planned_fault *fault, ls_arena_peer *peer) {
    if (fault->variant || peer->machine == fault->machine) {
        ls_arena_set_frame_rate(peer, (int32_t)ls_max(peer->frame_rate * fault->amount / 100, 10));
    }
}

static bool add_ballast(ls_trial *trial, ls_planned_fault *fault) {
    trial->arena.def.ballast = (size_t)fault->amount * 1024;
    return true;
}

static bool narrow_uplink(ls_trial *trial, ls_planned_fault *fault) {
    trial->arena.net.sockets[fault->machine].uplink =
        (ls_bottleneck){.bytes_per_s = fault->amount * 1000 / 8,
                        .longest_wait = fault->variant ? LS_SECOND : LS_SECOND / 5};
    return true;
}

static bool shrink_datagrams(ls_trial *trial, ls_planned_fault *fault) {
    trial->arena.def.max_datagram = (size_t)fault->amount;
    return true;
}

static bool shrink_mtu(ls_trial *trial, ls_planned_fault *fault) {
    trial->arena.net.sockets[fault->machine].mtu = (size_t)fault->amount;
    return true;
}

/* The rows up to `viewers` are in the order of the bits of ls_fault. */
/* clang-format off */
static const ls_fault_type TYPES[] = {
    {"latency", .weight = 2, .duration_ms = {500, 5000}, .amount = {20, 120},
     .unit = " ms more each way", .traits = LS_IN_LOBBY, .worsen = add_latency},
    {"loss", .weight = 2, .duration_ms = {500, 5000}, .amount = {10, 60}, .unit = "%",
     .traits = LS_IN_LOBBY, .worsen = add_loss},
    {"bursts", .weight = 2, .duration_ms = {1000, 5000}, .amount = {30, 400}, .unit = " ms long",
     .traits = LS_IN_LOBBY, .worsen = add_bursts},
    {"jitter", .weight = 2, .duration_ms = {500, 5000}, .amount = {5, 60}, .unit = " ms",
     .worsen = add_jitter},
    {"duplicates", .weight = 1, .duration_ms = {500, 5000}, .amount = {5, 60}, .unit = "%",
     .traits = LS_IN_LOBBY, .worsen = add_duplicates},
    {"reordering", .weight = 2, .duration_ms = {500, 5000}, .amount = {5, 50}, .unit = "%",
     .traits = LS_IN_LOBBY, .worsen = add_reordering},
    {"rate-limit", .weight = 2, .duration_ms = {500, 5000}, .amount = {3, 60}, .unit = " kB/s",
     .worsen = limit_rate},
    {"outage", .weight = 6, .duration_ms = {100, 6000}, .traits = LS_IN_LOBBY, .end = move_port,
     .worsen = cut_link},
    {"one-way", .weight = 4, .duration_ms = {100, 6000}, .variants = {"outbound", "inbound"},
     .traits = LS_IN_LOBBY, .worsen = cut_link, .reaches = reaches_one_way},
    {"partition", .weight = 4, .duration_ms = {300, 6000}, .traits = LS_IN_LOBBY,
     .worsen = cut_link, .reaches = reaches_across},
    {"slow-cpu", .weight = 3, .duration_ms = {1000, 6000}, .amount = {40, 300},
     .unit = "% of a turn for each step", .traits = LS_HOLDS_UP, .begin = slow_cpu,
     .end = restore_cpu},
    {"hitch", .weight = 4, .duration_ms = {50, 2500}, .traits = LS_HOLDS_UP | LS_IN_LOBBY,
     .begin = hitch},
    {.name = "drift"},
    {"crash", .weight = 4, .traits = LS_HOLDS_UP | LS_IN_LOBBY | LS_AMBUSH, .begin = crash},
    {"restart", .weight = 5, .duration_ms = {50, 4000},
     .traits = LS_NEEDS_RESTORE | LS_HOLDS_UP | LS_IN_LOBBY | LS_AMBUSH,
     .begin = crash_for_a_while},
    {"leave", .weight = 2, .traits = LS_HOLDS_UP | LS_IN_LOBBY, .begin = leave},
    {"late-join", .weight = 4, .traits = LS_NEEDS_RESTORE | LS_ADDS_PLAYER, .begin = arrive},
    {"spectator", .weight = 2, .traits = LS_NEEDS_RESTORE | LS_ADDS_SPECTATOR, .begin = arrive},
    {"corruption", .weight = 6, .variants = {"stray", "sticky"}, .traits = LS_NEEDS_RESTORE,
     .begin = corrupt},
    {"pause", .weight = 1, .duration_ms = {100, 3000}, .begin = pause_match,
     .end = allow_resuming},
    {"prediction", .traits = LS_NEEDS_RESTORE},
    {.name = "viewers"},

    {"kick", .one_seed_in = 6, .variants = {NULL, "with a ban"}, .begin = kick},
    {"surrender", .one_seed_in = 6, .begin = surrender},
    {"speed", .one_seed_in = 6, .duration_ms = {500, 3000}, .amount = {25, 300}, .unit = "%",
     .begin = change_speed, .end = allow_normal_speed},
    {"bot-seat", .one_seed_in = 6, .amount = {1, 2}, .unit = "",
     .traits = LS_STANDING | LS_NEEDS_BOT, .begin = make_room_for_bots, .equip = add_bots},
    {"wait-for-away", .one_seed_in = 8, .traits = LS_STANDING,
     .begin = wait_for_away},
    {"play-on", .one_seed_in = 16, .traits = LS_NEEDS_RESTORE, .begin = kill_quorum},
    {"save", .one_seed_in = 5, .variants = {NULL, "to be resumed with a friend and a bot"},
     .traits = LS_NEEDS_RESTORE, .begin = ls_resumption_save},
    {"stand-in", .one_seed_in = 8, .traits = LS_NEEDS_BOT | LS_HOLDS_UP, .begin = crash_for_a_bot},
    {"rematch", .one_seed_in = 16, .traits = LS_STANDING, .begin = ask_rematch},
    {"hasty-rematch", .one_seed_in = 16, .traits = LS_STANDING,
     .begin = ask_hasty_rematch},
    {"lobby", .one_seed_in = 5, .duration_ms = {500, 3000}, .traits = LS_STANDING,
     .begin = trouble_lobby},
    {"lobby-outage", .one_seed_in = 16, .duration_ms = {3000, 10000},
     .traits = LS_STANDING, .begin = plan_lobby_outage},
    {"blackout", .one_seed_in = 32, .amount = {1000, 9000}, .unit = " ms longer than alone_ms",
     .traits = LS_NEEDS_RESTORE, .begin = black_out, .worsen = cut_link, .reaches = reaches_all},
    {"long-load", .one_seed_in = 16, .duration_ms = {1000, 20000},
     .variants = {NULL, "which pumps"}, .traits = LS_STANDING, .begin = plan_long_load},
    {"long-step", .one_seed_in = 12, .duration_ms = {500, 4000}, .traits = LS_HOLDS_UP,
     .begin = begin_long_step, .end = end_long_step},
    {"costly-step", .one_seed_in = 6, .amount = {3, 12}, .unit = "% of a turn",
     .traits = LS_STANDING, .begin = make_step_costly},
    {"heavy-step", .one_seed_in = 10, .amount = {12, 80}, .unit = "% of a turn",
     .traits = LS_STANDING, .begin = make_step_costly},
    {"slow-frames", .one_seed_in = 6, .amount = {33, 90}, .unit = "% of the usual rate",
     .variants = {NULL, "for everyone"}, .traits = LS_STANDING, .equip = slow_frames},
    {"large-world", .one_seed_in = 12, .amount = {128, 2048}, .unit = " KiB more",
     .traits = LS_STANDING, .begin = add_ballast},
    {"uplink", .one_seed_in = 8, .amount = {128, 1024}, .unit = " kbit/s",
     .variants = {"with a queue of 200 ms", "with a queue of 1 s"},
     .traits = LS_STANDING | LS_NEEDS_SIMNET, .begin = narrow_uplink},
    {"small-datagrams", .one_seed_in = 8, .amount = {400, 1000}, .unit = " bytes",
     .traits = LS_STANDING | LS_NEEDS_SIMNET, .begin = shrink_datagrams},
    {"mtu", .one_seed_in = 8, .amount = {576, 1200}, .unit = " bytes",
     .traits = LS_STANDING | LS_NEEDS_SIMNET, .begin = shrink_mtu},
};
/* clang-format on */

static_assert(LS_COUNT(TYPES) <= LS_MAX_FAULT_KINDS, "Each kind has a place in the result.");

const ls_fault_type *ls_fault_type_at(int32_t index) {
    return index >= 0 && index < (int32_t)LS_COUNT(TYPES) ? &TYPES[index] : NULL;
}
