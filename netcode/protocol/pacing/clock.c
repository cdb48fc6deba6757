#include "protocol/pacing/clock.h"

#include <assert.h>

#define SLEW_TIME (500 * LS_MILLISECOND)
#define RATE_TIME (10000 * LS_SECOND)

enum {
    JUMP = 30 * LS_CLOCK_ONE, /* a larger error is not slewed away */
    SNAP = LS_CLOCK_ONE / 8
};

/* Turns in RATE_TIME. */
static int64_t rate_of(const ls_epoch *epoch, int32_t pace) {
    return (int64_t)epoch->rules.turn_rate * epoch->speed * pace;
}

ls_time ls_turn_period(const ls_epoch *epoch, int32_t pace) {
    return RATE_TIME / rate_of(epoch, pace);
}

static int64_t whole_turns(int64_t position) {
    return (position >= 0 ? position : position - (LS_CLOCK_ONE - 1)) / LS_CLOCK_ONE;
}

static int64_t distance_in(const ls_clock *clock, ls_time time) {
    return time * LS_CLOCK_ONE / clock->period;
}

static ls_time elapsed_since_run(const ls_clock *clock, ls_time now) {
    return ls_min(now - clock->advanced_at, LS_SECOND);
}

void ls_clock_init(ls_clock *clock) {
    *clock = (ls_clock){.period = LS_SECOND / 60, .pace = 100};
}

void ls_clock_set_pace(ls_clock *clock, const ls_epoch *epoch, int32_t pace) {
    assert(pace >= 1 && pace <= 100);
    clock->pace = pace;
    clock->period = ls_turn_period(epoch, pace);
}

static void jump(ls_clock *clock, int64_t position, ls_time now) {
    clock->position = position;
    clock->error = 0;
    clock->advanced_at = now;
}

static void start_at(ls_clock *clock, int64_t position, ls_time now) {
    jump(clock, position, now);
    clock->running = true;
    clock->tick = whole_turns(position);
}

void ls_clock_start(ls_clock *clock, int64_t tick, ls_time now) {
    assert(!clock->running);
    start_at(clock, tick * LS_CLOCK_ONE + LS_CLOCK_ONE / 4, now);
}

bool ls_clock_hear(ls_clock *clock, const ls_clock_reading *reading, ls_time now) {
    int64_t theirs = reading->position;
    int64_t ours = clock->position;
    if (!reading->paused) {
        theirs += distance_in(clock, reading->round_trip / 2);
        ours += distance_in(clock, elapsed_since_run(clock, now));
    }
    if (!clock->running || (reading->may_go_back && ours - theirs > JUMP)) {
        start_at(clock, theirs, now);
        return true;
    }
    /* One reading that is well behind may only have been held up on its way. */
    bool is_late = ours - theirs > LS_CLOCK_ONE;
    if (theirs - ours > JUMP) {
        jump(clock, theirs, now);
    } else if (!is_late || clock->was_late) {
        clock->error = ls_max(theirs - ours, -1000 * (int64_t)JUMP);
    }
    clock->was_late = is_late;
    return false;
}

/* A frame loop at the turn rate gets one tick a frame, even when its frames fall on the ticks. */
static int64_t tick_for(const ls_clock *clock, ls_time elapsed) {
    bool in_step = elapsed > clock->period / 2 && elapsed < clock->period * 3 / 2;
    int64_t next = clock->tick + 1;
    if (in_step && clock->position >= next * LS_CLOCK_ONE - SNAP &&
        clock->position < (next + 1) * LS_CLOCK_ONE + SNAP) {
        return next;
    }
    return ls_max(clock->tick, whole_turns(clock->position));
}

/* A clock that is a whole turn behind stalls the others, so it is corrected faster. */
static int64_t slew_for(const ls_clock *clock, ls_time elapsed) {
    ls_time time = clock->error > LS_CLOCK_ONE ? SLEW_TIME / 5 : SLEW_TIME;
    return clock->error / 64 * (ls_min(elapsed, time) * 64) / time;
}

int64_t ls_clock_run(ls_clock *clock, const ls_epoch *epoch, const ls_clock_bounds *bounds,
                     ls_time now) {
    assert(clock->running);
    ls_time elapsed = elapsed_since_run(clock, now);
    clock->advanced_at = now;
    if (elapsed <= 0) {
        return 0;
    }
    int64_t exact = elapsed * rate_of(epoch, clock->pace) * LS_CLOCK_ONE + clock->remainder;
    int64_t advance = exact / RATE_TIME;
    clock->remainder = exact % RATE_TIME;
    int64_t slew = bounds->leads ? 0 : ls_max(slew_for(clock, elapsed), -advance * 3 / 4);
    clock->error -= slew;
    int64_t wanted = clock->position + advance + slew;
    if (bounds->first_tick != INT64_MIN) {
        wanted = ls_max(wanted, bounds->first_tick * LS_CLOCK_ONE);
    }
    int64_t limit = ls_max(bounds->last_tick * LS_CLOCK_ONE + LS_CLOCK_ONE / 2, clock->position);
    clock->position = ls_min(wanted, limit);
    clock->held += ls_min(wanted - clock->position, advance);

    int64_t ticks = tick_for(clock, elapsed) - clock->tick;
    clock->tick += ticks;
    clock->fresh_ticks += ticks;
    clock->fresh_beats += ticks + clock->held / LS_CLOCK_ONE;
    clock->held %= LS_CLOCK_ONE;
    return ticks;
}

void ls_clock_rest(ls_clock *clock, ls_time now) {
    clock->advanced_at = now;
}

int64_t ls_clock_take_ticks(ls_clock *clock) {
    int64_t ticks = clock->fresh_ticks;
    clock->fresh_ticks = 0;
    return ticks;
}

int64_t ls_clock_take_beats(ls_clock *clock) {
    int64_t beats = clock->fresh_beats;
    clock->fresh_beats = 0;
    return beats;
}

ls_time ls_clock_time_to_tick(const ls_clock *clock) {
    int64_t left = (clock->tick + 1) * LS_CLOCK_ONE - clock->position;
    return ls_clamp(left, 0, 2 * (int64_t)LS_CLOCK_ONE) * clock->period / LS_CLOCK_ONE + 1;
}
