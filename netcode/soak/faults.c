/* Carrying out a schedule. */
#include "soak/trial.h"

#include <lockstep/lobby.h>

#define LONGEST_AMBUSH (3 * LS_SECOND)

static ls_conditions join_halves(const ls_conditions *a, const ls_conditions *b) {
    return (ls_conditions){.latency_us = a->latency_us + b->latency_us,
                           .jitter_us = a->jitter_us + b->jitter_us,
                           .loss_ppm = a->loss_ppm + b->loss_ppm,
                           .burst_ppm = a->burst_ppm + b->burst_ppm,
                           .burst_us = a->burst_us + b->burst_us,
                           .duplicate_ppm = a->duplicate_ppm + b->duplicate_ppm,
                           .reorder_ppm = a->reorder_ppm + b->reorder_ppm};
}

void ls_trial_set_links(ls_trial *trial) {
    const ls_schedule *schedule = &trial->schedule;
    const ls_simnet *net = &trial->arena.net;
    for (int32_t from = 0; from < schedule->machines; from++) {
        for (int32_t to = 0; to < schedule->machines; to++) {
            *ls_simnet_link(net, from, to) =
                trial->def.conditions != NULL
                    ? *trial->def.conditions
                    : join_halves(&schedule->plans[from].access, &schedule->plans[to].access);
        }
    }
    for (size_t i = 0; i < trial->def.link_count; i++) {
        const ls_soak_link *link = &trial->def.links[i];
        *ls_simnet_link(net, link->from, link->to) = link->conditions;
    }
    for (int32_t i = 0; i < schedule->fault_count; i++) {
        for (int32_t pair = 0; pair < net->machines * net->machines; pair++) {
            ls_fault_apply(&schedule->faults[i], pair / net->machines, pair % net->machines,
                           &net->conditions[pair]);
        }
    }
}

void ls_trial_start_peer(ls_trial *trial, int32_t machine, int32_t call) {
    const ls_machine_plan *plan = &trial->schedule.plans[machine];
    ls_match_def def = trial->match;
    def.spectate = trial->machines[machine].spectates;
    if (def.prediction == 0 && (trial->game.checksum == NULL || trial->game.load != NULL)) {
        def.prediction = plan->prediction;
    }
    ls_arena_peer *peer = ls_arena_start(&trial->arena, machine, &def, call, &trial->failure);
    if (peer != NULL) {
        ls_arena_set_drift(peer, plan->drift_ppm);
        trial->machines[machine].wanted = true;
        trial->machines[machine].sampled = peer->status;
        trial->machines[machine].settled_bytes = 0;
    }
}

void ls_trial_rejoin(ls_trial *trial, int32_t machine) {
    int32_t call = -1;
    uint32_t candidates = 0;
    for (int32_t other = 0; other < trial->schedule.machines; other++) {
        const ls_arena_peer *peer = ls_running_on(trial, other);
        if (other != machine && peer != NULL && peer->status.player >= 0 && peer->result >= LS_OK &&
            ls_rng_below(&trial->rng, ++candidates) == 0) {
            call = other;
        }
    }
    if (call >= 0) {
        trial->arena.net.sockets[machine].port += (uint8_t)ls_rng_below(&trial->rng, 2);
        ls_trial_start_peer(trial, machine, call);
    }
}

void ls_trial_note_epoch(ls_trial *trial, const ls_arena_peer *peer) {
    const ls_epoch *epoch = &peer->match->node.epoch;
    if (epoch->number > trial->epoch) {
        trial->epoch = epoch->number;
        trial->floor = epoch->floor;
        trial->present = epoch->present;
        LS_EACH_SEAT (slot, epoch->present) {
            trial->incarnations[slot] = epoch->chairs[slot].incarnation;
        }
    }
}

bool ls_trial_survives_without(const ls_trial *trial, const ls_arena_peer *victim) {
    ls_seats alive = 0;
    bool world_is_held = false;
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        const ls_arena_peer *peer = ls_running_on(trial, machine);
        if (peer == NULL || peer == victim || !trial->machines[machine].wanted) {
            continue;
        }
        world_is_held |= peer->status.player >= 0 && peer->status.agreed_turn >= trial->floor;
        LS_EACH_SEAT (slot, trial->present) {
            if (trial->incarnations[slot] == peer->match->node.mesh.credentials.incarnation) {
                alive |= ls_only(slot);
            }
        }
    }
    return world_is_held && ls_is_quorum(alive, trial->present);
}

bool ls_trial_is_stranded(const ls_trial *trial, const ls_arena_peer *peer) {
    const ls_node *node = &peer->match->node;
    if (node->epoch.number == 0 || node->epoch.number == trial->epoch) {
        return false;
    }
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        const ls_arena_peer *other = ls_running_on(trial, machine);
        if (other == NULL || other == peer || other->match->node.epoch.number != trial->epoch) {
            continue;
        }
        LS_EACH_SEAT (slot, node->epoch.present | node->epoch.away) {
            if (ls_arena_is_at(other, &node->hints[slot])) {
                return false;
            }
        }
        LS_EACH_SEAT (slot, other->match->node.epoch.away) {
            if (ls_arena_is_at(peer, &other->match->node.hints[slot])) {
                return false;
            }
        }
    }
    return true;
}

static void announce(ls_trial *trial, const ls_planned_fault *fault, int32_t machine) {
    char text[128];
    ls_fault_describe(fault, text, sizeof text);
    ls_soak_fault told = {fault->kind, ls_arena_now(&trial->arena), fault->duration, machine, text};
    int64_t ms = told.time_us / LS_MILLISECOND;
    ls_log(&trial->def.logger, LS_LOG_INFO, "%4d.%03d peer %d: FAULT %s, for %d ms",
           (int)(ms / 1000), (int)(ms % 1000), machine, text,
           (int)(fault->duration / LS_MILLISECOND));
    if (trial->def.on_fault != NULL) {
        trial->def.on_fault(trial->def.context, &told);
    }
}

static void activate(ls_trial *trial, ls_planned_fault *fault) {
    fault->stage = LS_FAULT_ACTIVE;
    fault->at = ls_arena_now(&trial->arena) - trial->started_at;
    if (fault->kind != LS_FAULT_PARTITION) {
        announce(trial, fault, fault->machine);
        return;
    }
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        if ((fault->side >> (machine % 64) & 1) != 0) {
            announce(trial, fault, machine);
        }
    }
}

/* A fault that would kill a quorum outright tests nothing, so it is passed over. */
static bool may_remove(const ls_trial *trial, const ls_arena_peer *peer) {
    return peer != NULL && peer->result == LS_OK && trial->machines[peer->machine].wanted &&
           ls_trial_survives_without(trial, peer);
}

static void crash(ls_trial *trial, ls_planned_fault *fault, ls_arena_peer *victim) {
    fault->machine = victim->machine;
    trial->machines[victim->machine].wanted = false;
    activate(trial, fault);
    ls_arena_kill(victim);
}

static bool is_at_moment(const ls_node *node, ls_moment moment) {
    if (moment == LS_MID_BALLOT) {
        return node->play.leader.phase != LS_BALLOT_IDLE || node->decided_here;
    }
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_contact *contact = node->mesh.links[i]->contact;
        if (contact != NULL && contact->feed.sender != NULL) {
            return true;
        }
    }
    return node->play.intake.receiver != NULL;
}

void ls_trial_spring_traps(ls_trial *trial, ls_arena_peer *peer) {
    for (int32_t i = 0; trial->armed > 0 && i < trial->schedule.fault_count; i++) {
        ls_planned_fault *fault = &trial->schedule.faults[i];
        const ls_node *node = &peer->match->node;
        bool fresh = node->play.leader.phase != LS_BALLOT_IDLE || node->adopted_at == ls_now(node);
        /* Not always at the first chance, so that every stage of the work gets its crashes. */
        if (fault->stage == LS_FAULT_ARMED && is_at_moment(node, fault->moment) &&
            (fault->moment == LS_MID_TRANSFER || fresh) && ls_rng_below(&trial->rng, 4) == 0 &&
            may_remove(trial, peer)) {
            trial->armed--;
            crash(trial, fault, peer);
            return;
        }
    }
}

/* False if the fault does not apply just now. */
static bool strike(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    bool restorable = trial->game.checksum == NULL || trial->game.load != NULL;
    switch (fault->kind) {
    case LS_FAULT_LATE_JOIN:
    case LS_FAULT_SPECTATOR:
        trial->machines[fault->machine].spectates = fault->kind == LS_FAULT_SPECTATOR;
        trial->machines[fault->machine].wanted = restorable;
        return restorable;
    case LS_FAULT_LEAVE:
        if (!may_remove(trial, peer)) {
            return false;
        }
        trial->machines[fault->machine].wanted = false;
        return ls_match_leave(peer->match) == LS_OK;
    case LS_FAULT_SLOW_CPU:
        if (peer != NULL) {
            peer->step_cost = LS_SECOND * fault->amount / 100 / trial->match.turn_rate;
        }
        return peer != NULL;
    case LS_FAULT_HITCH:
        if (peer != NULL) {
            peer->held_until =
                ls_most(peer->held_until, ls_arena_now(&trial->arena) + fault->duration);
        }
        return peer != NULL;
    case LS_FAULT_CORRUPTION:
        fault->turn = peer != NULL ? peer->status.turn + 1 : -1;
        return peer != NULL && restorable &&
               ls_match_corrupt(peer->match, fault->turn, NULL, fault->variant) == LS_OK;
    case LS_FAULT_PAUSE:
        return peer != NULL && ls_match_set_paused(peer->match, true) == LS_OK;
    default:
        return true;
    }
}

static void begin(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    bool kills = fault->kind == LS_FAULT_CRASH || fault->kind == LS_FAULT_RESTART;
    if (kills && fault->moment != LS_AT_ONCE) {
        fault->stage = LS_FAULT_ARMED;
        trial->armed++;
    } else if (kills && may_remove(trial, peer)) {
        crash(trial, fault, peer);
    } else if (!kills && strike(trial, fault)) {
        activate(trial, fault);
    } else {
        fault->stage = LS_FAULT_OVER;
    }
}

static void end(ls_trial *trial, ls_planned_fault *fault) {
    ls_arena_peer *peer = ls_running_on(trial, fault->machine);
    fault->stage = LS_FAULT_OVER;
    if (fault->kind == LS_FAULT_RESTART) {
        trial->machines[fault->machine].wanted = true;
    } else if (fault->kind == LS_FAULT_SLOW_CPU && peer != NULL) {
        peer->step_cost = 0;
    } else if (fault->kind == LS_FAULT_OUTAGE && fault->variant && fault->other == LS_EVERYONE &&
               !trial->moved) {
        /* Once only: two peers that have both moved could never find each other again. */
        trial->arena.net.sockets[fault->machine].port++;
        trial->moved = true;
    }
}

/* Whoever sees the match paused resumes it, since the one who paused it may be gone. */
static void lift_pauses(ls_trial *trial) {
    for (int32_t machine = 0; machine < trial->schedule.machines; machine++) {
        ls_arena_peer *peer = ls_running_on(trial, machine);
        if (peer != NULL && peer->status.phase == LS_PHASE_PAUSED && peer->status.player >= 0 &&
            peer->match->node.self.standing.wish <=
                peer->match->node.epoch.chairs[peer->status.player].wish_granted) {
            ls_match_set_paused(peer->match, false);
        }
    }
}

bool ls_trial_run_faults(ls_trial *trial) {
    ls_time time = ls_arena_now(&trial->arena) - trial->started_at;
    bool changed = false;
    bool any_left = false;
    bool paused = false;
    for (int32_t i = 0; i < trial->schedule.fault_count; i++) {
        ls_planned_fault *fault = &trial->schedule.faults[i];
        ls_fault_stage before = fault->stage;
        if (fault->stage == LS_FAULT_ARMED && time >= fault->at + LONGEST_AMBUSH) {
            trial->armed--;
            fault->moment = LS_AT_ONCE;
            begin(trial, fault);
        } else if (fault->stage == LS_FAULT_WAITING && time >= fault->at) {
            begin(trial, fault);
        } else if (fault->stage == LS_FAULT_ACTIVE && time >= fault->at + fault->duration) {
            end(trial, fault);
        }
        changed |= fault->stage != before;
        any_left |= fault->stage != LS_FAULT_OVER;
        paused |= fault->stage == LS_FAULT_ACTIVE && fault->kind == LS_FAULT_PAUSE;
    }
    if (changed) {
        ls_trial_set_links(trial);
    }
    if (!paused) {
        lift_pauses(trial);
    }
    return any_left;
}
