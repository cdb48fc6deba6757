/* What a unit decides when it gets an order, enters a tile, or is due a second look. In between it
 * keeps its stride, so that the loops over all units never touch the map. */
#ifndef LS_RTS_STEERING_H
#define LS_RTS_STEERING_H

#include "rts/kernels.h"
#include "rts/routes.h"

enum {
    LS_CLOCK_TURNS = 8,
    LS_DIRECTIONS = 256 /* that a flow can have */
};

typedef struct ls_course {
    uint16_t speed;
    uint16_t aim;      /* a route or a heading, as the motion says */
    int16_t spot[2];   /* closing: from the goal, in 64ths of a tile; filling: a ring */
    uint16_t deadline; /* for either, on the clock: then it rests wherever it has got to */
} ls_course;

typedef struct ls_steering {
    ls_terrain terrain;
    ls_routes routes;
    const uint8_t *old_walls;  /* NULL in the first rules */
    bool gives_way;            /* not in the first rules */
    const ls_vec2 *directions; /* of length 1, by the high byte of the angle */
    int spacing_shift;
    uint16_t clock; /* counts LS_CLOCK_TURNS, and wraps */
    ls_vec2 *positions;
    ls_stride *strides;
    ls_course *courses;
    uint8_t *motions;
} ls_steering;

static inline bool ls_has_route(uint8_t motion) {
    return motion == LS_MOTION_ROUTE || motion >= LS_MOTION_ARRIVING;
}

/* Goes as far towards `target` as walls allow: one axis at a time, so that a unit slides along a
 * wall. It crosses one edge at most, because a field leads only to the four tiles beside, and a
 * diagonal step could circle a corner for ever. */
static inline void ls_step(const ls_terrain *terrain, ls_vec2 *position, ls_vec2 target) {
    ls_vec2 start = *position;
    ls_fix x = ls_tile_is_open(terrain, target.x >> 16, start.y >> 16) ? target.x : start.x;
    bool second_edge = ((x ^ start.x) >> 16 != 0) & ((target.y ^ start.y) >> 16 != 0);
    bool goes_on = !second_edge && ls_tile_is_open(terrain, x >> 16, target.y >> 16);
    *position = (ls_vec2){x, goes_on ? target.y : start.y};
}

/* Whether the crowd pushes a unit back by more than this many quarters of what it walks. */
static inline bool ls_is_held_up(const ls_steering *all, ls_stride stride, uint32_t push,
                                 int quarters) {
    int64_t back = -(ls_push_x(push) * stride.x + ls_push_y(push) * stride.y);
    int64_t walked =
        ((int64_t)stride.x * stride.x + (int64_t)stride.y * stride.y) * ls_push_drive(push);
    return back * ((4 * LS_FULL_DRIVE) << (all->spacing_shift - LS_PUSH_BITS)) > quarters * walked;
}

/* These write only to `slot`, which holds a unit that is not fixed. `push` is what the crowd does
 * to it, as in ls_neighbours. */

/* Sets the stride and the motion from where the unit stands, after getting it out of any wall. */
void ls_steer(const ls_steering *all, uint32_t slot, uint32_t push);
/* The same for a list of slots, each with its own push. */
void ls_steer_each(const ls_steering *all, const uint32_t *slots, uint32_t count,
                   const uint32_t *pushes);

/* If the unit, which is at rest, stands in the walker's way, it walks aside until it next steers.
 */
void ls_step_aside(const ls_steering *all, uint32_t slot, uint32_t walker);

/* Sends an arriving unit to a spot of its own in a disc round the goal. Where walls are in the way,
 * it fills the field's rings from the inside instead. */
void ls_give_spot(const ls_steering *all, uint32_t slot, ls_route_entry *route);

#endif
