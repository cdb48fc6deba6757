/* Setups, regions, events, effects, pasts and the RTS kit, just past their limits. */
#include "limits/caps.h"

#include "base/memory.h"
#include "base/text.h"
#include "sim/world/harness.h"
#include "timeline/event_codec.h"

#include <lockstep/sim.h>

#define CAP MIB

enum {
    MOST_FIELDS = 4096,
    DEEPEST_NESTING = 8,
    MOST_EFFECTS = 65536
};

typedef ls_result init_function(ls_world *world, const ls_setup *setup);

static ls_error try_start(const ls_game *game, ls_setup setup, size_t cap) {
    test_heap heap;
    ls_error error = {0};
    ls_timeline_def def = {
        .game = game, .setup = &setup, .allocator = capped_allocator(&heap, cap)};
    ls_timeline_destroy(ls_timeline_create(&def, &error));
    assert_kept_to_cap(&heap);
    return error;
}

static void a_setup_past_a_limit_is_refused(void **state) {
    (void)state;
    const ls_seat wordy = {.info = "", .info_size = LS_MAX_SEAT_INFO_SIZE + 1};
    ls_seat endless = {0};
    memset(endless.name, 'a', sizeof endless.name);
    const struct {
        ls_setup setup;
        ls_result code;
        const char *cause;
    } cases[] = {
        {{.players = LS_MAX_PLAYERS}, LS_OK, ""},
        {{.players = LS_MAX_PLAYERS + 1}, LS_ERROR_ARGUMENT, "65535 seats at most"},
        {{.turn_rate = 1000000}, LS_OK, ""},
        {{.turn_rate = 1000001}, LS_ERROR_ARGUMENT, "1000000 a second at most"},
        {{.settings = "", .settings_size = MIB + 1}, LS_ERROR_LIMIT, "the limit is 1048576"},
        {{.players = 1, .seats = &wordy}, LS_ERROR_LIMIT, "the limit is 4096"},
        {{.players = 1, .seats = &endless}, LS_ERROR_ARGUMENT, "name of seat 0"},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        ls_error error = try_start(&army_game, cases[i].setup, CAP);
        assert_error(error, cases[i].code, cases[i].cause);
    }
}

/* Each of these takes its size from the seed. */

static ls_result add_bytes(ls_world *world, const ls_setup *setup) {
    return ls_world_add(world, &(ls_region){.name = "a", .item_size = 1, .max_count = setup->seed},
                        0);
}

static ls_result add_regions(ls_world *world, const ls_setup *setup) {
    ls_result result = LS_OK;
    while (result == LS_OK && ls_world_region(world, setup->seed - 1) == NULL) {
        char name[16];
        ls_text_format(name, sizeof name, "r%u", ls_rng_below(ls_world_rng(world), INT32_MAX));
        result = ls_world_add(world, &(ls_region){.name = name, .item_size = 1}, 1);
    }
    return result;
}

static ls_result add_fields(ls_world *world, const ls_setup *setup) {
    static ls_field fields[MOST_FIELDS + 2];
    static char names[MOST_FIELDS + 1][8];
    for (uint32_t i = 0; i < setup->seed; i++) {
        ls_text_format(names[i], sizeof names[i], "f%u", i);
        fields[i] = (ls_field){names[i], LS_TYPE_U8, i, 1, 1, 0, NULL};
    }
    fields[setup->seed] = (ls_field){0};
    return ls_world_add(world,
                        &(ls_region){.name = "a", .item_size = setup->seed, .fields = fields}, 1);
}

static ls_result add_nested_structs(ls_world *world, const ls_setup *setup) {
    ls_field levels[DEEPEST_NESTING + 1][2] = {{{"n", LS_TYPE_U8, 0, 1, 1, 0, NULL}}};
    for (size_t i = 1; i < setup->seed; i++) {
        levels[i][0] = (ls_field){"s", LS_TYPE_STRUCT, 0, 1, 1, 0, levels[i - 1]};
    }
    return ls_world_add(
        world, &(ls_region){.name = "a", .item_size = 1, .fields = levels[setup->seed - 1]}, 1);
}

static ls_result add_long_name(ls_world *world, const ls_setup *setup) {
    char name[LS_NAME_SIZE + 1] = {0};
    memset(name, 'a', setup->seed);
    return ls_world_add(world, &(ls_region){.name = name, .item_size = 1}, 1);
}

static ls_result keep_turns(ls_world *world, const ls_setup *setup) {
    return ls_world_keep_past(world, &(ls_past_def){.turns = (int32_t)setup->seed});
}

static ls_result keep_levels(ls_world *world, const ls_setup *setup) {
    return ls_world_keep_past(
        world, &(ls_past_def){.turns = 1, .checkpoint_levels = (int32_t)setup->seed});
}

static ls_result add_units(ls_world *world, const ls_setup *setup) {
    return ls_units_add(world, (uint32_t)setup->seed);
}

static ls_result add_terrain(ls_world *world, const ls_setup *setup) {
    return ls_terrain_add(world, (int32_t)setup->seed, 1);
}

static ls_result add_routes(ls_world *world, const ls_setup *setup) {
    ls_terrain_add(world, 1, 1);
    return ls_routes_add(world, (uint32_t)setup->seed);
}

static ls_result add_teams(ls_world *world, const ls_setup *setup) {
    return ls_vision_add(world, 8, 8, 1, (int32_t)setup->seed);
}

static void init_can_reach_each_limit_and_not_pass_it(void **state) {
    (void)state;
    const struct {
        init_function *init;
        uint64_t most;
        size_t cap_at_most; /* 0: reaching the limit is too costly to try */
        const char *cause;
    } cases[] = {
        {add_bytes, LS_MAX_WORLD_SIZE, 0, "1024 MiB"},
        {add_regions, LS_MAX_REGIONS, CAP, "256 regions"},
        {add_fields, MOST_FIELDS, CAP, "4096 fields"},
        {add_nested_structs, DEEPEST_NESTING, CAP, "8 levels"},
        {add_long_name, LS_NAME_SIZE - 1, CAP, "63"},
        {keep_turns, LS_MAX_PAST_TURNS, 0, "1000000 turns"},
        {keep_levels, LS_MAX_CHECKPOINT_LEVELS, CAP, "8 checkpoint levels"},
        {add_units, LS_MAX_UNITS, 0, "1,048,576 units"},
        {add_terrain, LS_MAX_MAP_SIZE, CAP, "1,024 tiles"},
        {add_routes, LS_MAX_ROUTES, CAP, "4,096"},
        {add_teams, LS_MAX_TEAMS, CAP, "64 teams"},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        ls_game game = {.name = "limits", .init = cases[i].init, .step = army_step};
        ls_error error = try_start(&game, (ls_setup){.seed = cases[i].most + 1}, CAP);
        assert_contains(error.text, cases[i].cause);
        if (cases[i].cap_at_most > 0) {
            error = try_start(&game, (ls_setup){.seed = cases[i].most}, cases[i].cap_at_most);
            assert_string_equal(error.text, "");
        }
    }
}

static void too_large_an_event_and_too_many_are_refused_unread(void **state) {
    (void)state;
    test_heap heap;
    ls_timeline *timeline = start_with(
        (ls_timeline_def){.game = &army_game, .allocator = capped_allocator(&heap, CAP)});
    const ls_event large[] = {
        {.kind = LS_EVENT_MESSAGE, .data = "", .size = LS_MAX_COMMAND_SIZE + 1},
        {.kind = LS_EVENT_PLAYER_INFO, .extra = "", .extra_size = LS_MAX_COMMAND_SIZE + 1},
    };
    ls_error error = {0};
    for (size_t i = 0; i < LS_COUNT(large); i++) {
        assert_result(ls_timeline_advance(timeline, &large[i], 1, &error), LS_ERROR_LIMIT);
        assert_contains(error.text, "limit of 262144");
    }
    ls_buffer events = {0};
    for (int i = 0; i <= LS_MAX_TURN_EVENTS; i++) {
        ls_event_write(&events, &(ls_event){.kind = LS_EVENT_MESSAGE});
    }
    assert_result(ls_timeline_run(timeline, ls_buffer_bytes(&events), 0, &error), LS_ERROR_LIMIT);
    assert_contains(error.text, "more than 1048576 events");
    assert_int_equal(ls_timeline_turns(timeline), 0);
    ls_buffer_free(&events);
    ls_timeline_destroy(timeline);
    assert_kept_to_cap(&heap);
}

static void emit_too_much(ls_world *world, const ls_turn *turn) {
    (void)turn;
    const uint8_t data[LS_MAX_EFFECT_SIZE + 1] = {0};
    assert_result(ls_world_emit(world, 0, data, sizeof data), LS_ERROR_LIMIT);
    for (uint32_t kind = 0; kind < MOST_EFFECTS + 100; kind++) {
        assert_result(ls_world_emit(world, kind, data, LS_MAX_EFFECT_SIZE), LS_OK);
    }
}

static void effects_past_the_limit_are_lost(void **state) {
    (void)state;
    test_heap heap;
    ls_game game = army_game;
    game.step = emit_too_much;
    ls_timeline *timeline = start_with(
        (ls_timeline_def){.game = &game, .allocator = capped_allocator(&heap, 64 * MIB)});
    for (int turn = 0; turn < 2; turn++) {
        assert_result(ls_timeline_advance(timeline, NULL, 0, NULL), LS_OK);
    }
    uint32_t count = 0;
    for (ls_effect effect; ls_timeline_poll_effect(timeline, &effect); count++) {
        assert_true(effect.turn == 1 && effect.kind == count);
    }
    assert_int_equal(count, MOST_EFFECTS);
    ls_timeline_destroy(timeline);
    assert_kept_to_cap(&heap);
}

static ls_result add_a_runner(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_crowd **crowd = ls_world_context(world);
    ls_units_add(world, 1);
    ls_terrain_add(world, 64, 4);
    ls_unit_create(world, (ls_vec2){2 * LS_FIX_ONE, 2 * LS_FIX_ONE});
    *crowd = ls_crowd_create(world, NULL);
    return LS_OK;
}

static void run_flat_out(ls_world *world, const ls_turn *turn) {
    ls_crowd *crowd = *(ls_crowd **)ls_world_context(world);
    ls_crowd_begin(crowd, world);
    if (turn->number == 0) {
        ls_crowd_enter(crowd, 0, INT32_MAX);
        ls_crowd_head(crowd, 0, 0);
    }
    ls_crowd_move(crowd);
}

static void a_unit_s_speed_is_cut_to_the_limit(void **state) {
    (void)state;
    ls_crowd *crowd = NULL;
    const ls_game game = {.name = "runner", .init = add_a_runner, .step = run_flat_out};
    ls_timeline *timeline = start_with((ls_timeline_def){.game = &game, .context = &crowd});
    run_to(timeline, 40);
    ls_fix reached = ls_units_read(ls_timeline_world(timeline)).positions[0].x;
    assert_in_range(reached, 11 * LS_FIX_ONE, 12 * LS_FIX_ONE);
    ls_crowd_destroy(crowd);
    ls_timeline_destroy(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setup_past_a_limit_is_refused),
        cmocka_unit_test(init_can_reach_each_limit_and_not_pass_it),
        cmocka_unit_test(too_large_an_event_and_too_many_are_refused_unread),
        cmocka_unit_test(effects_past_the_limit_are_lost),
        cmocka_unit_test(a_unit_s_speed_is_cut_to_the_limit),
    };
    return cmocka_run_group_tests(tests, cap_processor_time, NULL);
}
