/* Sight that walls and high ground block, against a ray to every cell. */
#include "sim/rts/sandbox.h"

#include <stdlib.h>

enum {
    WIDTH = 75,
    HEIGHT = 45,
    VIEWERS = 5,
    ROUNDS = 12
};

typedef struct {
    ls_vec2 position;
    int32_t range, lift;
} viewer;

/* The cells as one viewer meets them, with a rim of clear ones on the right and below. */
typedef struct {
    int32_t shift, eyes;
    uint8_t blocking[(HEIGHT + 1) * (WIDTH + 1)];
    bool low[(HEIGHT + 1) * (WIDTH + 1)];
    bool shut[3][3]; /* by the signs of y and x */
    int32_t x, y;
} scene;

static int32_t top_of(const ls_world *world, int32_t x, int32_t y) {
    ls_terrain terrain = ls_terrain_read(world);
    bool wall = x < WIDTH && y < HEIGHT && ls_terrain_at(&terrain, AT(x, y)) == LS_TILE_WALL;
    return 2 * ls_height_at(world, AT(x, y)) + wall;
}

static int32_t sign(int32_t value) {
    return (value > 0) - (value < 0);
}

static void survey(const ls_world *world, viewer who, int32_t shift, scene *seen) {
    int32_t own_x = who.position.x >> 16;
    int32_t own_y = who.position.y >> 16;
    *seen = (scene){.shift = shift,
                    .eyes = top_of(world, own_x, own_y) + 2 * who.lift,
                    .x = own_x >> shift,
                    .y = own_y >> shift};
    for (int32_t y = 0; y < HEIGHT; y++) {
        for (int32_t x = 0; x < WIDTH; x++) {
            int32_t cell = (y >> shift) * (WIDTH + 1) + (x >> shift);
            bool blocks = top_of(world, x, y) > seen->eyes;
            seen->low[cell] |= top_of(world, x, y) / 2 * 2 <= seen->eyes;
            if (x >> shift != seen->x || y >> shift != seen->y) {
                seen->blocking[cell] |= blocks ? LS_TILE_WALL : 0;
            } else if (x == own_x || y == own_y) {
                seen->shut[1 + sign(y - own_y)][1 + sign(x - own_x)] |= blocks;
            }
        }
    }
}

static bool is_lit(const scene *seen, int32_t range, int32_t x, int32_t y) {
    int32_t across = x - seen->x;
    int32_t down = y - seen->y;
    if (abs(across) > range || abs(down) > range ||
        (abs(across) >= abs(down) && seen->shut[1][1 + sign(across)]) ||
        (abs(down) >= abs(across) && seen->shut[1 + sign(down)][1])) {
        return false;
    }
    const ls_terrain cells = {.width = WIDTH + 1, .height = HEIGHT + 1, .tiles = seen->blocking};
    ls_vec2 middle = {LS_FIX_HALF, LS_FIX_HALF};
    return ls_terrain_cast(&cells, ls_vec2_add(AT(seen->x, seen->y), middle),
                           ls_vec2_add(AT(x, y), middle), NULL);
}

static bool sees(const scene *seen, int32_t range, int32_t x, int32_t y) {
    if ((x - seen->x) * (x - seen->x) + (y - seen->y) * (y - seen->y) > range * range) {
        return false;
    }
    int32_t cell = y * (WIDTH + 1) + x;
    if (seen->blocking[cell] == 0) {
        return is_lit(seen, range, x, y);
    }
    bool beside_light = false;
    for (int32_t i = 0; i < 9; i++) {
        int32_t near_x = x + i % 3 - 1;
        int32_t near_y = y + i / 3 - 1;
        beside_light |= near_x <= (WIDTH - 1) >> seen->shift &&
                        near_y <= (HEIGHT - 1) >> seen->shift &&
                        is_lit(seen, range, near_x, near_y);
    }
    return seen->low[cell] && beside_light;
}

static void roughen(ls_world *world, ls_rng *rng) {
    for (int32_t i = 0; i < 8; i++) {
        ls_rect rect = {ls_rng_between(rng, -2, WIDTH), ls_rng_between(rng, -2, HEIGHT),
                        ls_rng_between(rng, 1, 4), ls_rng_between(rng, 1, 4)};
        ls_terrain_fill(world, rect.x, rect.y, rect.width, rect.height, i < 6 ? LS_TILE_WALL : 15);
        if (i == 0) {
            rect.width *= 5;
            rect.height *= 5;
            ls_heights_fill(world, rect, (uint8_t)ls_rng_between(rng, 0, 2));
        }
    }
}

/* The viewers stand in pairs, so that some share a cell. */
static void compare_with_rays(ls_world *world, int32_t shift) {
    ls_rng *rng = ls_world_rng(world);
    ls_vec2 positions[VIEWERS];
    uint8_t teams[VIEWERS] = {0};
    uint8_t ranges[VIEWERS];
    uint8_t lifts[VIEWERS];
    for (int32_t i = 0; i < VIEWERS; i++) {
        positions[i].x = ls_rng_between(rng, 0, TILES(WIDTH) - 1);
        positions[i].y = ls_rng_between(rng, 0, TILES(HEIGHT - 1) - 1);
        positions[i] = i % 2 == 0 ? positions[i] : ls_vec2_add(positions[i - 1], AT(0, i / 2));
        ranges[i] = (uint8_t)ls_rng_between(rng, 0, 40 >> shift);
        lifts[i] = ls_rng_below(rng, 5) == 0;
    }
    ls_vision_update_blocked(world, positions, teams, ranges, lifts, VIEWERS);
    scene *scenes = calloc(VIEWERS, sizeof *scenes);
    assert_non_null(scenes);
    for (int32_t i = 0; i < VIEWERS; i++) {
        survey(world, (viewer){positions[i], ranges[i], lifts[i]}, shift, &scenes[i]);
    }
    ls_vision vision = ls_vision_read(world);
    for (int32_t y = 0; y < vision.rows; y++) {
        for (int32_t x = 0; x < vision.columns; x++) {
            bool expected = false;
            for (int32_t i = 0; i < VIEWERS; i++) {
                expected |= sees(&scenes[i], ls_fix_min(ranges[i], LS_MAX_SIGHT), x, y);
            }
            assert_int_equal(
                ls_vision_at(&vision, 0, AT(x << shift, y << shift)) == LS_SIGHT_VISIBLE, expected);
        }
    }
    free(scenes);
}

static void try_cells(ls_world *world, int32_t shift, bool heights) {
    ls_terrain_add(world, WIDTH, HEIGHT);
    ls_vision_add(world, WIDTH, HEIGHT, 1 << shift, 1);
    assert_int_equal(heights ? ls_heights_add(world) : LS_OK, LS_OK);
    for (int32_t round = 0; round < ROUNDS; round++) {
        roughen(world, ls_world_rng(world));
        for (int32_t i = 0; i < 2; i++) {
            compare_with_rays(world, shift);
        }
    }
}

WORLD_TEST(walls_alone_cast_the_shadows_that_rays_do) {
    try_cells(world, 0, false);
}

WORLD_TEST(so_do_walls_and_heights) {
    try_cells(world, 0, true);
}

WORLD_TEST(so_do_cells_of_two_tiles) {
    try_cells(world, 1, true);
}

WORLD_TEST(so_do_cells_of_four_tiles) {
    try_cells(world, 2, true);
}

WORLD_TEST(so_do_cells_of_eight_tiles) {
    try_cells(world, 3, true);
}

static bool can_see(ls_world *world, ls_vec2 from, uint8_t lift, ls_vec2 to) {
    ls_vision_update_blocked(world, &from, &(uint8_t){0}, &(uint8_t){LS_MAX_SIGHT}, &lift, 1);
    ls_vision vision = ls_vision_read(world);
    return ls_vision_at(&vision, 0, to) == LS_SIGHT_VISIBLE;
}

WORLD_TEST(high_ground_sees_down_and_over_walls_and_is_not_seen) {
    ls_terrain_add(world, 30, 10);
    ls_heights_add(world);
    ls_vision_add(world, 30, 10, 1, 1);
    ls_heights_fill(world, (ls_rect){20, 0, 10, 10}, UINT8_MAX);
    ls_terrain_fill(world, 10, 0, 2, 10, LS_TILE_WALL);
    assert_int_equal(ls_height_at(world, AT(25, 5)), LS_MAX_HEIGHT);
    assert_true(can_see(world, AT(25, 5), 0, AT(2, 5)));
    assert_false(can_see(world, AT(15, 5), 0, AT(20, 5)));
    assert_true(can_see(world, AT(15, 5), 0, AT(11, 0)));
    assert_false(can_see(world, AT(15, 5), 0, AT(9, 5)));
    assert_true(can_see(world, AT(15, 5), 1, AT(9, 5)));
    assert_true(can_see(world, AT(11, 5), 0, AT(2, 2)));
    assert_true(can_see(world, AT(2, 5), UINT8_MAX, AT(29, 5)));
    assert_false(can_see(world, (ls_vec2){LS_NOWHERE, 0}, 0, AT(0, 0)));
}

WORLD_TEST(nothing_blocks_sight_without_terrain) {
    ls_vision_update_blocked(world, &AT(1, 1), &(uint8_t){0}, &(uint8_t){1}, NULL, 1);
    ls_vision_add(world, 20, 20, 2, 1);
    assert_true(can_see(world, AT(0, 0), 0, AT(19, 19)));
}

static void add_heights_alone(ls_world *world) {
    ls_heights_add(world);
}

static void heights_need_terrain(void **state) {
    (void)state;
    assert_refused(add_heights_alone, "Heights need ls_terrain_add");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_alone_cast_the_shadows_that_rays_do),
        cmocka_unit_test(so_do_walls_and_heights),
        cmocka_unit_test(so_do_cells_of_two_tiles),
        cmocka_unit_test(so_do_cells_of_four_tiles),
        cmocka_unit_test(so_do_cells_of_eight_tiles),
        cmocka_unit_test(high_ground_sees_down_and_over_walls_and_is_not_seen),
        cmocka_unit_test(nothing_blocks_sight_without_terrain),
        cmocka_unit_test(heights_need_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
