/* Directions without a division or a square root, for the loops that run for every unit. */
#ifndef LS_RTS_MOVEMENT_BEARING_H
#define LS_RTS_MOVEMENT_BEARING_H

#include "base/bits.h"

#include <lockstep/math.h>

enum {
    LS_DIRECTION_BITS = 14,
    LS_DIRECTION_ONE = 1 << LS_DIRECTION_BITS
};

typedef struct ls_bearing_tables {
    uint16_t inverse_roots[768];

} ls_bearing_tables;

typedef struct ls_bearing {
    ls_vec2 direction; /* of length LS_DIRECTION_ONE */
    int32_t distance;  /* within a thousandth */
} ls_bearing;

/* For parts that fit in 16 bits and are not both 0. */
static inline ls_bearing ls_near_bearing(const ls_bearing_tables *tables, int32_t x, int32_t y) {
    uint32_t squared = (uint32_t)(x * x) + (uint32_t)(y * y);
    int half = (31 - ls_highest_bit(squared)) >> 1;
    uint32_t normal = squared << (2 * half);
    int64_t inverse = tables->inverse_roots[(normal >> 22) - 256]; /* 2^31 / sqrt(normal) */
    int64_t scale = inverse << half;
    return (ls_bearing){{(int32_t)((x * scale) >> 17), (int32_t)((y * scale) >> 17)},
                        (int32_t)((normal * inverse) >> (31 + half))};
}

/* All zero between equal points. */
static inline ls_bearing ls_bearing_to(const ls_bearing_tables *tables, ls_vec2 from, ls_vec2 to) {
    int64_t x = (int64_t)to.x - from.x;
    int64_t y = (int64_t)to.y - from.y;
    uint32_t size = (uint32_t)((x < 0 ? -x : x) | (y < 0 ? -y : y));
    if (size == 0) {
        return (ls_bearing){{0, 0}, 0};
    }
    int shift = ls_highest_bit(size | 0x4000) - 14;
    ls_bearing bearing = ls_near_bearing(tables, (int32_t)(x >> shift), (int32_t)(y >> shift));
    bearing.distance = ls_fix_saturate((int64_t)bearing.distance << shift);
    return bearing;
}

/* The part of a vector that lies along a direction, and the part a quarter turn on from it. */
static inline int32_t ls_along(ls_vec2 direction, ls_vec2 vector) {
    return (int32_t)(((int64_t)direction.x * vector.x + (int64_t)direction.y * vector.y) >>
                     LS_DIRECTION_BITS);
}

static inline ls_vec2 ls_quarter_turn(ls_vec2 direction) {
    return (ls_vec2){-direction.y, direction.x};
}

static inline int32_t ls_across(ls_vec2 direction, ls_vec2 vector) {
    return ls_along(ls_quarter_turn(direction), vector);
}

static inline ls_vec2 ls_stretch(ls_vec2 direction, int32_t length) {
    const int64_t half = LS_DIRECTION_ONE / 2;
    return (ls_vec2){(int32_t)(((int64_t)direction.x * length + half) >> LS_DIRECTION_BITS),
                     (int32_t)(((int64_t)direction.y * length + half) >> LS_DIRECTION_BITS)};
}

static inline ls_vec2 ls_advance(ls_vec2 point, ls_vec2 direction, int32_t length) {
    return ls_vec2_add(point, ls_stretch(direction, length));
}

static inline bool ls_is_within(ls_vec2 a, ls_vec2 b, ls_fix distance) {
    const int64_t x = (int64_t)a.x - b.x;
    const int64_t y = (int64_t)a.y - b.y;
    return x <= distance && -x <= distance && y <= distance && -y <= distance &&
           x * x + y * y <= (int64_t)distance * distance;
}

static inline bool ls_same_point(ls_vec2 a, ls_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

#endif
