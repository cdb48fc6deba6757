#include "sim/rts/field.h"
#include "support/allocator.h"

static void assert_gathered(const field *f, ls_vec2 centre, double radius, double least_apart) {
    ls_units units = units_of(f);
    int64_t least = INT64_MAX;
    for (uint32_t a = 0; a < units.slots; a++) {
        assert_in_range(ls_vec2_distance(units.positions[a], centre), 0, TILES(radius));
        for (uint32_t b = 0; b < a; b++) {
            int64_t apart = ls_vec2_distance_squared(units.positions[a], units.positions[b]).raw;
            least = apart < least ? apart : least;
        }
    }
    assert_in_range(ls_wide_sqrt((ls_wide){least}), TILES(least_apart), LS_FIX_MAX);
}

static void add_block(ls_world *world, ls_crowd *crowd, int count, ls_vec2 corner, uint32_t route) {
    for (int i = 0; i < count; i++) {
        ls_vec2 offset = {i / 40 * TILES(0.55), i % 40 * TILES(0.55)};
        uint32_t slot = ls_unit_create(world, ls_vec2_add(corner, offset));
        ls_crowd_enter(crowd, slot, SPEED);
        ls_crowd_follow(crowd, slot, route);
    }
}

static void send_one(ls_world *world, ls_crowd *crowd) {
    ls_terrain_fill(world, 20, 0, 10, HEIGHT, 1);
    ls_route_request(world, 0, AT(40.3, 10.7));
    add_block(world, crowd, 1, AT(10.3, 10.5), 0);
}

static void a_lone_unit_stops_on_its_goal_in_due_time(void **state) {
    (void)state;
    field f;
    open_field(&f, 0);
    assert_in_range(settle(&f, send_one, 500), 395, 405); /* 20 tiles, and 10 at half speed */
    assert_gathered(&f, AT(40.3, 10.7), 0, 0);
    close_field(&f);
}

static void send_through_a_gap(ls_world *world, ls_crowd *crowd) {
    ls_terrain_fill(world, 30, 0, 2, 23, LS_TILE_WALL);
    ls_terrain_fill(world, 30, 26, 2, 24, LS_TILE_WALL);
    ls_route_request(world, 0, AT(58, 25));
    add_block(world, crowd, 1000, AT(5, 14), 0);
}

static void a_crowd_passes_a_gap_and_comes_to_a_dead_stop(void **state) {
    (void)state;
    field f;
    open_field(&f, 0);
    settle(&f, send_through_a_gap, 2500);
    assert_gathered(&f, AT(58, 25), 12, 0.3);
    close_field(&f);
}

static void send_into_a_dead_end(ls_world *world, ls_crowd *crowd) {
    ls_terrain_fill(world, 20, 3, 60, 47, LS_TILE_WALL);
    ls_route_request(world, 0, AT(200, -200));
    add_block(world, crowd, 200, AT(15, 1), 0);
}

static void a_crowd_fills_a_corridor_from_its_end(void **state) {
    (void)state;
    field f;
    open_field(&f, 0);
    settle(&f, send_into_a_dead_end, 2000);
    assert_gathered(&f, AT(80, 0), 40, 0.2);
    close_field(&f);
}

static void send_head_on(ls_world *world, ls_crowd *crowd) {
    ls_route_request(world, 0, AT(65, 25));
    ls_route_request(world, 1, AT(15, 25));
    add_block(world, crowd, 200, AT(20, 14), 0);
    add_block(world, crowd, 200, AT(58, 14), 1);
}

static void crowds_that_meet_pass_each_other(void **state) {
    (void)state;
    for (ls_fix spacing = TILES(0.25); spacing <= TILES(1); spacing *= 2) {
        field f;
        open_field(&f, spacing);
        settle(&f, send_head_on, 2500);
        for (uint32_t slot = 0; slot < 400; slot++) {
            ls_vec2 goal = slot < 200 ? AT(65, 25) : AT(15, 25);
            assert_in_range(ls_vec2_distance(units_of(&f).positions[slot], goal), 0, 16 * spacing);
        }
        close_field(&f);
    }
}

static void pile_up(ls_world *world, ls_crowd *crowd) {
    for (int i = 0; i < 202; i++) {
        ls_crowd_enter(crowd, ls_unit_create(world, i < 2 ? AT(30, 25) : AT(40, 25)), SPEED);
    }
}

static void build_over_them(ls_world *world, ls_crowd *crowd) {
    (void)crowd;
    ls_terrain_fill(world, 37, 22, 6, 6, LS_TILE_WALL);
    ls_units_edit_positions(world)[0] = (ls_vec2){LS_FIX_MAX, LS_FIX_MIN};
}

static void units_on_one_point_or_in_a_wall_spread_out(void **state) {
    (void)state;
    field f;
    open_field(&f, 0);
    settle(&f, pile_up, 1500);
    assert_gathered(&f, AT(40, 25), 11, 0.2);
    settle(&f, build_over_them, 1500);
    assert_gathered(&f, AT(40, 25), 50, 0.2);
    close_field(&f);
}

static void send_nowhere(ls_world *world, ls_crowd *crowd) {
    add_block(world, crowd, 1, AT(5, 20), 1);
    add_block(world, crowd, 1, AT(5, 30), 65536);
    ls_crowd_enter(crowd, LS_NO_UNIT_SLOT, SPEED);
    ls_crowd_head(crowd, 3, 0);
}

static void without_a_route_units_rest(void **state) {
    (void)state;
    field f;
    open_field(&f, 0);
    settle(&f, send_nowhere, 25);
    assert_int_equal(units_of(&f).positions[0].x, TILES(5));
    assert_int_equal(units_of(&f).positions[1].x, TILES(5));
    close_field(&f);
}

static void charge_at_thin_walls(ls_world *world, ls_crowd *crowd) {
    for (int32_t i = 0; i <= 20; i++) {
        ls_terrain_fill(world, i, 20 - i, 1, 1, LS_TILE_WALL); /* they touch only at corners */
    }
    ls_crowd_enter(crowd, ls_unit_create(world, AT(9.5, 9.5)), 0);
    for (int i = 0; i < 500; i++) {
        uint32_t slot = ls_unit_create(world, AT(6, 6));
        ls_crowd_enter(crowd, slot, LS_FIX_MAX);
        ls_crowd_head(crowd, slot, (ls_angle)(i * 32));
    }
}

static void no_crush_forces_anyone_through_a_wall(void **state) {
    (void)state;
    field f;
    open_field(&f, TILES(1));
    f.act = charge_at_thin_walls;
    for (int turn = 0; turn < 400; turn++) {
        run_turn(&f);
    }
    ls_units units = units_of(&f);
    for (uint32_t slot = 0; slot < units.slots; slot++) {
        assert_in_range((units.positions[slot].x >> 16) + (units.positions[slot].y >> 16), 0, 19);
    }
    assert_int_equal(ls_crowd_motion(f.crowd, 0), LS_MOTION_FIXED);
    assert_int_equal(units.positions[0].x, TILES(9.5));
    assert_int_equal(ls_crowd_motion(f.crowd, 1), LS_MOTION_HEADING);
    close_field(&f);
}

static void a_move_without_its_beginning_fails_the_world(void **state) {
    (void)state;
    field f;
    ls_error error;
    open_field(&f, 0);
    run_turn(&f);
    f.forgets_to_begin = true;
    assert_int_equal(ls_timeline_advance(f.timeline, NULL, 0, &error), LS_ERROR_GAME);
    assert_contains(error.text, "needs ls_crowd_begin");
    close_field(&f);
}

static ls_result make_a_crowd(ls_allocator allocator, void *context) {
    (void)context;
    field f = {0};
    ls_error error = {0};
    f.timeline = ls_timeline_create(
        &(ls_timeline_def){.game = &FIELD_GAME, .context = &f, .allocator = allocator}, &error);
    if (f.timeline != NULL) {
        assert_non_null(f.crowd);
        ls_timeline_advance(f.timeline, NULL, 0, &error);
    }
    close_field(&f);
    return error.code;
}

static void no_memory_fails_the_world_even_if_init_ignores_it(void **state) {
    (void)state;
    fail_each_allocation(make_a_crowd, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_unit_stops_on_its_goal_in_due_time),
        cmocka_unit_test(a_crowd_passes_a_gap_and_comes_to_a_dead_stop),
        cmocka_unit_test(a_crowd_fills_a_corridor_from_its_end),
        cmocka_unit_test(crowds_that_meet_pass_each_other),
        cmocka_unit_test(units_on_one_point_or_in_a_wall_spread_out),
        cmocka_unit_test(without_a_route_units_rest),
        cmocka_unit_test(no_crush_forces_anyone_through_a_wall),
        cmocka_unit_test(a_move_without_its_beginning_fails_the_world),
        cmocka_unit_test(no_memory_fails_the_world_even_if_init_ignores_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
