/* The VM's state as part of a world: checksums, reports, rollback, damage and resting actors. */
#include "rig.h"

#include "base/memory.h"
#include "script/vm/vm.h"
#include "timeline/driver.h"
#include "world/state.h"

#define CROWD 10000

static const char GUARD[] =
    "namespace Town { float gAlarm[3]; }"
    "void walk(int steps) { vec2 to; for (int i = 0; i < steps; i++) yield(); }"
    "actor Idle { }"
    "actor Guard { int mHealth; vec2 mRoute[2];"
    "  action main() { int laps = 7; loop { walk(5); laps++; } } }";

static ls_field_difference difference_after(const char *place) {
    rig ours = {.source = GUARD};
    rig theirs = {.source = GUARD};
    rig_open(&ours);
    rig_open(&theirs);
    ls_error error;
    rig_tick(&ours);
    rig_tick(&theirs);
    ls_corruption corruption = {.turn = 1, .place = place};
    if (ls_timeline_corrupt(theirs.timeline, &corruption, &error) != LS_OK) {
        fail_msg("%s", error.text);
    }
    rig_tick(&ours);
    rig_tick(&theirs);
    assert_int_not_equal(ls_timeline_checksum(ours.timeline),
                         ls_timeline_checksum(theirs.timeline));
    ls_difference difference;
    ls_world_compare(rig_world(&ours), rig_world(&theirs), &difference, NULL, NULL);
    assert_int_equal(difference.total, 1);
    rig_close(&ours);
    rig_close(&theirs);
    return difference.fields[0];
}

static void a_desync_names_the_actor_and_the_variable(void **state) {
    (void)state;
    static const char *const PLACES[][2] = {
        {"script.actors[1].memory[0]", "Guard.mHealth"},
        {"script.actors[1].memory[4]", "Guard.mRoute[1].y"},
        {"script.actors[1].memory[6]", "Guard.main().laps"},
        {"script.actors[1].memory[8]", "Guard.walk().steps"},
        {"script.actors[1].memory[9]", "Guard.walk().to.x"},
        {"script.actors[1].memory[99]", "Guard.memory[99]"},
        {"script.actors[1].slots[0]", "Guard.slots[0].priority"},
        {"script.actors[0].flags", "Idle.flags"},
        {"script.globals[2]", "script.globals.Town::gAlarm[2]"},
    };
    for (size_t i = 0; i < LS_COUNT(PLACES); i++) {
        assert_string_equal(difference_after(PLACES[i][0]).place, PLACES[i][1]);
    }
    assert_string_equal(difference_after("script.actors[1].memory[6]").ours, "7");
}

static void a_rollback_resumes_in_the_middle_of_an_action(void **state) {
    (void)state;
    rig test = {.source = GUARD};
    rig_open(&test);
    for (int turn = 0; turn < 20; turn++) {
        assert_int_equal(ls_timeline_run(test.timeline, (ls_bytes){0}, 0, NULL), LS_OK);
    }
    uint64_t checksum = ls_timeline_checksum(test.timeline);
    assert_int_equal(ls_timeline_roll_back(test.timeline, 3, NULL), LS_OK);
    for (int turn = 3; turn < 20; turn++) {
        assert_int_equal(ls_timeline_run(test.timeline, (ls_bytes){0}, 0, NULL), LS_OK);
    }
    assert_int_equal(ls_timeline_checksum(test.timeline), checksum);
    rig_close(&test);
}

static uint64_t schema_hash_of(rig test) {
    rig_open(&test);
    uint64_t hash = ls_timeline_schema_hash(test.timeline);
    rig_close(&test);
    return hash;
}

static void the_handshake_covers_the_program_and_its_limits_but_not_its_layout(void **state) {
    (void)state;
    uint64_t hash = schema_hash_of((rig){.source = "int g = 1;"});
    assert_int_equal(hash,
                     schema_hash_of((rig){.source = "// one\r\nint g =\r\n 1;", .path = "a/b.mn"}));
    assert_int_not_equal(hash, schema_hash_of((rig){.source = "int g = 2;"}));
    assert_int_not_equal(hash, schema_hash_of((rig){.source = "int g = 1;", .def.budget = 99}));
}

static void use_with_another_script(rig *self, ls_world *world) {
    rig other = {.source = "actor Big { int mAll[9999]; action main() { } }", .def.max_created = 9};
    rig_open(&other);
    ls_script *script = other.stage.script;
    int32_t value = 0;
    assert_int_equal(ls_script_tick(script, world, 0), LS_ERROR_STATE);
    assert_int_equal(ls_script_restart(script, world, (ls_actor){1}), LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_script_spawn(script, world, "Big", NULL), LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_script_read(script, world, (ls_actor){1}, "mAll[9998]", &value),
                     LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_script_start(self->stage.script, world, NULL), LS_ERROR_STATE);
    rig_close(&other);
}

static void a_script_leaves_the_world_of_another_alone(void **state) {
    (void)state;
    rig test = {.source = GUARD};
    rig_open(&test);
    rig_act(&test, use_with_another_script);
    rig_close(&test);
}

static mana_actor *guard_in(rig *self, ls_world *world) {
    return ls_mana_edit_actor(self->stage.script, world, 2);
}

static mana_slot *slot_in(rig *self, ls_world *world) {
    return mana_edit_slot(self->stage.script, guard_in(self, world), 0);
}

static void damage_count(rig *self, ls_world *world) {
    guard_in(self, world)->slot_count = 9;
}

static void damage_state(rig *self, ls_world *world) {
    slot_in(self, world)->state = 77;
}

static void damage_pc(rig *self, ls_world *world) {
    slot_in(self, world)->pc = self->stage.script->image.code_count;
}

static void damage_frame(rig *self, ls_world *world) {
    slot_in(self, world)->frame = self->stage.script->memory_words - 1;
}

static void damage_link(rig *self, ls_world *world) {
    int32_t *memory = (int32_t *)mana_memory(self->stage.script, guard_in(self, world));
    memory[slot_in(self, world)->frame]++;
}

static void senseless_state_goes_to_the_fault_hook_alone(void **state) {
    (void)state;
    void (*const damages[])(rig *, ls_world *) = {damage_count, damage_state, damage_pc,
                                                  damage_frame, damage_link};
    for (size_t i = 0; i < LS_COUNT(damages); i++) {
        rig test = {.source = GUARD};
        rig_open(&test);
        rig_tick(&test);
        rig_act(&test, damages[i]);
        for (int tick = 0; tick < 5; tick++) {
            rig_tick(&test);
        }
        assert_int_equal(test.stage.result, LS_FINISHED);
        assert_contains(test.faults, "Guard met an internal fault");
        assert_string_equal(test.errors, "");
        rig_close(&test);
    }
}

static void gather_crowd(rig *self, ls_world *world) {
    static const char *const KINDS[] = {"Idler", "Sleeper", "Sleeper", "Waiter"};
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(ls_script_spawn(self->stage.script, world, KINDS[i % 4], NULL), LS_OK);
    }
}

static void tick_and_write_nothing(rig *self, ls_world *world) {
    assert_int_equal(ls_script_tick(self->stage.script, world, LS_SCRIPT_SECOND), LS_OK);
    assert_false(ls_world_find(world, "script.actors")->any_declared);
    assert_false(ls_world_find(world, "script.schedule")->any_declared);
}

static void resting_actors_are_small_write_nothing_and_wake_on_time(void **state) {
    (void)state;
    rig test = {
        .source = "native void delay(float s); int gBorn; int gAwake;"
                  "actor Boss { action init() { delay(20.0); } }"
                  "phantom Idler { int mState[40]; }"
                  "phantom Waiter { action main() { join(0, Boss); } }"
                  "phantom Sleeper { action main() { gBorn++; delay(5 + gBorn % 5); gAwake++; } }",
        .def.max_created = CROWD};
    rig_open(&test);
    assert_true(test.stage.script->actor_size + sizeof(mana_group) / MANA_GROUP_SIZE <= 1024);
    rig_act(&test, gather_crowd);
    test.stage.step = LS_SCRIPT_SECOND;
    rig_tick(&test);
    for (int second = 1; second < 5; second++) {
        rig_act(&test, tick_and_write_nothing);
    }
    for (int woken = 1; woken <= 5; woken++) {
        rig_tick(&test);
        assert_int_equal(rig_read(&test, NULL, "gAwake"), woken * CROWD / 10);
    }
    rig_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_desync_names_the_actor_and_the_variable),
        cmocka_unit_test(a_rollback_resumes_in_the_middle_of_an_action),
        cmocka_unit_test(the_handshake_covers_the_program_and_its_limits_but_not_its_layout),
        cmocka_unit_test(a_script_leaves_the_world_of_another_alone),
        cmocka_unit_test(senseless_state_goes_to_the_fault_hook_alone),
        cmocka_unit_test(resting_actors_are_small_write_nothing_and_wake_on_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
