#include "soak/schedule.h"

#include "base/memory.h"

enum {
    PERCENT = 10000, /* in parts per million */
    MAX_LATE_PLAYERS = 4,
    MAX_SPECTATORS = 4
};

typedef struct fault_type {
    const char *name;
    int32_t weight; /* among the faults that come and go */
    int32_t shortest_ms;
    int32_t longest_ms;
    int32_t least;
    int32_t most;
    const char *unit;
} fault_type;

/* In the order of the bits. */
static const fault_type TYPES[] = {
    {"latency", 2, 500, 5000, 20, 120, " ms more each way"},
    {"loss", 2, 500, 5000, 10, 60, "%"},
    {"bursts", 2, 1000, 5000, 30, 400, " ms long"},
    {"jitter", 2, 500, 5000, 5, 60, " ms"},
    {"duplicates", 1, 500, 5000, 5, 60, "%"},
    {"reordering", 2, 500, 5000, 5, 50, "%"},
    {"rate-limit", 2, 500, 5000, 3, 60, " kB/s"},
    {"outage", 6, 100, 6000, 0, 0, NULL},
    {"one-way", 4, 100, 6000, 0, 0, NULL},
    {"partition", 4, 300, 6000, 0, 0, NULL},
    {"slow-cpu", 3, 1000, 6000, 40, 300, "% of a turn for each step"},
    {"hitch", 4, 50, 2500, 0, 0, NULL},
    {"drift", 0, 0, 0, 0, 0, NULL},
    {"crash", 4, 0, 0, 0, 0, NULL},
    {"restart", 5, 50, 4000, 0, 0, NULL},
    {"leave", 2, 0, 0, 0, 0, NULL},
    {"late-join", 4, 0, 0, 0, 0, NULL},
    {"spectator", 2, 0, 0, 0, 0, NULL},
    {"corruption", 6, 0, 0, 0, 0, NULL},
    {"pause", 1, 100, 3000, 0, 0, NULL},
    {"prediction", 0, 0, 0, 0, 0, NULL},
    {"viewers", 0, 0, 0, 0, 0, NULL},
};

static const fault_type *type_of(ls_fault fault) {
    for (size_t bit = 0; bit < LS_COUNT(TYPES); bit++) {
        if ((uint32_t)fault == 1U << bit) {
            return &TYPES[bit];
        }
    }
    return NULL;
}

const char *ls_fault_name(ls_fault fault) {
    return type_of(fault) != NULL ? type_of(fault)->name : NULL;
}

static bool one_in(ls_rng *rng, uint32_t count) {
    return ls_rng_below(rng, count) == 0;
}

/* A value for a fault that is enabled, half of the time; else 0. */
static int32_t perhaps(ls_rng *rng, uint32_t faults, ls_fault fault, int32_t most) {
    int32_t value = ls_rng_between(rng, 0, most);
    return one_in(rng, 2) && (faults & (uint32_t)fault) != 0 ? value : 0;
}

/* The rates are drawn too, so that some seeds are a quiet LAN and some are dreadful. */
static void draw_machines(ls_schedule *schedule, ls_rng *rng, uint32_t faults) {
    int32_t latency = perhaps(rng, faults, LS_FAULT_LATENCY, 60000);
    int32_t jitter = perhaps(rng, faults, LS_FAULT_JITTER, 8000);
    int32_t loss = perhaps(rng, faults, LS_FAULT_LOSS, 12 * PERCENT);
    int32_t bursts = perhaps(rng, faults, LS_FAULT_BURSTS, PERCENT / 4);
    int32_t duplicates = perhaps(rng, faults, LS_FAULT_DUPLICATES, 3 * PERCENT);
    int32_t reordering = perhaps(rng, faults, LS_FAULT_REORDERING, 3 * PERCENT);
    int32_t drift = perhaps(rng, faults, LS_FAULT_DRIFT, 3000);
    int32_t prediction = perhaps(rng, faults, LS_FAULT_PREDICTION, 12);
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

static ls_fault draw_kind(ls_rng *rng, uint32_t faults) {
    ls_fault chosen = 0;
    uint32_t total = 0;
    for (size_t bit = 0; bit < LS_COUNT(TYPES); bit++) {
        uint32_t weight = (faults >> bit & 1) != 0 ? (uint32_t)TYPES[bit].weight : 0;
        total += weight;
        if (weight > 0 && ls_rng_below(rng, total) < weight) {
            chosen = (ls_fault)(1U << bit);
        }
    }
    return chosen;
}

static int32_t draw_machine(ls_rng *rng, const ls_schedule *schedule) {
    /* The senior player leads and keeps the clock, so it gets more than its share. */
    return one_in(rng, 5) ? 0 : (int32_t)ls_rng_below(rng, (uint32_t)schedule->machines);
}

static bool draw_fault(ls_schedule *schedule, ls_rng *rng, ls_planned_fault *fault,
                       int32_t players) {
    const fault_type *type = type_of(fault->kind);
    fault->duration = ls_rng_between(rng, type->shortest_ms, type->longest_ms) * LS_MILLISECOND;
    fault->amount = ls_rng_between(rng, type->least, type->most);
    fault->machine = draw_machine(rng, schedule);
    fault->other = one_in(rng, 3) ? draw_machine(rng, schedule) : LS_EVERYONE;
    fault->other = fault->other == fault->machine ? LS_EVERYONE : fault->other;
    fault->side = ls_rng_next(rng);
    fault->variant = one_in(rng, 2);
    fault->turn = -1;
    if (fault->kind == LS_FAULT_CRASH || fault->kind == LS_FAULT_RESTART) {
        fault->moment = (ls_moment)ls_rng_below(rng, 3);
    }
    if (fault->kind == LS_FAULT_LATE_JOIN) {
        if (schedule->late_players == MAX_LATE_PLAYERS ||
            players + schedule->late_players == LS_SLOTS) {
            return false;
        }
        schedule->late_players++;
        fault->machine = schedule->machines++;
    } else if (fault->kind == LS_FAULT_SPECTATOR) {
        if (schedule->machines - players - schedule->late_players == MAX_SPECTATORS) {
            return false;
        }
        fault->machine = schedule->machines++;
    }
    return true;
}

void ls_schedule_draw(ls_schedule *schedule, uint64_t seed, uint32_t faults, int32_t players,
                      ls_time length) {
    ls_rng rng;
    ls_rng_seed(&rng, ~seed);
    memset(schedule, 0, sizeof *schedule);
    schedule->machines = players;
    schedule->storm = length / 2;
    int64_t usual = ls_within(schedule->storm / (1500 * LS_MILLISECOND), 1, LS_MAX_FAULTS / 2);
    ls_time last = 0;
    for (int32_t left = ls_rng_between(&rng, 1, (int32_t)usual * 2); left > 0; left--) {
        ls_planned_fault *fault = &schedule->faults[schedule->fault_count];
        *fault = (ls_planned_fault){.kind = draw_kind(&rng, faults)};
        /* Trouble comes in clusters, which is when one fault meets the handling of another. */
        fault->at = one_in(&rng, 3)
                        ? last + ls_rng_below(&rng, 1300) * LS_MILLISECOND
                        : (ls_time)(ls_rng_next(&rng) % (uint64_t)(schedule->storm + 1));
        last = fault->at = ls_least(fault->at, schedule->storm);
        if (fault->kind != 0 && draw_fault(schedule, &rng, fault, players)) {
            schedule->fault_count++;
        }
    }
    draw_machines(schedule, &rng, faults);
}

static bool touches(const ls_planned_fault *fault, int32_t from, int32_t to) {
    bool outbound = from == fault->machine && (fault->other == LS_EVERYONE || to == fault->other);
    bool inbound = to == fault->machine && (fault->other == LS_EVERYONE || from == fault->other);
    switch (fault->kind) {
    case LS_FAULT_PARTITION:
        return (fault->side >> (from % 64) & 1) != (fault->side >> (to % 64) & 1);
    case LS_FAULT_ONE_WAY:
        return fault->variant ? inbound : outbound;
    default:
        return inbound || outbound;
    }
}

void ls_fault_apply(const ls_planned_fault *fault, int32_t from, int32_t to, ls_conditions *link) {
    if (fault->stage != LS_FAULT_ACTIVE || !touches(fault, from, to)) {
        return;
    }
    switch (fault->kind) {
    case LS_FAULT_LATENCY:
        link->latency_us += fault->amount * 1000;
        break;
    case LS_FAULT_LOSS:
        link->loss_ppm = (int32_t)ls_most(link->loss_ppm, (int64_t)fault->amount * PERCENT);
        break;
    case LS_FAULT_BURSTS:
        link->burst_ppm = 2 * PERCENT;
        link->burst_us = fault->amount * 1000;
        break;
    case LS_FAULT_JITTER:
        link->jitter_us += fault->amount * 1000;
        break;
    case LS_FAULT_DUPLICATES:
        link->duplicate_ppm = fault->amount * PERCENT;
        break;
    case LS_FAULT_REORDERING:
        link->reorder_ppm = fault->amount * PERCENT;
        break;
    case LS_FAULT_RATE_LIMIT:
        link->bytes_per_s = fault->amount * 1000;
        break;
    case LS_FAULT_OUTAGE:
    case LS_FAULT_ONE_WAY:
    case LS_FAULT_PARTITION:
        link->loss_ppm = LS_MILLION;
        break;
    default:
        break;
    }
}

void ls_fault_describe(const ls_planned_fault *fault, char *text, size_t capacity) {
    static const char *const MOMENTS[] = {"", " in mid-ballot", " in mid-transfer"};
    const fault_type *type = type_of(fault->kind);
    ls_text_format(text, capacity, "%s%s", type->name, MOMENTS[fault->moment]);
    if (type->unit != NULL) {
        ls_text_append(text, capacity, " %d%s", fault->amount, type->unit);
    }
    if (fault->kind == LS_FAULT_ONE_WAY) {
        ls_text_append(text, capacity, fault->variant ? ", inbound" : ", outbound");
    } else if (fault->kind == LS_FAULT_CORRUPTION) {
        ls_text_append(text, capacity, fault->variant ? ", sticky" : ", stray");
    }
    if (fault->kind <= LS_FAULT_ONE_WAY && fault->other != LS_EVERYONE) {
        ls_text_append(text, capacity, ", with peer %d only", fault->other);
    }
}
