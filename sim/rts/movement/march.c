#include "rts/movement/march.h"

#include "rts/movement/errand.h"

#include <assert.h>

enum {
    LEAD = 4 * LS_FIX_ONE, /* how far along its lane a member aims */
    MOST_CORNERS = 256,
    SETTLING_TURNS = 32, /* after a search, before the next that is not urgent */
    WORK_OF_A_GATE = 12,
    WORK_OF_A_MEMBER = 3
};

static uint32_t index_of(const ls_stage *stage, const ls_group *group) {
    return (uint32_t)(group - stage->state.groups);
}

static const ls_gate *gates_of(const ls_stage *stage, const ls_group *group) {
    return stage->state.gates + (size_t)index_of(stage, group) * LS_GATES;
}

static int32_t gate_count(const ls_group *group) {
    return ls_fix_min(group->gate_count, LS_GATES);
}

static ls_fix half_width(const ls_group *group) {
    return ls_fix_clamp(group->half_width, 0, LS_WIDEST_FRONTAGE);
}

static void leave(const ls_stage *stage, uint32_t slot, const ls_group *group, ls_want want) {
    ls_gait *gait = &stage->state.gaits[slot];
    ls_journey *journey = &stage->state.journeys[slot];
    gait->group = 0;
    gait->want = (uint8_t)want;
    gait->pace = ls_speed_of(&stage->state.bodies[slot]);
    journey->next = journey->count = journey->more = 0;
    if (group == NULL) {
        return;
    }
    if (want == LS_WANT_NOTHING && gait->order == LS_ORDER_POINT && group->pace != 0) {
        gait->pace = gait->pace < group->pace ? gait->pace : group->pace;
    }
    ls_vec2 point = journey->errand.point;
    journey->errand = group->errand;
    journey->errand.point = point;
    journey->errand.falls_short = 0;
}

/* ---- A member's lane ---- */

/* Where a point is along a line between two gates. */
typedef struct {
    ls_vec2 start, direction;
    ls_fix length, reached;
} leg;

static leg leg_between(const ls_stage *stage, ls_vec2 start, ls_vec2 end, ls_vec2 point) {
    ls_vec2 direction = ls_bearing_to(stage->tables, start, end).direction;
    /* Measured back from the end, where errors matter. */
    ls_fix length = ls_along(direction, ls_vec2_sub(end, start));
    return (leg){start, direction, length,
                 ls_fix_sub(length, ls_along(direction, ls_vec2_sub(end, point)))};
}

static leg lane_to(const ls_stage *stage, const ls_gate *gate, uint16_t lane, ls_vec2 point) {
    return leg_between(stage, ls_vec2_lerp(gate[-1].left, gate[-1].right, lane),
                       ls_vec2_lerp(gate->left, gate->right, lane), point);
}

static leg path_to(const ls_stage *stage, const ls_gate *gate, ls_vec2 point) {
    return leg_between(stage, gate[-1].centre, gate->centre, point);
}

static ls_fix rest_of(const leg *line) {
    return ls_fix_sub(line->length, line->reached);
}

static ls_vec2 ahead_on(const leg *line, ls_fix lead) {
    return ls_advance(line->start, line->direction,
                      ls_fix_min(ls_fix_add(line->reached, lead), line->length));
}

/* Those ahead of their row slow down, and those behind it hurry if they can. Nobody slows where
 * that would hold up a queue. */
static void keep_pace(const ls_stage *stage, uint32_t slot, const ls_group *group, bool may_slow) {
    ls_gait *gait = &stage->state.gaits[slot];
    int32_t speed = ls_speed_of(&stage->state.bodies[slot]);
    ls_fix behind = ls_fix_clamp(ls_fix_sub(gait->to_go, group->mean_to_go),
                                 may_slow ? -LS_FIX_ONE * 3 / 4 : 0, 4 * LS_FIX_ONE);
    int32_t pace = ls_fix_mul(group->pace, LS_FIX_ONE + behind / 2);
    gait->pace = (uint16_t)(group->pace == 0 ? speed : ls_fix_min(pace, speed));
}

/* Moves on to later gates while the lane beyond this one is near and in sight. */
static leg pass_gates(const ls_stage *stage, uint32_t slot, const ls_group *group, bool diverted) {
    ls_journey *journey = &stage->state.journeys[slot];
    const ls_vec2 at = stage->positions[slot];
    const ls_gate *gates = gates_of(stage, group);
    leg line = lane_to(stage, &gates[journey->gate], journey->lane, at);
    while (!diverted && journey->gate + 1 < gate_count(group) && rest_of(&line) < LEAD / 2) {
        leg next = lane_to(stage, &gates[journey->gate + 1], journey->lane, at);
        ls_vec2 beyond =
            ls_advance(next.start, next.direction, ls_fix_min(LS_FIX_ONE, next.length));
        if (!ls_is_within(at, next.start, LS_FIX_ONE / 4) &&
            !ls_is_within(at, gates[journey->gate].centre, LS_FIX_ONE / 4) &&
            !ls_way_is_clear(stage, slot, beyond)) {
            break;
        }
        journey->gate++;
        line = next;
    }
    return line;
}

bool ls_march_steer(const ls_stage *stage, uint32_t slot, bool diverted) {
    const ls_group *group = ls_group_of(stage, slot);
    ls_gait *gait = &stage->state.gaits[slot];
    ls_journey *journey = &stage->state.journeys[slot];
    if (group != NULL && gate_count(group) == 0) {
        return true;
    }
    if (group == NULL || journey->gate < 1 || journey->gate >= gate_count(group)) {
        leave(stage, slot, NULL, LS_WANT_PATH);
        return false;
    }
    const leg line = pass_gates(stage, slot, group, diverted);
    const ls_gate *gate = &gates_of(stage, group)[journey->gate];
    ls_fix to_go = ls_fix_add(gate->to_go, rest_of(&line));
    gait->to_go = ls_fix_sub(to_go, journey->setback);
    if ((gait->order == LS_ORDER_POINT ? gait->to_go : to_go) < LEAD ||
        (journey->gate + 1 == gate_count(group) && rest_of(&line) < LEAD / 2)) {
        leave(stage, slot, group, group->more ? LS_WANT_PATH : LS_WANT_NOTHING);
        if (gait->order != LS_ORDER_POINT) {
            gait->wing = journey->lane < LS_FIX_HALF ? -LS_CIRCLING : LS_CIRCLING;
        }
        return false;
    }
    const ls_vec2 in_lane = ahead_on(&line, LEAD);
    const bool lane_is_clear = ls_way_is_clear(stage, slot, in_lane);
    keep_pace(stage, slot, group,
              lane_is_clear && !ls_is_within(gate->left, gate->right, half_width(group)));
    if (lane_is_clear) {
        journey->next = journey->count;
        gait->aim = in_lane;
        return true;
    }
    if (diverted) {
        return false;
    }
    const leg path = path_to(stage, gate, stage->positions[slot]);
    const ls_vec2 on_path = ahead_on(&path, LEAD);
    const ls_vec2 others[] = {ls_vec2_lerp(in_lane, on_path, LS_FIX_HALF), on_path,
                              ahead_on(&line, LEAD / 4)};
    for (int i = 0; i < 2 + (line.reached < LS_FIX_HALF); i++) {
        if (!ls_is_within(stage->positions[slot], others[i], LS_FIX_ONE / 4) &&
            ls_way_is_clear(stage, slot, others[i])) {
            gait->aim = others[i];
            return true;
        }
    }
    ls_ask(&gait->want, LS_WANT_PATH);
    return true;
}

uint32_t ls_march_rejoin(const ls_stage *stage, uint32_t slot) {
    const ls_group *group = ls_group_of(stage, slot);
    ls_gait *gait = &stage->state.gaits[slot];
    ls_journey *journey = &stage->state.journeys[slot];
    if (journey->gate < 1 || journey->gate >= gate_count(group)) {
        leave(stage, slot, NULL, LS_WANT_PATH);
        return 0;
    }
    const ls_vec2 at = stage->positions[slot];
    const ls_gate *gate = &gates_of(stage, group)[journey->gate];
    leg line = path_to(stage, gate, at);
    line.reached = ls_fix_max(line.reached, 0);
    ls_vec2 to = ahead_on(&line, 2 * LEAD);
    if (journey->gate + 1 < gate_count(group) && rest_of(&line) < LEAD / 2) {
        to = gate[1].centre;
        journey->gate++;
    }
    ls_errand errand = {0};
    ls_path_info path = ls_errand_search(stage, LS_ORDER_POINT, &errand, &stage->state.bodies[slot],
                                         at, to, journey->waypoints, LS_WAYPOINTS);
    if (path.count == 0 || path.count > LS_WAYPOINTS || errand.excess > 4 * LEAD ||
        !ls_is_within(path.end, to, LEAD)) {
        leave(stage, slot, group, LS_WANT_PATH); /* it has lost touch */
        return path.work;
    }
    journey->next = 0;
    journey->count = (uint8_t)path.count;
    gait->aim = journey->waypoints[0];
    gait->want = LS_WANT_NOTHING;
    return path.work;
}

/* ---- The group's path ---- */

typedef struct {
    const ls_stage *stage;
    ls_group *group;
    ls_gate *gates;
    const ls_layer *layer; /* of its widest member */
    ls_fix radius;
} surveyor;

/* A point of the path, and points a little before and after it. */
typedef struct {
    ls_vec2 before, centre, after;
} station;

/* How far aside that member could pass, up to `most`. */
static ls_fix room_at(const surveyor *survey, const station *at, ls_vec2 direction, ls_fix most) {
    ls_fix room = 0;
    for (ls_fix step = most; room < most && step >= LS_FIX_ONE / 8; step /= 2) {
        ls_vec2 to = ls_advance(at->centre, direction, room + step);
        if (ls_layer_is_clear(survey->layer, at->centre, to, survey->radius) &&
            ls_layer_is_clear(survey->layer, at->before, to, survey->radius) &&
            ls_layer_is_clear(survey->layer, to, at->after, survey->radius)) {
            room += step;
        }
    }
    return room;
}

/* A gate that meets a wall on one side moves over to the other. */
static void add_gate(const surveyor *survey, const station *at, ls_vec2 heading, ls_fix to_go) {
    const ls_vec2 centre = at->centre;
    ls_group *group = survey->group;
    if (group->gate_count == LS_GATES) {
        group->more = true;
        return;
    }
    const ls_fix half = half_width(group);
    const ls_vec2 across = ls_quarter_turn(heading);
    ls_fix left = room_at(survey, at, (ls_vec2){-across.x, -across.y}, 2 * half);
    ls_fix right = room_at(survey, at, across, 2 * half);
    survey->gates[group->gate_count++] = (ls_gate){
        .left = ls_advance(centre, across, -ls_fix_min(left, ls_fix_max(half, 2 * half - right))),
        .right = ls_advance(centre, across, ls_fix_min(right, ls_fix_max(half, 2 * half - left))),
        .centre = centre,
        .to_go = to_go};
}

/* A long leg has gates near its ends too, so that the group is narrow only where it must be. */
static void lay_gates(const surveyor *survey, const ls_vec2 *corners, uint32_t count,
                      ls_fix to_go) {
    const ls_bearing_tables *tables = survey->stage->tables;
    const ls_fix taper = half_width(survey->group) + LEAD;
    ls_vec2 before = {0, 0};
    ls_vec2 behind = corners[0];
    for (uint32_t i = 0; i < count && !survey->group->more; i++) {
        ls_vec2 next = corners[i + 1 < count ? i + 1 : i];
        ls_vec2 after = ls_bearing_to(tables, corners[i], next).direction;
        ls_vec2 heading = ls_bearing_to(tables, (ls_vec2){-before.x, -before.y}, after).direction;
        ls_fix length = ls_vec2_distance(corners[i], next);
        ls_vec2 ahead = length > taper ? ls_advance(corners[i], after, taper) : next;
        add_gate(survey, &(station){behind, corners[i], ahead}, heading, to_go);
        behind = length > taper ? ls_advance(next, after, -taper) : corners[i];
        if (length > 3 * taper / 2) {
            add_gate(survey, &(station){ahead, ahead, ahead}, after, ls_fix_sub(to_go, taper));
        }
        if (length > 5 * taper / 2) {
            add_gate(survey, &(station){behind, behind, behind}, after,
                     ls_fix_sub(to_go, length - taper));
        }
        to_go = ls_fix_sub(to_go, length);
        before = after;
    }
}

/* Puts a member on the nearest leg that it could have reached. False if that is far off. */
static bool join_path(const ls_stage *stage, uint32_t slot, const ls_group *group, ls_fix lead) {
    const ls_gate *gates = gates_of(stage, group);
    const ls_vec2 at = stage->positions[slot];
    ls_journey *journey = &stage->state.journeys[slot];
    lead = ls_fix_max(lead, ls_vec2_distance(gates[0].centre, at));
    int64_t least = INT64_MAX;
    for (int32_t gate = 1;
         gate < gate_count(group) && ls_fix_sub(gates[0].to_go, gates[gate - 1].to_go) <= lead;
         gate++) {
        leg line = path_to(stage, &gates[gate], at);
        ls_fix rest = rest_of(&line);
        line.reached = ls_fix_max(line.reached, 0);
        int64_t distance = ls_vec2_distance_squared(at, ahead_on(&line, 0)).raw;
        if (distance < least) {
            least = distance;
            journey->gate = (uint16_t)gate;
            stage->state.gaits[slot].to_go =
                ls_fix_sub(ls_fix_add(gates[gate].to_go, rest), journey->setback);
        }
    }
    int64_t furthest = 3 * half_width(group) + 4 * LEAD;
    return least <= furthest * furthest;
}

static uint32_t slot_of(const ls_members *members, uint32_t index) {
    return (uint32_t)members->items[index].value;
}

/* The widest member that is narrower than `bound`, or LS_NO_UNIT_SLOT. */
static uint32_t widest_below(const ls_stage *stage, const ls_members *members, int32_t bound) {
    uint32_t widest = LS_NO_UNIT_SLOT;
    ls_fix most = 0;
    for (uint32_t i = 0; i < members->count; i++) {
        ls_fix radius = ls_radius_of(&stage->state.bodies[slot_of(members, i)]);
        if (radius > most && ls_size_of_radius(radius) < bound) {
            most = radius;
            widest = slot_of(members, i);
        }
    }
    return widest;
}

/* The path suits the widest members, unless only narrower ones can reach the goal. */
static uint32_t choose_pilot(const ls_stage *stage, const ls_group *group,
                             const ls_members *members, ls_vec2 from) {
    const uint32_t widest = widest_below(stage, members, INT32_MAX);
    for (uint32_t pilot = widest; pilot != LS_NO_UNIT_SLOT;) {
        const ls_body_record *body = &stage->state.bodies[pilot];
        uint32_t narrower = widest_below(stage, members, ls_size_of_radius(ls_radius_of(body)));
        if ((pilot == widest && narrower == LS_NO_UNIT_SLOT) ||
            ls_errand_can_be_met(stage, group->order, &group->errand, body, from)) {
            return pilot;
        }
        pilot = narrower;
    }
    return widest;
}

/* The direction from one end of a path to its first corner that is not close by. */
static ls_vec2 heading_from(const ls_stage *stage, const ls_vec2 *end, uint32_t count, int step) {
    const ls_vec2 *corner = end;
    for (; count > 1 && ls_is_within(*end, *corner, LEAD); count--) {
        corner += step;
    }
    ls_vec2 direction = step > 0 ? ls_bearing_to(stage->tables, *end, *corner).direction
                                 : ls_bearing_to(stage->tables, *corner, *end).direction;
    return direction.x == 0 && direction.y == 0 ? (ls_vec2){LS_DIRECTION_ONE, 0} : direction;
}

static void take_members_along(const ls_stage *stage, ls_group *group, const ls_members *members,
                               const surveyor *survey, ls_fix rear_to_go) {
    int64_t sum = 0;
    uint32_t staying = 0;
    uint16_t slowest = UINT16_MAX;
    for (uint32_t i = 0; i < members->count; i++) {
        const uint32_t slot = slot_of(members, i);
        const ls_body_record *body = &stage->state.bodies[slot];
        ls_gait *gait = &stage->state.gaits[slot];
        ls_journey *journey = &stage->state.journeys[slot];
        ls_fix lead = ls_fix_sub(rear_to_go, ls_fix_add(gait->to_go, journey->setback));
        journey->errand.end = group->errand.end;
        if (members->count == 1 || ls_size_of_radius(ls_radius_of(body)) > survey->layer->size ||
            !join_path(stage, slot, group, rear_to_go > 0 ? lead : 0)) {
            leave(stage, slot, group, LS_WANT_PATH);
            continue;
        }
        journey->next = journey->count = 0;
        gait->aim = stage->positions[slot]; /* having reached it, it chooses another at once */
        gait->want = LS_WANT_NOTHING;
        gait->progress = LS_PROGRESS_MOVING;
        slowest = slowest < ls_speed_of(body) ? slowest : ls_speed_of(body);
        sum += gait->to_go;
        staying++;
    }
    group->pace = group->own_pace ? 0 : slowest;
    group->mean_to_go = staying > 0 ? (ls_fix)(sum / staying) : 0;
}

/* Attackers come on a wide front, so that more of them are in range at once. */
static ls_fix frontage_of(const ls_stage *stage, const ls_group *group, const ls_members *members) {
    const ls_errand *errand = &group->errand;
    const ls_fix usual = ls_formation_frontage(stage, members);
    if (group->order == LS_ORDER_POINT) {
        return errand->extent.x > 0 ? errand->extent.x : usual;
    }
    ls_fix across_goal =
        ls_fix_add(3 * ls_range_of(errand), ls_fix_max(errand->extent.x, errand->extent.y));
    return ls_fix_clamp(across_goal, usual, ls_fix_mul(usual, 3 * LS_FIX_ONE));
}

static uint32_t search_from(const ls_stage *stage, ls_group *group, const ls_members *members,
                            ls_vec2 from, ls_fix rear_to_go) {
    const uint32_t pilot = choose_pilot(stage, group, members, from);
    const ls_body_record *body = &stage->state.bodies[pilot];
    const bool is_first = group->gate_count == 0;
    const ls_vec2 old_end = group->errand.end;
    ls_vec2 corners[MOST_CORNERS + 1] = {from};
    ls_path_info path = ls_errand_search(stage, group->order, &group->errand, body, from,
                                         group->errand.point, corners + 1, MOST_CORNERS);
    uint32_t count = 1 + (path.count < MOST_CORNERS ? path.count : MOST_CORNERS);
    uint32_t work = path.work + members->count * WORK_OF_A_MEMBER;
    if (is_first) {
        group->half_width =
            ls_formation_draw_up(stage, members, heading_from(stage, corners, count, 1), false,
                                 frontage_of(stage, group, members));
    }
    if (group->order == LS_ORDER_POINT &&
        (is_first || !ls_is_within(old_end, path.end, LS_FIX_ONE))) {
        group->heading = heading_from(stage, corners + count - 1, count, -1);
        work += ls_formation_give_places(stage, members, group);
    }
    surveyor survey = {stage, group, ls_gates_edit(stage->world, index_of(stage, group)),
                       stage->layers[pilot], ls_mover_of(body).radius};
    group->gate_count = group->more = group->want = group->age = 0;
    lay_gates(&survey, corners, count, path.length);
    take_members_along(stage, group, members, &survey, rear_to_go);
    return work + group->gate_count * (uint32_t)WORK_OF_A_GATE;
}

/* The middle of the members, or of those that are nearest to it if walls are there. */
static ls_vec2 middle_of(const ls_stage *stage, const ls_members *members) {
    assert(members->count > 0);
    int64_t x = 0;
    int64_t y = 0;
    for (uint32_t i = 0; i < members->count; i++) {
        x += stage->positions[slot_of(members, i)].x;
        y += stage->positions[slot_of(members, i)].y;
    }
    const ls_vec2 middle = {(ls_fix)(x / members->count), (ls_fix)(y / members->count)};
    uint32_t nearest = slot_of(members, 0);
    for (uint32_t i = 1; i < members->count; i++) {
        if (ls_vec2_distance_squared(stage->positions[slot_of(members, i)], middle).raw <
            ls_vec2_distance_squared(stage->positions[nearest], middle).raw) {
            nearest = slot_of(members, i);
        }
    }
    const ls_vec2 at = stage->positions[nearest];
    return ls_is_within(at, middle, 2 * LEAD) && ls_way_is_clear(stage, nearest, middle) ? middle
                                                                                         : at;
}

uint32_t ls_march_search(const ls_stage *stage, ls_group *group, const ls_members *members) {
    if (group->gate_count == 0) {
        return search_from(stage, group, members, middle_of(stage, members), 0);
    }
    /* A later path begins beside the hindmost member, so that it passes all the others. */
    uint32_t rear = slot_of(members, 0);
    ls_fix most = LS_FIX_MIN;
    for (uint32_t i = 0; i < members->count; i++) {
        const uint32_t slot = slot_of(members, i);
        ls_fix to_go =
            ls_fix_add(stage->state.gaits[slot].to_go, stage->state.journeys[slot].setback);
        rear = to_go > most ? slot : rear;
        most = ls_fix_max(most, to_go);
    }
    ls_vec2 from = stage->positions[rear];
    const int32_t gate = stage->state.journeys[rear].gate;
    if (gate >= 1 && gate < gate_count(group)) {
        leg line = path_to(stage, &gates_of(stage, group)[gate], from);
        from = ls_way_is_clear(stage, rear, ahead_on(&line, 0)) ? ahead_on(&line, 0) : from;
    }
    return search_from(stage, group, members, from, most);
}

uint32_t ls_march_detour(const ls_stage *stage, uint32_t slot, const ls_members *members) {
    ls_group *group = ls_group_of(stage, slot);
    ls_errand *errand = &group->errand;
    uint32_t work = 0;
    if (errand->detours >= LS_BARRIERS || !ls_errand_add_barrier(stage, slot, errand, &work)) {
        errand->detours = LS_BARRIERS;
        leave(stage, slot, group, LS_WANT_PATH);
        return work;
    }
    errand->detours++;
    for (uint32_t i = 0; i < members->count; i++) {
        stage->state.gaits[slot_of(members, i)].stall = 0;
    }
    return work + search_from(stage, group, members,
                              errand->barriers[errand->barrier_count - 1].before, 0);
}

uint32_t ls_march_regroup(const ls_stage *stage, ls_group *group, const ls_members *members) {
    group->want = LS_WANT_NOTHING;
    group->regrouped = true;
    ls_formation_draw_up(stage, members, group->heading, true, 2 * half_width(group));
    return members->count * WORK_OF_A_MEMBER + ls_formation_give_places(stage, members, group);
}

void ls_march_review(const ls_stage *stage, ls_group *group, ls_fix least_to_go) {
    /* Those who come out of a pass first take the front rows, before anyone leaves for its place.
     */
    if (group->order == LS_ORDER_POINT && !group->regrouped && gate_count(group) > 0 &&
        least_to_go < 3 * LEAD) {
        group->regrouped =
            ls_fix_sub(group->mean_to_go, least_to_go) < LEAD / 2 || least_to_go < LEAD + LEAD / 4;
        if (!group->regrouped) {
            ls_ask(&group->want, LS_WANT_REGROUP);
        }
    }
    group->age = (uint8_t)ls_fix_min(group->age + 1, SETTLING_TURNS);
    if (group->age < SETTLING_TURNS || group->want != LS_WANT_NOTHING || gate_count(group) == 0) {
        return;
    }
    const ls_gate *gates = gates_of(stage, group);
    int32_t gate = 0;
    while (gate + 1 < gate_count(group) && gates[gate + 1].to_go > group->mean_to_go) {
        gate++;
    }
    const leg line =
        path_to(stage, &gates[ls_fix_max(ls_fix_min(gate + 1, gate_count(group) - 1), 1)],
                gates[gate].centre);
    ls_vec2 middle = ls_advance(gates[gate].centre, line.direction,
                                ls_fix_sub(gates[gate].to_go, group->mean_to_go));
    if ((group->more && gate >= LS_GATES / 2) ||
        ls_errand_is_stale(stage, group->order, &group->errand, middle)) {
        group->want = LS_WANT_REFRESH;
    }
}
