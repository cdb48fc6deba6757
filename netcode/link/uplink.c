#include "link/uplink.h"

enum {
    SMALLEST_CAPACITY = 3000,
    SMALLEST_PIECE = 300,
    LARGEST_BONUS = 100 * 1000 * 1000,
    LIFTED_AT = 32 /* times the capacity that was found */
};

#define FIRST_HOLD (3 * LS_SECOND)
#define LONGEST_HOLD (48 * LS_SECOND)
#define LONGEST_PIECE (25 * LS_MILLISECOND)
#define LONGEST_BURST (35 * LS_MILLISECOND)

/* With a queue, what gets through is the capacity; but the first reports may be older than it. */
static void shrink(ls_uplink *uplink, const ls_uplink_survey *survey, ls_time now) {
    if (uplink->budget == 0 || now - uplink->queued_at > uplink->hold) {
        uplink->hold = uplink->budget == 0 ? FIRST_HOLD : ls_min(4 * uplink->hold, LONGEST_HOLD);
        uplink->capacity = survey->delivered;
    }
    int64_t change = survey->delivered - uplink->capacity;
    /* If all that is sent gets through, the queue may be someone else's. */
    bool is_doubtful = change < 0 && survey->delivered * 20 >= uplink->rate * 19;
    uplink->capacity =
        ls_max(uplink->capacity + change / (is_doubtful ? 24 : 6), SMALLEST_CAPACITY);
    uplink->queued_at = now;
    int64_t draining_percent = ls_clamp(survey->shortest_queue / (10 * LS_MILLISECOND), 15, 40);
    uplink->budget = uplink->capacity * (100 - draining_percent) / 100;
}

/* Slowly at first, so that a capacity which is still the same is found with little queueing. */
static void grow(ls_uplink *uplink, ls_time now) {
    ls_time grown = now - uplink->queued_at - uplink->hold;
    uplink->budget = ls_max(uplink->budget, uplink->capacity * 9 / 10);
    if (uplink->budget > LIFTED_AT * uplink->capacity) {
        uplink->budget = 0;
    } else if (grown > 0) {
        uplink->budget += uplink->budget * ls_min(grown * 30 / uplink->hold, 1000) / 1000;
    }
}

void ls_uplink_review(ls_uplink *uplink, const ls_uplink_survey *survey, ls_time now) {
    int64_t bytes = survey->bytes_sent - uplink->reviewed_bytes;
    int64_t other_bytes = ls_max(bytes - uplink->large_bytes, 0);
    ls_time elapsed = ls_max(now - uplink->reviewed_at, LS_MILLISECOND);
    uplink->rate += (bytes * LS_SECOND / elapsed - uplink->rate) / 4;
    uplink->other_rate += (other_bytes * LS_SECOND / elapsed - uplink->other_rate) / 2;
    uplink->large_bytes = 0;
    uplink->reviewed_bytes = survey->bytes_sent;
    uplink->reviewed_at = now;
    /* A queue on a few links lies further on, and is for their own windows to deal with. */
    bool is_queueing = survey->queueing * 2 > survey->links;
    if (is_queueing) {
        shrink(uplink, survey, now);
    } else if (uplink->budget != 0) {
        grow(uplink, now);
    }
    uplink->is_queueing = is_queueing;
    /* A transfer's window keeps its queue short anyway, and a budget may rest on a false alarm. */
    bool may_try = uplink->budget != 0 && survey->is_transferring && !is_queueing;
    uplink->bonus =
        may_try ? ls_min(uplink->bonus * 9 / 8 + uplink->capacity / 100, LARGEST_BONUS) : 0;
}

ls_time ls_uplink_time_for(const ls_uplink *uplink, int64_t bytes, ls_time now) {
    int64_t share_percent = now - uplink->large_data_at < LS_SECOND / 2 ? 66 : 95;
    return uplink->budget == 0 ? 0 : bytes * LS_SECOND * 100 / (uplink->budget * share_percent);
}

bool ls_uplink_has_room(const ls_uplink *uplink, bool is_control, ls_time now) {
    const ls_rate_limit *limit = is_control ? &uplink->control : &uplink->large_data;
    return uplink->budget == 0 || ls_rate_limit_balance(limit, now, LONGEST_BURST) > 0;
}

/* Turns wait behind a piece, so it must leave quickly. */
size_t ls_uplink_piece(const ls_uplink *uplink, size_t largest) {
    int64_t piece =
        ls_max((uplink->budget + uplink->bonus) * LONGEST_PIECE / LS_SECOND, SMALLEST_PIECE);
    return uplink->budget == 0 ? largest : (size_t)ls_min(piece, (int64_t)largest);
}

void ls_uplink_charge(ls_uplink *uplink, bool is_control, size_t size, ls_time now) {
    uplink->large_bytes += (int64_t)size;
    uplink->large_data_at = now;
    if (uplink->budget != 0) {
        int64_t taken = is_control ? 0 : uplink->other_rate;
        int64_t spare = ls_max(uplink->budget - taken, uplink->budget / 8) + uplink->bonus;
        ls_rate_limit_charge(is_control ? &uplink->control : &uplink->large_data, now,
                             (int64_t)size * LS_SECOND / spare + 1, LONGEST_BURST);
    }
}
