#include "protocol/node/timing.h"

#define LINK_PATIENCE (2 * LS_SECOND)
#define SLOW_PATIENCE LS_SECOND

enum {
    FARTHEST_AHEAD = 4 * LS_MAX_WINDOW, /* turns */
    TICKS_INTO_A_STALL = 8
};

bool ls_keeps_the_clock(const ls_node *node) {
    return ls_is_playing(node) &&
           ls_epoch_senior(&node->epoch, node->peers.live) == node->peers.self;
}

bool ls_is_too_slow(const ls_node *node, int32_t pace) {
    return ls_cpu_is_too_slow(&node->round.cpu, &node->epoch, &node->peers, pace);
}

static ls_delay_input delay_input(const ls_node *node, ls_path_state paths[LS_MAX_SEATS]) {
    const ls_round *round = &node->round;
    ls_seats others = ls_live_others(&node->peers);
    LS_EACH_SEAT (seat, others) {
        const ls_gauge *gauge = &node->mesh->seats[seat]->gauge;
        paths[seat] = (ls_path_state){.sealed = round->inputs.streams[seat].sealed,
                                      .round_trip = gauge->round_trip,
                                      .loss_in_ppm = ls_gauge_loss_in_ppm(gauge),
                                      .loss_out_ppm = gauge->loss_out_ppm,
                                      .gap_out = node->peers.seats[seat]->pulse.gap};
    }
    return (ls_delay_input){
        .epoch = &node->epoch,
        .limits = {node->def.min_delay, node->def.max_delay, node->def.prediction},
        .now = ls_now(node),
        .tick = round->clock.tick,
        .period = round->clock.period,
        .frame_time = ls_max(node->frame_time, ls_cadence_longest_gap(&node->cadence)),
        .timely = node->mesh->timely,
        .others = others,
        .paths = paths};
}

void ls_node_restart_delay(ls_node *node) {
    ls_path_state paths[LS_MAX_SEATS];
    ls_delay_input input = delay_input(node, paths);
    ls_delay_start(&node->round.delay, &input);
}

void ls_node_hear_clock(ls_node *node, const ls_link *from, int64_t position) {
    ls_round *round = &node->round;
    if (from->seat == LS_NO_SEAT || !node->mesh->timely ||
        (round->clock.running && from->seat != ls_epoch_senior(&node->epoch, node->peers.live))) {
        return;
    }
    /* No honest clock is far past this player's seal, since nobody can run without it. */
    if (ls_is_seated(node) &&
        position / LS_CLOCK_ONE > round->inputs.streams[node->peers.self].sealed + FARTHEST_AHEAD) {
        return;
    }
    ls_clock_reading reading = {.position = position,
                                .round_trip = from->gauge.round_trip,
                                .paused = node->epoch.paused,
                                .may_go_back = !ls_is_seated(node)};
    if (ls_clock_hear(&round->clock, &reading, ls_now(node))) {
        ls_node_restart_delay(node);
    }
}

/* Its loading has long made no progress, and another player's has ended. */
static bool is_stuck_loading(ls_node *node) {
    ls_round *round = &node->round;
    bool stands = !round->clock.running && round->fitness.loaded < 100 &&
                  round->loaded == round->loaded_by_then;
    round->loaded_by_then = round->loaded;
    bool lasted = ls_has_lasted(stands, &round->loading_since, ls_now(node),
                                node->epoch.rules.loading_ms * LS_MILLISECOND);
    LS_EACH_SEAT (seat, lasted ? ls_live_others(&node->peers) : 0) {
        if (node->peers.seats[seat]->status.loaded == 100) {
            return true;
        }
    }
    return false;
}

static void choose_pace(ls_node *node) {
    ls_round *round = &node->round;
    ls_clock_set_pace(&round->clock, &node->epoch,
                      ls_cpu_match_pace(&round->cpu, &node->epoch, &node->peers));
    bool slow = ls_is_seated(node) && !node->epoch.paused &&
                (ls_is_too_slow(node, round->cpu.pace) || is_stuck_loading(node));
    bool lasted = ls_has_lasted(slow, &round->slow_since, ls_now(node), SLOW_PATIENCE);
    /* If the faster players go meanwhile, the match needs this one after all. */
    if (lasted || !slow) {
        ls_membership_set_too_slow(&node->membership, slow);
    }
}

static bool all_have_loaded(const ls_node *node) {
    const ls_peer_table *peers = &node->peers;
    ls_seats present = node->epoch.present;
    /* Links that are not up by then will have been given routes. */
    bool waits_for_links = ls_now(node) - node->adopted_at < LINK_PATIENCE;
    LS_EACH_SEAT (seat, ls_without(present, peers->self)) {
        const ls_peer_info *peer = peers->seats[seat];
        if (peer == NULL || peer->status.loaded < 100 || peer->status.round != node->epoch.round ||
            (waits_for_links && (peer->status.direct | ls_only(seat)) != present)) {
            return false;
        }
    }
    return node->round.fitness.loaded == 100 &&
           (!waits_for_links || (peers->direct | ls_only(peers->self)) == present);
}

/* The clock starts some ticks before the first turn, so that the first seals arrive in time. */
static void start_clock(ls_node *node) {
    ls_round *round = &node->round;
    ls_node_restart_delay(node);
    int64_t lead_in = ls_table_longest_trip(&node->peers, node->mesh) / round->clock.period +
                      round->delay.lead + 2;
    ls_clock_start(&round->clock, ls_best_agreed(node) - lead_in, ls_now(node));
    ls_node_restart_delay(node);
    node->pulse_version++;
}

static int64_t last_allowed_tick(const ls_node *node) {
    if (!ls_is_seated(node)) {
        return LS_LARGEST_TURN;
    }
    int64_t runnable = ls_min(ls_reach_of_inputs(node).others_complete, LS_LARGEST_TURN);
    runnable += node->def.prediction;
    /* With nobody else to keep up with, a slow peer just runs slower. */
    if ((node->budget.ran_out || node->in_callback) &&
        node->epoch.present == ls_only(node->peers.self)) {
        runnable = node->round.frontier.run;
    }
    if (ls_is_voter(node)) {
        runnable = ls_min(runnable, ls_max(ls_best_agreed(node), node->epoch.floor) +
                                        node->epoch.rules.window);
    }
    return runnable + node->round.delay.buffer + TICKS_INTO_A_STALL - 1;
}

static void tick(ls_node *node) {
    int64_t best = ls_best_agreed(node);
    ls_clock_bounds bounds = {.leads = ls_keeps_the_clock(node),
                              .first_tick = best > node->epoch.floor ? best - 1 : INT64_MIN,
                              .last_tick = last_allowed_tick(node)};
    ls_round *round = &node->round;
    int64_t ticks = ls_clock_run(&round->clock, &node->epoch, &bounds, ls_now(node));
    round->untuned_ticks = ls_is_seated(node) ? round->untuned_ticks + ticks : 0;
    /* Lateness matters only where turns are about to run, which they are not in a pump. */
    if (round->untuned_ticks > 0 && !node->in_callback) {
        ls_path_state paths[LS_MAX_SEATS];
        ls_delay_input input = delay_input(node, paths);
        ls_delay_tune(&round->delay, &input, round->untuned_ticks);
        round->untuned_ticks = 0;
    }
}

static bool is_ticking(const ls_node *node) {
    return node->round.clock.running && !node->epoch.paused && !ls_has_finished(node);
}

void ls_node_run_clock(ls_node *node) {
    choose_pace(node);
    if (is_ticking(node)) {
        tick(node);
    } else if (!node->round.clock.running && ls_keeps_the_clock(node) && all_have_loaded(node)) {
        start_clock(node);
    } else {
        ls_clock_rest(&node->round.clock, ls_now(node));
    }
}

int64_t ls_turns_due(const ls_node *node) {
    const ls_round *round = &node->round;
    if (!round->clock.running) {
        return 0;
    }
    /* A pause stops the seals, so every peer runs up to the same turn. */
    return node->epoch.paused ? ls_reach_of_inputs(node).complete
                              : round->clock.tick - round->delay.buffer + 1;
}

int32_t ls_input_delay(const ls_node *node) {
    const ls_round *round = &node->round;
    int64_t backlog = 0;
    if (node->budget.ran_out) {
        backlog =
            ls_min(ls_turns_due(node), ls_reach_of_inputs(node).complete) - round->frontier.run;
    }
    return round->delay.lead + round->delay.buffer + (int32_t)ls_clamp(backlog, 0, INT16_MAX);
}

ls_time ls_time_to_tick(const ls_node *node) {
    return is_ticking(node) ? ls_clock_time_to_tick(&node->round.clock) : LS_SECOND;
}
