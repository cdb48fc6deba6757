#include "sim/rts/sandbox.h"

enum {
    SIZE = 64
};

static void add_map(ls_world *world) {
    ls_terrain_add(world, SIZE, SIZE);
    assert_int_equal(ls_routes_add(world, 3), LS_OK);
}

static int finish_work(ls_world *world, uint32_t tiles) {
    int turns = 1;
    while (!ls_routes_work(world, tiles)) {
        assert_in_range(++turns, 0, 1000);
    }
    return turns;
}

/* The time that it takes to follow route 0 to its goal's tile, in tiles of open ground. */
static double time_from(const ls_world *world, ls_vec2 at) {
    ls_terrain terrain = ls_terrain_read(world);
    double time = 0;
    for (ls_angle heading; ls_route_way(world, 0, at, &heading) != LS_WAY_GOAL;) {
        assert_int_equal(ls_route_way(world, 0, at, NULL), LS_WAY_FOUND);
        ls_vec2 step = ls_vec2_scale(ls_vec2_from_angle(heading), TILES(0.125));
        if ((at.x + step.x) >> 16 != at.x >> 16 && (at.y + step.y) >> 16 != at.y >> 16) {
            step.y = 0; /* one edge at a time */
        }
        at = ls_vec2_add(at, step);
        assert_int_not_equal(ls_terrain_at(&terrain, at), LS_TILE_WALL);
        time += 0.125 * (ls_terrain_at(&terrain, at) + 1);
        assert_true(time < 16 * SIZE * SIZE);
    }
    return time;
}

WORLD_TEST(open_ground_is_crossed_in_a_straight_line) {
    add_map(world);
    ls_vec2 goal = AT(32.5, 32.5);
    ls_route_request(world, 0, goal);
    finish_work(world, UINT32_MAX);
    /* Eight directions would be up to 8% longer. */
    for (int angle = 0; angle < 65536; angle += 500) {
        ls_vec2 start = ls_vec2_add(goal, ls_vec2_rotate(AT(30, 0), (ls_angle)angle));
        assert_true(time_from(world, start) < 30 * 1.01);
    }
}

WORLD_TEST(dear_ground_is_skirted_only_when_that_is_quicker) {
    add_map(world);
    ls_terrain_fill(world, 30, 25, 4, 10, LS_MAX_TILE_COST);
    ls_route_request(world, 0, AT(50.5, 30.5));
    finish_work(world, 500);
    assert_true(time_from(world, AT(10.5, 30.5)) < 43);
    ls_terrain_fill(world, 30, 2, 4, 62, 1);
    finish_work(world, 500);
    assert_true(time_from(world, AT(10.5, 30.5)) < 45);
}

WORLD_TEST(every_tile_of_a_random_map_leads_home_or_is_cut_off) {
    add_map(world);
    ls_rng *rng = ls_world_rng(world);
    for (int32_t tile = 0; tile < SIZE * SIZE; tile++) {
        uint32_t roll = ls_rng_below(rng, 40);
        ls_terrain_fill(world, tile % SIZE, tile / SIZE, 1, 1, (uint8_t)(roll < 28 ? roll : 0));
    }
    ls_terrain_fill(world, 28, 28, 8, 8, 0);
    ls_route_request(world, 0, AT(32, 32));
    finish_work(world, 100);
    ls_terrain terrain = ls_terrain_read(world);
    int cut_off = 0;
    for (int32_t tile = 0; tile < SIZE * SIZE; tile++) {
        int32_t y = tile / SIZE;
        ls_vec2 at = AT(tile % SIZE + 0.5, y + 0.5);
        if (ls_route_way(world, 0, at, NULL) != LS_WAY_UNREACHABLE) {
            time_from(world, at);
        } else if (terrain.tiles[tile] != LS_TILE_WALL) {
            cut_off++;
            for (int side = 0; side < 4; side++) {
                ls_vec2 beside = ls_vec2_add(at, ls_vec2_from_angle((ls_angle)(side << 14)));
                assert_int_equal(ls_route_way(world, 0, beside, NULL), LS_WAY_UNREACHABLE);
            }
        }
    }
    assert_in_range(cut_off, 1, 400);
}

WORLD_TEST(work_goes_by_count_and_in_the_order_asked) {
    add_map(world);
    ls_route_request(world, 2, AT(1, 1));
    ls_route_request(world, 0, AT(1, 1));
    ls_angle heading;
    assert_false(ls_routes_work(world, 0));
    assert_int_equal(ls_route_way(world, 2, AT(3, 1), &heading), LS_WAY_PENDING);
    assert_int_equal(heading, LS_ANGLE_HALF);
    assert_false(ls_routes_work(world, 256));
    assert_int_equal(ls_route_way(world, 2, AT(3, 1), NULL), LS_WAY_FOUND);
    assert_int_equal(ls_route_way(world, 2, AT(30, 1), NULL), LS_WAY_PENDING);
    assert_int_equal(ls_route_way(world, 0, AT(3, 1), NULL), LS_WAY_PENDING);
    assert_in_range(finish_work(world, 256), 2 * SIZE * SIZE / 256 - 1, 2 * SIZE * SIZE / 256 + 2);

    assert_int_equal(ls_route_way(world, 1, AT(3, 1), NULL), LS_WAY_NONE);
    assert_int_equal(ls_route_request(world, 3, AT(1, 1)), LS_ERROR_NOT_FOUND);
    ls_route_release(world, 2);
    assert_int_equal(ls_route_way(world, 2, AT(3, 1), NULL), LS_WAY_NONE);
}

WORLD_TEST(routes_follow_walls_that_come_and_go) {
    add_map(world);
    ls_route_request(world, 0, (ls_vec2){LS_FIX_MAX, TILES(10)});
    ls_routes_work(world, 3000); /* the wall comes behind the wave, in the middle of the work */
    ls_terrain_fill(world, 50, 0, 1, SIZE, LS_TILE_WALL);
    finish_work(world, 300);
    assert_int_equal(ls_route_way(world, 0, AT(5, 10), NULL), LS_WAY_UNREACHABLE);
    ls_terrain_fill(world, 50, 60, 1, 1, 0);
    assert_int_equal(ls_route_way(world, 0, AT(5, 10), NULL), LS_WAY_PENDING);
    finish_work(world, 300);
    assert_in_range((int)time_from(world, AT(5, 10)), 118, 123);
    ls_terrain_fill(world, 60, 8, 4, 5, LS_TILE_WALL); /* on the goal */
    finish_work(world, 300);
    assert_in_range((int)time_from(world, AT(5, 10)), 110, 129);
}

static ls_vec2 middle_of(int32_t tile) {
    int32_t y = tile / SIZE;
    return AT(tile % SIZE + 0.5, y + 0.5);
}

/* Follows route 0 until it points into a wall. */
static ls_vec2 dead_end_from(const ls_world *world, ls_vec2 at) {
    ls_terrain terrain = ls_terrain_read(world);
    for (int steps = 0; steps < 4 * SIZE; steps++) {
        ls_angle heading;
        assert_int_equal(ls_route_way(world, 0, at, &heading), LS_WAY_UNREACHABLE);
        ls_vec2 side = ls_vec2_from_angle((ls_angle)((heading + 0x2000) & 0xc000));
        if (ls_terrain_at(&terrain, ls_vec2_add(at, side)) == LS_TILE_WALL) {
            return at;
        }
        at = ls_vec2_add(at, side);
    }
    fail_msg("the flow goes round in a circle");
    return at;
}

/* Walls cut the map into rooms of 7 by 7, so the nearest tile of each is known. */
WORLD_TEST(each_part_that_is_cut_off_leads_to_its_nearest_tile) {
    add_map(world);
    for (int32_t line = 7; line < SIZE; line += 8) {
        ls_terrain_fill(world, line, 0, 1, SIZE, LS_TILE_WALL);
        ls_terrain_fill(world, 0, line, SIZE, 1, LS_TILE_WALL);
    }
    ls_vec2 goal = AT(10.5, 51.5);
    ls_route_request(world, 0, goal);
    finish_work(world, 50);
    for (int32_t tile = 0; tile < SIZE * SIZE; tile++) {
        ls_vec2 room = middle_of(tile & ~(7 * SIZE + 7));
        ls_vec2 nearest = {ls_fix_clamp(goal.x, room.x, room.x + TILES(6)),
                           ls_fix_clamp(goal.y, room.y, room.y + TILES(6))};
        if (tile % 8 != 7 && tile / SIZE % 8 != 7 && ls_vec2_distance(nearest, goal) != 0) {
            assert_int_equal(ls_vec2_distance(dead_end_from(world, middle_of(tile)), nearest), 0);
        }
    }
}

WORLD_TEST(new_and_stale_routes_take_turns) {
    add_map(world);
    ls_route_request(world, 0, AT(60, 10));
    ls_route_request(world, 1, AT(60, 10));
    finish_work(world, UINT32_MAX);
    ls_terrain_fill(world, 30, 0, 1, SIZE, LS_TILE_WALL);
    /* Orders come faster than they can be worked out. */
    for (int turn = 0; turn < 12; turn++) {
        ls_route_request(world, 2, AT(1, 1));
        ls_routes_work(world, SIZE * SIZE / 4);
    }
    assert_int_equal(ls_route_way(world, 0, AT(5, 10), NULL), LS_WAY_UNREACHABLE);
    assert_int_equal(ls_route_way(world, 1, AT(5, 10), NULL), LS_WAY_UNREACHABLE);
    /* And so do buildings. */
    ls_route_request(world, 2, AT(1, 1));
    for (int turn = 0; turn < 12; turn++) {
        ls_terrain_fill(world, 40, turn, 1, 1, LS_TILE_WALL);
        ls_routes_work(world, SIZE * SIZE / 4);
    }
    assert_int_equal(ls_route_way(world, 2, AT(29, 63), NULL), LS_WAY_FOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_ground_is_crossed_in_a_straight_line),
        cmocka_unit_test(dear_ground_is_skirted_only_when_that_is_quicker),
        cmocka_unit_test(every_tile_of_a_random_map_leads_home_or_is_cut_off),
        cmocka_unit_test(work_goes_by_count_and_in_the_order_asked),
        cmocka_unit_test(routes_follow_walls_that_come_and_go),
        cmocka_unit_test(each_part_that_is_cut_off_leads_to_its_nearest_tile),
        cmocka_unit_test(new_and_stale_routes_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
