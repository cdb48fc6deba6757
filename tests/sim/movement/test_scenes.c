/* Crowds, over several seeds. Every turn of play also checks that nobody is in a wall or has sunk
 * into an enemy or a holder. */
#include "sim/movement/play.h"

#include <stdlib.h>

/* MOVEMENT_SEEDS multiplies them, for a longer search. */
static uint64_t seeds(uint64_t usual) {
    const char *factor = getenv("MOVEMENT_SEEDS");
    return usual * (factor != NULL ? strtoul(factor, NULL, 10) : 1);
}

static void expect_arrival(arena *field, int squad_index, ls_vec2 goal, int turns) {
    play_out(field, turns);
    settle(field, 500);
    expect(field, all_are(field, field->squads[squad_index], LS_PROGRESS_ARRIVED));
    expect(field, all_are_near(field, field->squads[squad_index], goal, CM(1100)));
}

static ls_fix rightmost(const arena *field, squad units) {
    ls_fix most = 0;
    for (uint32_t slot = units.first; slot < units.first + units.count; slot++) {
        most = ls_fix_max(most, arena_position(field, slot).x);
    }
    return most;
}

/* The riders alone would be there in half the time. */
SCENE_TEST(a_group_keeps_its_formation_and_pace, open_march, seeds(4)) {
    const squad army = field->squads[0];
    play(field, 400);
    ls_vec2 before[ARENA_UNITS] = {{0}};
    for (uint32_t slot = 0; slot < army.count; slot++) {
        before[slot] = arena_position(field, slot);
    }
    play(field, 60);
    uint32_t in_step = 0;
    for (uint32_t slot = 0; slot < army.count; slot++) {
        ls_fix walked = ls_vec2_distance(before[slot], arena_position(field, slot));
        in_step += walked > 60 * CM(7) * 3 / 4 && walked < 60 * CM(7) * 9 / 8;
    }
    expect(field, in_step >= army.count * 9 / 10);
    expect(field, all_are_near(field, army, arena_position(field, 0), CM(1500)));
    expect_arrival(field, 0, SPOT(5000, 4000), 450);
    expect(field, arena_closest(field) >= 100);
}

SCENE_TEST(an_army_passes_a_gap, gap_march, seeds(4)) {
    expect_arrival(field, 0, SPOT(5000, 3200), 1600);
}

SCENE_TEST(an_army_finds_its_way_among_walls, maze_march, seeds(4)) {
    expect_arrival(field, 0, SPOT(5600, 5600), 1800);
}

SCENE_TEST(opposing_armies_get_past, crossing, seeds(5)) {
    expect_arrival(field, 0, SPOT(5400, 3200), 1000);
    expect_arrival(field, 1, SPOT(1000, 3200), 0);
}

SCENE_TEST(opposing_streams_get_past_in_a_narrow_pass, narrow_pass, seeds(12)) {
    expect_arrival(field, 0, SPOT(5400, 3200), 1200);
    expect_arrival(field, 1, SPOT(1000, 3200), 0);
}

SCENE_TEST(idle_friends_step_aside, idle_plug, seeds(4)) {
    expect_arrival(field, 0, SPOT(5000, 3200), 900);
    expect(field, all_are(field, field->squads[1], LS_PROGRESS_IDLE));
}

static void dismiss_holders(arena *field) {
    for (uint32_t slot = field->squads[1].first; slot < ls_units_read(field->world).slots; slot++) {
        ls_unit_destroy(field->world, arena_id(field, slot));
    }
}

SCENE_TEST(holders_block_a_gap_until_they_are_gone, held_gap, seeds(4)) {
    play_out(field, 700);
    play(field, 300); /* with a fresh try */
    play_out(field, 300);
    expect(field, all_are(field, field->squads[0], LS_PROGRESS_STUCK));
    expect(field, rightmost(field, field->squads[0]) < CM(3100));
    act(field, dismiss_holders);
    play(field, 300);
    expect_arrival(field, 0, SPOT(5000, 3200), 900);
}

SCENE_TEST(those_who_are_blocked_find_another_way, second_gap, seeds(4)) {
    play(field, 1000);
    expect_arrival(field, 0, SPOT(5000, 3200), 1200);
}

SCENE_TEST(enemies_do_not_pass_through_each_other, enemy_pass, seeds(4)) {
    play(field, 700);
    play_out(field, 300);
    const ls_fix front = rightmost(field, field->squads[0]);
    for (uint32_t i = 0; i < field->squads[1].count; i++) {
        expect(field, arena_position(field, field->squads[1].first + i).x > front);
    }
    expect(field, all_are(field, (squad){0, 40}, LS_PROGRESS_STUCK));
}

SCENE_TEST(attackers_spread_round_a_building, siege, seeds(8)) {
    play_out(field, 900);
    expect(field,
           arena_count(field, field->squads[0], LS_PROGRESS_ARRIVED) >= field->squads[0].count - 1);
    expect(field, arena_closest(field) >= 75);
    for (uint32_t slot = 0; slot < field->squads[0].count; slot++) {
        ls_vec2 off = ls_vec2_sub(arena_position(field, slot), SPOT(4200, 3200));
        ls_fix gap = ls_fix_max(ls_fix_abs(off.x), ls_fix_abs(off.y)) - CM(230);
        expect(field, gap <= LS_TOUCHING + 2 ||
                          ls_body_progress(field->world, slot) != LS_PROGRESS_ARRIVED);
    }
}

/* Thirteen fit round it. */
SCENE_TEST(attackers_ring_a_unit_and_the_rest_are_told, mobbing, seeds(4)) {
    play_out(field, 1000);
    const uint32_t arrived = arena_count(field, field->squads[0], LS_PROGRESS_ARRIVED);
    expect(field, arrived >= 10 && arrived <= 13);
    expect(field, arrived + arena_count(field, field->squads[0], LS_PROGRESS_STUCK) ==
                      field->squads[0].count);
    expect(field, is_near(field, field->squads[1].first, SPOT(4200, 3200), 0));
}

SCENE_TEST(archers_form_an_arc_within_range, volley, seeds(4)) {
    play_out(field, 1200);
    expect(field, all_are(field, field->squads[0], LS_PROGRESS_ARRIVED));
    expect(field, all_are_near(field, field->squads[0], SPOT(4200, 3200), CM(721)));
    for (uint32_t slot = 0; slot < field->squads[0].count; slot++) {
        expect(field, !is_near(field, slot, SPOT(4200, 3200), CM(650)));
    }
}

SCENE_TEST(units_sent_to_one_point_gather_round_it, rally, seeds(4)) {
    expect_arrival(field, 0, SPOT(4000, 3200), 700);
    expect(field, all_are_near(field, field->squads[0], SPOT(4000, 3200), CM(900)));
}

SCENE_TEST(a_pile_comes_apart_and_stops, pile, seeds(4)) {
    settle(field, 600);
}

/* Only the army is ever in a worker's way for long. */
SCENE_TEST(workers_keep_going_while_buildings_rise_and_fall, errands, seeds(2)) {
    bool arrived[ARENA_UNITS] = {false};
    for (int turn = 0; turn < 1500; turn++) {
        play(field, 1);
        for (uint32_t slot = 0; slot < field->squads[0].count; slot++) {
            ls_progress progress = ls_body_progress(field->world, slot);
            expect(field, progress != LS_PROGRESS_WAITING && progress != LS_PROGRESS_UNREACHABLE);
            arrived[slot] |= progress == LS_PROGRESS_ARRIVED;
        }
    }
    for (uint32_t slot = 0; slot < field->squads[0].count; slot++) {
        expect(field, arrived[slot]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_keeps_its_formation_and_pace),
        cmocka_unit_test(an_army_passes_a_gap),
        cmocka_unit_test(an_army_finds_its_way_among_walls),
        cmocka_unit_test(opposing_armies_get_past),
        cmocka_unit_test(opposing_streams_get_past_in_a_narrow_pass),
        cmocka_unit_test(idle_friends_step_aside),
        cmocka_unit_test(holders_block_a_gap_until_they_are_gone),
        cmocka_unit_test(those_who_are_blocked_find_another_way),
        cmocka_unit_test(enemies_do_not_pass_through_each_other),
        cmocka_unit_test(attackers_spread_round_a_building),
        cmocka_unit_test(attackers_ring_a_unit_and_the_rest_are_told),
        cmocka_unit_test(archers_form_an_arc_within_range),
        cmocka_unit_test(units_sent_to_one_point_gather_round_it),
        cmocka_unit_test(a_pile_comes_apart_and_stops),
        cmocka_unit_test(workers_keep_going_while_buildings_rise_and_fall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
