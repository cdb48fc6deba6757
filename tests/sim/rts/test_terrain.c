#include "sim/rts/sandbox.h"

WORLD_TEST(fills_are_cut_to_the_map) {
    ls_terrain_add(world, 6, 4);
    ls_terrain_fill(world, -5, 2, 7, INT32_MAX, 3);
    ls_terrain_fill(world, 5, INT32_MIN, INT32_MAX, INT32_MIN, 9);
    ls_terrain_fill(world, 5, 0, INT32_MAX, 1, 16);
    ls_terrain_fill(world, 0, 3, 1, 1, 3);
    const uint8_t expected[4][6] = {{[5] = LS_TILE_WALL}, {0}, {3, 3}, {3, 3}};
    ls_terrain terrain = ls_terrain_read(world);
    assert_memory_equal(terrain.tiles, expected, sizeof expected);
    assert_int_equal(terrain.changes, 2);
    assert_int_equal(ls_terrain_at(&terrain, (ls_vec2){-1, 0}), LS_TILE_WALL);
    assert_int_equal(ls_terrain_at(&terrain, AT(0, 4)), LS_TILE_WALL);
}

static void assert_hits(const ls_terrain *terrain, ls_vec2 from, ls_vec2 to, ls_vec2 expected) {
    ls_vec2 hit;
    assert_false(ls_terrain_cast(terrain, from, to, &hit));
    assert_memory_equal(&hit, &expected, sizeof hit);
}

WORLD_TEST(rays_stop_at_the_first_wall) {
    ls_terrain_add(world, 10, 10);
    ls_terrain_fill(world, 5, 4, 1, 1, LS_TILE_WALL);
    ls_terrain_fill(world, 4, 5, 1, 1, LS_TILE_WALL);
    ls_terrain terrain = ls_terrain_read(world);
    assert_true(ls_terrain_cast(&terrain, AT(1, 1), AT(1, 1), NULL));
    assert_hits(&terrain, AT(1, 2.5), AT(9, 6.5), AT(5, 4.5));
    assert_hits(&terrain, AT(9, 4.5), AT(0, 4.5), AT(6, 4.5));
    assert_hits(&terrain, AT(2.5, 2.5), AT(7.5, 7.5), AT(5, 5));
    assert_hits(&terrain, AT(7.5, 7.5), AT(2.5, 2.5), AT(5, 5));
    assert_hits(&terrain, AT(1, 1), (ls_vec2){LS_FIX_MIN, TILES(1)}, AT(0, 1));
    assert_hits(&terrain, AT(-9, 1), AT(1, 1), AT(-9, 1));
}

/* By separating axes: the boxes overlap, and the tile has corners on both sides of the line. */
static bool crosses(ls_vec2 from, ls_vec2 to, int32_t x, int32_t y) {
    int sides = 0;
    for (int corner = 0; corner < 4; corner++) {
        ls_vec2 offset = ls_vec2_sub(AT(x + (corner & 1), y + (corner >> 1)), from);
        sides |= ls_vec2_cross(ls_vec2_sub(to, from), offset).raw < 0 ? 1 : 2;
    }
    return sides == 3 && ls_fix_min(from.x, to.x) >> 16 <= x &&
           ls_fix_max(from.x, to.x) >> 16 >= x && ls_fix_min(from.y, to.y) >> 16 <= y &&
           ls_fix_max(from.y, to.y) >> 16 >= y;
}

WORLD_TEST(sight_matches_a_test_of_every_wall) {
    enum {
        SIZE = 16
    };
    ls_rng *rng = ls_world_rng(world);
    ls_terrain_add(world, SIZE, SIZE);
    for (int i = 0; i < 20; i++) {
        int32_t tile = ls_rng_between(rng, 0, SIZE * SIZE - 1);
        ls_terrain_fill(world, tile % SIZE, tile / SIZE, 1, 1, LS_TILE_WALL);
    }
    ls_terrain terrain = ls_terrain_read(world);
    for (int ray = 0; ray < 5000; ray++) {
        ls_vec2 ends[2];
        for (int i = 0; i < 2; i++) {
            ends[i].x = ls_rng_between(rng, 0, TILES(SIZE) - 1);
            ends[i].y = ls_rng_between(rng, 0, TILES(SIZE) - 1);
        }
        bool clear = true;
        for (int32_t tile = 0; tile < SIZE * SIZE; tile++) {
            clear &=
                terrain.tiles[tile] == 0 || !crosses(ends[0], ends[1], tile % SIZE, tile / SIZE);
        }
        assert_int_equal(ls_terrain_cast(&terrain, ends[0], ends[1], NULL), clear);
    }
}

WORLD_TEST(points_are_moved_into_the_open) {
    ls_terrain_add(world, 10, 10);
    ls_terrain_fill(world, 2, 2, 5, 5, LS_TILE_WALL);
    ls_terrain terrain = ls_terrain_read(world);
    ls_vec2 points[] = {AT(1.25, 1), AT(4.25, 4.5), {LS_FIX_MIN, LS_FIX_MAX}};
    const ls_vec2 expected[] = {AT(1.25, 1), AT(1.5, 4.5), {0, TILES(10) - 1}};
    assert_false(ls_terrain_find_open(&terrain, &points[1], 2));
    for (size_t i = 0; i < 3; i++) {
        assert_true(ls_terrain_find_open(&terrain, &points[i], INT32_MAX));
    }
    assert_memory_equal(points, expected, sizeof points);
    ls_terrain_fill(world, 0, 0, 10, 10, LS_TILE_WALL);
    assert_false(ls_terrain_find_open(&terrain, &points[0], INT32_MAX));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_are_cut_to_the_map),
        cmocka_unit_test(rays_stop_at_the_first_wall),
        cmocka_unit_test(sight_matches_a_test_of_every_wall),
        cmocka_unit_test(points_are_moved_into_the_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
