#include "sim/movement/scenes.h"

ls_body soldier(uint8_t team) {
    return (ls_body){.radius = CM(30), .speed = CM(9), .team = team};
}

ls_body rider(uint8_t team) {
    return (ls_body){.radius = CM(45), .speed = CM(14), .team = team};
}

ls_body engine(uint8_t team) {
    return (ls_body){.radius = CM(90), .speed = CM(7), .team = team};
}

static ls_vec2 near(arena *field, int32_t x, int32_t y, int32_t spread) {
    x += arena_between(field, -spread, spread);
    y += arena_between(field, -spread, spread);
    return SPOT(x, y);
}

static squad army(arena *field, ls_vec2 centre, uint32_t count, uint8_t team, uint32_t kinds) {
    ls_body bodies[23];
    for (uint32_t i = 0; i < 23; i++) {
        bodies[i] = i == 11 && kinds > 2      ? engine(team)
                    : i % 4 == 1 && kinds > 1 ? rider(team)
                                              : soldier(team);
    }
    return arena_muster(field, centre, count, bodies, 23);
}

/* A group for an even seed, and one by one for an odd one. */
static void send(arena *field, squad units, ls_order order) {
    if (field->seed % 2 == 0) {
        arena_order(field, units, order);
    } else {
        arena_order_each(field, units, order);
    }
}

static void set_up_open_march(arena *field) {
    field->squads[0] = army(field, near(field, 1200, 2000, 400), 70, 0, 3);
    arena_order(field, field->squads[0], to_point(SPOT(5000, 4000)));
}

static void divide(arena *field, int32_t thickness, int32_t gap) {
    arena_wall(field, 30, 0, thickness, ARENA_SIZE);
    arena_clear(field, 30, 31, thickness, gap);
}

static void set_up_gap_march(arena *field) {
    divide(field, 2, 2 + (int32_t)(field->seed % 2));
    field->squads[0] = army(field, near(field, 1400, 3200, 700), 80, 0, 3);
    arena_order(field, field->squads[0], to_point(SPOT(5000, 3200)));
}

static void set_up_maze_march(arena *field) {
    for (int i = 0; i < 36; i++) {
        int32_t x = 4 + i % 6 * 10 + arena_between(field, -2, 2);
        int32_t y = 4 + i / 6 * 10 + arena_between(field, -2, 2);
        int32_t width = arena_between(field, 1, 7);
        arena_wall(field, x, y, width, 8 - width);
    }
    arena_clear(field, 0, 0, 14, 14);
    arena_clear(field, 53, 53, 6, 6);
    field->squads[0] = army(field, SPOT(700, 700), 60, 0, 2);
    send(field, field->squads[0], to_point(SPOT(5600, 5600)));
}

static void change_sides(arena *field, uint32_t count, uint8_t other_team, uint32_t kinds) {
    field->squads[0] = army(field, near(field, 1400, 3200, 150), count, 0, kinds);
    field->squads[1] = army(field, near(field, 5200, 3200, 150), count, other_team, kinds);
    send(field, field->squads[0], to_point(SPOT(5400, 3200)));
    send(field, field->squads[1], to_point(SPOT(1000, 3200)));
}

static void set_up_crossing(arena *field) {
    change_sides(field, field->seed % 5 == 4 ? 1 : 60, 0, 3);
}

static void set_up_narrow_pass(arena *field) {
    divide(field, 8, 1 + (int32_t)(field->seed % 3));
    change_sides(field, (uint32_t)arena_between(field, 1, 30), 0, 2);
}

static void set_up_enemy_pass(arena *field) {
    divide(field, 8, 1);
    change_sides(field, 20, 1, 1);
}

static void set_up_idle_plug(arena *field) {
    divide(field, 4, 2);
    field->squads[0] = army(field, near(field, 1400, 3200, 500), 20, 0, 2);
    field->squads[1] = army(field, SPOT(2600, 3200), 60, 0, 1);
    for (int i = 0; i < 18; i++) {
        arena_spawn(field, SPOT(3030 + i / 3 * 65, 3135 + i % 3 * 65), soldier(0));
    }
    field->squads[1].count += 18;
    send(field, field->squads[0], to_point(SPOT(5000, 3200)));
}

/* The holders are enemies or friends, and leave gaps of nearly a soldier's width. */
static void set_up_held_gap(arena *field) {
    divide(field, 2, 4);
    field->squads[0] = army(field, near(field, 1600, 3200, 500), 60, 0, 3);
    field->squads[1] = (squad){60, 4};
    for (int i = 0; i < 4; i++) {
        arena_spawn(field, SPOT(3100, 3140 + i * 107), soldier(field->seed % 4 < 2));
    }
    arena_order(field, field->squads[1], (ls_order){.kind = LS_ORDER_HOLD});
    send(field, field->squads[0], to_point(SPOT(5000, 3200)));
}

static void set_up_second_gap(arena *field) {
    set_up_held_gap(field);
    arena_clear(field, 30, 8, 2, 3);
}

static void set_up_siege(arena *field) {
    arena_wall(field, 40, 30, 4, 4);
    field->squads[0] = army(field, near(field, 1400, 3200, 900), 22, 0, 1);
    send(field, field->squads[0],
         (ls_order){.kind = LS_ORDER_FOOTPRINT, .footprint = {40, 30, 4, 4}});
}

static void attack_engine(arena *field, uint32_t count, ls_fix range) {
    field->squads[0] = army(field, near(field, 1400, 3200, 900), count, 0, 1);
    field->squads[1] = (squad){arena_spawn(field, SPOT(4200, 3200), engine(1)), 1};
    send(field, field->squads[0],
         (ls_order){.kind = LS_ORDER_UNIT, .target = arena_id(field, count), .range = range});
}

static void set_up_mobbing(arena *field) {
    attack_engine(field, 24, 0);
}

static void set_up_volley(arena *field) {
    attack_engine(field, 50, CM(600));
}

static void set_up_rally(arena *field) {
    field->squads[0] = army(field, near(field, 1400, 3200, 600), 100, 0, 3);
    arena_order_each(field, field->squads[0], to_point(SPOT(4000, 3200)));
}

static void set_up_pile(arena *field) {
    field->squads[0] = army(field, SPOT(3200, 3200), 150, 0, 3);
    for (uint32_t slot = 0; slot < 150; slot++) {
        ls_units_edit_positions(field->world)[slot] = SPOT(3200, 3200);
    }
}

static const ls_rect DEPOTS[] = {{8, 8, 4, 4}, {50, 10, 3, 3}, {30, 52, 4, 4}, {30, 28, 2, 2}};

static void set_up_errands(arena *field) {
    for (int i = 0; i < 4; i++) {
        arena_wall(field, DEPOTS[i].x, DEPOTS[i].y, DEPOTS[i].width, DEPOTS[i].height);
    }
    field->squads[0] = army(field, SPOT(2000, 3000), 100, 0, 2);
    field->squads[1] = army(field, SPOT(4800, 3600), 40, 1, 3);
}

/* Buildings stand on a lattice, so there is always a way between them. */
static void run_errands(arena *field) {
    for (uint32_t slot = 0; slot < field->squads[0].count; slot++) {
        ls_progress progress = ls_body_progress(field->world, slot);
        if (progress == LS_PROGRESS_IDLE || progress == LS_PROGRESS_ARRIVED) {
            ls_order order = {.kind = LS_ORDER_FOOTPRINT,
                              .footprint = DEPOTS[arena_between(field, 0, 3)]};
            ls_movement_order(field->movement, &slot, 1, &order);
        }
    }
    if (field->turn % 200 == 0) {
        arena_order(field, field->squads[1], to_point(near(field, 3200, 3200, 2800)));
    }
    if (field->turn % 10 == 0) {
        int32_t x = 16 + 6 * arena_between(field, 0, 4);
        int32_t y = 4 + 6 * arena_between(field, 0, 7);
        if (x != 28 || y != 28) {
            ls_terrain_fill(field->world, x, y, 4, 4,
                            arena_between(field, 0, 1) ? LS_TILE_WALL : 0);
        }
    }
}

#define SCENE(title) const scene title = {.name = #title, .set_up = set_up_##title}
SCENE(open_march);
SCENE(gap_march);
SCENE(maze_march);
SCENE(crossing);
SCENE(narrow_pass);
SCENE(idle_plug);
SCENE(held_gap);
SCENE(second_gap);
SCENE(enemy_pass);
SCENE(siege);
SCENE(mobbing);
SCENE(volley);
SCENE(rally);
SCENE(pile);
const scene errands = {.name = "errands", .set_up = set_up_errands, .each_turn = run_errands};
