#include "link/congestion.h"

enum {
    SMALLEST_WINDOW = 2400,
    FIRST_WINDOW = 19200,
    LARGEST_WINDOW = 600000,
    LARGEST_BURST = 150000, /* fits a default socket buffer */
    ROUNDS_TO_FORGET_BASE = 4,
    ENOUGH_TO_JUDGE_LOSS = 8
};

/* More than one frame at 60 Hz, since peers that poll once a frame cannot measure less. */
#define TOLERATED_QUEUE (22 * LS_MILLISECOND)
#define SHORTEST_ROUND (4 * LS_MILLISECOND)
#define IDLE_RESTART (2 * LS_SECOND)

void ls_congestion_init(ls_congestion *congestion) {
    *congestion = (ls_congestion){
        .window = FIRST_WINDOW,
        .credited_at = LS_LONG_AGO,
        .base_round_trip = LS_NEVER,
        .shortest_trip = LS_NEVER,
    };
}

static void back_off(ls_congestion *congestion) {
    congestion->window = ls_max(congestion->window * 3 / 4, SMALLEST_WINDOW);
    congestion->has_backed_off = true;
    congestion->rounds_at_minimum += congestion->window == SMALLEST_WINDOW;
    /* If the delay persists at the smallest window, our traffic is not its cause. Take it as the
     * new base. */
    if (congestion->rounds_at_minimum >= ROUNDS_TO_FORGET_BASE) {
        congestion->base_round_trip = congestion->shortest_trip;
        congestion->rounds_at_minimum = 0;
    }
}

static void end_round(ls_congestion *congestion, ls_time now, ls_time slack) {
    bool measured = congestion->shortest_trip != LS_NEVER;
    bool queueing = measured && congestion->shortest_trip - congestion->base_round_trip >
                                    TOLERATED_QUEUE + slack;
    bool overflowing =
        congestion->sent >= ENOUGH_TO_JUDGE_LOSS && congestion->resent * 2 > congestion->sent;
    if (queueing || overflowing) {
        back_off(congestion);
    } else if (measured && congestion->filled_window) {
        int64_t growth =
            congestion->has_backed_off ? congestion->window / 10 + 300 : congestion->window;
        congestion->window = ls_min(congestion->window + growth, LARGEST_WINDOW);
        congestion->rounds_at_minimum = 0;
    }
    congestion->round_began = now;
    congestion->shortest_trip = LS_NEVER;
    congestion->sent = 0;
    congestion->resent = 0;
    congestion->filled_window = false;
}

void ls_congestion_advance(ls_congestion *congestion, ls_time now, ls_time round_trip,
                           ls_time slack) {
    ls_time round = ls_max(round_trip, SHORTEST_ROUND);
    if (now - congestion->credited_at > IDLE_RESTART && congestion->in_flight == 0) {
        ls_congestion_init(congestion);
        congestion->round_began = now;
    }
    if (now - congestion->round_began >= round) {
        end_round(congestion, now, slack);
    }
    ls_time elapsed = ls_min(now - congestion->credited_at, round);
    int64_t earned = congestion->window * elapsed * 5 / (round * 4);
    congestion->credit =
        ls_min(congestion->credit + earned, ls_min(congestion->window, LARGEST_BURST));
    congestion->credited_at = now;
}

bool ls_congestion_has_room(ls_congestion *congestion) {
    congestion->filled_window |= congestion->in_flight * 4 >= congestion->window * 3;
    return congestion->in_flight < congestion->window;
}

void ls_congestion_sent(ls_congestion *congestion, int64_t size, bool again) {
    congestion->credit -= size;
    congestion->in_flight += again ? 0 : size;
    congestion->sent++;
    congestion->resent += again;
}

void ls_congestion_measured(ls_congestion *congestion, ls_time round_trip) {
    congestion->shortest_trip = ls_min(congestion->shortest_trip, round_trip);
    congestion->base_round_trip = ls_min(congestion->base_round_trip, round_trip);
}
