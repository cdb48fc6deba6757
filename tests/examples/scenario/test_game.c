/* The Skirmish scenario, with a player who gives no orders. */
#include "scenario/scenario.h"
#include "skirmish/battle.h"
#include "support/process.h"
#include "support/test.h"

#include <lockstep/timeline.h>

#define WOUND_TURN 100
#define WOUND 7
#define DEATH_TURN 500

/* He is the only raider who is ever told just to move. */
static uint32_t guard_slot(const ls_world *world) {
    skirmish_view view = skirmish_read(world);
    for (uint32_t slot = 0; slot < view.table.slots; slot++) {
        if (view.units[slot].order == ORDER_MOVE) {
            return slot;
        }
    }
    fail_msg("The guard is not on his way.");
    return 0;
}

static void step_with_harm(ls_world *world, const ls_turn *turn) {
    skirmish_battle battle = skirmish_open(world);
    if (turn->number == WOUND_TURN) {
        battle.units[guard_slot(world)].hp -= WOUND;
    } else if (turn->number == DEATH_TURN) {
        skirmish_remove(&battle, guard_slot(world));
    }
    scenario_game.step(world, turn);
}

static void play_through(ls_timeline *timeline, int64_t turn) {
    const ls_event join = {.kind = LS_EVENT_JOIN};
    while (ls_timeline_turns(timeline) <= turn) {
        size_t events = ls_timeline_turns(timeline) == 0;
        assert_int_equal(ls_timeline_advance(timeline, &join, events, NULL), LS_OK);
    }
}

static int32_t variable(const ls_world *world, const char *actor, const char *name) {
    const ls_script *script = scenario_script(world);
    int32_t value = 0;
    assert_int_equal(ls_script_read(script, world, ls_script_find(script, actor), name, &value),
                     LS_OK);
    return value;
}

static void assert_guard_is(const ls_world *world, uint32_t slot, const char *doing) {
    const ls_script *script = scenario_script(world);
    ls_slot_info info;
    assert_true(
        ls_script_inspect_slot(script, world, ls_script_find(script, "Guard"), slot, &info));
    assert_contains(info.text, doing);
}

static int attackers(const ls_world *world) {
    skirmish_view view = skirmish_read(world);
    int count = 0;
    for (uint32_t slot = 0; slot < view.table.slots; slot++) {
        count += view.units[slot].order == ORDER_ATTACK;
    }
    return count;
}

static void a_wound_interrupts_the_patrol_and_waves_set_out(void **state) {
    (void)state;
    ls_game game = scenario_game;
    game.step = step_with_harm;
    ls_timeline *timeline = ls_timeline_create(&(ls_timeline_def){.game = &game}, NULL);
    assert_non_null(timeline);
    const ls_world *world = ls_timeline_world(timeline);

    play_through(timeline, WOUND_TURN - 1);
    assert_guard_is(world, 0, "0 main: sleeping");
    assert_int_equal(attackers(world), 0);

    play_through(timeline, WOUND_TURN);
    assert_guard_is(world, 0, "5 hurt: sleeping");
    assert_guard_is(world, 1, "0 main: interrupted");
    assert_int_equal(variable(world, "Guard", "mWounds"), WOUND);
    assert_int_equal(attackers(world), 12);

    play_through(timeline, DEATH_TURN - 1);
    assert_guard_is(world, 0, "0 main: sleeping");
    assert_int_equal(variable(world, "Guard", "mWounds"), WOUND);
    assert_int_equal(variable(world, NULL, "gWaves"), 1);
    assert_true(attackers(world) >= 20);

    play_through(timeline, DEATH_TURN + 1);
    assert_guard_is(world, 0, "in walkTo");
    assert_int_equal(variable(world, "Guard", "mWounds"), 0);
    ls_timeline_destroy(timeline);
}

static void it_passes_the_determinism_check(void **state) {
    (void)state;
    process_free(process_run(
        0, ARGUMENTS(lockstep_path(), "check", "--game", "scenario", "--turns", "300")));
}

static void it_is_rolled_back_and_repaired_in_a_soak(void **state) {
    (void)state;
    test_process *soak = process_run(
        0, ARGUMENTS(lockstep_path(), "soak", "--game", "scenario", "--players", "2", "--turns",
                     "400", "--prediction", "4", "--faults", "corruption", "--json"));
    assert_true(process_json_number(soak, "repairs") > 0);
    process_free(soak);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wound_interrupts_the_patrol_and_waves_set_out),
        cmocka_unit_test(it_passes_the_determinism_check),
        cmocka_unit_test(it_is_rolled_back_and_repaired_in_a_soak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
