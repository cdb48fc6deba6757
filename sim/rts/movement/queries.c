/* Questions about bodies. The grid knows centres, so each looks as much further as the widest body
 * reaches. */
#include "rts/movement/movement.h"

enum {
    WIDEST_SWEEP = 64 * LS_FIX_ONE,
    /* A flight is tested in pieces, which keeps the cells to look in
     * few. */
    PIECE = 8 * LS_FIX_ONE
};

/* Goes through the bodies that pass a filter and may reach into a box. */
typedef struct {
    const ls_movement *movement;
    ls_body_filter filter;
    int32_t left, right, row, last_row;
    uint32_t rank, end;

    uint32_t slot; /* of the body found, as are these */
    ls_vec2 centre;
    ls_fix radius;
} visit;

static visit visit_box(const ls_movement *movement, ls_vec2 low, ls_vec2 high,
                       const ls_body_filter *filter) {
    const ls_cells *cells = &movement->grid->cells;
    const ls_vec2 margin = {movement->widest, movement->widest};
    const bool empty = !movement->begun || low.x > high.x || low.y > high.y;
    low = ls_cells_clamp(cells, ls_vec2_sub(low, margin));
    high = ls_cells_clamp(cells, ls_vec2_add(high, margin));
    return (visit){.movement = movement,
                   .filter = filter != NULL ? *filter : (ls_body_filter){0},
                   .left = low.x >> cells->shift,
                   .right = high.x >> cells->shift,
                   .row = low.y >> cells->shift,
                   .last_row = empty ? -1 : high.y >> cells->shift};
}

static bool next_body(visit *each) {
    const ls_grid *grid = each->movement->grid;
    const ls_stage *stage = &each->movement->stage;
    for (;;) {
        while (each->rank == each->end) {
            if (each->row > each->last_row) {
                return false;
            }
            const uint32_t *starts = grid->starts + (size_t)++each->row * grid->cells.stride + 1;
            each->rank = starts[each->left];
            each->end = starts[each->right + 1];
        }
        const uint32_t rank = each->rank++;
        if ((each->filter.skip_teams >> grid->teams[rank]) & 1) {
            continue;
        }
        const uint32_t slot = grid->order[rank];
        const ls_body_record *body = &stage->state.bodies[slot];
        if (ls_is_body_of(body, stage->ids[slot]) &&
            body->unit.bits != each->filter.skip_unit.bits &&
            ((each->filter.skip_layers >> ls_layer_of(body)) & 1) == 0) {
            each->slot = slot;
            each->centre = stage->positions[slot];
            each->radius = ls_radius_of(body);
            return true;
        }
    }
}

static int64_t squared_distance_to_box(ls_vec2 point, ls_vec2 low, ls_vec2 high) {
    ls_vec2 nearest = {ls_fix_clamp(point.x, low.x, high.x), ls_fix_clamp(point.y, low.y, high.y)};
    return ls_vec2_distance_squared(point, nearest).raw;
}

/* The bodies within `range` of a box. */
static uint32_t collect(const ls_movement *movement, ls_vec2 low, ls_vec2 high, ls_fix range,
                        const ls_body_filter *filter, uint32_t *found, uint32_t capacity) {
    const ls_vec2 margin = {range, range};
    visit each = visit_box(movement, ls_vec2_sub(low, margin), ls_vec2_add(high, margin), filter);
    uint32_t count = 0;
    while (next_body(&each)) {
        int64_t reach = (int64_t)range + each.radius;
        if (squared_distance_to_box(each.centre, low, high) <= reach * reach) {
            if (count < capacity) {
                found[count] = each.slot;
            }
            count++;
        }
    }
    return count;
}

uint32_t ls_bodies_in_radius(const ls_movement *movement, ls_vec2 centre, ls_fix radius,
                             const ls_body_filter *filter, uint32_t *found, uint32_t capacity) {
    return radius < 0 ? 0 : collect(movement, centre, centre, radius, filter, found, capacity);
}

uint32_t ls_bodies_in_box(const ls_movement *movement, ls_vec2 low, ls_vec2 high,
                          const ls_body_filter *filter, uint32_t *found, uint32_t capacity) {
    return collect(movement, low, high, 0, filter, found, capacity);
}

bool ls_bodies_on_footprint(const ls_movement *movement, ls_rect footprint,
                            const ls_body_filter *filter) {
    if (footprint.width < 1 || footprint.height < 1) {
        return false;
    }
    const ls_vec2 low = {ls_fix_from_int(footprint.x), ls_fix_from_int(footprint.y)};
    const ls_vec2 high = {ls_fix_from_int(ls_fix_add(footprint.x, footprint.width)),
                          ls_fix_from_int(ls_fix_add(footprint.y, footprint.height))};
    visit each = visit_box(movement, low, high, filter);
    while (next_body(&each)) {
        int64_t radius = ls_wall_radius(each.radius);
        if (squared_distance_to_box(each.centre, low, high) < radius * radius) {
            return true;
        }
    }
    return false;
}

/* How far a point goes from `from` before it is within `reach` of `centre`; negative if never.
 * `direction` has length 1 << 30. */
static int64_t distance_to_touch(ls_vec2 from, ls_vec2 direction, ls_vec2 centre, int64_t reach) {
    if (ls_is_within(from, centre, (ls_fix)reach)) {
        return 0;
    }
    const ls_vec2 offset = ls_vec2_sub(centre, from);
    const int64_t along = ls_vec2_dot(direction, offset).raw >> 30;
    const int64_t across = ls_vec2_cross(direction, offset).raw / (1 << 30);
    if (along < 0 || across > reach || across < -reach) {
        return -1;
    }
    int64_t distance = along - ls_wide_sqrt((ls_wide){reach * reach - across * across});
    return distance > 0 ? distance : 0;
}

static ls_vec2 point_along(ls_vec2 from, ls_vec2 direction, int64_t distance) {
    return (ls_vec2){ls_fix_saturate(from.x + direction.x * distance / (1 << 30)),
                     ls_fix_saturate(from.y + direction.y * distance / (1 << 30))};
}

ls_hit ls_movement_sweep(const ls_movement *movement, const ls_sweep *sweep,
                         const ls_body_filter *filter) {
    ls_hit hit = {.slot = LS_NO_UNIT_SLOT, .point = sweep->to};
    const ls_vec2 from = sweep->from;
    if (!sweep->over_walls) {
        const ls_terrain terrain = ls_terrain_read(movement->stage.world);
        hit.kind =
            ls_terrain_cast(&terrain, from, sweep->to, &hit.point) ? LS_HIT_NOTHING : LS_HIT_WALL;
    }
    const ls_vec2 flight = ls_vec2_sub(hit.point, from);
    const int64_t length = ls_vec2_length(flight);
    const ls_vec2 direction = {length == 0 ? 1 << 30
                                           : (ls_fix)(flight.x * (INT64_C(1) << 30) / length),
                               length == 0 ? 0 : (ls_fix)(flight.y * (INT64_C(1) << 30) / length)};
    const ls_fix radius = ls_fix_clamp(sweep->radius, 0, WIDEST_SWEEP);
    const ls_vec2 margin = {radius + 2, radius + 2};
    int64_t nearest = length;
    for (int64_t begin = 0; begin <= nearest; begin += PIECE) {
        ls_vec2 a = point_along(from, direction, begin);
        ls_vec2 b = point_along(from, direction, begin + PIECE < nearest ? begin + PIECE : nearest);
        ls_vec2 low = {ls_fix_min(a.x, b.x), ls_fix_min(a.y, b.y)};
        ls_vec2 high = {ls_fix_max(a.x, b.x), ls_fix_max(a.y, b.y)};
        visit each =
            visit_box(movement, ls_vec2_sub(low, margin), ls_vec2_add(high, margin), filter);
        while (next_body(&each)) {
            int64_t distance =
                distance_to_touch(from, direction, each.centre, radius + each.radius);
            if (distance >= 0 &&
                (distance < nearest || (distance == nearest && each.slot < hit.slot))) {
                nearest = distance;
                hit.slot = each.slot;
            }
        }
    }
    if (hit.slot != LS_NO_UNIT_SLOT) {
        hit.kind = LS_HIT_BODY;
        hit.point = point_along(from, direction, nearest);
    }
    return hit;
}
