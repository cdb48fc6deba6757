#include "protocol/pacing/delay.h"

#include <assert.h>

#define SPAN (500 * LS_MILLISECOND)
#define GAP_MEMORY (30 * LS_SECOND)

enum {
    NOT_LATE = -1000,
    TICKS_PER_SHRINK = 10,
    LEAD_PATIENCE = 45, /* ticks for which a lead must be too long before it shrinks */
    LARGEST_MARGIN = 6,
    LONG_GAP = 4,
    /* The share of turns that loss may stall. A receiver tolerates more than a sender allows, so
     * that two estimates of one loss do not both add a turn. */
    SENDER_RISK_PPM = 300,
    RECEIVER_RISK_PPM = 1200
};

void ls_delay_forget(ls_delay *delay, ls_seats seats) {
    LS_EACH_SEAT (seat, seats) {
        ls_lateness *stream = &delay->streams[seat];
        *stream = (ls_lateness){0};
        for (int span = 0; span < LS_LATENESS_SPANS; span++) {
            stream->worst[span] = NOT_LATE;
        }
        for (int gap = 0; gap <= LS_LONGEST_GAP; gap++) {
            stream->gaps[gap][0] = stream->gaps[gap][1] = LS_LONG_AGO;
        }
    }
}

static int32_t longest_delay(const ls_delay_input *input) {
    const ls_delay_limits *limits = &input->limits;
    int64_t usual = ls_max(ls_turns_in(input->epoch, LS_SECOND / 2), 4);
    return limits->most >= 0 ? limits->most : (int32_t)ls_max(usual, limits->least);
}

static bool is_fixed(const ls_delay_input *input) {
    return input->limits.least == input->limits.most;
}

/* Turns of slack after which a seal has almost surely arrived, given two copies a turn. */
static int32_t margin_for_loss(const ls_epoch *epoch, int64_t loss_ppm, int64_t risk_ppm) {
    int64_t miss_ppm = loss_ppm * loss_ppm / LS_MILLION;
    int64_t stall_ppm = miss_ppm * ls_max(ls_seat_count(epoch->present) - 1, 1);
    int32_t margin = 0;
    for (; stall_ppm > risk_ppm && margin < LARGEST_MARGIN; margin++) {
        stall_ppm = stall_ppm * miss_ppm / LS_MILLION;
    }
    return margin;
}

/* The longest gap of late, or with `rank` 1 the second longest. */
static int32_t recent_gap(const ls_lateness *stream, int rank, ls_time now) {
    int32_t length = 0;
    while (length < LS_LONGEST_GAP && now - stream->gaps[length + 1][rank] < GAP_MEMORY) {
        length++;
    }
    return length;
}

/* Bursts, spikes and jitter show as gaps. One gap may be an accident, so only two earn a margin.
 * Long ones are too rare to be sampled well, so for them it is that of the longer. */
static int32_t recurring_gap(const ls_lateness *stream, ls_time now) {
    int32_t second = recent_gap(stream, 1, now);
    return second < LONG_GAP ? second : (int32_t)ls_min(recent_gap(stream, 0, now), 2 * second);
}

static void renew_margin(ls_delay *delay, const ls_delay_input *input, int32_t seat) {
    ls_lateness *stream = &delay->streams[seat];
    stream->gap = recurring_gap(stream, input->now);
    stream->margin =
        (int32_t)ls_max(stream->gap, margin_for_loss(input->epoch, input->paths[seat].loss_in_ppm,
                                                     RECEIVER_RISK_PPM));
}

static void observe(ls_delay *delay, const ls_delay_input *input, int32_t seat, int64_t ticks) {
    ls_lateness *stream = &delay->streams[seat];
    int64_t sealed = input->paths[seat].sealed;
    /* A gap is seals that were missed and then came at once. A change of lead or of latency shows
     * as only one of the two. */
    int64_t gap =
        stream->seen_seal == 0 ? 0 : ls_min(sealed - stream->seen_seal - ticks, stream->missed);
    bool fresh = sealed > stream->seen_seal && sealed > input->epoch->seats[seat].from;
    /* In a long gap the clocks at both ends have stopped, so ticks understate it. */
    if (gap >= LONG_GAP) {
        gap = ls_max(gap, (input->now - stream->seen_at) / input->period - ticks);
    }
    stream->seen_seal = fresh ? sealed : stream->seen_seal;
    stream->seen_at = fresh ? input->now : stream->seen_at;
    stream->missed = fresh ? 0 : stream->missed + ticks;
    if (!fresh || !input->timely) {
        return;
    }
    int32_t *worst = &stream->worst[delay->span % LS_LATENESS_SPANS];
    *worst = (int32_t)ls_clamp(input->tick + 1 - sealed, *worst, LS_MAX_WINDOW);
    if (gap > 0) {
        for (int64_t length = 1; length <= ls_min(gap, LS_LONGEST_GAP); length++) {
            stream->gaps[length][1] = stream->gaps[length][0];
            stream->gaps[length][0] = input->now;
        }
        renew_margin(delay, input, seat);
    }
}

static int32_t wanted_buffer(const ls_delay *delay, const ls_delay_input *input) {
    int64_t wanted = 0;
    LS_EACH_SEAT (seat, input->others) {
        const ls_lateness *stream = &delay->streams[seat];
        for (int span = 0; span < LS_LATENESS_SPANS; span++) {
            wanted = ls_max(wanted, stream->worst[span] + stream->margin);
        }
    }
    return (int32_t)ls_max(wanted - input->limits.prediction, 0);
}

static void insert_sorted(int64_t *values, int32_t count, int64_t value) {
    for (; count > 0 && values[count - 1] > value; count--) {
        values[count] = values[count - 1];
    }
    values[count] = value;
}

/* Early enough for the nearest majority, so that a distant player pays for its own distance. */
static int32_t wanted_lead(const ls_delay_input *input) {
    int64_t trips[LS_MAX_SEATS] = {0};
    int64_t losses[LS_MAX_SEATS] = {0};
    int64_t gaps[LS_MAX_SEATS] = {0};
    int32_t count = 0;
    LS_EACH_SEAT (seat, input->others) {
        insert_sorted(trips, count, input->paths[seat].round_trip);
        insert_sorted(gaps, count, input->paths[seat].gap_out);
        insert_sorted(losses, count++, input->paths[seat].loss_out_ppm);
    }
    if (count == 0) {
        return 0;
    }
    int32_t rank = input->epoch->rules.equalise_delay ? count - 1 : (count + 1) / 2 - 1;
    ls_time period = input->period;
    int64_t distance = (trips[rank] / 2 + period / 4 + period - 1) / period;
    int64_t slow_frames = ls_max((input->frame_time + period / 2) / period - 1, 0);
    int64_t margin = slow_frames + margin_for_loss(input->epoch, losses[rank], SENDER_RISK_PPM);
    int64_t lead = distance + ls_max(margin, gaps[rank]);
    return (int32_t)ls_clamp(lead - input->limits.prediction, 0, LS_MAX_WINDOW);
}

static void fit_to_limits(const ls_delay_input *input, int32_t *lead, int32_t *buffer) {
    int32_t longest = longest_delay(input);
    *lead = is_fixed(input) ? longest : (int32_t)ls_min(*lead, longest);
    *buffer = (int32_t)ls_min(*buffer, longest - *lead);
    *lead = (int32_t)ls_max(*lead, input->limits.least - *buffer);
    assert(*lead >= 0 && *buffer >= 0 && *lead + *buffer <= longest);
}

void ls_delay_start(ls_delay *delay, const ls_delay_input *input) {
    delay->lead = delay->wanted_lead = wanted_lead(input);
    delay->buffer = 0;
    delay->lead_needed_at = delay->shrunk_at = input->tick;
    fit_to_limits(input, &delay->lead, &delay->buffer);
    ls_delay_forget(delay, input->epoch->present);
}

static void begin_span(ls_delay *delay, const ls_delay_input *input) {
    delay->span_began = input->now;
    delay->span++;
    LS_EACH_SEAT (seat, input->others) {
        delay->streams[seat].worst[delay->span % LS_LATENESS_SPANS] = NOT_LATE;
        renew_margin(delay, input, seat);
    }
}

void ls_delay_tune(ls_delay *delay, const ls_delay_input *input, int64_t ticks) {
    if (is_fixed(input)) {
        return;
    }
    if (input->now - delay->span_began >= SPAN) {
        begin_span(delay, input);
    }
    if (input->tick % TICKS_PER_SHRINK < ticks) {
        delay->wanted_lead = wanted_lead(input);
    }
    LS_EACH_SEAT (seat, input->others) {
        observe(delay, input, seat, ticks);
    }
    int32_t lead = delay->wanted_lead;
    int32_t buffer = wanted_buffer(delay, input);
    fit_to_limits(input, &lead, &buffer);
    if (lead >= delay->lead) {
        delay->lead = lead;
        delay->lead_needed_at = input->tick;
    }
    delay->buffer = (int32_t)ls_max(delay->buffer, buffer);
    if (input->tick - delay->shrunk_at >= TICKS_PER_SHRINK) {
        if (delay->buffer > buffer) {
            delay->buffer--;
            delay->shrunk_at = input->tick;
        } else if (input->tick - delay->lead_needed_at >= LEAD_PATIENCE) {
            delay->lead--;
            delay->shrunk_at = input->tick;
        }
    }
    fit_to_limits(input, &delay->lead, &delay->buffer);
}
