#include "sim/rts/sandbox.h"

static ls_unit_id id_in(const ls_world *world, uint32_t slot) {
    return ls_units_read(world).ids[slot];
}

WORLD_TEST(slots_are_reused_in_the_order_emptied) {
    assert_int_equal(ls_units_add(world, 4), LS_OK);
    for (uint32_t slot = 0; slot < 3; slot++) {
        assert_int_equal(ls_unit_create(world, AT(1, 2)), slot);
    }
    assert_true(ls_unit_destroy(world, id_in(world, 2)));
    assert_true(ls_unit_destroy(world, id_in(world, 0)));
    assert_int_equal(ls_units_read(world).count, 1);
    assert_int_equal(ls_units_read(world).positions[2].x, LS_NOWHERE);
    const uint32_t expected[] = {2, 0, 3, LS_NO_UNIT_SLOT};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(ls_unit_create(world, AT(3, 4)), expected[i]);
    }
    assert_int_equal(ls_units_read(world).count, 4);
    assert_true(ls_unit_destroy(world, id_in(world, 1)));
    assert_int_equal(ls_unit_create(world, (ls_vec2){LS_NOWHERE, 0}), 1);
    assert_int_not_equal(ls_units_read(world).positions[1].x, LS_NOWHERE);
}

WORLD_TEST(a_stale_id_names_nobody) {
    ls_units_add(world, 1);
    ls_unit_id first = id_in(world, ls_unit_create(world, AT(0, 0)));
    ls_units units = ls_units_read(world);
    assert_int_equal(ls_unit_slot(&units, first), 0);
    for (int use = 2; use <= 4095; use++) {
        assert_true(ls_unit_destroy(world, id_in(world, 0)));
        assert_int_equal(ls_unit_slot(&units, (ls_unit_id){0}), LS_NO_UNIT_SLOT);
        assert_int_equal(ls_unit_create(world, AT(0, 0)), 0);
        assert_int_equal(ls_unit_slot(&units, first), LS_NO_UNIT_SLOT);
        assert_false(ls_unit_destroy(world, first));
    }
    assert_int_equal(ls_unit_slot(&units, (ls_unit_id){UINT32_MAX}), LS_NO_UNIT_SLOT);
}

WORLD_TEST(a_world_without_the_kit_gives_empty_views) {
    assert_int_equal(ls_units_read(world).slots, 0);
    assert_int_equal(ls_unit_create(world, AT(0, 0)), LS_NO_UNIT_SLOT);
    assert_false(ls_unit_destroy(world, (ls_unit_id){1}));
    ls_terrain_fill(world, 0, 0, 1, 1, 0);
    ls_terrain terrain = ls_terrain_read(world);
    assert_int_equal(ls_terrain_at(&terrain, AT(0, 0)), LS_TILE_WALL);
    assert_int_equal(ls_route_request(world, 0, AT(0, 0)), LS_ERROR_NOT_FOUND);
    assert_true(ls_routes_work(world, 1));
    ls_vision_update(world, NULL, NULL, NULL, 0);
    ls_vision vision = ls_vision_read(world);
    assert_int_equal(ls_vision_at(&vision, 0, AT(0, 0)), LS_SIGHT_UNSEEN);
}

static void add_too_many_units(ls_world *world) {
    assert_int_equal(ls_units_add(world, LS_MAX_UNITS + 1), LS_ERROR_ARGUMENT);
}

static void add_endless_terrain(ls_world *world) {
    assert_int_equal(ls_terrain_add(world, INT32_MAX, -1), LS_ERROR_ARGUMENT);
}

static void add_routes_alone(ls_world *world) {
    assert_int_equal(ls_routes_add(world, 1), LS_ERROR_ARGUMENT);
}

static void add_odd_vision(ls_world *world) {
    assert_int_equal(ls_vision_add(world, 8, 8, 3, 2), LS_ERROR_ARGUMENT);
}

static void add_crowd_alone(ls_world *world) {
    assert_null(ls_crowd_create(world, NULL));
}

static void add_odd_crowd(ls_world *world) {
    ls_units_add(world, 1);
    ls_terrain_add(world, 4, 4);
    assert_null(ls_crowd_create(world, &(ls_crowd_def){.spacing = TILES(0.3)}));
}

static void bad_sizes_fail_the_world_and_say_why(void **state) {
    (void)state;
    assert_refused(add_too_many_units, "1,048,576 units");
    assert_refused(add_endless_terrain, "1,024 tiles");
    assert_refused(add_routes_alone, "ls_terrain_add first");
    assert_refused(add_odd_vision, "cells of 1, 2, 4 or 8");
    assert_refused(add_crowd_alone, "ls_units_add");
    assert_refused(add_odd_crowd, "spacing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slots_are_reused_in_the_order_emptied),
        cmocka_unit_test(a_stale_id_names_nobody),
        cmocka_unit_test(a_world_without_the_kit_gives_empty_views),
        cmocka_unit_test(bad_sizes_fail_the_world_and_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
