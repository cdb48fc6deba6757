#include "sim/movement/scenes.h"

/* Mostly on the map, but now and then any value at all. */
static ls_fix coordinate(arena *field) {
    const int32_t width = ls_terrain_read(field->world).width;
    const int32_t kind = arena_between(field, 0, 49);
    return kind == 0   ? arena_between(field, LS_FIX_MIN, LS_FIX_MAX)
           : kind == 1 ? (arena_between(field, 0, 1) ? LS_FIX_MIN : LS_FIX_MAX)
                       : arena_between(field, -LS_FIX_ONE, ls_fix_from_int(width + 1));
}

static ls_vec2 any_point(arena *field) {
    const ls_fix x = coordinate(field);
    return (ls_vec2){x, coordinate(field)};
}

static ls_rect any_rect(arena *field) {
    const ls_vec2 corner = any_point(field);
    const bool huge = arena_between(field, 0, 99) == 0;
    const int32_t width = huge ? INT32_MAX : arena_between(field, 0, 5);
    return (ls_rect){corner.x >> 16, corner.y >> 16, width, arena_between(field, 0, 5)};
}

static ls_body any_body(arena *field) {
    static const uint8_t classes[] = {0, 0, 0, 0, LS_CLASS_LAND | LS_CLASS_WATER, LS_CLASS_AIR};
    ls_body body = {0};
    body.radius =
        arena_between(field, LS_MIN_BODY_RADIUS,
                      arena_between(field, 0, 19) == 0 ? LS_MAX_BODY_RADIUS : LS_FIX_HALF);
    body.speed = ls_fix_clamp(arena_between(field, -CM(2), CM(52)), 0, LS_MAX_BODY_SPEED);
    body.speed >>= arena_between(field, 0, 2);
    body.mass =
        (uint16_t)(arena_between(field, 0, 9) == 0 ? arena_between(field, 1, UINT16_MAX) : 0);
    body.team = (uint8_t)(arena_between(field, 0, 5) == 0);
    body.move_class = classes[arena_between(field, 0, 5)];
    body.layer = body.move_class == LS_CLASS_AIR;
    body.ghost = arena_between(field, 0, 29) == 0;
    return body;
}

static uint32_t any_slot(arena *field) {
    return (uint32_t)arena_between(field, 0, (int32_t)ls_units_read(field->world).slots - 1);
}

static void give_any_order(arena *field) {
    static const ls_order_kind kinds[] = {LS_ORDER_STOP,  LS_ORDER_HOLD,  LS_ORDER_POINT,
                                          LS_ORDER_POINT, LS_ORDER_POINT, LS_ORDER_FOOTPRINT,
                                          LS_ORDER_UNIT,  LS_ORDER_UNIT};
    ls_order order = {.kind = kinds[arena_between(field, 0, 7)]};
    order.point = any_point(field);
    order.footprint = any_rect(field);
    order.target = arena_id(field, any_slot(field));
    order.range = coordinate(field) / 16;
    order.frontage = arena_between(field, 0, 1) ? coordinate(field) : 0;
    order.own_pace = arena_between(field, 0, 3) == 0;
    squad units = {any_slot(field), 1};
    if (order.kind >= LS_ORDER_POINT && arena_between(field, 0, 5) == 0) {
        units.count = (uint32_t)arena_between(field, 0, 60);
    }
    arena_order(field, units, order);
}

static void edit_terrain(arena *field) {
    static const uint8_t costs[] = {0, 0, 0, 3, LS_TILE_WALL, LS_TILE_WALL};
    const ls_rect tiles = any_rect(field);
    if (arena_between(field, 0, 4) == 0) {
        ls_ground_fill(field->world, tiles,
                       arena_between(field, 0, 1) ? LS_GROUND_WATER : LS_GROUND_GATE(0));
    } else {
        ls_terrain_fill(field->world, tiles.x, tiles.y, tiles.width, tiles.height,
                        costs[arena_between(field, 0, 5)]);
    }
}

static void spawn_any(arena *field) {
    const ls_vec2 at = any_point(field);
    arena_spawn(field, at, any_body(field));
}

/* The answers go into the world, so that its checksum covers them. */
static void ask(arena *field) {
    uint32_t found[8];
    ls_sweep sweep = {.from = any_point(field)};
    sweep.to = any_point(field);
    sweep.radius = coordinate(field) / 64;
    sweep.over_walls = arena_between(field, 0, 1);
    const ls_hit hit = ls_movement_sweep(field->movement, &sweep, NULL);
    uint64_t sum = (uint64_t)hit.slot + (uint32_t)hit.point.x + (uint32_t)hit.point.y;
    sum += ls_bodies_in_radius(field->movement, sweep.from, sweep.radius, NULL, found, 8);
    sum += ls_bodies_in_box(field->movement, sweep.from, sweep.to, NULL, found, 8);
    sum += ls_bodies_on_footprint(field->movement, any_rect(field), NULL);
    sum += (uint32_t)ls_body_read(field->world, any_slot(field)).destination.x;
    ls_world_rng(field->world)->state[0] += sum;
}

static void set_up(arena *field) {
    for (int i = 0; i < 60; i++) {
        edit_terrain(field);
    }
    for (uint32_t i = 0; i < field->plot->capacity; i++) {
        spawn_any(field);
    }
}

static void each_turn(arena *field) {
    for (uint32_t i = 0; i < field->plot->capacity / 200; i++) {
        give_any_order(field);
    }
    ask(field);
    const uint32_t slot = any_slot(field);
    const ls_body body = any_body(field);
    switch (arena_between(field, 0, 9)) {
    case 0:
        edit_terrain(field);
        break;
    case 1:
        ls_unit_destroy(field->world, arena_id(field, slot));
        break;
    case 2:
        spawn_any(field);
        break;
    case 3:
        ls_body_set(field->movement, slot, &body);
        break;
    case 4:
        if (arena_id(field, slot).bits != 0) {
            const ls_vec2 to = any_point(field);
            ls_units_edit_positions(field->world)[slot] = to;
        }
        break;
    default:
        break;
    }
}

const scene bedlam = {"bedlam", set_up, each_turn, .capacity = 200, .size = 40};
const scene great_bedlam = {"great_bedlam", set_up, each_turn, .capacity = 2400, .size = 90};
