#include "rts/movement/errand.h"

#include "rts/terrain.h"

enum {
    MOST_IN_BARRIER = 128,
    /* In the units of a search's work. */
    WORK_OF_A_SEARCH = 6,
    WORK_OF_A_BARRIER = 1000
};

static ls_vec2 nearest_in_box(ls_vec2 point, ls_vec2 low, ls_vec2 high) {
    return (ls_vec2){ls_fix_clamp(point.x, low.x, high.x), ls_fix_clamp(point.y, low.y, high.y)};
}

bool ls_goal_of(const ls_stage *stage, uint8_t order, const ls_errand *errand, ls_vec2 from,
                ls_fix radius, ls_goal *goal) {
    goal->reach = ls_range_of(errand);
    goal->lead = 0;
    if (order == LS_ORDER_FOOTPRINT) {
        ls_vec2 half = {radius, radius};
        goal->point = nearest_in_box(from, ls_vec2_sub(errand->point, half),
                                     ls_vec2_add(ls_vec2_add(errand->point, errand->extent), half));
        return true;
    }
    uint32_t target = ls_target_of(stage, errand);
    if (target == LS_NO_UNIT_SLOT) {
        return false;
    }
    goal->point = stage->positions[target];
    goal->reach += radius;
    if (ls_has_body(stage, target)) {

        ls_stride stride = stage->state.gaits[target].stride;
        goal->reach += ls_radius_of(&stage->state.bodies[target]);
        goal->lead = ls_vec2_length((ls_vec2){stride.x, stride.y});
    }
    return true;
}

static ls_path_query query_for(const ls_stage *stage, uint8_t order, const ls_errand *errand,
                               const ls_body_record *body, ls_vec2 from, ls_vec2 place) {
    ls_path_query query = {.mover = ls_mover_of(body), .from = from, .to = place};
    ls_goal goal;
    if (order == LS_ORDER_FOOTPRINT) {
        query.footprint = (ls_rect){errand->point.x >> 16, errand->point.y >> 16,
                                    errand->extent.x >> 16, errand->extent.y >> 16};
        query.range = ls_range_of(errand) - ls_range_margin(errand);
    } else if (order == LS_ORDER_UNIT &&
               ls_goal_of(stage, order, errand, from, ls_radius_of(body), &goal)) {
        query.to = goal.point;
        query.range = goal.reach - ls_range_margin(errand);
    }
    return query;
}

bool ls_errand_can_be_met(const ls_stage *stage, uint8_t order, const ls_errand *errand,
                          const ls_body_record *body, ls_vec2 from) {
    ls_path_query query = query_for(stage, order, errand, body, from, errand->point);
    return ls_paths_reach(stage->paths, &query) == LS_PATH_REACHES;
}

static bool covers(const ls_barrier *barrier, ls_vec2 point, ls_fix radius) {
    ls_vec2 low = {barrier->x * LS_FIX_ONE, barrier->y * LS_FIX_ONE};
    ls_vec2 high = {ls_fix_from_int(barrier->x + barrier->width),
                    ls_fix_from_int(barrier->y + barrier->height)};
    ls_vec2 apart = ls_vec2_sub(point, nearest_in_box(point, low, high));
    return ls_fix_abs(apart.x) <= radius && ls_fix_abs(apart.y) <= radius;
}

bool ls_errand_goes_round(const ls_errand *errand, ls_vec2 point) {
    bool covered = false;
    for (int i = 0; i < errand->barrier_count && i < LS_BARRIERS; i++) {
        covered |= covers(&errand->barriers[i], point, 0);
    }
    return covered;
}

/* A search that would begin inside a barrier begins before it instead, so as not to come out on its
 * far side. */
static void avoid_barriers(const ls_errand *errand, ls_rect *rects, ls_path_query *query) {
    query->avoid = rects;
    query->avoid_count = (uint32_t)ls_fix_min(errand->barrier_count, LS_BARRIERS);
    for (uint32_t i = 0; i < query->avoid_count; i++) {
        const ls_barrier *barrier = &errand->barriers[i];
        rects[i] = (ls_rect){barrier->x, barrier->y, barrier->width, barrier->height};
        if (covers(barrier, query->from, 0)) {
            query->from = barrier->before;
        }
    }
}

static ls_path_info find(const ls_stage *stage, const ls_path_query *query, ls_vec2 *points,
                         uint32_t capacity) {
    ls_path_info path = {0};
    if (ls_paths_find(stage->paths, query, points, capacity, &path) != LS_OK ||
        path.status == LS_PATH_NONE) {
        path = (ls_path_info){.end = query->from, .work = path.work};
    }
    path.work += WORK_OF_A_SEARCH;
    return path;
}

ls_path_info ls_errand_search(const ls_stage *stage, uint8_t order, ls_errand *errand,
                              const ls_body_record *body, ls_vec2 from, ls_vec2 place,
                              ls_vec2 *points, uint32_t capacity) {
    const ls_path_query plain = query_for(stage, order, errand, body, from, place);
    ls_path_info path = {0};
    if (errand->barrier_count > 0) {
        ls_rect rects[LS_BARRIERS];
        ls_path_query query = plain;
        avoid_barriers(errand, rects, &query);
        uint32_t backs_off = !ls_same_point(query.from, from);
        points[0] = query.from;
        path = find(stage, &query, points + backs_off, capacity - backs_off);
        path.count += backs_off;
    }
    if (path.status != LS_PATH_REACHES) {
        uint32_t work = path.work;
        errand->barrier_count = 0;
        path = find(stage, &plain, points, capacity);
        path.work += work;
    }
    errand->point = order == LS_ORDER_UNIT ? plain.to : errand->point;
    errand->end = path.end;
    errand->excess = ls_fix_sub(path.length, ls_vec2_distance(from, path.end));
    errand->changes = stage->changes;
    errand->falls_short = path.status != LS_PATH_REACHES;
    return path;
}

/* Every way that is no longer than the old one lies within an ellipse. */
static bool may_matter(const ls_errand *errand, ls_vec2 from, ls_rect edit) {
    ls_vec2 low = {ls_fix_from_int(edit.x), ls_fix_from_int(edit.y)};
    ls_vec2 high =
        ls_vec2_add(low, (ls_vec2){ls_fix_from_int(edit.width), ls_fix_from_int(edit.height)});
    ls_vec2 middle = ls_vec2_lerp(low, high, LS_FIX_HALF);
    int64_t by_way_of_it =
        (int64_t)ls_vec2_distance(from, middle) + ls_vec2_distance(middle, errand->end);
    return by_way_of_it <= (int64_t)ls_vec2_distance(from, errand->end) + errand->excess +
                               ls_vec2_distance(low, high) + 2 * LS_MAX_BODY_RADIUS;
}

bool ls_errand_is_stale(const ls_stage *stage, uint8_t order, ls_errand *errand, ls_vec2 from) {
    uint32_t target = order == LS_ORDER_UNIT ? ls_target_of(stage, errand) : LS_NO_UNIT_SLOT;
    if (target != LS_NO_UNIT_SLOT &&
        !ls_is_within(errand->point, stage->positions[target], LS_FIX_ONE) &&
        ls_vec2_distance_squared(errand->point, stage->positions[target]).raw >
            ls_vec2_distance_squared(from, errand->point).raw / 16) {
        return true;
    }
    if (errand->changes == stage->changes) {
        return false;
    }
    ls_rect edits[LS_TERRAIN_EDITS];
    uint32_t count = ls_terrain_edits_since(stage->world, errand->changes, edits);
    for (uint32_t i = 0; i < count; i++) {
        if (errand->falls_short || may_matter(errand, from, edits[i])) {
            return true;
        }
    }
    errand->changes = stage->changes;
    return false;
}

static bool bars(const ls_stage *stage, uint32_t slot, uint32_t other) {
    const ls_body_record *bodies = stage->state.bodies;
    return ls_has_body(stage, other) && bodies[other].layer == bodies[slot].layer &&
           (bodies[other].team != bodies[slot].team || bodies[other].speed == 0 ||
            stage->state.gaits[other].order == LS_ORDER_HOLD);
}

static bool is_listed(const uint32_t *slots, uint32_t count, uint32_t slot) {
    for (uint32_t i = count; i-- > 0;) {
        if (slots[i] == slot) {
            return true;
        }
    }
    return false;
}

/* The tiles under a chain of bodies that the unit cannot pass between. */
static ls_barrier barrier_from(const ls_stage *stage, uint32_t slot, uint32_t first) {
    const ls_body_record *bodies = stage->state.bodies;
    uint32_t chain[MOST_IN_BARRIER] = {first};
    ls_vec2 low = stage->positions[first];
    ls_vec2 high = low;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const ls_vec2 at = stage->positions[chain[next]];
        const ls_fix radius = ls_radius_of(&bodies[chain[next]]);
        const ls_vec2 half = {radius * 3 / 4, radius * 3 / 4};
        ls_vec2 own_low = ls_vec2_sub(at, half);
        ls_vec2 own_high = ls_vec2_add(at, half);
        low = (ls_vec2){ls_fix_min(low.x, own_low.x), ls_fix_min(low.y, own_low.y)};
        high = (ls_vec2){ls_fix_max(high.x, own_high.x), ls_fix_max(high.y, own_high.y)};
        const ls_fix reach = radius + 2 * ls_radius_of(&bodies[slot]) + LS_FIX_ONE / 8;
        uint32_t near[MOST_IN_BARRIER];
        uint32_t found =
            ls_grid_in_radius(stage->grid, at, reach + LS_MAX_BODY_RADIUS, near, MOST_IN_BARRIER);
        for (uint32_t i = 0; i < found && i < MOST_IN_BARRIER && count < MOST_IN_BARRIER; i++) {
            if (bars(stage, slot, near[i]) &&
                ls_is_within(at, stage->positions[near[i]],
                             reach + ls_radius_of(&bodies[near[i]])) &&
                !is_listed(chain, count, near[i])) {
                chain[count++] = near[i];
            }
        }
    }
    return (ls_barrier){.x = (int16_t)(low.x >> 16),
                        .y = (int16_t)(low.y >> 16),
                        .width = (int16_t)((high.x >> 16) - (low.x >> 16) + 1),
                        .height = (int16_t)((high.y >> 16) - (low.y >> 16) + 1)};
}

/* Looks straight back from the body that was met, and then ever more to each side. */
static bool find_way_back(const ls_stage *stage, uint32_t slot, uint32_t met, ls_barrier *barrier) {
    const ls_vec2 from = stage->positions[slot];
    const ls_vec2 back = ls_bearing_to(stage->tables, stage->positions[met], from).direction;
    const ls_fix radius = ls_radius_of(&stage->state.bodies[slot]);
    for (int turn = 0; turn < 9; turn++) {
        ls_vec2 direction =
            ls_vec2_rotate(back, (ls_angle)((turn + 1) / 2 * (turn % 2 ? 4096 : -4096)));
        barrier->before = from;
        for (int step = 0; step < 24 && covers(barrier, barrier->before, radius); step++) {
            barrier->before = ls_advance(barrier->before, direction, LS_FIX_HALF);
        }
        if (!covers(barrier, barrier->before, radius) &&
            ls_way_is_clear(stage, slot, barrier->before)) {
            return true;
        }
    }
    return false;
}

bool ls_errand_add_barrier(const ls_stage *stage, uint32_t slot, ls_errand *errand,
                           uint32_t *work) {
    const ls_gait *gait = &stage->state.gaits[slot];
    *work += WORK_OF_A_BARRIER;
    if (errand->barrier_count >= LS_BARRIERS || !bars(stage, slot, gait->bumped)) {
        return false;
    }
    ls_barrier *barrier = &errand->barriers[errand->barrier_count];
    *barrier = barrier_from(stage, slot, gait->bumped);
    if (!find_way_back(stage, slot, gait->bumped, barrier)) {
        return false;
    }
    errand->barrier_count++;
    ls_rect rects[LS_BARRIERS];
    ls_path_query query = query_for(stage, gait->order, errand, &stage->state.bodies[slot],
                                    barrier->before, stage->state.journeys[slot].place);
    avoid_barriers(errand, rects, &query);
    *work += WORK_OF_A_BARRIER;
    if (ls_paths_reach(stage->paths, &query) != LS_PATH_REACHES) {
        errand->barrier_count--;
        return false;
    }
    return true;
}
