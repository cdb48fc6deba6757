/* The VM as a host sees it. */
#include "rig.h"

#include "base/memory.h"

#include <stdio.h>

#define DELAY "native void delay(float seconds);"

static ls_actor actor_named(const rig *self, const char *name) {
    return ls_script_find(self->stage.script, name);
}

static ls_actor_info inspect(const rig *self, ls_actor actor) {
    ls_actor_info info;
    assert_true(ls_script_inspect(self->stage.script, rig_world(self), actor, &info));
    return info;
}

static ls_slot_info slot_of(const rig *self, const char *actor, uint32_t slot) {
    ls_slot_info info;
    assert_true(ls_script_inspect_slot(self->stage.script, rig_world(self),
                                       actor_named(self, actor), slot, &info));
    return info;
}

static int ticks_of(const char *source, int64_t step) {
    rig test = {.source = source};
    rig_open(&test);
    test.stage.step = step;
    int ticks = rig_finish(&test, false);
    rig_close(&test);
    return ticks;
}

static void a_delay_takes_a_whole_number_of_ticks_where_it_can(void **state) {
    (void)state;
    assert_int_equal(ticks_of(DELAY IN_MAIN("delay(1.0);"), LS_SCRIPT_SECOND / 60), 1 + 60);
    assert_int_equal(ticks_of(DELAY IN_MAIN("delay(0.1);"), LS_SCRIPT_SECOND / 60), 1 + 6);
    assert_int_equal(ticks_of(DELAY IN_MAIN("delay(0.3);"), LS_SCRIPT_SECOND / 50), 1 + 15);
    assert_int_equal(ticks_of(DELAY IN_MAIN("delay(0.26);"), LS_SCRIPT_SECOND / 4), 1 + 2);
    assert_int_equal(ticks_of(DELAY IN_MAIN("delay(0.0); delay(-1.0);"), 0), 1);
}

static void a_step_of_zero_runs_code_but_not_time(void **state) {
    (void)state;
    rig test = {.source = DELAY
                "int gTurns; actor Busy { action main() { loop { gTurns++; yield(); } } }" IN_MAIN(
                    "delay(0.01); print(\"woke\");")};
    rig_open(&test);
    test.stage.step = 0;
    for (int i = 0; i < 5; i++) {
        rig_tick(&test);
    }
    assert_int_equal(rig_read(&test, NULL, "gTurns"), 5);
    assert_string_equal(test.printed, "");
    test.stage.step = -1;
    assert_int_equal(rig_tick(&test), LS_ERROR_ARGUMENT);
    test.stage.step = INT64_MAX;
    rig_tick(&test);
    rig_tick(&test);
    assert_string_equal(test.printed, "woke");
    rig_close(&test);
}

static void a_deadline_runs_on_through_an_interruption(void **state) {
    (void)state;
    assert_int_equal(
        ticks_of(DELAY "actor A { action main() { delay(1.0); } action nap() { delay(0.5); } }"
                       "actor B { action main() { delay(0.25); request(1, A->nap()); } }",
                 LS_SCRIPT_SECOND / 4),
        1 + 4);
}

static void each_run_time_error_stops_one_actor_and_says_where(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {"zero = 1 % zero;", "division by zero"},
        {"float f = 1.5 / zero;", "division by zero"},
        {"zero = zero ** -1;", "division by zero"},
        {"float f = (zero - 2.0) ** 0.5;", "a negative number has no fractional power"},
        {"int a[3]; a[zero - 1];", "index -1 is out of range for an array of 3"},
        {"int a[2][3]; a[0][zero + 3] = 1;", "index 3 is out of range for an array of 3"},
        {"vec2 v[2]; v[zero + 2].x = 1;", "index 2 is out of range for an array of 2"},
        {"deep();", "stack overflow"},
        {"absent();", "the host has no native 'absent'"},
        {"await(1, self->main());", "an actor cannot await itself"},
        {"string s = \"%s\"; print(s, 1);", "print has no suitable argument for %s"},
        {"string s = \"%d\"; print(s);", "print has no suitable argument for %d"},
    };
    for (size_t i = 0; i < LS_COUNT(MISTAKES); i++) {
        char source[512];
        char expected[128];
        snprintf(source, sizeof source,
                 "actor B { action main() { yield(); print(\"alive\"); } } native void absent();\n"
                 "void deep() { deep(); } actor A { action main() { int zero; %s\n"
                 "print(\"never\"); } }",
                 MISTAKES[i][0]);
        snprintf(expected, sizeof expected, "test.mn:2: A stopped: %s.\n", MISTAKES[i][1]);
        rig test = {.source = source};
        rig_open(&test);
        rig_finish(&test, false);
        assert_string_equal(test.errors, expected);
        assert_string_equal(test.printed, "alive");
        assert_int_equal(test.last_stop.line, 2);
        assert_string_equal(test.last_stop.file, "test.mn");
        assert_true(inspect(&test, test.last_stop.actor).halted);
        rig_close(&test);
    }
}

static void the_budget_ends_a_turn_in_any_endless_loop(void **state) {
    (void)state;
    rig test = {.source = "int gPasses; int gOthers;"
                          "actor Spin { action main() { loop gPasses++; } }"
                          "actor Jump { action main() { again: goto again; } }"
                          "actor Relay { action main() { request(-1, self->next()); }"
                          "  action next() { request(0, self->back()); }"
                          "  action back() { request(priority - 2, self->back()); } }"
                          "actor Other { action main() { loop { gOthers++; yield(); } } }",
                .def.budget = 1000};
    rig_open(&test);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(rig_tick(&test), LS_OK);
        rig_move(&test);
    }
    assert_int_equal(rig_read(&test, NULL, "gPasses"), 3 * 1000 / 4); /* get, add, set, jump */
    assert_int_equal(rig_read(&test, NULL, "gOthers"), 3);
    assert_string_equal(test.errors, "");
    rig_close(&test);
}

static void global_initialisers_must_finish(void **state) {
    (void)state;
    static const char *const FAILURES[][2] = {
        {"int f() { loop { } } int g = f();", "do not finish"},
        {"int f() { halt(); } int g = f();", "do not finish"},
        {DELAY "int f() { delay(1.0); } int g = f();", "do not finish"},
        {"int zero;\nint g = 1 / zero;",
         "test.mn:2: A global initialiser stopped: division by zero"},
    };
    for (size_t i = 0; i < LS_COUNT(FAILURES); i++) {
        rig test = {.source = FAILURES[i][0], .def.budget = 100};
        assert_false(rig_try_open(&test));
        assert_contains(test.error.text, FAILURES[i][1]);
        rig_close(&test);
    }
    assert_prints("int deep(int n) { yield(); return n == 0 ? 0 : 1 + deep(n - 1); }"
                  "int g = deep(500);" IN_MAIN("print(\"%d\", g);"),
                  "500");
}

static void native_scale(ls_script_call *call) {
    call->result[0] = call->receiver[1];
    call->result[1] = call->receiver[0];
    call->receiver[0] *= call->arguments[0];
}

static void native_length(ls_script_call *call) {
    call->result[0] = (int32_t)strlen(ls_script_string(call->script, call->arguments[0])) + 256;
    call->failure = call->result[0] == 256 ? "the text is empty" : NULL;
}

static void native_alarm(ls_script_call *call) {
    ls_script_request_def request = {.target = call->self, .action = "duck", .priority = 9};
    assert_int_equal(ls_script_request(call->script, call->world, &request), LS_OK);
    assert_int_equal(ls_script_tick(((rig *)call->context)->stage.script, call->world, 0),
                     LS_ERROR_STATE);
    call->result[0] = 5;
    call->sleep = LS_SCRIPT_SECOND / 60;
}

static const ls_script_native NATIVES[] = {
    {.name = "N::Pair::scale",
     .signature = "{int, int}(&{int, int}, int)",
     .function = native_scale},
    {.name = "length", .signature = "char(string)", .function = native_length},
    {.name = "alarm", .signature = "int()", .function = native_alarm},
    {0},
};

static void natives_get_receivers_and_can_request_sleep_and_fail(void **state) {
    (void)state;
    rig test = {.source = "namespace N { struct Pair { int a; int b; native Pair scale(int by); } }"
                          "native char length(string text); native int alarm(); N::Pair gPair;"
                          "actor A { action duck() { print(\"duck \"); } action main() {"
                          "  gPair.a = 2; gPair.b = 3; N::Pair old = gPair.scale(10);"
                          "  print(\"%d %d %d %d \", gPair.a, old.a, old.b, length(\"four\"));"
                          "  print(\"%d\", alarm()); length(\"\"); } }",
                .def.natives = NATIVES};
    rig_open(&test);
    rig_tick(&test);
    assert_string_equal(test.printed, "20 3 2 4 duck ");
    assert_int_equal(rig_tick(&test), LS_FINISHED);
    assert_string_equal(test.printed, "20 3 2 4 duck 5");
    assert_contains(test.errors, "A stopped: length: the text is empty.");
    rig_close(&test);
}

static void assert_refused(rig test, ls_result code, const char *text) {
    assert_false(rig_try_open(&test));
    assert_int_equal(test.error.code, code);
    assert_contains(test.error.text, text);
    rig_close(&test);
}

static void signatures_and_limits_are_checked_at_load(void **state) {
    (void)state;
    assert_refused((rig){.source = "native float alarm();", .def.natives = NATIVES},
                   LS_ERROR_SCRIPT, "'alarm' as float(), but it is int()");
    assert_refused((rig){.source = "native void delay(int ticks);"}, LS_ERROR_SCRIPT,
                   "void(float)");
    assert_refused((rig){.source = "native void jump(vec2 to[2]);", .def.require_natives = true},
                   LS_ERROR_SCRIPT, "'jump' as void({float,float}[2])");
    assert_refused((rig){.source = "int a = b;"}, LS_ERROR_SCRIPT,
                   "test.mn:1:9: error: 'b' is not");
    assert_refused((rig){.source = "", .def.budget = -1}, LS_ERROR_ARGUMENT, "budget");
    assert_refused((rig){.source = "", .def.slots = 1}, LS_ERROR_ARGUMENT, "2 slots");
    assert_refused((rig){.source = "", .def = {.max_created = 1000000, .stack_size = 1000000}},
                   LS_ERROR_LIMIT, "do not fit");
}

static const char TROOP[] =
    "struct Kit { int ammo[2]; } int gBorn;"
    "phantom Raider { Kit mKit[2]; int mNumber;"
    "  action init() { gBorn++; mNumber += gBorn; }"
    "  action main() { print(\"%d \", mNumber); }"
    "  action arm with (int rounds) { mKit[1].ammo[1] = rounds; halt(); } }"
    "actor Chief { action main() { refuse(); print(\"chief \"); yield(); } }";

static void spawn_troop(rig *self, ls_world *world) {
    const ls_script *script = self->stage.script;
    ls_actor actor;
    assert_int_equal(ls_script_spawn(script, world, "Absent", &actor), LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_script_spawn(script, world, "Raider", &actor), LS_OK);
    assert_int_equal(actor.id, 2);
    assert_int_equal(ls_script_spawn(script, world, "Raider", NULL), LS_OK);
    assert_int_equal(ls_script_spawn(script, world, "Chief", NULL), LS_OK);
    assert_int_equal(ls_script_spawn(script, world, "Raider", &actor), LS_ERROR_LIMIT);
    assert_int_equal(actor.id, 0);
}

static void give_orders(rig *self, ls_world *world) {
    const int32_t rounds = 30;
    const struct {
        ls_script_request_def request;
        ls_result result;
    } orders[] = {
        {{{2}, "arm", 1, {0}, &rounds, 1}, LS_OK},
        {{{2}, "arm", 1, {0}, &rounds, 1}, LS_FULL},
        {{{2}, "main", -1, {0}, NULL, 0}, LS_OK},
        {{{2}, "main", -2, {0}, NULL, 0}, LS_FULL},
        {{{3}, "arm", 1, {0}, NULL, 0}, LS_ERROR_ARGUMENT},
        {{{3}, "main", INT32_MIN, {0}, NULL, 0}, LS_ERROR_ARGUMENT},
        {{{3}, "absent", 1, {0}, NULL, 0}, LS_ERROR_NOT_FOUND},
        {{{1}, "arm", 1, {0}, &rounds, 1}, LS_ERROR_NOT_FOUND},
        {{{9}, "main", 1, {0}, NULL, 0}, LS_ERROR_NOT_FOUND},
        {{{1}, "main", 1, {0}, NULL, 0}, LS_ERROR_REFUSED},
    };
    for (size_t i = 0; i < LS_COUNT(orders); i++) {
        assert_int_equal(ls_script_request(self->stage.script, world, &orders[i].request),
                         orders[i].result);
    }
}

static void restart_and_halt(rig *self, ls_world *world) {
    const ls_script *script = self->stage.script;
    assert_int_equal(ls_script_restart(script, world, (ls_actor){2}), LS_OK);
    assert_int_equal(ls_script_restart(script, world, (ls_actor){3}), LS_OK);
    assert_int_equal(ls_script_halt(script, world, (ls_actor){3}), LS_OK);
    assert_int_equal(ls_script_restart(script, world, (ls_actor){0}), LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_script_halt(script, world, (ls_actor){5}), LS_ERROR_NOT_FOUND);
}

static ls_result read_raider(const rig *self, const char *path, int32_t *value) {
    return ls_script_read(self->stage.script, rig_world(self), (ls_actor){2}, path, value);
}

static void the_host_creates_requests_reads_and_restarts(void **state) {
    (void)state;
    rig test = {.source = TROOP,
                .def = {.max_created = 3, .slots = 2, .trace_level = LS_LOG_WARNING}};
    rig_open(&test);
    rig_act(&test, spawn_troop);
    rig_move(&test);
    rig_tick(&test);
    assert_string_equal(test.printed, "chief 1 2 chief ");
    rig_act(&test, give_orders);
    assert_string_equal(test.trace,
                        "Request for Raider#2->main at -2 dropped: all its slots are in use.\n");
    assert_int_equal(rig_tick(&test), LS_FINISHED);
    assert_true(inspect(&test, (ls_actor){2}).halted);
    assert_string_equal(inspect(&test, (ls_actor){4}).name, "Chief#4");

    int32_t value = 0;
    assert_int_equal(read_raider(&test, "mKit[1].ammo[1]", &value), LS_OK);
    assert_int_equal(value, 30);
    static const char *const WRONG[] = {"",
                                        "mKit",
                                        "mKit[2].ammo[0]",
                                        "mKit[].ammo[0]",
                                        "mKit[1",
                                        "mNumber.x",
                                        "mNumber[0]",
                                        "gBorn",
                                        "mKit[1]ammo[0]",
                                        "mNum",
                                        "mKit[18446744073709551617].ammo[0]"};
    for (size_t i = 0; i < LS_COUNT(WRONG); i++) {
        assert_int_equal(read_raider(&test, WRONG[i], &value), LS_ERROR_NOT_FOUND);
    }

    rig_act(&test, restart_and_halt);
    assert_int_equal(rig_tick(&test), LS_FINISHED);
    assert_string_equal(test.printed, "chief 1 2 chief 3 ");
    rig_close(&test);
}

static void restart_at_once(void *context, ls_world *world, const ls_script_stop *stop) {
    ls_script_restart(((rig *)context)->stage.script, world, stop->actor);
}

static void the_error_hook_may_restart_the_actor(void **state) {
    (void)state;
    rig test = {.source = "int gTries;" IN_MAIN("gTries++; print(\"%d\", 6 / (gTries / 3));"),
                .def.error = restart_at_once};
    rig_open(&test);
    assert_int_equal(rig_finish(&test, true), 3);
    assert_string_equal(test.printed, "6");
    rig_close(&test);
}

static void the_inspector_shows_each_slot(void **state) {
    (void)state;
    rig test = {.source = DELAY "void rest() {\n"
                                "  delay(2.0); }\n"
                                "actor Guard { action main() { rest(); }\n"
                                "  action hurt() { loop yield(); }\n"
                                "  action later() { } }\n"
                                "actor Foe { action main() { yield(); request(2, Guard->later());\n"
                                "  await(5, Guard->hurt()); } }\n"
                                "actor Friend { action main() { yield(); yield(); refuse();\n"
                                "  join(1, Guard); } }"};
    rig_open(&test);
    for (int i = 0; i < 31; i++) {
        rig_tick(&test);
    }
    assert_int_equal(inspect(&test, actor_named(&test, "Guard")).slot_count, 3);
    assert_true(inspect(&test, actor_named(&test, "Friend")).refusing);
    assert_string_equal(slot_of(&test, "Guard", 0).text, "5 hurt: running, at test.mn:4, from Foe");
    assert_string_equal(slot_of(&test, "Guard", 1).text,
                        "2 later: not begun, at test.mn:5, from Foe");
    assert_string_equal(slot_of(&test, "Guard", 2).text,
                        "0 main: interrupted, sleeping for 1.500 s more, in rest, at test.mn:2");
    assert_string_equal(slot_of(&test, "Foe", 0).text,
                        "0 main: waiting for Guard to finish at 5, at test.mn:7");
    ls_slot_info joining = slot_of(&test, "Friend", 0);
    assert_int_equal(joining.state, LS_SLOT_JOINING);
    assert_int_equal(joining.awaited.id, actor_named(&test, "Guard").id);
    assert_int_equal(joining.awaited_priority, 1);
    assert_false(
        ls_script_inspect_slot(test.stage.script, rig_world(&test), (ls_actor){1}, 3, &joining));
    rig_close(&test);
}

static void the_trace_has_levels(void **state) {
    (void)state;
    static const char *const EXPECTED[] = {
        [LS_LOG_ERROR] = "test.mn:1: A stopped: division by zero.\n",
        [LS_LOG_WARNING] = "A: 0 main: running, at test.mn:1\n"
                           "test.mn:1: A stopped: division by zero.\n",
        [LS_LOG_INFO] = "Request for A->main at 0 accepted.\n"
                        "Request for A->go at 1 accepted.\n"
                        "A: 0 main: running, at test.mn:1\n"
                        "test.mn:1: A stopped: division by zero.\n",
        [LS_LOG_DEBUG] = "Request for A->main at 0 accepted.\n"
                         "A begins main at 0.\n"
                         "Request for A->go at 1 accepted.\n"
                         "A begins go at 1.\n"
                         "A ends go at 1.\n"
                         "A: 0 main: running, at test.mn:1\n"
                         "test.mn:1: A stopped: division by zero.\n",
    };
    for (ls_log_level level = LS_LOG_ERROR; level <= LS_LOG_DEBUG; level++) {
        rig test = {.source = "native void debug(int n); actor A { action go() { } action main() {"
                              "request(1, A->go()); debug(3); int n = 1 / priority; } }",
                    .def.trace_level = level};
        rig_open(&test);
        rig_finish(&test, false);
        assert_string_equal(test.trace, EXPECTED[level]);
        rig_close(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delay_takes_a_whole_number_of_ticks_where_it_can),
        cmocka_unit_test(a_step_of_zero_runs_code_but_not_time),
        cmocka_unit_test(a_deadline_runs_on_through_an_interruption),
        cmocka_unit_test(each_run_time_error_stops_one_actor_and_says_where),
        cmocka_unit_test(the_budget_ends_a_turn_in_any_endless_loop),
        cmocka_unit_test(global_initialisers_must_finish),
        cmocka_unit_test(natives_get_receivers_and_can_request_sleep_and_fail),
        cmocka_unit_test(signatures_and_limits_are_checked_at_load),
        cmocka_unit_test(the_host_creates_requests_reads_and_restarts),
        cmocka_unit_test(the_error_hook_may_restart_the_actor),
        cmocka_unit_test(the_inspector_shows_each_slot),
        cmocka_unit_test(the_trace_has_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
