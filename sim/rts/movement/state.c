/* Movement's regions, and the calls that only read them. */
#include "rts/movement/state.h"

static const ls_field body_fields[] = {
    LS_ID_FIELD(ls_body_record, unit, ls_unit_id),
    LS_FIELD(ls_body_record, radius, LS_TYPE_FIX),
    LS_FIELD(ls_body_record, speed, LS_TYPE_U16),
    LS_FIELD(ls_body_record, mass, LS_TYPE_U16),
    LS_FIELD(ls_body_record, team, LS_TYPE_U8),
    LS_FIELD(ls_body_record, move_class, LS_TYPE_U8),
    LS_FIELD(ls_body_record, layer, LS_TYPE_I8),
    LS_FIELD(ls_body_record, weight, LS_TYPE_U8),
    {0},
};
static const ls_field stride_fields[] = {
    LS_FIELD(ls_stride, x, LS_TYPE_I16),
    LS_FIELD(ls_stride, y, LS_TYPE_I16),
    {0},
};
static const ls_field gait_fields[] = {
    LS_FIELD(ls_gait, aim, LS_TYPE_VEC2),
    LS_STRUCT_FIELD(ls_gait, stride, ls_stride, stride_fields),
    LS_FIELD(ls_gait, bumped, LS_TYPE_U32),
    LS_FIELD(ls_gait, to_go, LS_TYPE_FIX),
    LS_FIELD(ls_gait, pace, LS_TYPE_U16),
    LS_FIELD(ls_gait, group, LS_TYPE_U16),
    LS_FIELD(ls_gait, tag, LS_TYPE_U16),
    LS_FIELD(ls_gait, order, LS_TYPE_U8),
    LS_FIELD(ls_gait, progress, LS_TYPE_U8),
    LS_FIELD(ls_gait, want, LS_TYPE_U8),
    LS_FIELD(ls_gait, flags, LS_TYPE_U8),
    LS_FIELD(ls_gait, stall, LS_TYPE_U8),
    LS_FIELD(ls_gait, squeeze, LS_TYPE_U8),
    LS_FIELD(ls_gait, side, LS_TYPE_I8),
    LS_FIELD(ls_gait, wing, LS_TYPE_I8),
    LS_FIELD(ls_gait, jostling, LS_TYPE_U8),
    LS_FIELD(ls_gait, spare, LS_TYPE_U8),
    {0},
};
static const ls_field barrier_fields[] = {
    LS_FIELD(ls_barrier, x, LS_TYPE_I16),       LS_FIELD(ls_barrier, y, LS_TYPE_I16),
    LS_FIELD(ls_barrier, width, LS_TYPE_I16),   LS_FIELD(ls_barrier, height, LS_TYPE_I16),
    LS_FIELD(ls_barrier, before, LS_TYPE_VEC2), {0},
};
static const ls_field errand_fields[] = {
    LS_FIELD(ls_errand, point, LS_TYPE_VEC2),
    LS_FIELD(ls_errand, extent, LS_TYPE_VEC2),
    LS_ID_FIELD(ls_errand, target, ls_unit_id),
    LS_FIELD(ls_errand, range, LS_TYPE_FIX),
    LS_FIELD(ls_errand, end, LS_TYPE_VEC2),
    LS_FIELD(ls_errand, excess, LS_TYPE_FIX),
    LS_FIELD(ls_errand, changes, LS_TYPE_U32),
    LS_FIELD(ls_errand, falls_short, LS_TYPE_U8),
    LS_FIELD(ls_errand, barrier_count, LS_TYPE_U8),
    LS_FIELD(ls_errand, detours, LS_TYPE_U8),
    LS_FIELD(ls_errand, spare, LS_TYPE_U8),
    LS_STRUCT_FIELD(ls_errand, barriers, ls_barrier, barrier_fields),
    {0},
};
static const ls_field journey_fields[] = {
    LS_STRUCT_FIELD(ls_journey, errand, ls_errand, errand_fields),
    LS_FIELD(ls_journey, place, LS_TYPE_VEC2),
    LS_FIELD(ls_journey, mark, LS_TYPE_VEC2),
    LS_FIELD(ls_journey, waypoints, LS_TYPE_VEC2),
    LS_FIELD(ls_journey, next, LS_TYPE_U8),
    LS_FIELD(ls_journey, count, LS_TYPE_U8),
    LS_FIELD(ls_journey, more, LS_TYPE_U8),
    LS_FIELD(ls_journey, returns, LS_TYPE_U8),
    LS_FIELD(ls_journey, lane, LS_TYPE_U16),
    LS_FIELD(ls_journey, gate, LS_TYPE_U16),
    LS_FIELD(ls_journey, beyond_reach, LS_TYPE_U8),
    LS_FIELD(ls_journey, swaps, LS_TYPE_U8),
    LS_FIELD(ls_journey, spare, LS_TYPE_U8),
    LS_FIELD(ls_journey, setback, LS_TYPE_FIX),
    {0},
};
static const ls_field gate_fields[] = {
    LS_FIELD(ls_gate, left, LS_TYPE_VEC2),
    LS_FIELD(ls_gate, right, LS_TYPE_VEC2),
    LS_FIELD(ls_gate, centre, LS_TYPE_VEC2),
    LS_FIELD(ls_gate, to_go, LS_TYPE_FIX),
    {0},
};
static const ls_field group_fields[] = {
    LS_STRUCT_FIELD(ls_group, errand, ls_errand, errand_fields),
    LS_FIELD(ls_group, heading, LS_TYPE_VEC2),
    LS_FIELD(ls_group, half_width, LS_TYPE_FIX),
    LS_FIELD(ls_group, mean_to_go, LS_TYPE_FIX),
    LS_FIELD(ls_group, pace, LS_TYPE_U16),
    LS_FIELD(ls_group, order, LS_TYPE_U8),
    LS_FIELD(ls_group, want, LS_TYPE_U8),
    LS_FIELD(ls_group, own_pace, LS_TYPE_U8),
    LS_FIELD(ls_group, gate_count, LS_TYPE_U8),
    LS_FIELD(ls_group, regrouped, LS_TYPE_U8),
    LS_FIELD(ls_group, spare, LS_TYPE_U8),
    LS_FIELD(ls_group, more, LS_TYPE_U8),
    LS_FIELD(ls_group, age, LS_TYPE_U8),
    {0},
};
static const ls_field schedule_fields[] = {
    LS_FIELD(ls_schedule, cursors, LS_TYPE_U32),
    LS_FIELD(ls_schedule, next_team, LS_TYPE_U32),
    LS_FIELD(ls_schedule, changes, LS_TYPE_U32),
    {0},
};

static const ls_region BODIES = {.name = "rts.body",
                                 .item_size = sizeof(ls_body_record),
                                 .fields = body_fields,
                                 .tracked = true};
static const ls_region GAITS = {
    .name = "rts.gait", .item_size = sizeof(ls_gait), .fields = gait_fields};
static const ls_region JOURNEYS = {
    .name = "rts.journey", .item_size = sizeof(ls_journey), .fields = journey_fields};
static const ls_region GROUPS = {
    .name = "rts.group", .item_size = sizeof(ls_group), .fields = group_fields};
static const ls_region GATES = {
    .name = "rts.group_gate", .item_size = sizeof(ls_gate), .fields = gate_fields, .tracked = true};
static const ls_region SCHEDULE = {
    .name = "rts.schedule", .item_size = sizeof(ls_schedule), .fields = schedule_fields};

ls_result ls_movement_state_add(ls_world *world, uint32_t units, uint32_t groups) {
    ls_result result = ls_world_add(world, &BODIES, units);
    result = result == LS_OK ? ls_world_add(world, &GAITS, units) : result;
    result = result == LS_OK ? ls_world_add(world, &JOURNEYS, units) : result;
    result = result == LS_OK ? ls_world_add(world, &GROUPS, groups) : result;
    result = result == LS_OK ? ls_world_add(world, &GATES, (size_t)groups * LS_GATES) : result;
    return result == LS_OK ? ls_world_add(world, &SCHEDULE, 1) : result;
}

ls_movement_state ls_movement_state_edit(ls_world *world) {
    return (ls_movement_state){.bodies = ls_world_read(world, &BODIES),
                               .gaits = ls_world_edit(world, &GAITS),
                               .journeys = ls_world_edit(world, &JOURNEYS),
                               .groups = ls_world_edit(world, &GROUPS),
                               .gates = ls_world_read(world, &GATES),
                               .schedule = ls_world_edit(world, &SCHEDULE),
                               .group_count = (uint32_t)ls_world_count(world, &GROUPS)};
}

ls_body_record *ls_body_record_edit(ls_world *world, uint32_t slot) {
    return ls_world_edit_items(world, &BODIES, slot, 1);
}

ls_gate *ls_gates_edit(ls_world *world, uint32_t group) {
    return ls_world_edit_items(world, &GATES, (size_t)group * LS_GATES, LS_GATES);
}

static const ls_body_record *find_body(const ls_world *world, const ls_units *units,
                                       uint32_t slot) {
    const ls_body_record *bodies = ls_world_read(world, &BODIES);
    bool found =
        bodies != NULL && slot < units->slots && ls_is_body_of(&bodies[slot], units->ids[slot]);
    return found ? &bodies[slot] : NULL;
}

static ls_progress progress_in(const ls_gait *gait) {
    return gait->progress <= LS_PROGRESS_LOST ? (ls_progress)gait->progress : LS_PROGRESS_IDLE;
}

ls_progress ls_body_progress(const ls_world *world, uint32_t slot) {
    ls_units units = ls_units_read(world);
    return find_body(world, &units, slot) != NULL
               ? progress_in((const ls_gait *)ls_world_read(world, &GAITS) + slot)
               : LS_PROGRESS_IDLE;
}

ls_body_status ls_body_read(const ls_world *world, uint32_t slot) {
    ls_units units = ls_units_read(world);
    const ls_body_record *body = find_body(world, &units, slot);
    if (body == NULL) {
        return (ls_body_status){0};
    }
    const ls_gait *gait = (const ls_gait *)ls_world_read(world, &GAITS) + slot;
    const ls_journey *journey = (const ls_journey *)ls_world_read(world, &JOURNEYS) + slot;
    ls_vec2 goal = gait->order == LS_ORDER_POINT ? journey->place : journey->errand.end;
    return (ls_body_status){.body = {.radius = ls_radius_of(body),
                                     .speed = ls_fix_min(body->speed, LS_MAX_BODY_SPEED),
                                     .mass = body->mass,
                                     .team = body->team % LS_MAX_TEAMS,
                                     .move_class = body->move_class,
                                     .layer = ls_layer_of(body),
                                     .ghost = body->layer < 0},
                            .order = gait->order <= LS_ORDER_UNIT ? (ls_order_kind)gait->order
                                                                  : LS_ORDER_STOP,
                            .progress = progress_in(gait),
                            .velocity = {gait->stride.x, gait->stride.y},
                            .destination = gait->flags & LS_WALKING ? goal : units.positions[slot]};
}
