/* Events and setups as bytes. */
#include "sim/world/harness.h"

#include "base/memory.h"
#include "timeline/event_codec.h"
#include "timeline/setup_codec.h"

static const char long_text[] = "a message of more than thirty-two bytes";

static const ls_event samples[] = {
    {.kind = LS_EVENT_JOIN, .player = 3, .data = "Ana", .size = 3},
    {.kind = LS_EVENT_LEAVE, .player = LS_MAX_PLAYERS - 1, .priority = LS_PRIORITY_SYSTEM},
    {.kind = LS_EVENT_TIMESTAMP, .player = LS_NO_PLAYER, .time_ms = INT64_MIN},
    {.kind = LS_EVENT_PLAYER_INFO, .data = "Bo", .size = 2, .extra = "{}", .extra_size = 2},
    {.kind = LS_EVENT_MESSAGE},
    {.kind = LS_EVENT_MESSAGE, .data = "go", .size = 2, .flags = LS_EVENT_FLAG_IGNORABLE},
    {.kind = LS_EVENT_MESSAGE, .data = long_text, .size = sizeof long_text},
    {.kind = LS_EVENT_POINT_DOWN, .pointer = -1, .point = {LS_FIX_MIN, LS_FIX_MAX}},
    {.kind = LS_EVENT_POINT_MOVE,
     .point = {-1, 1},
     .start_delta = {-3 * LS_FIX_ONE, LS_FIX_HALF},
     .previous_delta = {LS_FIX_MIN + 1, 0},
     .flags = LS_EVENT_FLAG_HAS_ENTITY | LS_EVENT_FLAG_TRANSIENT,
     .entity = INT32_MIN},
    {.kind = LS_EVENT_POINT_UP, .flags = LS_EVENT_FLAG_HAS_BUTTON, .button = -1},
    {.kind = LS_EVENT_OPERATION, .operation = INT32_MAX, .data = "[1]", .size = 3},
};

static void assert_same_event(ls_event got, const ls_event *sent) {
    assert_true(ls_bytes_equal((ls_bytes){got.data, got.size}, (ls_bytes){sent->data, sent->size}));
    assert_true(ls_bytes_equal((ls_bytes){got.extra, got.extra_size},
                               (ls_bytes){sent->extra, sent->extra_size}));
    got.data = sent->data;
    got.extra = sent->extra;
    assert_memory_equal(&got, sent, sizeof got);
}

static void every_kind_survives_and_no_prefix_reads(void **state) {
    (void)state;
    for (size_t i = 0; i < LS_COUNT(samples); i++) {
        ls_buffer bytes = {0};
        ls_event event;
        assert_result(ls_event_check(&samples[i], NULL), LS_OK);
        ls_event_write(&bytes, &samples[i]);
        for (size_t size = 0; size < bytes.size; size++) {
            ls_reader cut = ls_reader_over((ls_bytes){bytes.data, size});
            assert_false(ls_event_read(&cut, &event));
        }
        ls_reader reader = ls_reader_over(ls_buffer_bytes(&bytes));
        assert_true(ls_event_read(&reader, &event) && ls_reader_done(&reader));
        assert_same_event(event, &samples[i]);
        ls_buffer_free(&bytes);
    }
}

static void a_short_message_costs_one_byte(void **state) {
    (void)state;
    ls_buffer bytes = {0};
    ls_event_write_body(&bytes,
                        &(ls_event){.kind = LS_EVENT_MESSAGE, .data = long_text, .size = 31});
    assert_int_equal(bytes.size, 32);
    ls_buffer_free(&bytes);
}

static void whatever_reads_is_a_valid_event(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    int read = 0;
    for (int round = 0; round < 50000; round++) {
        uint8_t bytes[40];
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)(ls_rng_next(&rng) | (i > 2 && round % 2 == 0 ? 0x80 : 0));
        }
        bytes[3 + ls_rng_below(&rng, 12)] &= 0x7F;
        ls_reader reader = ls_reader_over((ls_bytes){bytes, sizeof bytes});
        ls_event event;
        if (ls_event_read(&reader, &event)) {
            assert_result(ls_event_check(&event, NULL), LS_OK);
            read++;
        }
    }
    assert_true(read > 1000);
}

static void check_events_in_step(ls_world *world, const ls_turn *turn) {
    assert_int_equal(turn->event_count, LS_COUNT(samples));
    for (size_t i = 0; i < turn->event_count; i++) {
        assert_same_event(turn->events[i], &samples[i]);
        assert_int_equal(((uintptr_t)turn->events[i].data | (uintptr_t)turn->events[i].extra) % 8,
                         0);
    }
    ls_world_end(world, 0);
}

static void step_sees_the_events_aligned(void **state) {
    (void)state;
    ls_timeline *timeline = start(&(ls_game){.name = "events", .step = check_events_in_step});
    ls_event large = {.kind = LS_EVENT_MESSAGE, .data = "", .size = LS_MAX_COMMAND_SIZE + 1};
    assert_result(ls_timeline_advance(timeline, &large, 1, NULL), LS_ERROR_LIMIT);
    assert_result(ls_timeline_advance(timeline, samples, LS_COUNT(samples), NULL), LS_FINISHED);
    ls_timeline_destroy(timeline);
}

static void a_setup_survives_and_no_prefix_reads(void **state) {
    (void)state;
    ls_seat seats[] = {{.filled = true, .team = -2, .name = "Zoë", .info = "red", .info_size = 3},
                       {.bot = true}};
    ls_setup given = {.seed = UINT64_MAX,
                      .players = 1,
                      .max_players = 2,
                      .turns = 300,
                      .settings = "hills",
                      .settings_size = 6,
                      .seats = seats};
    ls_buffer bytes = {0};
    ls_setup *setup = NULL;
    ls_setup_write(&bytes, &given);
    for (size_t size = 0; size < bytes.size; size++) {
        ls_reader cut = ls_reader_over((ls_bytes){bytes.data, size});
        assert_result(ls_setup_read(&cut, NULL, &setup, NULL), LS_ERROR_DAMAGED);
    }
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&bytes));
    assert_result(ls_setup_read(&reader, NULL, &setup, NULL), LS_OK);
    ls_buffer_free(&bytes);
    assert_true(setup->seed == UINT64_MAX && setup->players == 1 && setup->max_players == 2);
    assert_true(setup->turn_rate == 60 && setup->turns == 300);
    assert_string_equal(setup->settings, "hills");
    assert_string_equal(setup->seats[0].name, "Zoë");
    assert_memory_equal(setup->seats[0].info, "red", 3);
    assert_true(setup->seats[0].filled && setup->seats[0].team == -2 && setup->seats[1].bot);
    ls_setup_free(NULL, setup);

    seats[1].name[0] = '\033';
    assert_result(ls_setup_copy(&given, NULL, &setup, NULL), LS_ERROR_ARGUMENT);
    assert_result(ls_setup_copy(&(ls_setup){.players = 3, .max_players = 2}, NULL, &setup, NULL),
                  LS_ERROR_ARGUMENT);
}

static ls_result read_rules_version(ls_bytes bytes, int64_t *version, ls_error *error) {
    ls_reader reader = ls_reader_over(bytes);
    ls_setup *setup = NULL;
    ls_result result = ls_setup_read(&reader, NULL, &setup, error);
    *version = setup != NULL ? setup->rules_version : 0;
    ls_setup_free(NULL, setup);
    return result;
}

static void a_setup_keeps_its_rules_and_newer_ones_are_refused(void **state) {
    (void)state;
    static const struct {
        int64_t given, kept;
    } CASES[] = {{0, LS_RULES_VERSION}, {1, 1}, {LS_RULES_VERSION + 1, 0}};
    int64_t version;
    ls_error error;
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        ls_buffer bytes = {0};
        ls_setup_write(&bytes, &(ls_setup){.players = 1, .rules_version = CASES[i].given});
        assert_int_equal(read_rules_version(ls_buffer_bytes(&bytes), &version, &error),
                         CASES[i].kept != 0 ? LS_OK : LS_ERROR_VERSION);
        assert_int_equal(version, CASES[i].kept);
        ls_buffer_free(&bytes);
    }
    assert_contains(error.text, "of the library's rules");

    static const uint8_t FIRST_RELEASE[] = {9, 0, 0, 0, 0, 0, 0, 0, 1, 1, 30, 0, 0, 0};
    assert_result(
        read_rules_version((ls_bytes){FIRST_RELEASE, sizeof FIRST_RELEASE}, &version, NULL), LS_OK);
    assert_int_equal(version, 1);
    ls_setup *setup;
    assert_result(ls_setup_copy(&(ls_setup){.rules_version = -1}, NULL, &setup, NULL),
                  LS_ERROR_ARGUMENT);
}

static void games_of_other_sizes_are_taken_in(void **state) {
    (void)state;
    ls_game game;
    struct {
        ls_game known;
        uint64_t newer;
    } grown = {.known = army_game};
    grown.known.save_capacity = 5;
    assert_result(ls_game_adopt(&game, &grown.known, offsetof(ls_game, bot), NULL), LS_OK);
    assert_true(game.step == army_game.step && game.save_capacity == 0);
    assert_result(ls_game_adopt(&game, &grown.known, sizeof grown, NULL), LS_OK);
    grown.newer = 1;
    assert_result(ls_game_adopt(&game, &grown.known, sizeof grown, NULL), LS_ERROR_VERSION);
    assert_result(ls_game_adopt_export(&game, &(ls_game_export){2, sizeof game, &army_game}, NULL),
                  LS_ERROR_VERSION);
    assert_result(ls_game_adopt(&game, &(ls_game){.name = "idle"}, sizeof game, NULL),
                  LS_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_survives_and_no_prefix_reads),
        cmocka_unit_test(a_short_message_costs_one_byte),
        cmocka_unit_test(whatever_reads_is_a_valid_event),
        cmocka_unit_test(step_sees_the_events_aligned),
        cmocka_unit_test(a_setup_survives_and_no_prefix_reads),
        cmocka_unit_test(a_setup_keeps_its_rules_and_newer_ones_are_refused),
        cmocka_unit_test(games_of_other_sizes_are_taken_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
