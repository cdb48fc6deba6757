/* Turning aside. Each obstacle closes an arc of directions, and a walker takes the nearest open
 * one. Part of kernel.h. */
#ifndef LS_RTS_CONTACTS_TURNING_H
#define LS_RTS_CONTACTS_TURNING_H

#include "rts/contacts/meetings.h"

enum {
    DEGREE = 182,
    WIDEST_ROUND_FRIENDS = 73 * DEGREE,
    WIDEST_ROUND_FIRM = 157 * DEGREE,
    WALL_ARC = 79 * DEGREE, /* to either side */
    MOST_SWEEPS = 4
};

/* Bits of a mover's `walls`: those that it touches. */
enum {
    WALL_RIGHT = 1,
    WALL_LEFT = 2,
    WALL_BELOW = 4,
    WALL_ABOVE = 8,
    WALL_NEAR = 16 /* within a step, perhaps */
};

/* In half angles, so that sums cannot wrap. */
typedef struct {
    lanes middle, half, stays;
} arc;

typedef struct {
    lanes onwards, backwards;
} turns;

static inline arc arc_of_wall(const movers *all, int towards, int away, vectors axis) {
    const lanes reversed = has(all->walls, away);
    axis = (vectors){negated_where(reversed, axis.x), negated_where(reversed, axis.y)};
    return (arc){shift_down(angle_of(along(all->heading, axis), across(all->heading, axis)), 1),
                 both(either(reversed, has(all->walls, towards)), all_of(WALL_ARC / 2)),
                 all_of(-1)};
}

static inline lanes past(lanes turn, lanes middle, lanes half) {
    return choose(below(size_of(minus(turn, middle)), half),
                  smaller(plus(middle, half), all_of(LS_ANGLE_QUARTER - 1)), turn);
}

/* The least open turn to each side. The arcs are in no order, so it takes several sweeps. */
static turns least_turns(const arc *arcs, uint32_t count, lanes heeds_passing) {
    turns open = {all_of(DEGREE), all_of(DEGREE)};
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        const turns before = open;
        for (const arc *closed = arcs; closed < arcs + count; closed++) {
            lanes half = both(closed->half, either(closed->stays, heeds_passing));
            open.onwards = past(open.onwards, closed->middle, half);
            open.backwards = past(open.backwards, minus(NONE, closed->middle), half);
        }
        if (!any(either(above(open.onwards, before.onwards),
                        above(open.backwards, before.backwards)))) {
            break;
        }
    }
    return (turns){shift_up(open.onwards, 1), shift_up(open.backwards, 1)};
}

static inline lanes turn_to(turns open, lanes side) {
    return choose(above(side, NONE), open.onwards, open.backwards);
}

/* Once a walker has taken a side it keeps to it while it can, which leads it out of hollows. Level
 * choices go the same way, so that opposed walkers pass. Sets the side, and returns the direction.
 */
static inline vectors turn_aside(movers *all, const meeting *met, uint32_t count, lanes blocked) {
    arc arcs[MOST_NEIGHBOURS + 2];
    for (uint32_t i = 0; i < count; i++) {
        arcs[i] = (arc){shift_down(angle_of(met[i].cosine, met[i].sine), 1),
                        both(blocked, shift_down(arc_sine(met[i].width), 1)), met[i].stays};
    }
    if (any(above(all->walls, all_of(WALL_NEAR)))) {
        arcs[count++] =
            arc_of_wall(all, WALL_RIGHT, WALL_LEFT, (vectors){all_of(DIRECTION_ONE), NONE});
        arcs[count++] =
            arc_of_wall(all, WALL_BELOW, WALL_ABOVE, (vectors){NONE, all_of(DIRECTION_ONE)});
    }
    const lanes goes_on = both(all->beside_staying, equal(size_of(all->side), all_of(LS_CIRCLING)));
    const lanes hugs = either(above(all->first_obstacle, NONE), goes_on);
    const lanes circles = both(blocked, either(hugs, all->behind_circler));
    const lanes widest = choose(circles, all_of(WIDEST_ROUND_FIRM), all_of(WIDEST_ROUND_FRIENDS));
    const turns now = least_turns(arcs, count, all_of(-1));
    const turns for_good =
        any(circles) ? least_turns(arcs, count, unless(all_of(-1), circles)) : now;

    const lanes takes_wing =
        both(equal(all->side, NONE), equal(all->first_obstacle, all_of(LS_OBSTACLE_RIVAL)));
    lanes side = choose(takes_wing, all->wing, all->side);
    const lanes backwards = either(above(minus(now.onwards, all_of(11 * DEGREE)), now.backwards),
                                   above(now.onwards, widest));
    side = choose(either(equal(side, NONE), above(turn_to(for_good, side), widest)),
                  either(backwards, all_of(1)), side);
    lanes turn = turn_to(now, side);
    turn = choose(both(circles, above(turn, widest)),
                  larger(turn_to(for_good, side), all_of(WIDEST_ROUND_FRIENDS)), turn);

    const lanes turns_off = unless(blocked, above(turn, widest));
    const lanes reversed = below(side, NONE);
    all->side =
        both(turns_off, negated_where(reversed, choose(circles, all_of(LS_CIRCLING), all_of(1))));
    return chosen(turns_off, rotated(all->heading, negated_where(reversed, turn)), all->heading);
}

#endif
