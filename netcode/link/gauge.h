/* What pings tell about one link: its round trip, its loss, and the queue on the way out. */
#ifndef LS_LINK_GAUGE_H
#define LS_LINK_GAUGE_H

#include "base/bytes.h"
#include "link/scalars.h"

enum {
    LS_LONGEST_PING = 10
};

typedef struct ls_gauge {
    ls_time round_trip;    /* smoothed */
    ls_time shortest_trip; /* with empty queues */
    int32_t samples;
    ls_time last_trip;
    ls_time jitter; /* the mean fall from one round trip to the next */
    ls_time first_sampled_at;
    ls_time sampled_at;
    uint16_t their_stamp;
    ls_time their_stamp_at;
    ls_time ping_at;
    ls_time pinged_at;
    ls_time their_pause; /* as ls_mesh_pause, at the other end */

    int64_t expected; /* datagrams, halved now and then */
    int64_t arrived;
    int32_t loss_out_ppm; /* as the other end reports it */

    uint16_t empty_way_out; /* the time there with no queue, plus the clocks' difference */
    ls_time queued_since;   /* LS_NEVER unless the last round trip was long */
    ls_time queue;          /* on the way out, if one has lasted; else 0 */

    bool has_filled; /* it has since grown or overflowed, which a longer route does not */
    ls_time first_queue;
    int32_t first_loss_ppm;

    int64_t counted_bytes;
    ls_time counted_since;
    int64_t rate_in;  /* bytes a second */
    int64_t rate_out; /* of those that arrive, as the other end reports it */
} ls_gauge;

/* This peer's side of a measurement. */
typedef struct ls_gauge_clock {
    ls_time now;
    ls_time pause;
    bool timely; /* false if the datagram may have lain unread for long */
} ls_gauge_clock;

void ls_gauge_init(ls_gauge *gauge, ls_time now);
static inline bool ls_gauge_wants_ping(const ls_gauge *gauge, ls_time now) {
    return now >= gauge->ping_at;
}
void ls_gauge_write_ping(ls_gauge *gauge, ls_buffer *to, ls_gauge_clock clock);
void ls_gauge_read_ping(ls_gauge *gauge, bool has_pong, ls_reader *reader, ls_gauge_clock clock);
/* A datagram of `size` bytes arrived, and moved the highest counter on by `advance`. */
void ls_gauge_count(ls_gauge *gauge, uint64_t advance, size_t size);
int32_t ls_gauge_loss_in_ppm(const ls_gauge *gauge);
/* A new link cannot see a queue that was there before it. */
static inline bool ls_gauge_is_new(const ls_gauge *gauge, ls_time now) {
    return gauge->samples == 0 || now - gauge->first_sampled_at < 3 * LS_SECOND;
}
/* What the two ends' pauses may add to a round trip, beyond the usual frame at each. */
ls_time ls_gauge_slack(const ls_gauge *gauge, ls_time own_pause);

#endif
