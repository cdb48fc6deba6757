#include "link/link.h"

enum {
    STAMP_UNIT_US = 128, /* so that 16 bits span eight seconds */
    PAUSE_UNIT_US = 4000,
    HURRY = 0x80,    /* beside the pause: ping more often */
    RATE_UNIT = 128, /* bytes a second */
    LARGEST_RATE = 0x1FFFFF,
    SETTLED_SAMPLES = 4,
    LOSS_UNIT_PPM = 2500,
    OVERFLOW_PPM = 7500,
    LOSS_MEMORY = 1024,  /* datagrams */
    LONGEST_LOSS_RUN = 8 /* a longer one is an outage, which says nothing of the link */
};

#define PING_INTERVAL (300 * LS_MILLISECOND)
#define HURRIED_PING_INTERVAL (80 * LS_MILLISECOND)
#define SHORTEST_COUNT (250 * LS_MILLISECOND)
#define LONGEST_ROUND_TRIP (4 * LS_SECOND)
#define USUAL_PAUSE (17 * LS_MILLISECOND)
/* Well over what a frame at each end, and a transfer's own queue, add to a round trip. */
#define LONG_QUEUE (70 * LS_MILLISECOND)
#define SHORTEST_QUEUEING (150 * LS_MILLISECOND) /* anything briefer is a spike */
#define LONGEST_QUEUEING (5 * LS_SECOND)         /* anything longer is a new route */

void ls_gauge_init(ls_gauge *gauge, ls_time now) {
    *gauge = (ls_gauge){
        .round_trip = 50 * LS_MILLISECOND,
        .their_stamp_at = LS_LONG_AGO,
        .ping_at = LS_LONG_AGO,
        .pinged_at = LS_LONG_AGO,
        .queued_since = LS_NEVER,
        .counted_since = now,
    };
}

static uint16_t stamp_of(ls_time time) {
    return (uint16_t)(time / STAMP_UNIT_US);
}

ls_time ls_gauge_slack(const ls_gauge *gauge, ls_time own_pause) {
    return ls_max(own_pause - USUAL_PAUSE, 0) + ls_max(gauge->their_pause - USUAL_PAUSE, 0);
}

/* The pong is their stamp plus the time that we held it. They subtract it from their clock to get
 * the round trip. */
void ls_gauge_write_ping(ls_gauge *gauge, ls_buffer *to, ls_gauge_clock clock) {
    ls_time now = clock.now;
    ls_time held = now - gauge->their_stamp_at;
    bool has_pong = held < LS_SECOND;
    if (now - gauge->counted_since >= SHORTEST_COUNT) {
        gauge->rate_in = gauge->counted_bytes * LS_SECOND / (now - gauge->counted_since);
        gauge->counted_bytes = 0;
        gauge->counted_since = now;
    }
    ls_write_u8(to, has_pong ? LS_FRAME_PING_PONG : LS_FRAME_PING);
    ls_write_u16(to, stamp_of(now));
    if (has_pong) {
        ls_write_u16(to, (uint16_t)(gauge->their_stamp + stamp_of(held)));
    }
    int64_t loss = (ls_gauge_loss_in_ppm(gauge) + LOSS_UNIT_PPM - 1) / LOSS_UNIT_PPM;
    ls_write_u8(to, (uint8_t)ls_min(loss, UINT8_MAX));
    bool hurries = has_pong && gauge->queued_since != LS_NEVER;
    int64_t pause = ls_min(clock.pause / PAUSE_UNIT_US, HURRY - 1);
    ls_write_u8(to, (uint8_t)(pause | (hurries ? HURRY : 0)));
    ls_write_varint(to,
                    (uint64_t)ls_min((gauge->rate_in + RATE_UNIT / 2) / RATE_UNIT, LARGEST_RATE));
    gauge->pinged_at = now;
    gauge->ping_at = now + (gauge->samples < SETTLED_SAMPLES ? 0 : PING_INTERVAL);
}

static void hurry(ls_gauge *gauge) {
    gauge->ping_at = ls_min(gauge->ping_at, gauge->pinged_at + HURRIED_PING_INTERVAL);
}

/* A round trip cannot tell which way a queue lies, and the time one way cannot tell a queue from
 * clocks that drift apart. So the one finds the queue, and the other its direction. */
static void look_for_queue(ls_gauge *gauge, ls_time trip, uint16_t way_out, ls_gauge_clock clock) {
    ls_time now = clock.now;
    bool is_new_route = gauge->samples == 1 || gauge->queued_since < now - LONGEST_QUEUEING;
    ls_time risen = gauge->shortest_trip + (now - gauge->sampled_at) / 1000;
    gauge->shortest_trip = is_new_route ? trip : ls_min(trip, risen);
    gauge->first_sampled_at = gauge->samples == 1 ? now : gauge->first_sampled_at;
    gauge->sampled_at = now;
    /* A queue that fills only makes trips longer, so it does not count as jitter. */
    if (gauge->queue == 0) {
        gauge->jitter += (ls_max(gauge->last_trip - trip, 0) - gauge->jitter) / 16;
    }
    gauge->last_trip = trip;
    ls_time excess = trip - gauge->shortest_trip;
    ls_time slack = ls_gauge_slack(gauge, clock.pause);
    bool is_long = excess - slack > ls_max(LONG_QUEUE, 8 * gauge->jitter);
    bool lasted = ls_has_lasted(is_long, &gauge->queued_since, now, SHORTEST_QUEUEING);
    if (is_long) {
        hurry(gauge);
    } else if (excess - slack < LONG_QUEUE / 2) {
        gauge->empty_way_out = (uint16_t)(way_out - stamp_of(excess / 2));
    }
    ls_time outward = (ls_time)(int16_t)(uint16_t)(way_out - gauge->empty_way_out) * STAMP_UNIT_US;
    bool is_outward = is_long && outward - slack > LONG_QUEUE / 2;
    gauge->queue = lasted && is_outward ? ls_min(outward, excess) : 0;
    if (is_outward && gauge->first_queue != 0) {
        gauge->has_filled |= outward - gauge->first_queue > LONG_QUEUE / 2 + slack ||
                             gauge->loss_out_ppm > gauge->first_loss_ppm * 9 / 8 + OVERFLOW_PPM;
    } else {
        gauge->has_filled = false;
        gauge->first_queue = is_outward ? outward : 0;
        gauge->first_loss_ppm = gauge->loss_out_ppm;
    }
}

void ls_gauge_read_ping(ls_gauge *gauge, bool has_pong, ls_reader *reader, ls_gauge_clock clock) {
    uint16_t stamp = ls_read_u16(reader);
    uint16_t pong = has_pong ? ls_read_u16(reader) : 0;
    uint8_t loss = ls_read_u8(reader);
    uint8_t pause = ls_read_u8(reader);
    int64_t rate = (int64_t)ls_read_bounded(reader, LARGEST_RATE);
    if (reader->failed) {
        return;
    }
    gauge->loss_out_ppm = loss * LOSS_UNIT_PPM;
    gauge->their_pause = (ls_time)(pause & (HURRY - 1)) * PAUSE_UNIT_US;
    gauge->rate_out = rate * RATE_UNIT;
    if ((pause & HURRY) != 0) {
        hurry(gauge);
    }
    if (!clock.timely) {
        return;
    }
    gauge->their_stamp = stamp;
    gauge->their_stamp_at = clock.now;
    /* Rounding can make a very short trip negative by a unit or two. */
    ls_time trip = (ls_time)(uint16_t)(stamp_of(clock.now) - pong + 2) * STAMP_UNIT_US;
    if (has_pong && trip < LONGEST_ROUND_TRIP) {
        trip = ls_max(trip - 2 * STAMP_UNIT_US, 0);
        gauge->samples += gauge->samples < SETTLED_SAMPLES;
        gauge->round_trip += (trip - gauge->round_trip) / gauge->samples;
        look_for_queue(gauge, trip, (uint16_t)(stamp - pong), clock);
    }
}

void ls_gauge_count(ls_gauge *gauge, uint64_t advance, size_t size) {
    gauge->counted_bytes += (int64_t)size;
    gauge->expected += advance > LONGEST_LOSS_RUN ? 1 : (int64_t)advance;
    gauge->arrived++;
    if (gauge->expected >= LOSS_MEMORY) {
        int64_t lost = ls_max(gauge->expected - gauge->arrived, 0);
        gauge->expected /= 2;
        gauge->arrived = gauge->expected - lost / 2;
    }
}

int32_t ls_gauge_loss_in_ppm(const ls_gauge *gauge) {
    /* Dividing by at least 16 keeps one early loss from looking like a very bad link. */
    int64_t lost = ls_max(gauge->expected - gauge->arrived, 0);
    return (int32_t)(lost * LS_MILLION / ls_max(gauge->expected, 16));
}
