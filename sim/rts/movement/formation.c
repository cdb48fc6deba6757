#include "rts/movement/formation.h"

enum {
    RETURNS = 3,
    TRIES_FOR_EACH = 24, /* places looked at for the members whose own are out of sight */
    WORK_OF_A_PLACE = 1
};

/* The side of the square that a member takes up. */
static ls_fix room_for(const ls_stage *stage, const ls_sort_item *member) {
    return ls_radius_of(&stage->state.bodies[member->value]) * 5 / 2;
}

ls_fix ls_formation_frontage(const ls_stage *stage, const ls_members *members) {
    int64_t area = 0;
    for (uint32_t i = 0; i < members->count; i++) {
        int64_t side = room_for(stage, &members->items[i]);
        area += side * side;
    }
    return ls_fix_mul(ls_wide_sqrt((ls_wide){area}), 5 * LS_FIX_ONE / 4);
}

/* Returns the row's depth. */
static ls_fix fill_row(const ls_stage *stage, const ls_members *row, ls_vec2 heading,
                       ls_fix frontage, ls_fix front) {
    ls_fix width = 0;
    ls_fix depth = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        row->items[i].key = ls_across(heading, stage->positions[row->items[i].value]);
        width += room_for(stage, &row->items[i]);
        depth = ls_fix_max(depth, room_for(stage, &row->items[i]));
    }
    ls_sort(row->items, row->scratch, row->count);
    ls_fix edge = (frontage - width) / 2;
    for (uint32_t i = 0; i < row->count; i++) {
        ls_journey *journey = &stage->state.journeys[row->items[i].value];
        ls_fix room = room_for(stage, &row->items[i]);
        journey->lane =
            (uint16_t)ls_fix_clamp(ls_fix_div(edge + room / 2, frontage), 0, UINT16_MAX);
        journey->setback = ls_fix_add(front, depth / 2);
        edge += room;
    }
    return depth;
}

ls_fix ls_formation_draw_up(const ls_stage *stage, const ls_members *members, ls_vec2 heading,
                            bool under_way, ls_fix frontage) {
    frontage = ls_fix_clamp(frontage, LS_FIX_ONE / 4, LS_WIDEST_FRONTAGE);
    ls_sort_item *items = members->items;
    for (uint32_t i = 0; i < members->count; i++) {
        int64_t size = ls_size_of_radius(ls_radius_of(&stage->state.bodies[items[i].value]));
        const uint64_t slot = items[i].value;
        items[i].key = under_way ? (int64_t)stage->state.gaits[slot].to_go +
                                       stage->state.journeys[slot].setback
                                 : (size << 32) - ls_along(heading, stage->positions[slot]);
    }
    ls_sort(items, members->scratch, members->count);
    ls_fix depth = 0;
    for (uint32_t first = 0, end = 0; first < members->count; first = end) {
        ls_fix width = 0;
        do {
            width += room_for(stage, &items[end++]);
        } while (end < members->count && width + room_for(stage, &items[end]) / 2 <= frontage);
        ls_members row = {items + first, members->scratch, end - first};
        depth = ls_fix_add(depth, fill_row(stage, &row, heading, frontage, depth));
    }
    for (uint32_t i = 0; i < members->count; i++) {
        stage->state.journeys[items[i].value].setback -= depth / 2;
    }
    return frontage / 2;
}

static bool is_in_sight(const ls_stage *stage, uint64_t slot, ls_vec2 centre, ls_vec2 place) {
    const ls_layer *layer = stage->layers[slot];
    const ls_fix radius = ls_mover_of(&stage->state.bodies[slot]).radius;
    return ls_layer_fits(layer, place, radius) && ls_layer_is_clear(layer, centre, place, radius);
}

/* Further places, in rings around the rows. */
typedef struct {
    ls_vec2 centre, heading;
    ls_fix half_width, half_depth; /* of the rows */
    ls_fix ring;
    uint32_t angle, tries;
} overflow;

static bool find_overflow(const ls_stage *stage, overflow *rings, const ls_sort_item *member,
                          ls_vec2 *place) {
    const ls_fix room = room_for(stage, member);
    for (; rings->tries > 0; rings->tries--) {
        uint32_t step = (uint32_t)ls_fix_max(ls_fix_div(room, rings->ring) * 7 / 44, 1);
        if (rings->angle + step > UINT16_MAX) {
            rings->angle = 0;
            rings->ring = ls_fix_add(rings->ring, room);
            continue;
        }
        ls_vec2 offset = ls_vec2_scale(ls_vec2_from_angle((ls_angle)rings->angle), rings->ring);
        rings->angle += step;
        *place = ls_vec2_add(rings->centre, offset);
        if ((ls_fix_abs(ls_along(rings->heading, offset)) >= rings->half_depth + room ||
             ls_fix_abs(ls_across(rings->heading, offset)) >= rings->half_width + room / 2) &&
            is_in_sight(stage, member->value, rings->centre, *place)) {
            return true;
        }
    }
    return false;
}

uint32_t ls_formation_give_places(const ls_stage *stage, const ls_members *members,
                                  const ls_group *group) {
    const ls_vec2 heading = {ls_fix_clamp(group->heading.x, -LS_DIRECTION_ONE, LS_DIRECTION_ONE),
                             ls_fix_clamp(group->heading.y, -LS_DIRECTION_ONE, LS_DIRECTION_ONE)};
    const ls_vec2 centre = group->errand.end;
    const ls_fix half_width = ls_fix_clamp(group->half_width, 0, LS_WIDEST_FRONTAGE);
    const uint32_t tries = TRIES_FOR_EACH * members->count;
    overflow rings = {centre, heading, half_width, .tries = tries};
    for (uint32_t i = 0; i < members->count; i++) {
        ls_fix setback = ls_fix_abs(stage->state.journeys[members->items[i].value].setback);
        rings.half_depth = ls_fix_clamp(setback, rings.half_depth, LS_MAX_MAP_SIZE * LS_FIX_ONE);
    }
    rings.ring = ls_fix_max(ls_fix_min(half_width, rings.half_depth), LS_FIX_ONE);
    for (uint32_t i = 0; i < members->count; i++) {
        const ls_sort_item *member = &members->items[i];
        ls_journey *journey = &stage->state.journeys[member->value];
        ls_vec2 place = ls_advance(centre, heading, ls_fix_neg(journey->setback));
        place = ls_advance(place, ls_quarter_turn(heading),
                           ls_fix_mul(2 * half_width, journey->lane) - half_width);
        bool found = members->count > 1 && (is_in_sight(stage, member->value, centre, place) ||
                                            find_overflow(stage, &rings, member, &place));
        /* Those for whom there is no room gather as near as they can. */
        journey->place = found ? place : group->errand.point;
        journey->returns = found ? RETURNS : 0;
        journey->beyond_reach = found && group->errand.falls_short;
    }
    return (members->count + (tries - rings.tries) / 2) * WORK_OF_A_PLACE;
}
