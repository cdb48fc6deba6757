/* The positions that a report covers, cut into bins so that its size does not grow with them. */
#ifndef TOOLS_REPLAY_REPORT_SPAN_H
#define TOOLS_REPLAY_REPORT_SPAN_H

#include "cli/plot.h"

#include <stdint.h>

typedef struct turn_span {
    int64_t first, last;
    int64_t bin_turns;
    size_t bin_count;
} turn_span;

static inline turn_span span_in_bins(int64_t first, int64_t last, size_t most_bins) {
    int64_t bin_turns = (last - first) / (int64_t)most_bins + 1;
    return (turn_span){first, last, bin_turns, (size_t)((last - first) / bin_turns) + 1};
}

static inline int64_t span_clamp(const turn_span *turns, int64_t turn) {
    return turn < turns->first ? turns->first : turn > turns->last ? turns->last : turn;
}

static inline size_t span_bin(const turn_span *turns, int64_t turn) {
    return (size_t)((span_clamp(turns, turn) - turns->first) / turns->bin_turns);
}

static inline int64_t span_bin_start(const turn_span *turns, size_t bin) {
    return turns->first + (int64_t)bin * turns->bin_turns;
}

/* From 0 at the first position to 1 at the last. */
static inline double span_share(const turn_span *turns, int64_t turn) {
    return (double)(span_clamp(turns, turn) - turns->first + 1) /
           (double)(turns->last - turns->first + 1);
}

/* Every figure has this axis, and report.js relies on that. */
static inline plot span_plot(const turn_span *turns, const char *title) {
    return (plot){.title = title,
                  .x_label = "turn",
                  .x_from = (double)turns->first,
                  .x_to = (double)(turns->last > turns->first ? turns->last : turns->first + 1)};
}

#endif
