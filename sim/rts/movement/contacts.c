/* A body's step has four stages. It turns aside from what is in its way; it holds back behind
 * friends; it is pushed by those it overlaps; and the sum is cut so that it enters no wall, and no
 * body that will not make way. The last stage is what makes bodies solid under any pressure. */
#include "rts/movement/contacts.h"

#include <string.h>

enum {
    MOST_STOPS = 24, /* of each kind */
    /* A push, in raw units, below which a body at rest stays still. */
    LEAST_PUSH = 48,
    /* A friend this many times as heavy is not worth pushing, and does not wait behind one. */
    OUTWEIGHS = 4,
    /* Headings whose cosine is below this are opposed. */
    OPPOSED = -LS_DIRECTION_ONE / 3,
    /* Ways round are chosen among 64 directions. */
    WIDEST_ROUND_FRIENDS = 13,
    WIDEST_ROUND_FIRM = 28
};

/* The step may go no further than `room` along `direction`. */
typedef struct {
    ls_vec2 direction;
    int32_t room;
} stop;

typedef struct {
    ls_bearing bearing;
    int32_t clearance; /* between centres, to pass it */
    uint32_t rank;
    uint8_t faces; /* one of LS_FACES_ANY, or 0 for a friend who will soon be gone */
} obstacle;

typedef struct {
    const ls_contacts *all;
    const ls_figure *self;
    ls_vec2 heading;
    int32_t pace, look_ahead;
    ls_vec2 push;
    int side;
    bool meets_opposed;
    uint32_t informant; /* one with the same goal who has turned back, or LS_NO_UNIT_SLOT */
    uint32_t hard_count, soft_count, obstacle_count;
    stop hard[MOST_STOPS], soft[MOST_STOPS];
    obstacle obstacles[MOST_STOPS];
} surroundings;

typedef struct {
    const ls_figure *other;
    uint32_t rank;
    ls_bearing bearing;
    int32_t touching; /* the distance at which they do */
} contact;

static ls_vec2 widen(ls_stride stride) {
    return (ls_vec2){stride.x, stride.y};
}

static ls_vec2 moved(ls_vec2 step, ls_vec2 direction, int32_t length) {
    ls_vec2 more = ls_stretch(direction, length);
    return (ls_vec2){step.x + more.x, step.y + more.y};
}

/* ---- What each neighbour does to a body ---- */

static void add_stop(stop *stops, uint32_t *count, ls_vec2 direction, int32_t room) {
    if (*count < MOST_STOPS) {
        stops[(*count)++] = (stop){direction, ls_fix_max(room, 0)};
    }
}

static void add_obstacle(surroundings *around, const contact *met, int32_t clearance,
                         uint8_t faces) {
    if (around->obstacle_count < MOST_STOPS &&
        met->bearing.distance - clearance < around->look_ahead) {
        around->obstacles[around->obstacle_count++] =
            (obstacle){met->bearing, clearance, met->rank, faces};
    }
}

/* Half of a body's share of an overlap is undone in a turn: with more, a packed crowd would ring.
 * The share is in 256ths. */
static void add_push(surroundings *around, const contact *met, int32_t touching, int32_t share) {
    int32_t overlap = touching - touching / 32 - met->bearing.distance;
    around->push = moved(around->push, met->bearing.direction, -(overlap * share >> 9));
}

static bool overlaps(const contact *met, int32_t touching) {
    return met->bearing.distance < touching - touching / 32;
}

/* By mass, and a walker counts for four at rest. */
static void push_by_weight(surroundings *around, const contact *met, int32_t touching) {
    if (overlaps(met, touching)) {
        const ls_figure *self = around->self;
        uint32_t own = (self->mass + 1U) << (self->stance == LS_STANCE_WALKING ? 2 : 0);
        uint32_t other = (met->other->mass + 1U)
                         << (met->other->stance == LS_STANCE_WALKING ? 2 : 0);
        add_push(around, met, touching,
                 ls_fix_clamp((int32_t)(other * 256 / (own + other)), 16, 240));
    }
}

/* If both can move, each may take half of the gap between them. One that walks away needs none. */
static void meet_firm(surroundings *around, const contact *met, uint8_t faces) {
    const bool fixed = met->other->stance == LS_STANCE_FIXED;
    bool leaves =
        ls_along(met->bearing.direction, widen(met->other->heading)) > LS_DIRECTION_ONE / 2;
    int32_t room = (met->bearing.distance - met->touching) >> (fixed || leaves ? 0 : 1);
    if (room < around->self->limit) {
        add_stop(around->hard, &around->hard_count, met->bearing.direction, room);
    }
    if (overlaps(met, met->touching)) {
        add_push(around, met, met->touching, fixed ? 256 : 128);
    }
    if (around->self->stance == LS_STANCE_WALKING) {
        add_obstacle(around, met, met->touching, faces);
    }
}

static void hold_back(surroundings *around, const contact *met, int32_t room) {
    if (room < around->pace) {
        add_stop(around->soft, &around->soft_count, met->bearing.direction, room);
    }
}

static bool makes_way(const ls_figure *resting, const ls_figure *walker) {
    const bool presses = (walker->flags & LS_PRESSING) != 0;
    return resting->tag == walker->tag
               ? (resting->stuck ? (walker->flags & LS_TURNED_BACK) != 0 : presses)
               : presses || resting->mass < OUTWEIGHS * walker->mass;
}

static void walk_into_resting(surroundings *around, const contact *met) {
    int32_t gap = met->bearing.distance - met->touching;
    if (makes_way(met->other, around->self)) {
        hold_back(around, met, gap + met->touching / 5);
    } else {
        hold_back(around, met, gap);
        add_obstacle(around, met, met->touching,
                     met->other->tag == around->self->tag ? LS_FACES_MATE : 0);
    }
    push_by_weight(around, met, met->touching);
}

/* Steps out of the walker's line before it arrives. */
static void rest_before_walker(surroundings *around, const contact *met) {
    const ls_figure *walker = met->other;
    ls_vec2 heading = widen(walker->heading);
    ls_vec2 offset = ls_stretch(met->bearing.direction, -met->bearing.distance);
    int32_t across = ls_across(heading, offset);
    int32_t needed = met->touching - ls_fix_abs(across);
    if (needed > 0 && ls_along(heading, offset) > 0 && makes_way(around->self, walker) &&
        met->bearing.distance - met->touching < 2 * walker->pace) {
        int32_t length = ls_fix_min(needed, walker->pace);
        around->push = moved(around->push, ls_quarter_turn(heading), across > 0 ? length : -length);
    }
    push_by_weight(around, met, met->touching);
}

static void walk_among_walkers(surroundings *around, const contact *met) {
    const ls_figure *self = around->self;
    const ls_figure *other = met->other;
    ls_vec2 theirs = widen(other->heading);
    int32_t touching = met->touching;
    const bool tells = self->tag == other->tag && (other->flags & ~self->flags & LS_TURNED_BACK);
    if (tells && ls_along(around->heading, theirs) < LS_DIRECTION_ONE / 2) {
        around->informant = met->rank;
    }
    if (self->tag == other->tag && ls_fix_abs(other->side) == LS_CIRCLING &&
        self->side != -other->side) {
        /* Attackers file round their target together, and those behind take the same side. */
        int32_t leaving = ls_along(met->bearing.direction, widen(other->stride));
        hold_back(around, met, met->bearing.distance - touching + ls_fix_max(leaving, 0));
        if (ls_along(around->heading, met->bearing.direction) > LS_DIRECTION_ONE * 3 / 4) {
            int nearer =
                ls_across(around->heading, met->bearing.direction) > 0 ? -LS_CIRCLING : LS_CIRCLING;
            around->side = self->wing != 0 ? self->wing : self->side != 0 ? other->side : nearer;
            add_obstacle(around, met, touching, 0);
        }
    } else if (ls_along(around->heading, theirs) < OPPOSED &&
               (self->tag != other->tag || (self->flags & other->flags & LS_PRESSING) != 0)) {
        around->meets_opposed |= met->bearing.distance < touching + around->pace;
        touching -= touching * ls_fix_max(self->squeeze, other->squeeze) >> 8;
        if (self->mass < OUTWEIGHS * other->mass) {
            add_obstacle(around, met, touching, 0);
        }
        hold_back(around, met, (met->bearing.distance - touching + touching / 8) / 2);
    } else if (ls_along(met->bearing.direction, (ls_vec2){around->heading.x + theirs.x,
                                                          around->heading.y + theirs.y}) > 0 &&
               self->mass < OUTWEIGHS * other->mass) {
        /* Of two, only the one behind waits, so they cannot wait for each other. */
        int32_t leaving = ls_along(met->bearing.direction, widen(other->stride));
        hold_back(around, met, met->bearing.distance - touching + ls_fix_max(leaving, 0));
        if (ls_along(around->heading, widen(other->stride)) < around->pace / 2 ||
            other->pace < around->pace / 2) {
            add_obstacle(around, met, touching, 0);
        }
    }
    push_by_weight(around, met, touching);
}

static bool dislodges(const ls_figure *walker, const ls_figure *firm) {
    return (walker->flags & LS_PRESSING) != 0 && walker->tag != firm->tag;
}

static void meet(surroundings *around, const contact *met) {
    const ls_figure *self = around->self;
    const ls_figure *other = met->other;
    if (other->team != self->team || other->stance == LS_STANCE_FIXED) {
        meet_firm(around, met, LS_FACES_FIRM);
    } else if (self->stance == LS_STANCE_WALKING) {
        if (other->stance == LS_STANCE_WALKING) {
            walk_among_walkers(around, met);
        } else if (other->stance == LS_STANCE_IDLE || dislodges(self, other)) {
            walk_into_resting(around, met);
        } else {
            meet_firm(around, met, LS_FACES_RIVAL);
        }
    } else if (other->stance == LS_STANCE_WALKING) {
        if (self->stance == LS_STANCE_IDLE || dislodges(other, self)) {
            rest_before_walker(around, met);
        }
    } else if (self->stance == other->stance) {
        push_by_weight(around, met, met->touching);
    } else if (self->stance == LS_STANCE_IDLE) {
        meet_firm(around, met, 0);
    }
}

/* Bodies on one point part along a line that both work out alike. */
static ls_bearing bearing_apart(const ls_contacts *all, uint32_t rank, uint32_t other) {
    uint32_t chance = ls_shake((rank + other) * LS_SHAKE_2 + (rank ^ other) + all->salt);
    ls_vec2 line =
        ls_vec2_from_angle((ls_angle)((chance >> 16) + (rank < other ? LS_ANGLE_HALF : 0)));
    return (ls_bearing){{line.x / 4, line.y / 4}, 0};
}

static void meet_all(surroundings *around, uint32_t rank, const uint32_t *found, uint32_t count) {
    const ls_contacts *all = around->all;
    const ls_stride *points = all->lineup.points;
    for (uint32_t i = 0; i < count; i++) {
        if (found[i] == rank) {
            continue;
        }
        int32_t x = (int16_t)(points[found[i]].x - points[rank].x);
        int32_t y = (int16_t)(points[found[i]].y - points[rank].y);
        contact met = {.other = &all->figures[found[i]], .rank = found[i]};
        met.bearing =
            (x | y) != 0 ? ls_near_bearing(all->tables, x, y) : bearing_apart(all, rank, found[i]);
        met.bearing.distance <<= LS_FINE_SHIFT;
        met.touching = (around->self->radius + met.other->radius) << LS_FINE_SHIFT;
        meet(around, &met);
    }
}

/* ---- Turning aside ----
 * Each obstacle closes an arc of directions. Bit n of a mask is the direction n 64ths of a circle
 * on from the heading. */

static int32_t arc_sine(const ls_bearing_tables *tables, int32_t sine) {
    return tables->arc_sines[ls_fix_min(sine * LS_SINE_STEPS >> LS_DIRECTION_BITS, LS_SINE_STEPS)];
}

/* `half` is in 256ths of a circle, and at most 64. */
static uint64_t arc_round(const surroundings *around, ls_vec2 direction, int32_t half) {
    const ls_bearing_tables *tables = around->all->tables;
    int32_t along = ls_along(around->heading, direction);
    int32_t across = ls_across(around->heading, direction);
    int32_t angle = ls_fix_abs(across) < ls_fix_abs(along)
                        ? arc_sine(tables, ls_fix_abs(across))
                        : 64 - arc_sine(tables, ls_fix_abs(along));
    angle = along < 0 ? 128 - angle : angle;
    angle = across < 0 ? -angle : angle;
    int32_t first = (angle - half + 3) >> 2;
    uint64_t arc = (UINT64_C(1) << (((angle + half) >> 2) - first + 1)) - 1;
    return arc << (first & 63) | arc >> (-first & 63);
}

/* A walker tries gaps that are slightly too narrow, as it can slide, until it has stalled in one.
 */
static int32_t clearance_of(const surroundings *around, const obstacle *thing) {
    return around->self->stall > 0 ? thing->clearance : thing->clearance - thing->clearance / 16;
}

/* The nearest obstacle on the straight way, or NULL. */
static const obstacle *first_in_the_way(const surroundings *around) {
    const obstacle *first = NULL;
    int32_t least = around->look_ahead;
    for (uint32_t i = 0; i < around->obstacle_count; i++) {
        const obstacle *thing = &around->obstacles[i];
        int32_t along = ls_along(around->heading, thing->bearing.direction);
        int64_t across = ls_fix_abs(ls_across(around->heading, thing->bearing.direction));
        int32_t gap = thing->bearing.distance - thing->clearance;
        if (along > LS_DIRECTION_ONE / 8 && gap < least &&
            across * thing->bearing.distance >> LS_DIRECTION_BITS < clearance_of(around, thing)) {
            first = thing;
            least = gap;
        }
    }
    return first;
}

typedef struct {
    uint64_t for_good; /* by walls, and by bodies that will not move */
    uint64_t for_now;  /* by those too, and by friends */
} closed_arcs;

static closed_arcs closed_directions(const surroundings *around) {
    const ls_bearing_tables *tables = around->all->tables;
    closed_arcs closed = {0, 0};
    for (uint32_t i = 0; i < around->obstacle_count; i++) {
        const obstacle *thing = &around->obstacles[i];
        uint32_t sine = (uint32_t)clearance_of(around, thing) * LS_SINE_STEPS /
                        (uint32_t)ls_fix_max(thing->bearing.distance, 1);
        uint64_t arc = arc_round(around, thing->bearing.direction,
                                 tables->arc_sines[sine < LS_SINE_STEPS ? sine : LS_SINE_STEPS]);
        closed.for_now |= arc;
        closed.for_good |= thing->faces != 0 ? arc : 0;
    }
    const ls_figure *self = around->self;
    ls_vec2 axis = {LS_DIRECTION_ONE, 0};
    for (int i = 0; i < 4; i++, axis = ls_quarter_turn(axis)) {
        if (!ls_layer_fits(self->layer, ls_advance(self->position, axis, LS_FIX_ONE / 16),
                           self->wall_radius)) {
            closed.for_good |= arc_round(around, axis, 56);
        }
    }
    closed.for_now |= closed.for_good;
    return closed;
}

/* The least turn to that side that is open, from 1 up. */
static int least_turn(uint64_t closed, int side) {
    return 1 + (side > 0 ? __builtin_ctzll(~closed >> 1 | UINT64_C(1) << 40)
                         : __builtin_clzll(~closed | UINT64_C(1) << 20));
}

/* Once it has taken a side it keeps to it while it can, which leads it out of hollows. Level
 * choices go the same way, so that opposed walkers pass. Returns the side. */
static int turn_aside(const surroundings *around, const obstacle *first, ls_vec2 *direction) {
    const closed_arcs closed = closed_directions(around);
    const bool circles = first->faces != 0 || ls_fix_abs(around->side) == LS_CIRCLING;
    const int widest = circles ? WIDEST_ROUND_FIRM : WIDEST_ROUND_FRIENDS;
    int side =
        around->side == 0 && first->faces == LS_FACES_RIVAL ? around->self->wing : around->side;
    if (side == 0 || least_turn(circles ? closed.for_good : closed.for_now, side) > widest) {
        int onwards = least_turn(closed.for_now, 1);
        side = onwards <= least_turn(closed.for_now, -1) + 2 && onwards <= widest ? 1 : -1;
    }
    int turn = least_turn(closed.for_now, side);
    if (turn > widest && circles) {
        turn = ls_fix_max(least_turn(closed.for_good, side), WIDEST_ROUND_FRIENDS);
    }
    if (turn > widest) {
        return 0;
    }
    *direction = ls_vec2_rotate(around->heading, (ls_angle)((side > 0 ? turn : -turn) * 1024));
    return (side > 0 ? 1 : -1) * (circles ? LS_CIRCLING : 1);
}

/* ---- Cutting the step ---- */

static ls_vec2 slide(ls_vec2 step, const stop *stops, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        int32_t excess = ls_along(stops[i].direction, step) - stops[i].room;
        step = moved(step, stops[i].direction, -ls_fix_max(excess, 0));
    }
    return step;
}

/* Sliding along one stop can lead into another. Standing still passes them all, so shortening the
 * step always works. The allowance is for rounding. */
static ls_vec2 shorten(ls_vec2 step, const stop *stops, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        int32_t along = ls_along(stops[i].direction, step);
        if (along > stops[i].room + 32) {
            step = (ls_vec2){step.x * stops[i].room / along, step.y * stops[i].room / along};
        }
    }
    return step;
}

static ls_vec2 at_most(const ls_bearing_tables *tables, ls_vec2 step, int32_t limit) {
    if ((int64_t)step.x * step.x + (int64_t)step.y * step.y <= (int64_t)limit * limit) {
        return step;
    }
    return ls_stretch(ls_bearing_to(tables, (ls_vec2){0, 0}, step).direction, limit - limit / 256);
}

/* How much of a step along one axis stays on the tiles that the body already covers. */
static int32_t within_tiles(ls_fix at, int32_t step, ls_fix radius) {
    return ls_fix_clamp(step, -((at - radius) & 0xffff), -(at + radius) & 0xffff);
}

/* An axis at a time, so the body slides along walls and cannot slip between two at a corner. */
static ls_vec2 among_walls(const ls_figure *self, ls_vec2 step) {
    const ls_fix radius = self->wall_radius;
    const ls_vec2 from = self->position;
    ls_vec2 safe = {within_tiles(from.x, step.x, radius), within_tiles(from.y, step.y, radius)};
    if (ls_same_point(safe, step)) {
        return step;
    }
    if (ls_layer_fits(self->layer, (ls_vec2){from.x + step.x, from.y}, radius)) {
        bool fits = ls_layer_fits(self->layer, (ls_vec2){from.x + step.x, from.y + step.y}, radius);
        return (ls_vec2){step.x, fits ? step.y : safe.y};
    }
    if (!ls_layer_fits(self->layer, (ls_vec2){from.x + safe.x, from.y + step.y}, radius)) {
        return safe;
    }
    bool fits = ls_layer_fits(self->layer, (ls_vec2){from.x + step.x, from.y + step.y}, radius);
    return (ls_vec2){fits ? step.x : safe.x, step.y};
}

static ls_vec2 cut(const surroundings *around, ls_vec2 step) {
    step = at_most(around->all->tables, step, around->self->limit);
    step = among_walls(around->self, slide(step, around->hard, around->hard_count));
    ls_vec2 shorter = shorten(step, around->hard, around->hard_count);
    if (ls_same_point(shorter, step)) {
        return step;
    }
    return ls_same_point(among_walls(around->self, shorter), shorter) ? shorter : (ls_vec2){0, 0};
}

/* ---- A body's turn ---- */

static uint32_t find_neighbours(const ls_contacts *all, uint32_t rank, int16_t length,
                                uint32_t *found) {
    const ls_cells *cells = &all->grid->cells;
    ls_reach reach = {length, all->lineup.reaches[rank].layer};
    if (reach.layer == LS_NO_LAYER) {
        return 0;
    }
    const ls_vec2 at = all->figures[rank].position;
    ls_fix range = (length << LS_FINE_SHIFT) +
                   all->districts[(at.y >> LS_DISTRICT_SHIFT) * all->district_columns +
                                  (at.x >> LS_DISTRICT_SHIFT)] *
                       LS_DISTRICT_STEP;
    int32_t left = ls_fix_max(at.x - range, 0) >> cells->shift;
    int32_t top = ls_fix_max(at.y - range, 0) >> cells->shift;
    int32_t right = ls_fix_min(at.x + range, cells->most.x) >> cells->shift;
    int32_t bottom = ls_fix_min(at.y + range, cells->most.y) >> cells->shift;
    ls_neighbour_query query = {.starts = all->grid->starts + (size_t)(top + 1) * cells->stride +
                                          left + 1,
                                .stride = cells->stride,
                                .columns = (uint32_t)(right - left + 1),
                                .rows = (uint32_t)(bottom - top + 1),
                                .rank = rank,
                                .reach = reach};
    return all->find_neighbours(&all->lineup, &query, found);
}

static void survey(surroundings *around, const ls_contacts *all, uint32_t rank) {
    const ls_figure *self = &all->figures[rank];
    around->all = all;
    around->self = self;
    around->heading = widen(self->heading);
    around->pace = self->pace;
    around->look_ahead = ls_fix_min(ls_look_ahead(self), self->way << LS_FINE_SHIFT);
    around->push = (ls_vec2){0, 0};
    around->side = self->side;
    around->meets_opposed = false;
    around->informant = LS_NO_UNIT_SLOT;
    around->hard_count = around->soft_count = around->obstacle_count = 0;
    uint32_t cost = ls_cell_cost(self->layer, ls_nearest_cell(self->layer, self->position));
    if (cost != 0) {
        around->pace = (int32_t)((self->pace + cost) / (cost + 1));
    }
    uint32_t found[LS_NEIGHBOUR_ROOM];
    meet_all(around, rank, found, find_neighbours(all, rank, ls_moving_reach(self), found));
}

static ls_gait *take_step(const ls_contacts *all, uint32_t rank, ls_vec2 step) {
    const ls_vec2 from = all->figures[rank].position;
    uint32_t slot = all->grid->order[rank];
    all->positions[slot] = (ls_vec2){from.x + step.x, from.y + step.y};
    all->gaits[slot].stride = (ls_stride){(int16_t)step.x, (int16_t)step.y};
    return &all->gaits[slot];
}

static void rest(const ls_contacts *all, uint32_t rank) {
    uint32_t found[LS_NEIGHBOUR_ROOM];
    const ls_figure *self = &all->figures[rank];
    ls_vec2 step = {0, 0};
    if (self->stance != LS_STANCE_FIXED &&
        find_neighbours(all, rank, all->lineup.reaches[rank].length, found) > 1) {
        surroundings around;
        survey(&around, all, rank);
        /* Some momentum lets pressure spread through a crowd sooner. */
        bool goes_on = ls_vec2_dot(around.push, widen(self->stride)).raw > 0;
        step = cut(&around, (ls_vec2){around.push.x + goes_on * self->stride.x * 3 / 4,
                                      around.push.y + goes_on * self->stride.y * 3 / 4});
    }
    if (ls_fix_abs(step.x) + ls_fix_abs(step.y) >= LEAST_PUSH) {
        take_step(all, rank, step);
    } else if (self->stride.x != 0 || self->stride.y != 0) {
        take_step(all, rank, (ls_vec2){0, 0});
    }
}

static void walk(const ls_contacts *all, uint32_t rank) {
    surroundings around;
    survey(&around, all, rank);
    const ls_figure *self = around.self;
    ls_vec2 direction = around.heading;
    const obstacle *first = first_in_the_way(&around);
    int side = first != NULL ? turn_aside(&around, first, &direction)
               : self->stall > 0 && ls_fix_abs(self->side) == LS_CIRCLING ? self->side
                                                                          : 0;
    ls_vec2 step = ls_stretch(direction, around.pace);
    if (first != NULL || self->side != 0) { /* a little inertia, or it would twitch */
        step = (ls_vec2){(step.x + self->stride.x) / 2, (step.y + self->stride.y) / 2};
    }
    step = slide(step, around.soft, around.soft_count);
    step = cut(&around, (ls_vec2){step.x + around.push.x, step.y + around.push.y});

    ls_gait *gait = take_step(all, rank, step);
    bool hindered = ls_along(around.heading, step) < around.pace / 2;
    uint8_t flags = self->flags | (hindered ? LS_HINDERED : 0);
    if (around.informant != LS_NO_UNIT_SLOT) {
        flags = (uint8_t)((flags & ~LS_FACES_ANY) | LS_FACES_MATE);
        gait->bumped = all->grid->order[around.informant];
    } else if (first != NULL && first->faces != 0) {
        flags = (uint8_t)((flags & ~LS_FACES_ANY) | first->faces);
        gait->bumped = all->grid->order[first->rank];
    }
    gait->flags = flags;
    gait->side = (int8_t)side;
    int change = !around.meets_opposed ? -8 : hindered ? 6 : 0;
    gait->squeeze = (uint8_t)ls_fix_clamp(self->squeeze + change, 0, UINT8_MAX);
}

void ls_contacts_step(const ls_contacts *contacts, uint32_t first, uint32_t end) {
    for (uint32_t rank = first; rank < end; rank++) {
        if (contacts->figures[rank].stance == LS_STANCE_WALKING) {
            walk(contacts, rank);
        } else {
            rest(contacts, rank);
        }
    }
}

void ls_contacts_map_reaches(const ls_contacts *contacts) {
    const int32_t columns = contacts->district_columns;
    memset(contacts->districts, LS_USUAL_REACH / LS_DISTRICT_STEP,
           (size_t)columns * (size_t)contacts->district_rows);
    for (uint32_t rank = 0; rank < contacts->grid->count; rank++) {
        ls_fix reach = contacts->lineup.reaches[rank].length << LS_FINE_SHIFT;
        if (reach <= LS_USUAL_REACH) {
            continue;
        }
        uint8_t steps = (uint8_t)((reach + LS_DISTRICT_STEP - 1) / LS_DISTRICT_STEP);
        ls_vec2 at = contacts->figures[rank].position;
        ls_fix range = reach + LS_MAX_BODY_RADIUS + 5 * LS_FIX_ONE / 4;
        int32_t left = ls_fix_max(at.x - range, 0) >> LS_DISTRICT_SHIFT;
        int32_t right = ls_fix_min((at.x + range) >> LS_DISTRICT_SHIFT, columns - 1);
        int32_t bottom =
            ls_fix_min((at.y + range) >> LS_DISTRICT_SHIFT, contacts->district_rows - 1);
        for (int32_t y = ls_fix_max(at.y - range, 0) >> LS_DISTRICT_SHIFT; y <= bottom; y++) {
            for (int32_t x = left; x <= right; x++) {
                uint8_t *district = &contacts->districts[y * columns + x];
                *district = *district > steps ? *district : steps;
            }
        }
    }
}
