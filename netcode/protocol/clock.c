/* The match clock: it follows the senior player's, runs at the slowest CPU's pace, and waits when
 * the match does, so that a freeze is not followed by a rush. */
#include "protocol/parts.h"

#define SLEW_TIME (500 * LS_MILLISECOND)
#define LINK_PATIENCE (2 * LS_SECOND)
#define SLOW_PATIENCE LS_SECOND

enum {
    JUMP = 30 * LS_CLOCK_ONE,
    FARTHEST_AHEAD = 4 * LS_MAX_WINDOW, /* turns */
    TOLERANCE = 8,                      /* ticks that the clock runs on during a stall */
    SNAP = LS_CLOCK_ONE / 8,
    CPU_SHARE_PERCENT = 90,
    PACE_STEP = 3
};

void ls_pacing_init(ls_pacing *pacing) {
    *pacing =
        (ls_pacing){.period = LS_SECOND / 60, .pace = 100, .own_pace = 100, .slow_since = LS_NEVER};
}

static int64_t whole_turns(int64_t clock) {
    return (clock >= 0 ? clock : clock - (LS_CLOCK_ONE - 1)) / LS_CLOCK_ONE;
}

/* Turns in ten thousand seconds. */
static int64_t rate_of(const ls_node *node, int32_t pace) {
    return (int64_t)node->epoch.rules.turn_rate * node->epoch.speed * pace;
}

static int64_t clock_in(const ls_node *node, ls_time time) {
    return time * LS_CLOCK_ONE / node->play.pacing.period;
}

void ls_note_step_cost(ls_node *node, ls_time cost) {
    ls_pacing *pacing = &node->play.pacing;
    ls_time period = LS_SECOND * 10000 / rate_of(node, 100);
    /* One hitch must not slow the match. */
    ls_time sample = ls_least(cost * 16, ls_most(4 * pacing->step_cost, period * 16));
    pacing->step_cost += (sample - pacing->step_cost) / 16;
    int64_t pace = ls_within(period * 16 * CPU_SHARE_PERCENT / (pacing->step_cost + 1), 1, 100);
    if (pace == 100 || pace <= pacing->own_pace - PACE_STEP ||
        pace >= pacing->own_pace + PACE_STEP) {
        pacing->own_pace = (int32_t)pace;
    }
}

static int32_t pace_at(ls_node *node, int32_t slot) {
    const ls_contact *contact = ls_contact_at(node, slot);
    if (contact == &node->self) {
        return node->play.pacing.own_pace;
    }
    return contact->pulse.heard ? contact->pulse.pace : 100;
}

/* Measured against the fastest player, so that a game too heavy for all puts nobody out. */
bool ls_is_too_slow(ls_node *node, int32_t pace) {
    int32_t floor = node->epoch.rules.slowest_percent;
    LS_EACH_SEAT (slot, pace < floor ? node->live : 0) {
        if (pace * 100 < floor * pace_at(node, slot)) {
            return true;
        }
    }
    return false;
}

static void choose_pace(ls_node *node) {
    ls_pacing *pacing = &node->play.pacing;
    pacing->pace = 100;
    LS_EACH_SEAT (slot, node->live) {
        int32_t pace = pace_at(node, slot);
        if (pace < pacing->pace && !ls_is_too_slow(node, pace)) {
            pacing->pace = pace;
        }
    }
    pacing->period = LS_SECOND * 10000 / rate_of(node, pacing->pace);
    bool slow = ls_is_seated(node) && ls_is_too_slow(node, pacing->own_pace);
    uint64_t *leaving = &node->self.standing.leaving;
    if (ls_has_lasted(node, slow, &pacing->slow_since, SLOW_PATIENCE) && *leaving == 0) {
        *leaving = LS_LEAVE_AWAY;
    } else if (!slow && *leaving == LS_LEAVE_AWAY) {
        /* The faster players have gone, and the match needs this one after all. */
        *leaving = 0;
        node->outbox.closed = false;
    }
}

bool ls_keeps_the_clock(const ls_node *node) {
    return ls_is_playing(node) && ls_senior(node->live) == node->slot;
}

static void set_clock(ls_node *node, int64_t clock) {
    ls_pacing *pacing = &node->play.pacing;
    bool starting = !pacing->running;
    pacing->running = true;
    pacing->clock = clock;
    pacing->error = 0;
    pacing->advanced_at = ls_now(node);
    if (starting) {
        pacing->tick = whole_turns(clock);
        ls_delay_start(node);
    }
}

void ls_clock_hear(ls_node *node, const ls_contact *from, int64_t clock) {
    ls_pacing *pacing = &node->play.pacing;
    if (from->link->slot == LS_NO_SLOT || !node->mesh.timely ||
        (pacing->running && from->link->slot != ls_senior(node->live))) {
        return;
    }
    /* Nobody runs far past a player's seal, and following such a clock would seal no real turn. */
    if (ls_is_seated(node) &&
        whole_turns(clock) > node->play.streams[node->slot].sealed + FARTHEST_AHEAD) {
        return;
    }
    if (!node->epoch.paused) {
        clock += clock_in(node, from->link->gauge.round_trip / 2);
    }
    int64_t ours = pacing->clock;
    if (pacing->running && !node->epoch.paused) {
        ours += clock_in(node, ls_least(ls_now(node) - pacing->advanced_at, LS_SECOND));
    }
    if (!pacing->running || clock - ours > JUMP) {
        set_clock(node, clock);
    } else if (!ls_is_seated(node) && ours - clock > JUMP) {
        pacing->running = false;
        set_clock(node, clock);
    } else {
        pacing->error = ls_most(clock - ours, -1000 * (int64_t)JUMP);
    }
}

static bool all_have_loaded(ls_node *node) {
    LS_EACH_SEAT (slot, node->epoch.present) {
        const ls_contact *contact = ls_contact_at(node, slot);
        if (contact == NULL || contact->standing.loaded < 100 ||
            contact->standing.round != node->epoch.round) {
            return false;
        }
        /* Links that are not up by then will have been given routes. */
        if ((contact->standing.direct | ls_only(slot)) != node->epoch.present &&
            ls_now(node) - node->adopted_at < LINK_PATIENCE) {
            return false;
        }
    }
    return true;
}

/* The clock starts early enough for the first seals to arrive, and a quarter into a turn, which
 * keeps a frame loop's updates away from the ticks. */
static void start_clock(ls_node *node) {
    ls_pacing *pacing = &node->play.pacing;
    ls_delay_start(node);
    int64_t lead_in = ls_longest_trip(node) / pacing->period + pacing->lead + 2;
    set_clock(node, (node->best_agreed - lead_in) * LS_CLOCK_ONE + LS_CLOCK_ONE / 4);
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        if (!node->mesh.links[i]->closing) {
            node->mesh.links[i]->contact->owes_pulse = true;
        }
    }
}

static int64_t last_allowed_tick(const ls_node *node) {
    const ls_play *play = &node->play;
    if (!ls_is_seated(node)) {
        return LS_LARGEST_TURN;
    }
    int64_t runnable = ls_least(ls_inputs_at_hand(node).others_complete, LS_LARGEST_TURN);
    runnable += node->def.prediction;
    if (ls_has(node->epoch.voters, node->slot)) {
        runnable = ls_least(runnable, ls_most(node->best_agreed, node->epoch.floor) +
                                          node->epoch.rules.window);
    }
    return runnable + play->pacing.buffer + TOLERANCE - 1;
}

/* A frame loop at the turn rate gets one tick a frame, even when its frames fall on the ticks. */
static int64_t tick_for(const ls_pacing *pacing, ls_time elapsed) {
    bool in_step = elapsed > pacing->period / 2 && elapsed < pacing->period * 3 / 2;
    int64_t next = pacing->tick + 1;
    if (in_step && pacing->clock >= next * LS_CLOCK_ONE - SNAP &&
        pacing->clock < (next + 1) * LS_CLOCK_ONE + SNAP) {
        return next;
    }
    return ls_most(pacing->tick, whole_turns(pacing->clock));
}

/* A clock that is a whole turn behind stalls the others, so it hurries. */
static int64_t slew_for(const ls_pacing *pacing, ls_time elapsed) {
    ls_time time = pacing->error > LS_CLOCK_ONE ? SLEW_TIME / 5 : SLEW_TIME;
    return pacing->error / 64 * (ls_least(elapsed, time) * 64) / time;
}

static void run_clock(ls_node *node, ls_time elapsed) {
    ls_pacing *pacing = &node->play.pacing;
    int64_t exact = elapsed * rate_of(node, pacing->pace) * LS_CLOCK_ONE + pacing->remainder;
    int64_t advance = exact / (LS_SECOND * 10000);
    pacing->remainder = exact % (LS_SECOND * 10000);
    int64_t slew =
        ls_keeps_the_clock(node) ? 0 : ls_most(slew_for(pacing, elapsed), -advance * 3 / 4);
    pacing->error -= slew;
    int64_t wanted = ls_most(
        pacing->clock + advance + slew,
        node->best_agreed > node->epoch.floor ? (node->best_agreed - 1) * LS_CLOCK_ONE : INT64_MIN);

    int64_t last_tick = last_allowed_tick(node);
    int64_t limit = ls_most(last_tick * LS_CLOCK_ONE + LS_CLOCK_ONE / 2, pacing->clock);
    pacing->clock = ls_least(wanted, limit);
    pacing->held += ls_least(wanted - pacing->clock, advance);

    int64_t ticks = tick_for(pacing, elapsed) - pacing->tick;
    pacing->tick += ticks;
    pacing->fresh_ticks += ticks;
    pacing->fresh_beats += ticks + pacing->held / LS_CLOCK_ONE;
    pacing->held %= LS_CLOCK_ONE;
    if (ticks > 0 && ls_is_seated(node)) {
        ls_delay_tune(node, ticks);
    }
}

void ls_clock_advance(ls_node *node) {
    ls_pacing *pacing = &node->play.pacing;
    ls_time elapsed = ls_least(ls_now(node) - pacing->advanced_at, LS_SECOND);
    pacing->advanced_at = ls_now(node);
    choose_pace(node);
    if (!pacing->running) {
        if (ls_keeps_the_clock(node) && all_have_loaded(node)) {
            start_clock(node);
        }
    } else if (!node->epoch.paused && !node->play.finished && elapsed > 0) {
        run_clock(node, elapsed);
    }
}

int64_t ls_due(const ls_node *node) {
    const ls_pacing *pacing = &node->play.pacing;
    if (!pacing->running) {
        return 0;
    }
    /* A pause stops the seals, so every peer runs up to the same turn. */
    return node->epoch.paused ? ls_inputs_at_hand(node).complete
                              : pacing->tick - pacing->buffer + 1;
}

ls_time ls_time_to_tick(const ls_node *node) {
    const ls_pacing *pacing = &node->play.pacing;
    if (!pacing->running || node->epoch.paused || node->play.finished) {
        return LS_SECOND;
    }
    int64_t left =
        ls_within((pacing->tick + 1) * LS_CLOCK_ONE - pacing->clock, 0, 2 * (int64_t)LS_CLOCK_ONE);
    return left * pacing->period / LS_CLOCK_ONE + 1;
}
