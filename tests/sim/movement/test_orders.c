/* Orders, one case at a time. */
#include "sim/movement/play.h"

static const scene empty = {.name = "empty"};
static const squad first = {0, 1};

#define DEED(name) static void name(arena *field)

static ls_progress progress(const arena *field, uint32_t slot) {
    return ls_body_progress(field->world, slot);
}

DEED(send_east) {
    arena_spawn(field, SPOT(1050, 3250), soldier(0));
    arena_order(field, first, to_point(SPOT(5050, 3250)));
    expect(field, progress(field, 0) == LS_PROGRESS_WAITING);
}

DEED(stop_first) {
    arena_order(field, first, (ls_order){.kind = LS_ORDER_STOP});
}

SCENE_TEST(a_unit_walks_at_its_speed_and_ends_on_the_point, empty, 1) {
    act(field, send_east);
    expect(field, progress(field, 0) == LS_PROGRESS_MOVING);
    play(field, 400);
    expect(field, is_near(field, 0, SPOT(1050 + 9 * 400, 3250), CM(20)));
    const ls_body_status status = ls_body_read(field->world, 0);
    expect(field, status.order == LS_ORDER_POINT && status.destination.x == CM(5050));
    expect(field, ls_fix_abs(status.velocity.x - CM(9)) < 32 && status.body.mass == 23);
    play_out(field, 50);
    expect(field,
           progress(field, 0) == LS_PROGRESS_ARRIVED && is_near(field, 0, SPOT(5050, 3250), CM(2)));
}

SCENE_TEST(a_stopped_unit_stands_at_once, empty, 1) {
    act(field, send_east);
    play(field, 20);
    const ls_vec2 at = arena_position(field, 0);
    act(field, stop_first);
    play(field, 20);
    expect(field, progress(field, 0) == LS_PROGRESS_IDLE && is_near(field, 0, at, 0));
}

DEED(flood) {
    ls_terrain_fill(field->world, 0, 0, ARENA_SIZE, ARENA_SIZE, 2);
}

SCENE_TEST(costly_tiles_slow_a_unit, empty, 1) {
    act(field, flood);
    act(field, send_east);
    play(field, 100);
    expect(field, is_near(field, 0, SPOT(1350, 3250), CM(5)));
}

DEED(build_long_wall) {
    arena_wall(field, 30, 4, 1, 60);
}

DEED(breach_wall) {
    arena_clear(field, 30, 31, 1, 3);
}

DEED(send_squad_east) {
    const ls_body body = soldier(0);
    field->squads[0] =
        arena_muster(field, SPOT(1050, 3250), 1 + (uint32_t)field->seed * 8, &body, 1);
    arena_order(field, field->squads[0], to_point(SPOT(5050, 3250)));
}

/* From afar, so not by bumping into it. */
SCENE_TEST(a_path_is_mended_when_a_wall_goes_up, empty, 2) {
    act(field, send_squad_east);
    act(field, build_long_wall);
    play(field, 120);
    expect(field, ls_body_read(field->world, 0).velocity.y < -CM(4));
    play_out(field, 1100);
    expect(field, all_are(field, field->squads[0], LS_PROGRESS_ARRIVED));
}

SCENE_TEST(a_path_is_shortened_when_a_wall_falls, empty, 2) {
    act(field, build_long_wall);
    act(field, send_squad_east);
    play(field, 10);
    act(field, breach_wall);
    play_out(field, 620); /* the long way takes 770 */
    expect(field, all_are(field, field->squads[0], LS_PROGRESS_ARRIVED));
}

DEED(dig_river) {
    ls_ground_fill(field->world, (ls_rect){30, 0, 3, ARENA_SIZE}, LS_GROUND_WATER);
}

SCENE_TEST(an_unreachable_goal_takes_units_as_near_as_they_can_go, empty, 3) {
    act(field, dig_river);
    act(field, send_squad_east);
    play_out(field, 400);
    expect(field, all_are(field, field->squads[0], LS_PROGRESS_UNREACHABLE));
    expect(field, all_are_near(field, field->squads[0], SPOT(2950, 3250),
                               field->seed == 0 ? CM(60) : CM(500)));
}

DEED(send_all_classes) {
    ls_ground_fill(field->world, (ls_rect){30, 10, 3, 2}, LS_GROUND_GATE(1));
    arena_spawn(field, SPOT(1000, 3000), soldier(0));
    arena_spawn(field, SPOT(1000, 3200), soldier(1));
    arena_spawn(field, SPOT(1000, 3400),
                (ls_body){.speed = CM(9), .move_class = LS_CLASS_AIR, .layer = 1});
    arena_spawn(field, SPOT(1000, 3600),
                (ls_body){.speed = CM(9), .move_class = LS_CLASS_LAND | LS_CLASS_WATER});
    arena_order(field, (squad){0, 4}, to_point(SPOT(5000, 3200)));
}

SCENE_TEST(each_class_and_team_goes_its_own_way, empty, 1) {
    act(field, dig_river);
    act(field, send_all_classes);
    play_out(field, 900);
    expect(field, progress(field, 0) == LS_PROGRESS_UNREACHABLE);
    expect(field, all_are(field, (squad){1, 3}, LS_PROGRESS_ARRIVED));
}

DEED(send_wide_and_narrow) {
    arena_wall(field, 30, 0, 1, ARENA_SIZE);
    arena_clear(field, 30, 20, 1, 1);
    const ls_body bodies[] = {engine(0), soldier(0), soldier(0), soldier(0)};
    arena_order(field, arena_muster(field, SPOT(1000, 3200), 4, bodies, 4),
                to_point(SPOT(5000, 3200)));
}

SCENE_TEST(a_group_leaves_behind_one_that_is_too_wide, empty, 2) {
    act(field, send_wide_and_narrow);
    play_out(field, 800);
    expect(field,
           progress(field, 0) == LS_PROGRESS_UNREACHABLE && arena_position(field, 0).x > CM(2800));
    expect(field, all_are(field, (squad){1, 3}, LS_PROGRESS_ARRIVED));
}

static void set_up_switchbacks(arena *field) {
    for (int32_t x = 8; x < 120; x += 3) {
        arena_wall(field, x, x % 2 ? 0 : 3, 1, 5);
    }
    arena_wall(field, 0, 8, 128, 1);
    const ls_body body = {.radius = CM(30), .speed = CM(30)};
    field->squads[0] = arena_muster(field, SPOT(400, 400), 1 + (uint32_t)field->seed * 8, &body, 1);
    arena_order(field, field->squads[0], to_point(SPOT(12400, 400)));
}

static const scene switchbacks = {"switchbacks", set_up_switchbacks, .size = 128};

SCENE_TEST(a_path_may_have_more_corners_than_are_stored, switchbacks, 2) {
    play_out(field, 2000);
    expect(field, all_are(field, field->squads[0], LS_PROGRESS_ARRIVED));
    expect(field, all_are_near(field, field->squads[0], SPOT(12400, 400), CM(300)));
}

DEED(stand_by_wall) {
    arena_wall(field, 30, 0, 1, ARENA_SIZE);
    for (int i = 0; i < 6; i++) {
        ls_body body = i == 0 ? engine(0) : soldier(0);
        arena_spawn(field, (ls_vec2){CM(3000) - body.radius, CM(2900 + 130 * i)}, body);
    }
}

DEED(build_over) {
    arena_wall(field, 24, 26, 6, 12);
}

/* The nearest open ground is across the wall. */
SCENE_TEST(a_unit_that_is_built_over_comes_out_on_its_own_side, empty, 1) {
    act(field, stand_by_wall);
    play(field, 20);
    act(field, build_over);
    settle(field, 200);
    for (uint32_t slot = 0; slot < 6; slot++) {
        expect(field, arena_position(field, slot).x < CM(3000));
    }
}

DEED(start_chase) {
    arena_wall(field, 20, 20, 2, 24);
    arena_spawn(field, SPOT(500, 3200), rider(0));
    arena_spawn(field, SPOT(3000, 3200), soldier(1));
    arena_order(field, first,
                (ls_order){.kind = LS_ORDER_UNIT,
                           .target = arena_id(field, 1),
                           .range = CM(200) * (int)field->seed});
}

DEED(flee) {
    arena_order(field, (squad){1, 1}, to_point(SPOT(6000, 200)));
}

DEED(kill_second) {
    ls_unit_destroy(field->world, arena_id(field, 1));
    arena_spawn(field, arena_position(field, 0), soldier(0)); /* takes its slot */
}

SCENE_TEST(a_unit_follows_its_target_until_that_is_lost, empty, 2) {
    const ls_fix reach = CM(75) + ls_fix_max(CM(200) * (int)field->seed, LS_TOUCHING);
    act(field, start_chase);
    play_out(field, 300);
    expect(field,
           progress(field, 0) == LS_PROGRESS_ARRIVED && is_near(field, 0, SPOT(3000, 3200), reach));
    act(field, flee);
    int in_range = 0;
    for (int turn = 0; turn < 400; turn++) {
        play(field, 1);
        in_range += progress(field, 0) == LS_PROGRESS_ARRIVED;
        expect(field, is_near(field, 0, arena_position(field, 1), reach + CM(100)));
    }
    expect(field, in_range > 40);
    expect(field, is_near(field, 0, SPOT(6000, 200), CM(1200)));
    act(field, kill_second);
    expect(field, progress(field, 0) == LS_PROGRESS_LOST);
}

DEED(line_up_obstacles) {
    const ls_body bodies[] = {{CM(30), CM(9), .layer = 1, .team = 1},
                              {CM(30), CM(9), .ghost = true, .team = 1},
                              {CM(30), CM(9), .mass = 5000},
                              {CM(30), 0, .mass = 1},
                              {CM(30), CM(9), .mass = 1}};
    for (int i = 0; i < 5; i++) {
        arena_spawn(field, SPOT(1500 + 500 * i, 3250), bodies[i]);
    }
}

SCENE_TEST(only_a_light_friend_is_moved_by_a_walker, empty, 1) {
    act(field, send_east);
    act(field, line_up_obstacles);
    play(field, 130);
    expect(field, arena_position(field, 0).y == CM(3250)); /* straight through two */
    play_out(field, 400);
    for (uint32_t slot = 1; slot < 6; slot++) {
        expect(field, is_near(field, slot, SPOT(1000 + 500 * slot, 3250), CM(5)) == (slot < 5));
    }
}

static void set_up_flood_of_orders(arena *field) {
    arena_wall(field, 30, 4, 1, 60);
    for (int i = 0; i < 301; i++) {
        arena_spawn(field, SPOT(200 + i % 20 * 100, 2000 + i / 20 * 100), soldier(i == 300));
    }
}

static void order_everyone_afresh(arena *field) {
    arena_order_each(field, (squad){0, 300}, to_point(SPOT(5000, 3200 + field->turn)));
    if (field->turn == 5) {
        arena_order(field, (squad){300, 1}, to_point(SPOT(5000, 3200)));
    } else if (field->turn == 10) {
        arena_clear(field, 30, 30, 1, 8);
    }
}

static void searches_are_limited_and_shared_fairly(void **state) {
    (void)state;
    const scene plot = {"flood", set_up_flood_of_orders, order_everyone_afresh, 0, 0};
    arena field = {.plot = &plot, .def.work = 200};
    ls_error error;
    assert_int_equal(arena_open(&field, &error), LS_OK);
    bool served[300] = {false};
    for (int turn = 0; turn < 80; turn++) {
        play(&field, 1);
        assert_in_range(arena_count(&field, (squad){0, 300}, LS_PROGRESS_MOVING), 1, 40);
        for (uint32_t slot = 0; slot < 300; slot++) {
            served[slot] |= progress(&field, slot) == LS_PROGRESS_MOVING;
        }
        assert_true(turn < 5 || progress(&field, 300) == LS_PROGRESS_MOVING);
    }
    assert_null(memchr(served, false, sizeof served));
    /* Its path was refreshed too, and now leads through the breach. */
    assert_true(ls_body_read(field.world, 300).velocity.y > -CM(3));
    arena_close(&field);
}

static void set_up_two_squads(arena *field) {
    const ls_body body = soldier(0);
    arena_wall(field, 30, 4, 1, 60);
    for (int i = 0; i < 2; i++) {
        field->squads[i] = arena_muster(field, SPOT(2000, 1000 + 1500 * i), 40, &body, 1);
        arena_order(field, field->squads[i], to_point(SPOT(4000, 1000 + 1500 * i)));
    }
}

static void a_group_shares_one_search_if_the_table_has_room(void **state) {
    (void)state;
    const scene plot = {.name = "two_squads", .set_up = set_up_two_squads};
    arena field = {.plot = &plot, .def = {.groups = 1, .work = 1}};
    ls_error error;
    assert_int_equal(arena_open(&field, &error), LS_OK);
    play(&field, 3);
    assert_true(all_are(&field, field.squads[0], LS_PROGRESS_MOVING));
    assert_in_range(arena_count(&field, field.squads[1], LS_PROGRESS_MOVING), 1, 2);
    play_out(&field, 2000);
    assert_true(all_are(&field, (squad){0, 80}, LS_PROGRESS_ARRIVED));
    arena_close(&field);
}

DEED(pass_bad_values) {
    ls_movement *movement = field->movement;
    const ls_body bad[] = {{.radius = LS_MIN_BODY_RADIUS - 1},
                           {.radius = LS_MAX_BODY_RADIUS + 1},
                           {.radius = -1},
                           {.speed = -1},
                           {.speed = LS_MAX_BODY_SPEED + 1},
                           {.team = LS_MAX_TEAMS},
                           {.layer = LS_MAX_LAYERS}};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_int_equal(ls_body_set(movement, 0, &bad[i]), LS_ERROR_ARGUMENT);
    }
    assert_int_equal(ls_body_set(movement, 1, &(ls_body){0}), LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_body_set(movement, LS_NO_UNIT_SLOT, &(ls_body){0}), LS_ERROR_NOT_FOUND);
    const uint32_t slots[] = {0, 1, ARENA_UNITS, LS_NO_UNIT_SLOT};
    assert_int_equal(ls_movement_order(movement, slots, 4, &(ls_order){.kind = (ls_order_kind)7}),
                     LS_ERROR_ARGUMENT);
    assert_int_equal(ls_movement_order(movement, slots, 4, &(ls_order){.kind = LS_ORDER_FOOTPRINT}),
                     LS_ERROR_ARGUMENT);
    assert_int_equal(ls_movement_order(movement, slots, 4, &(ls_order){.kind = LS_ORDER_UNIT}),
                     LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_movement_order(movement, slots + 1, 3, &(ls_order){.kind = LS_ORDER_HOLD}),
                     LS_OK);
    assert_int_equal(ls_body_read(field->world, LS_NO_UNIT_SLOT).body.radius, 0);
    arena_order(field, first, to_point(SPOT(5050, 3250)));
    assert_int_equal(progress(field, 0), LS_PROGRESS_MOVING); /* the same order again */
}

SCENE_TEST(bad_values_change_nothing, empty, 1) {
    act(field, send_east);
    act(field, pass_bad_values);
    play_out(field, 460);
    expect(field, is_near(field, 0, SPOT(5050, 3250), CM(2)) &&
                      ls_body_read(field->world, 0).body.radius == CM(30));
}

DEED(reuse_slot_without_body) {
    ls_unit_destroy(field->world, arena_id(field, 0));
    assert_int_equal(ls_unit_create(field->world, SPOT(500, 500)), 0);
}

SCENE_TEST(a_new_unit_inherits_nothing_from_its_slot, empty, 1) {
    act(field, send_east);
    act(field, reuse_slot_without_body);
    play(field, 10);
    expect(field,
           is_near(field, 0, SPOT(500, 500), 0) && ls_body_read(field->world, 0).body.radius == 0);
    expect(field, progress(field, 0) == LS_PROGRESS_IDLE);
}

DEED(freeze_first) {
    ls_body_set(field->movement, 0, &(ls_body){.radius = CM(30)});
}

DEED(order_first_home) {
    arena_order(field, first, to_point(SPOT(100, 100)));
}

SCENE_TEST(a_body_without_speed_reaches_nothing, empty, 1) {
    act(field, send_east);
    act(field, freeze_first);
    const ls_vec2 at = arena_position(field, 0);
    play(field, 5);
    act(field, order_first_home);
    expect(field, progress(field, 0) == LS_PROGRESS_UNREACHABLE && is_near(field, 0, at, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unit_walks_at_its_speed_and_ends_on_the_point),
        cmocka_unit_test(a_stopped_unit_stands_at_once),
        cmocka_unit_test(costly_tiles_slow_a_unit),
        cmocka_unit_test(a_path_is_mended_when_a_wall_goes_up),
        cmocka_unit_test(a_path_is_shortened_when_a_wall_falls),
        cmocka_unit_test(an_unreachable_goal_takes_units_as_near_as_they_can_go),
        cmocka_unit_test(each_class_and_team_goes_its_own_way),
        cmocka_unit_test(a_group_leaves_behind_one_that_is_too_wide),
        cmocka_unit_test(a_path_may_have_more_corners_than_are_stored),
        cmocka_unit_test(a_unit_that_is_built_over_comes_out_on_its_own_side),
        cmocka_unit_test(a_unit_follows_its_target_until_that_is_lost),
        cmocka_unit_test(only_a_light_friend_is_moved_by_a_walker),
        cmocka_unit_test(searches_are_limited_and_shared_fairly),
        cmocka_unit_test(a_group_shares_one_search_if_the_table_has_room),
        cmocka_unit_test(bad_values_change_nothing),
        cmocka_unit_test(a_new_unit_inherits_nothing_from_its_slot),
        cmocka_unit_test(a_body_without_speed_reaches_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
