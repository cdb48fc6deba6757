#include "link/link.h"

enum {
    STAMP_UNIT_US = 128, /* so that 16 bits span eight seconds */
    SETTLED_SAMPLES = 4,
    LOSS_UNIT_PPM = 2500,
    LOSS_MEMORY = 1024,  /* datagrams */
    LONGEST_LOSS_RUN = 8 /* a longer one is an outage, which says nothing of the link */
};

#define PING_INTERVAL (300 * LS_MILLISECOND)
#define LONGEST_ROUND_TRIP (4 * LS_SECOND)

void ls_gauge_init(ls_gauge *gauge) {
    *gauge = (ls_gauge){
        .round_trip = 50 * LS_MILLISECOND,
        .their_stamp_at = LS_LONG_AGO,
        .pinged_at = LS_LONG_AGO,
    };
}

static uint16_t stamp_of(ls_time time) {
    return (uint16_t)(time / STAMP_UNIT_US);
}

bool ls_gauge_wants_ping(const ls_gauge *gauge, ls_time now) {
    return gauge->samples < SETTLED_SAMPLES || now - gauge->pinged_at >= PING_INTERVAL;
}

/* The pong is their stamp plus the time that we held it. They subtract it from their clock to get
 * the round trip. */
void ls_gauge_write_ping(ls_gauge *gauge, ls_buffer *to, ls_time now) {
    ls_time held = now - gauge->their_stamp_at;
    bool has_pong = held < LS_SECOND;
    ls_write_u8(to, has_pong ? LS_FRAME_PING_PONG : LS_FRAME_PING);
    ls_write_u16(to, stamp_of(now));
    if (has_pong) {
        ls_write_u16(to, (uint16_t)(gauge->their_stamp + stamp_of(held)));
    }
    int64_t loss = (ls_gauge_loss_in_ppm(gauge) + LOSS_UNIT_PPM - 1) / LOSS_UNIT_PPM;
    ls_write_u8(to, (uint8_t)ls_min(loss, UINT8_MAX));
    gauge->pinged_at = now;
}

void ls_gauge_read_ping(ls_gauge *gauge, bool has_pong, ls_reader *reader, ls_time now,
                        bool timely) {
    uint16_t stamp = ls_read_u16(reader);
    uint16_t pong = has_pong ? ls_read_u16(reader) : 0;
    uint8_t loss = ls_read_u8(reader);
    if (reader->failed) {
        return;
    }
    gauge->loss_out_ppm = loss * LOSS_UNIT_PPM;
    if (!timely) {
        return;
    }
    gauge->their_stamp = stamp;
    gauge->their_stamp_at = now;
    /* Rounding can make a very short trip negative by a unit or two. */
    ls_time trip = (ls_time)(uint16_t)(stamp_of(now) - pong + 2) * STAMP_UNIT_US;
    if (has_pong && trip < LONGEST_ROUND_TRIP) {
        trip = ls_max(trip - 2 * STAMP_UNIT_US, 0);
        gauge->samples += gauge->samples < SETTLED_SAMPLES;
        gauge->round_trip += (trip - gauge->round_trip) / gauge->samples;
        gauge->shortest_trip =
            gauge->samples == 1 ? trip : ls_min(trip, gauge->shortest_trip + LS_MILLISECOND);
    }
}

void ls_gauge_count(ls_gauge *gauge, uint64_t advance) {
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
