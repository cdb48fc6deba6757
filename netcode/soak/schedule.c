#include "soak/schedule.h"

#include "base/memory.h"

#include <assert.h>
#include <xxhash.h>

/* Three of these together are shorter than the silence that a lobby bears. */
#define LONGEST_LOBBY_FAULT (600 * LS_MILLISECOND)

enum {
    MAX_LATE_PLAYERS = 4,
    MAX_SPECTATORS = 4,
    MAX_LOBBY_FAULTS = 3,
    MAX_STORM_FAULTS = 256
};

static bool one_in(ls_rng *rng, uint32_t count) {
    return ls_rng_below(rng, count) == 0;
}

/* A value for a fault that is enabled, half of the time; else 0. */
static int32_t draw_habit(ls_schedule *schedule, ls_rng *rng, ls_fault fault, int32_t most) {
    int32_t value = ls_rng_between(rng, 0, most);
    if (!one_in(rng, 2) || (schedule->choice.enabled & (uint32_t)fault) == 0 || value == 0) {
        return 0;
    }
    schedule->habits |= (uint32_t)fault;
    return value;
}

/* The rates are drawn too, so that some seeds are a quiet LAN and some are dreadful. */
static void draw_machines(ls_schedule *schedule, ls_rng *rng) {
    int32_t latency = draw_habit(schedule, rng, LS_FAULT_LATENCY, 60000);
    int32_t jitter = draw_habit(schedule, rng, LS_FAULT_JITTER, 8000);
    int32_t loss = draw_habit(schedule, rng, LS_FAULT_LOSS, 12 * LS_PERCENT);
    int32_t bursts = draw_habit(schedule, rng, LS_FAULT_BURSTS, LS_PERCENT / 4);
    int32_t duplicates = draw_habit(schedule, rng, LS_FAULT_DUPLICATES, 3 * LS_PERCENT);
    int32_t reordering = draw_habit(schedule, rng, LS_FAULT_REORDERING, 3 * LS_PERCENT);
    int32_t drift = draw_habit(schedule, rng, LS_FAULT_DRIFT, 3000);
    int32_t prediction = draw_habit(schedule, rng, LS_FAULT_PREDICTION, 12);
    for (int32_t machine = 0; machine < schedule->machines; machine++) {
        ls_machine_plan *plan = &schedule->plans[machine];
        plan->access.latency_us = 250 + ls_rng_between(rng, 0, latency);
        plan->access.jitter_us = ls_rng_between(rng, 0, jitter);
        plan->access.loss_ppm = ls_rng_between(rng, 0, loss);
        plan->access.burst_ppm = ls_rng_between(rng, 0, bursts);
        plan->access.burst_us = ls_rng_between(rng, 10000, 50000);
        plan->access.duplicate_ppm = ls_rng_between(rng, 0, duplicates);
        plan->access.reorder_ppm = ls_rng_between(rng, 0, reordering);
        plan->drift_ppm = ls_rng_between(rng, -drift, drift);
        plan->prediction = ls_rng_between(rng, 0, prediction);
    }
}

/* By weight, among these kinds; NULL if none of them has any. */
static const ls_fault_type *draw_type(const ls_fault_choice *choice, ls_rng *rng, uint64_t kinds) {
    const ls_fault_type *chosen = NULL;
    uint32_t total = 0;
    for (int32_t i = 0; i < choice->type_count; i++) {
        uint32_t weight = (kinds >> i & 1) != 0 ? (uint32_t)choice->types[i].weight : 0;
        total += weight;
        if (weight > 0 && ls_rng_below(rng, total) < weight) {
            chosen = &choice->types[i];
        }
    }
    return chosen;
}

static int32_t draw_machine(ls_rng *rng, const ls_schedule *schedule) {
    /* The senior player leads and keeps the clock, so it gets more than its share. */
    return one_in(rng, 5) ? 0 : (int32_t)ls_rng_below(rng, (uint32_t)schedule->machines);
}

static ls_time draw_time(ls_rng *rng, ls_time latest) {
    return (ls_time)(ls_rng_next(rng) % (uint64_t)(latest + 1));
}

/* NULL if there is no room for the machine that it needs. */
static ls_planned_fault *add_fault(ls_schedule *schedule, ls_rng *rng, const ls_fault_type *type,
                                   ls_time at) {
    assert(schedule->fault_count < LS_MAX_FAULTS);
    ls_planned_fault *fault = &schedule->faults[schedule->fault_count];
    *fault = (ls_planned_fault){.type = type, .at = at, .began_at = LS_NEVER};
    fault->duration =
        ls_rng_between(rng, type->duration_ms[0], type->duration_ms[1]) * LS_MILLISECOND;
    fault->amount = ls_rng_between(rng, type->amount[0], type->amount[1]);
    fault->machine = draw_machine(rng, schedule);
    fault->other = one_in(rng, 3) ? draw_machine(rng, schedule) : LS_EVERYONE;
    fault->other = fault->other == fault->machine ? LS_EVERYONE : fault->other;
    fault->bits = ls_rng_next(rng);
    fault->variant = one_in(rng, 2);
    if ((type->traits & LS_AMBUSH) != 0) {
        fault->moment = (ls_moment)ls_rng_below(rng, 3);
    }
    int32_t players = schedule->players + schedule->late_players;
    if ((type->traits & LS_ADDS_PLAYER) != 0) {
        if (schedule->late_players == MAX_LATE_PLAYERS || players == LS_MAX_MATCH_PLAYERS) {
            return NULL;
        }
        schedule->late_players++;
        fault->machine = schedule->machines++;
    } else if ((type->traits & LS_ADDS_SPECTATOR) != 0) {
        if (schedule->machines - players == MAX_SPECTATORS) {
            return NULL;
        }
        fault->machine = schedule->machines++;
    }
    schedule->fault_count++;
    return fault;
}

static void draw_storm(ls_schedule *schedule, ls_rng *rng) {
    int64_t usual = ls_clamp(schedule->storm / (1500 * LS_MILLISECOND), 1, MAX_STORM_FAULTS / 2);
    ls_time at = 0;
    for (int32_t left = ls_rng_between(rng, 1, (int32_t)usual * 2); left > 0; left--) {
        const ls_fault_type *type = draw_type(&schedule->choice, rng, schedule->choice.enabled);
        /* Trouble comes in clusters, which is when one fault meets the handling of another. */
        at = one_in(rng, 3) ? at + ls_rng_below(rng, 1300) * LS_MILLISECOND
                            : draw_time(rng, schedule->storm);
        at = ls_min(at, schedule->storm);
        if (type != NULL) {
            add_fault(schedule, rng, type, at);
        }
    }
}

static void draw_apart(ls_schedule *schedule, uint64_t seed, int32_t index) {
    const ls_fault_type *type = &schedule->choice.types[index];
    ls_rng rng;
    ls_rng_seed(&rng, XXH3_64bits_withSeed(type->name, strlen(type->name), seed));
    if (one_in(&rng, (uint32_t)type->one_seed_in) || (schedule->choice.named >> index & 1) != 0) {
        add_fault(schedule, &rng, type, draw_time(&rng, schedule->storm));
    }
}

void ls_schedule_draw(ls_schedule *schedule, uint64_t seed, const ls_fault_choice *choice,
                      int32_t players, ls_time length) {
    ls_rng rng;
    ls_rng_seed(&rng, ~seed);
    schedule->choice = *choice;
    schedule->machines = schedule->players = players;
    schedule->storm = length / 2;
    draw_storm(schedule, &rng);
    draw_machines(schedule, &rng);
    for (int32_t i = 0; i < choice->type_count; i++) {
        if ((choice->enabled >> i & 1) != 0 && choice->types[i].one_seed_in > 0) {
            draw_apart(schedule, seed, i);
        }
    }
}

void ls_schedule_add(ls_schedule *schedule, const char *kind, int32_t machine, ls_time at,
                     ls_time duration) {
    const ls_fault_type *type = schedule->choice.types;
    while (strcmp(type->name, kind) != 0) {
        type++;
    }
    schedule->faults[schedule->fault_count++] = (ls_planned_fault){.type = type,
                                                                   .in_lobby = true,
                                                                   .at = at,
                                                                   .duration = duration,
                                                                   .machine = machine,
                                                                   .other = LS_EVERYONE,
                                                                   .began_at = LS_NEVER};
}

void ls_schedule_draw_lobby(ls_schedule *schedule, uint64_t seed, ls_time length) {
    const ls_fault_choice *choice = &schedule->choice;
    uint64_t kinds = 0;
    for (int32_t i = 0; i < choice->type_count; i++) {
        kinds |= (uint64_t)((choice->types[i].traits & LS_IN_LOBBY) != 0) << i;
    }
    /* Asked for alone, the lobby brings faults of its own. */
    kinds = (kinds & choice->enabled) != 0 ? kinds & choice->enabled : kinds & ~choice->unfit;
    ls_rng rng;
    ls_rng_seed(&rng, seed);
    for (int32_t left = ls_rng_between(&rng, 1, MAX_LOBBY_FAULTS); left > 0; left--) {
        const ls_fault_type *type = draw_type(choice, &rng, kinds);
        ls_planned_fault *fault = add_fault(schedule, &rng, type, draw_time(&rng, length));
        if (fault != NULL) {
            fault->in_lobby = true;
            fault->moment = LS_AT_ONCE;
            fault->duration = ls_min(fault->duration, LONGEST_LOBBY_FAULT);
        }
    }
}

bool ls_fault_reaches(const ls_planned_fault *fault, int32_t from, int32_t to) {
    if (fault->type->worsen == NULL) {
        return false;
    }
    if (fault->type->reaches != NULL) {
        return fault->type->reaches(fault, from, to);
    }
    int32_t far_end = from == fault->machine ? to : from;
    return (from == fault->machine || to == fault->machine) &&
           (fault->other == LS_EVERYONE || fault->other == far_end);
}

bool ls_schedule_disturbed(const ls_schedule *schedule, int32_t a, int32_t b, ls_time since) {
    for (int32_t i = 0; i < schedule->fault_count; i++) {
        const ls_planned_fault *fault = &schedule->faults[i];
        bool holds_up = (fault->type->traits & LS_HOLDS_UP) != 0 &&
                        (fault->machine == a || fault->machine == b);
        bool harms = a != b && (ls_fault_reaches(fault, a, b) || ls_fault_reaches(fault, b, a));
        if (fault->began_at != LS_NEVER && fault->began_at + fault->duration >= since &&
            (fault->type->traits & LS_STANDING) == 0 && (holds_up || harms)) {
            return true;
        }
    }
    return false;
}

void ls_fault_describe(const ls_planned_fault *fault, int32_t machines, char *text,
                       size_t capacity) {
    static const char *const MOMENTS[] = {"", " in mid-ballot", " in mid-transfer"};
    const ls_fault_type *type = fault->type;
    ls_text_format(text, capacity, "%s%s", type->name, MOMENTS[fault->moment]);
    if (type->unit != NULL) {
        ls_text_append(text, capacity, " %d%s", fault->amount, type->unit);
    }
    if (type->variants[fault->variant] != NULL) {
        ls_text_append(text, capacity, ", %s", type->variants[fault->variant]);
    }
    char peers[64] = "";
    int32_t reached = 0;
    for (int32_t peer = 0; peer < machines; peer++) {
        if (peer != fault->machine && (ls_fault_reaches(fault, fault->machine, peer) ||
                                       ls_fault_reaches(fault, peer, fault->machine))) {
            ls_text_append(peers, sizeof peers, " %d", peer);
            reached++;
        }
    }
    if (reached > 0 && reached < machines - 1) {
        ls_text_append(text, capacity, ", towards peer%s%s", reached > 1 ? "s" : "", peers);
    }
}
