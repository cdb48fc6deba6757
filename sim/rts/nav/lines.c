/* Straight lines over a layer. A line is tested a row at a time, or a column at a time if it is
 * steep, so that each test covers a run of bits. */
#include "rts/nav/layer.h"

#include <stdlib.h>

enum {
    SLOPE_BITS = 21,
    READ_BITS = 56
};

static inline const uint8_t *line_of(const ls_bitmap *bitmap, int32_t line) {
    return bitmap->bytes + (size_t)line * bitmap->stride;
}

static inline bool all_open(const uint8_t *line, uint32_t first, uint32_t last) {
    uint64_t bits;
    for (; last - first >= READ_BITS; first += READ_BITS) {
        memcpy(&bits, line + first / 8, sizeof bits);
        if (~bits >> first % 8 << (64 - READ_BITS) != 0) {
            return false;
        }
    }
    memcpy(&bits, line + first / 8, sizeof bits);
    return ~bits >> first % 8 << (63 - (last - first)) == 0;
}

static inline bool span_is_open(const ls_bitmap *bitmap, int32_t line, int32_t first,
                                int32_t last) {
    return all_open(line_of(bitmap, line), (uint32_t)first, (uint32_t)last);
}

/* From (x, y) to `across` further right and `down` further down or up. A body overlaps a line of
 * cells from when it leaves the one before until it reaches the one after. */
static bool sweep_cells(const ls_bitmap *bitmap, int32_t x, int32_t y, int32_t across,
                        int32_t down) {
    if (down == 0) {
        return span_is_open(bitmap, y, x, x + across);
    }
    /* The slope is rounded down. Its error stays under LS_MAX_MAP_SIZE, and a true position that is
     * not whole is further than that from being so. */
    uint32_t slope = ((uint32_t)across << SLOPE_BITS) / (uint32_t)abs(down);
    uint32_t at = ((uint32_t)x << SLOPE_BITS) + LS_MAX_MAP_SIZE;
    uint32_t ahead = slope + (1U << SLOPE_BITS) - 1 - LS_MAX_MAP_SIZE;
    ptrdiff_t step = down < 0 ? -(ptrdiff_t)bitmap->stride : (ptrdiff_t)bitmap->stride;
    const uint8_t *line = line_of(bitmap, y);
    uint32_t first = (uint32_t)x;
    for (const uint8_t *end = line_of(bitmap, y + down); line != end; line += step) {
        if (!all_open(line, first, (at + ahead) >> SLOPE_BITS)) {
            return false;
        }
        first = at >> SLOPE_BITS;
        at += slope;
    }
    return all_open(line, first, (uint32_t)(x + across));
}

bool ls_cells_see(const ls_layer *layer, ls_cell from, ls_cell to) {
    int32_t dx = to.x - from.x;
    int32_t dy = to.y - from.y;
    if (abs(dx) >= abs(dy)) {
        return dx >= 0 ? sweep_cells(&layer->rows, from.x, from.y, dx, dy)
                       : sweep_cells(&layer->rows, to.x, to.y, -dx, -dy);
    }
    return dy >= 0 ? sweep_cells(&layer->columns, from.y, from.x, dy, dx)
                   : sweep_cells(&layer->columns, to.y, to.x, -dy, -dx);
}

/* An exact position along a line: `whole` + `part` / the line's height. */
typedef struct {
    int64_t whole, part;
} fraction;

static fraction divide(int64_t numerator, int64_t denominator) {
    return (fraction){numerator / denominator, numerator % denominator};
}

static void advance(fraction *at, fraction step, int64_t denominator) {
    at->part += step.part;
    int64_t carry = at->part >= denominator;
    at->part -= denominator & -carry;
    at->whole += step.whole + carry;
}

/* Sweeps a square of half-side `half`, at most 1/2, over a bitmap whose bits are a tile wide. It
 * goes rightwards, and fits at both ends. */
static bool sweep_square(const ls_bitmap *bitmap, ls_vec2 from, ls_vec2 to, ls_fix half) {
    /* A line that goes up is mirrored: row r becomes row ~r. */
    int32_t flip = to.y < from.y ? -1 : 0;
    ls_fix top = flip != 0 ? -from.y : from.y;
    int64_t across = to.x - from.x;
    int64_t down = abs(to.y - from.y);
    int32_t row = (top - half) >> 16;
    int32_t last_row = (int32_t)((top + down + half - 1) >> 16);
    if (down == 0 || row == last_row) {
        return span_is_open(bitmap, row ^ flip, (from.x - half) >> 16, (to.x + half - 1) >> 16) &&
               span_is_open(bitmap, last_row ^ flip, (from.x - half) >> 16,
                            (to.x + half - 1) >> 16);
    }
    /* How far the square has gone when it leaves a row, and when it enters one. */
    int32_t entered_row = (top + half - 1) >> 16;
    fraction step = divide(across * LS_FIX_ONE, down);
    fraction leaves = divide(across * ((row + 1) * LS_FIX_ONE + half - top), down);
    fraction enters = divide(across * ((entered_row + 1) * LS_FIX_ONE - half - top), down);
    for (; row <= last_row; row++) {
        int64_t start = 0;
        if (row > entered_row) {
            start = enters.whole;
            advance(&enters, step, down);
        }
        int64_t end = leaves.whole >= across ? across : leaves.whole + (leaves.part != 0);
        advance(&leaves, step, down);
        if (!span_is_open(bitmap, row ^ flip, (int32_t)((from.x + start - half) >> 16),
                          (int32_t)((from.x + end + half - 1) >> 16))) {
            return false;
        }
    }
    return true;
}

bool ls_layer_is_clear(const ls_layer *layer, ls_vec2 from, ls_vec2 to, ls_fix radius) {
    if (!ls_layer_fits(layer, from, radius) || !ls_layer_fits(layer, to, radius)) {
        return false;
    }
    /* The layer has taken all but one tile of the body's width already. */
    ls_fix inset = (layer->size - 1) * LS_FIX_HALF;
    ls_fix half = ls_fix_max(radius, 1) - inset;
    ls_vec2 a = {from.x - inset, from.y - inset};
    ls_vec2 b = {to.x - inset, to.y - inset};
    const ls_bitmap *bitmap = &layer->rows;
    if (abs(b.x - a.x) < abs(b.y - a.y)) {
        bitmap = &layer->columns;
        a = (ls_vec2){a.y, a.x};
        b = (ls_vec2){b.y, b.x};
    }
    return a.x <= b.x ? sweep_square(bitmap, a, b, half) : sweep_square(bitmap, b, a, half);
}

uint32_t ls_cells_distance(ls_cell from, ls_cell to) {
    _Static_assert(LS_COST_ONE == 256 / 4, "a whole number's root comes out 256 times too large");
    return ((uint32_t)ls_fix_sqrt(ls_cells_distance_squared(from, to)) + 2) / 4;
}

/* The length, times the mean cost of the cells nearest to the line at each whole step along it. */
uint32_t ls_cells_cost(const ls_layer *layer, ls_cell from, ls_cell to) {
    int32_t steps = ls_fix_max(abs(to.x - from.x), abs(to.y - from.y));
    uint32_t distance = ls_cells_distance(from, to);
    if (steps == 0 || layer->costs == NULL) {
        return distance;
    }
    ls_vec2 step = {(to.x - from.x) * LS_FIX_ONE / steps, (to.y - from.y) * LS_FIX_ONE / steps};
    ls_vec2 at = {from.x * LS_FIX_ONE + LS_FIX_HALF, from.y * LS_FIX_ONE + LS_FIX_HALF};
    uint32_t halves = ls_cell_cost(layer, from) + ls_cell_cost(layer, to);
    for (int32_t i = 1; i < steps; i++) {
        at.x += step.x;
        at.y += step.y;
        halves += 2U * layer->costs[(at.y >> 16) * layer->width + (at.x >> 16)];
    }
    /* At most 2^17 times 2^15. */
    return distance + distance * halves / (2 * (uint32_t)steps);
}
