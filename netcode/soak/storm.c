/* Carrying out a schedule. */
#include "soak/trial.h"

#include "soak/probe.h"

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

static void set_links(ls_trial *trial) {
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
        const ls_planned_fault *fault = &schedule->faults[i];
        int32_t pairs = fault->stage == LS_FAULT_ACTIVE ? net->machines * net->machines : 0;
        for (int32_t pair = 0; pair < pairs; pair++) {
            if (ls_fault_reaches(fault, pair / net->machines, pair % net->machines)) {
                fault->type->worsen(fault, &net->conditions[pair]);
            }
        }
    }
}

static void announce(ls_trial *trial, const ls_planned_fault *fault) {
    int32_t index = (int32_t)(fault->type - trial->schedule.choice.types);
    char text[128];
    ls_fault_describe(fault, trial->schedule.machines, text, sizeof text);
    bool has_bit = UINT64_C(1) << index < LS_FAULT_OTHER;
    ls_soak_fault told = {.kind = has_bit ? (ls_fault)(1 << index) : LS_FAULT_OTHER,
                          .time_us = ls_arena_now(&trial->arena),
                          .duration_us = fault->duration,
                          .peer = fault->machine,
                          .text = text,
                          .index = index};
    trial->result.faults[index]++;
    ls_arena_log(&trial->arena, LS_LOG_INFO, fault->machine, "FAULT %s, for %d ms", text,
                 (int)(fault->duration / LS_MILLISECOND));
    if (trial->def.on_fault != NULL) {
        trial->def.on_fault(trial->def.context, &told);
    }
}

static bool strike(ls_trial *trial, ls_planned_fault *fault) {
    if (fault->type->begin != NULL && !fault->type->begin(trial, fault)) {
        return false;
    }
    fault->stage = LS_FAULT_ACTIVE;
    fault->began_at = ls_arena_now(&trial->arena);
    announce(trial, fault);
    return true;
}

static bool is_standing(const ls_planned_fault *fault) {
    return (fault->type->traits & LS_STANDING) != 0;
}

void ls_storm_begin(ls_trial *trial) {
    ls_schedule *schedule = &trial->schedule;
    /* Conditions that were given replace the drawn ones. */
    uint32_t habits = trial->def.conditions == NULL
                          ? schedule->habits
                          : schedule->habits & (LS_FAULT_DRIFT | LS_FAULT_PREDICTION);
    for (int32_t i = 0; habits >> i != 0; i++) {
        trial->result.faults[i] += (int32_t)(habits >> i & 1);
    }
    for (int32_t i = 0; i < schedule->fault_count; i++) {
        if (is_standing(&schedule->faults[i]) && !strike(trial, &schedule->faults[i])) {
            schedule->faults[i].stage = LS_FAULT_OVER;
        }
    }
    set_links(trial);
}

void ls_storm_spring_traps(ls_trial *trial, ls_arena_peer *peer) {
    for (int32_t i = 0; trial->armed > 0 && i < trial->schedule.fault_count; i++) {
        ls_planned_fault *fault = &trial->schedule.faults[i];
        if (fault->stage != LS_FAULT_ARMED) {
            continue;
        }
        bool is_moment = fault->moment == LS_MID_BALLOT ? ls_probe_is_leading_ballot(peer->match)
                                                        : ls_probe_is_in_transfer(peer->match);
        /* Not always at the first chance, so that every stage of the work gets its crashes. */
        if (is_moment && ls_rng_below(&trial->rng, 4) == 0) {
            int32_t planned = fault->machine;
            fault->machine = peer->machine;
            if (strike(trial, fault)) {
                trial->armed--;
                return;
            }
            fault->machine = planned;
        }
    }
}

static void advance(ls_trial *trial, ls_planned_fault *fault) {
    ls_time now = ls_arena_now(&trial->arena);
    ls_time origin = fault->in_lobby ? trial->opened_at : trial->started_at;
    if (fault->stage == LS_FAULT_ACTIVE) {
        if (now >= fault->began_at + fault->duration) {
            fault->stage = LS_FAULT_OVER;
            if (fault->type->end != NULL) {
                fault->type->end(trial, fault);
            }
        }
        return;
    }
    if (now - origin < fault->at + (fault->stage == LS_FAULT_ARMED ? LONGEST_AMBUSH : 0)) {
        return;
    }
    if (fault->stage == LS_FAULT_ARMED) {
        trial->armed--;
        fault->moment = LS_AT_ONCE;
    }
    if (fault->moment != LS_AT_ONCE) {
        trial->armed++;
        fault->stage = LS_FAULT_ARMED;
    } else if (!strike(trial, fault)) {
        fault->stage = LS_FAULT_OVER;
    }
}

bool ls_storm_run(ls_trial *trial) {
    bool changed = false;
    bool any_left = false;
    for (int32_t i = 0; i < trial->schedule.fault_count; i++) {
        ls_planned_fault *fault = &trial->schedule.faults[i];
        ls_fault_stage before = fault->stage;
        if (before != LS_FAULT_OVER && !is_standing(fault) &&
            (fault->in_lobby || trial->started_at != LS_NEVER)) {
            advance(trial, fault);
            changed |= fault->stage != before;
            any_left |= fault->stage != LS_FAULT_OVER;
        }
    }
    if (changed) {
        set_links(trial);
    }
    return any_left;
}

void ls_storm_repeat(ls_trial *trial) {
    for (int32_t i = 0; i < trial->schedule.fault_count; i++) {
        ls_planned_fault *fault = &trial->schedule.faults[i];
        if (!is_standing(fault) && !fault->in_lobby) {
            fault->stage = LS_FAULT_WAITING;
        }
    }
}
