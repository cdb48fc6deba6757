/* Choosing the lead and the buffer, which together are the input delay. */
#include "protocol/parts.h"

#define SPAN (500 * LS_MILLISECOND)
#define GAP_MEMORY (30 * LS_SECOND)

enum {
    NOT_LATE = -1000,
    TICKS_PER_SHRINK = 10,
    LEAD_PATIENCE = 45, /* ticks for which a lead must be too long before it shrinks */
    LARGEST_MARGIN = 6,
    /* The share of turns that loss may stall. A receiver tolerates more than a sender allows, so
     * that two estimates of one loss do not both add a turn. */
    SENDER_RISK_PPM = 300,
    RECEIVER_RISK_PPM = 1200
};

void ls_delay_forget(ls_pacing *pacing, int32_t slot) {
    ls_lateness *stream = &pacing->streams[slot];
    *stream = (ls_lateness){0};
    for (int span = 0; span < LS_LATENESS_SPANS; span++) {
        stream->worst[span] = NOT_LATE;
    }
    for (int gap = 0; gap <= LS_LONGEST_GAP; gap++) {
        stream->gaps[gap][0] = stream->gaps[gap][1] = LS_LONG_AGO;
    }
}

static int32_t longest_delay(const ls_node *node) {
    const ls_node_def *def = &node->def;
    int64_t usual = ls_most(ls_turns_in(node, LS_SECOND / 2), 4);
    return def->max_delay >= 0 ? def->max_delay : (int32_t)ls_most(usual, def->min_delay);
}

static bool is_fixed(const ls_node *node) {
    return node->def.min_delay == node->def.max_delay;
}

/* Turns of slack after which a seal has almost surely arrived, given two copies a turn. */
static int32_t margin_for_loss(const ls_node *node, int64_t loss_ppm, int64_t risk_ppm) {
    int64_t miss_ppm = loss_ppm * loss_ppm / LS_MILLION;
    int64_t stall_ppm = miss_ppm * ls_most(ls_seat_count(node->epoch.present) - 1, 1);
    int32_t margin = 0;
    for (; stall_ppm > risk_ppm && margin < LARGEST_MARGIN; margin++) {
        stall_ppm = stall_ppm * miss_ppm / LS_MILLION;
    }
    return margin;
}

/* Bursts and jitter show as gaps. One gap may be an accident; two are a habit. */
static int32_t margin_for_gaps(const ls_lateness *stream, ls_time now) {
    int32_t margin = 0;
    while (margin < LS_LONGEST_GAP && now - stream->gaps[margin + 1][1] < GAP_MEMORY) {
        margin++;
    }
    return margin;
}

static void renew_margin(ls_node *node, int32_t slot) {
    ls_lateness *stream = &node->play.pacing.streams[slot];
    int32_t loss = ls_gauge_loss_in_ppm(&node->mesh.seats[slot]->gauge);
    stream->margin = (int32_t)ls_most(margin_for_gaps(stream, ls_now(node)),
                                      margin_for_loss(node, loss, RECEIVER_RISK_PPM));
}

static void observe(ls_node *node, int32_t slot, int64_t ticks) {
    ls_pacing *pacing = &node->play.pacing;
    ls_lateness *stream = &pacing->streams[slot];
    int64_t sealed = node->play.streams[slot].sealed;
    /* Seals that were missed and then made up for; a change of lead or latency is only one half. */
    int64_t gap =
        stream->seen_seal == 0 ? 0 : ls_least(sealed - stream->seen_seal - ticks, stream->missed);
    bool fresh = sealed > stream->seen_seal && sealed > node->epoch.chairs[slot].from;
    stream->seen_seal = fresh ? sealed : stream->seen_seal;
    stream->missed = fresh ? 0 : stream->missed + ticks;
    if (!fresh || !node->mesh.timely) {
        return;
    }
    int32_t *worst = &stream->worst[pacing->span % LS_LATENESS_SPANS];
    *worst = (int32_t)ls_within(pacing->tick + 1 - sealed, *worst, LS_MAX_WINDOW);
    if (gap > 0 && gap <= LS_LONGEST_GAP) {
        for (int64_t length = 1; length <= gap; length++) {
            stream->gaps[length][1] = stream->gaps[length][0];
            stream->gaps[length][0] = ls_now(node);
        }
        renew_margin(node, slot);
    }
}

static int32_t wanted_buffer(const ls_node *node, ls_seats others) {
    int64_t wanted = 0;
    LS_EACH_SEAT (slot, others) {
        const ls_lateness *stream = &node->play.pacing.streams[slot];
        for (int span = 0; span < LS_LATENESS_SPANS; span++) {
            wanted = ls_most(wanted, stream->worst[span] + stream->margin);
        }
    }
    return (int32_t)ls_most(wanted - node->def.prediction, 0);
}

static void insert_sorted(int64_t *values, int32_t count, int64_t value) {
    for (; count > 0 && values[count - 1] > value; count--) {
        values[count] = values[count - 1];
    }
    values[count] = value;
}

/* Early enough for the nearest majority, so that a distant player pays for its own distance. */
static int32_t wanted_lead(const ls_node *node) {
    int64_t trips[LS_SLOTS] = {0};
    int64_t losses[LS_SLOTS] = {0};
    int32_t count = 0;
    LS_EACH_SEAT (slot, node->live & ~ls_only(node->slot)) {
        const ls_gauge *gauge = &node->mesh.seats[slot]->gauge;
        insert_sorted(trips, count, gauge->round_trip);
        insert_sorted(losses, count++, gauge->loss_out_ppm);
    }
    if (count == 0) {
        return 0;
    }
    int32_t rank = node->epoch.rules.equalise_delay ? count - 1 : (count + 1) / 2 - 1;
    ls_time period = node->play.pacing.period;
    int64_t distance = (trips[rank] / 2 + period / 4 + period - 1) / period;
    int64_t slow_frames = ls_most((node->usual_gap + period / 2) / period - 1, 0);
    int64_t lead = distance + slow_frames + margin_for_loss(node, losses[rank], SENDER_RISK_PPM);
    return (int32_t)ls_within(lead - node->def.prediction, 0, LS_MAX_WINDOW);
}

static void fit_to_limits(const ls_node *node, int32_t *lead, int32_t *buffer) {
    int32_t longest = longest_delay(node);
    *lead = is_fixed(node) ? longest : (int32_t)ls_least(*lead, longest);
    *buffer = (int32_t)ls_least(*buffer, longest - *lead);
    *lead = (int32_t)ls_most(*lead, node->def.min_delay - *buffer);
}

void ls_delay_start(ls_node *node) {
    ls_pacing *pacing = &node->play.pacing;
    pacing->lead = pacing->wanted_lead = wanted_lead(node);
    pacing->buffer = 0;
    pacing->lead_needed_at = pacing->shrunk_at = pacing->tick;
    fit_to_limits(node, &pacing->lead, &pacing->buffer);
    LS_EACH_SEAT (slot, node->epoch.present) {
        ls_delay_forget(pacing, slot);
    }
}

static void begin_span(ls_node *node, ls_seats others) {
    ls_pacing *pacing = &node->play.pacing;
    pacing->span_began = ls_now(node);
    pacing->span++;
    LS_EACH_SEAT (slot, others) {
        pacing->streams[slot].worst[pacing->span % LS_LATENESS_SPANS] = NOT_LATE;
        renew_margin(node, slot);
    }
}

void ls_delay_tune(ls_node *node, int64_t ticks) {
    ls_pacing *pacing = &node->play.pacing;
    ls_seats others = node->live & ~ls_only(node->slot);
    if (is_fixed(node)) {
        return;
    }
    if (ls_now(node) - pacing->span_began >= SPAN) {
        begin_span(node, others);
    }
    if (pacing->tick % TICKS_PER_SHRINK < ticks) {
        pacing->wanted_lead = wanted_lead(node);
    }
    LS_EACH_SEAT (slot, others) {
        observe(node, slot, ticks);
    }
    int32_t lead = pacing->wanted_lead;
    int32_t buffer = wanted_buffer(node, others);
    fit_to_limits(node, &lead, &buffer);
    if (lead >= pacing->lead) {
        pacing->lead = lead;
        pacing->lead_needed_at = pacing->tick;
    }
    pacing->buffer = (int32_t)ls_most(pacing->buffer, buffer);
    if (pacing->tick - pacing->shrunk_at >= TICKS_PER_SHRINK) {
        if (pacing->buffer > buffer) {
            pacing->buffer--;
            pacing->shrunk_at = pacing->tick;
        } else if (pacing->tick - pacing->lead_needed_at >= LEAD_PATIENCE) {
            pacing->lead--;
            pacing->shrunk_at = pacing->tick;
        }
    }
    fit_to_limits(node, &pacing->lead, &pacing->buffer);
}
