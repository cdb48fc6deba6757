/* Writing saves, and loading them in the build that wrote them. */
#include "fixture.h"
#include "save/reader.h"
#include "save/resume.h"
#include "save/writer.h"
#include "sim/replay/ledger.h"
#include "support/allocator.h"
#include "support/files.h"
#include "support/test.h"
#include "timeline/driver.h"

#include <time.h>

static ls_save_file *open_path(const char *path) {
    ls_error error;
    ls_save_file *file = ls_save_file_open(&(ls_save_file_def){.path = path}, &error);
    if (file == NULL) {
        fail_msg("%s", error.text);
    }
    return file;
}

static ls_save_report next_report(ls_save_writer *writer) {
    ls_save_report report;
    ls_save_writer_wait(writer);
    assert_true(ls_save_writer_take(writer, &report));
    return report;
}

static void a_loaded_game_goes_on_as_the_saved_one_did(void **state) {
    (void)state;
    const char *path = temporary_path("game.lss");
    ledger_rules rules = {.noise_bytes = 700000};
    ls_setup setup = {.seed = 9, .players = 2, .settings = "hard", .settings_size = 4};
    ls_timeline_def def = {.game = &ledger_game, .setup = &setup, .context = &rules};
    ls_timeline *timeline = ls_timeline_create(&def, NULL);
    run_turns(timeline, 50);
    ls_save_writer *writer = ls_save_writer_create(timeline, NULL, NULL);
    ls_save_label label = {.title = "Café, day 2", .preview = "PNG", .preview_size = 3};
    int64_t before = (int64_t)time(NULL);
    assert_int_equal(ls_save_writer_begin(writer, path, &label, NULL), LS_OK);
    run_turns(timeline, 30);
    ls_save_report report = next_report(writer);
    assert_int_equal(report.error.code, LS_OK);
    assert_int_equal(report.turn, 50);
    assert_false(report.automatic || ls_save_writer_poll(writer, &report));
    ls_save_writer_destroy(writer);

    ls_save_file *file = open_path(path);
    ls_save_info info = ls_save_file_status(file);
    assert_string_equal(info.game, "ledger");
    assert_string_equal(info.title, "Café, day 2");
    assert_true(info.game_version == 3 && info.turn == 50 && info.preview_size == 3);
    assert_in_range(info.time, before, time(NULL));
    assert_memory_equal(info.preview, "PNG", 3);
    assert_memory_equal(info.setup->settings, "hard", 4);
    for (int again = 0; again < 2; again++) {
        rules.steps = 0;
        ls_timeline *loaded = ls_save_file_load(file, &def, NULL);
        assert_int_equal(rules.steps, 0);
        assert_int_equal(ls_timeline_turns(loaded), 50);
        run_turns(loaded, 30);
        assert_int_equal(ls_timeline_checksum(loaded), ls_timeline_checksum(timeline));
        ls_timeline_destroy(loaded);
    }
    ls_save_file_close(file);
    ls_timeline_destroy(timeline);
}

static void a_menu_reads_none_of_the_world(void **state) {
    (void)state;
    ledger_rules rules = {.noise_bytes = 700000};
    ls_buffer save = save_and_destroy(start_game(&ledger_game, &rules, 5));
    test_heap heap = {0};
    ls_save_file_def def = {.data = save.data, .size = 200, .allocator = test_allocator(&heap)};
    ls_save_file *file = ls_save_file_open(&def, NULL);
    assert_int_equal(ls_save_file_status(file).turn, 5);
    assert_in_range(heap.peak_bytes, 1, 8192);
    ls_save_file_close(file);
    ls_buffer_free(&save);
}

static void the_world_can_be_read_without_the_game(void **state) {
    (void)state;
    ls_buffer save = save_and_destroy(start_game(&ledger_game, NULL, 5));
    ls_save_file *file =
        ls_save_file_open(&(ls_save_file_def){.data = save.data, .size = save.size}, NULL);
    const ls_world *world = NULL;
    assert_int_equal(ls_save_file_world(file, &world, NULL), LS_OK);
    assert_int_equal(ls_world_turns(world), 5);
    const ls_region *region = ls_world_region(world, 2);
    assert_string_equal(region->name, "ledger");
    assert_string_equal(region->fields[4].name, "title");
    assert_string_equal((const char *)ls_world_read(world, region) + region->fields[4].offset,
                        "a\"b");
    ls_save_file_close(file);
    ls_buffer_free(&save);
}

static void every_cut_and_every_changed_byte_is_noticed(void **state) {
    (void)state;
    ls_buffer save = save_and_destroy(start_game(&ledger_game, NULL, 5));
    for (size_t i = 0; i < save.size; i++) {
        ls_error error;
        ls_buffer cut = {.data = save.data, .size = i};
        assert_null(load_bytes(&cut, &ledger_game, NULL, &error));
        assert_int_equal(error.code, LS_ERROR_DAMAGED);
        save.data[i] ^= 0x10;
        assert_null(load_bytes(&save, &ledger_game, NULL, &error));
        assert_int_equal(error.code, i == 0 ? LS_ERROR_VERSION : LS_ERROR_DAMAGED);
        save.data[i] ^= 0x10;
    }
    ls_write_u8(&save, 0);
    assert_refused(&save, &ledger_game, NULL, LS_ERROR_DAMAGED, "followed by other bytes");
    ls_buffer_free(&save);
}

static void a_world_is_held_to_its_own_checksum_too(void **state) {
    (void)state;
    ls_buffer save = save_and_destroy(start_game(&ledger_game, NULL, 5));
    ls_save_file *file =
        ls_save_file_open(&(ls_save_file_def){.data = save.data, .size = save.size}, NULL);
    const ls_world *world = NULL;
    assert_int_equal(ls_save_file_world(file, &world, NULL), LS_OK);
    world->stores[2].live[0] ^= 1;
    ls_error error;
    assert_null(ls_save_file_load(file, &(ls_timeline_def){.game = &ledger_game}, &error));
    assert_contains(error.text, "its world fails its checksum");
    ls_save_file_close(file);
    ls_buffer_free(&save);
}

static void what_is_no_save_is_named(void **state) {
    (void)state;
    write_text_file(temporary_path("empty"), "");
    const struct {
        const char *path, *text;
        ls_result code;
    } cases[] = {{temporary_path("empty"), "it is empty", LS_ERROR_DAMAGED},
                 {temporary_path("absent"), "No such file", LS_ERROR_FILE},
                 {source_path("tests"), "directory", LS_ERROR_FILE},
                 {source_path("LICENSE"), "neither a save nor a replay", LS_ERROR_DAMAGED},
                 {NULL, "either a path or data", LS_ERROR_ARGUMENT}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ls_error error;
        assert_null(ls_save_file_open(&(ls_save_file_def){.path = cases[i].path}, &error));
        assert_contains(error.text, cases[i].text);
        assert_int_equal(error.code, cases[i].code);
    }
}

static void a_bad_request_is_refused_and_a_bad_disk_is_reported(void **state) {
    (void)state;
    const char *path = temporary_path("queue.lss");
    ls_timeline *timeline = start_game(&ledger_game, NULL, 1);
    assert_null(ls_save_writer_create(timeline, &(ls_autosave){.files = 101}, NULL));
    ls_save_writer *writer = ls_save_writer_create(timeline, NULL, NULL);
    ls_save_label lines = {.title = "two\nlines"};
    ls_save_label large = {.preview = "", .preview_size = LS_MAX_SAVE_PREVIEW_SIZE + 1};
    assert_int_equal(ls_save_writer_begin(writer, "", NULL, NULL), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_save_writer_begin(writer, path, &lines, NULL), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_save_writer_begin(writer, path, &large, NULL), LS_ERROR_LIMIT);
    assert_int_equal(ls_save_writer_begin(writer, temporary_path("no/a.lss"), NULL, NULL), LS_OK);
    ls_save_report report = next_report(writer);
    assert_int_equal(report.error.code, LS_ERROR_FILE);
    assert_contains(report.error.text, "no/a.lss cannot be written");

    for (int i = 0; i < LS_MAX_PENDING_SAVES; i++) {
        run_turns(timeline, 1);
        assert_int_equal(ls_save_writer_begin(writer, path, NULL, NULL), LS_OK);
    }
    assert_int_equal(ls_save_writer_begin(writer, path, NULL, NULL), LS_FULL);
    ls_save_writer_destroy(writer);
    ls_save_file *file = open_path(path);
    assert_int_equal(ls_save_file_status(file).turn, 1 + LS_MAX_PENDING_SAVES);
    ls_save_file_close(file);
    ls_timeline_destroy(timeline);
}

static void number_label(void *context, ls_save_label *label) {
    label->title = "Autosave";
    label->time = ++*(int64_t *)context;
}

static void autosave_keeps_the_newest_files_over_restarts(void **state) {
    (void)state;
    int64_t labelled = 0;
    ls_autosave autosave = {.path = temporary_path("auto.lss"),
                            .interval_seconds = 1,
                            .label = number_label,
                            .context = &labelled};
    ls_timeline *timeline = start_game(&ledger_game, NULL, 0);
    for (int run = 0; run < 2; run++) {
        ls_save_writer *writer = ls_save_writer_create(timeline, &autosave, NULL);
        for (int turn = 0; turn < 2 * LS_DEFAULT_TURN_RATE; turn++) {
            ls_save_report report;
            run_turns(timeline, 1);
            if (ls_save_writer_poll(writer, &report)) {
                assert_true(report.automatic && report.error.code == LS_OK);
            }
            ls_save_writer_wait(writer);
        }
        ls_save_writer_destroy(writer);
    }
    const char *names[] = {"auto.lss", "auto.1.lss", "auto.2.lss"};
    for (int age = 0; age < 3; age++) {
        ls_save_file *file = open_path(temporary_path(names[age]));
        assert_int_equal(ls_save_file_status(file).turn, (4 - age) * LS_DEFAULT_TURN_RATE);
        assert_int_equal(ls_save_file_status(file).time, 4 - age);
        ls_save_file_close(file);
    }
    assert_false(file_exists(temporary_path("auto.3.lss")));
    ls_timeline_destroy(timeline);
}

static void a_match_gets_its_seats_and_its_world_back(void **state) {
    (void)state;
    ls_timeline *timeline = start_game(&ledger_game, NULL, 20);
    ls_buffer bytes = {0};
    ls_save_point point = {.turns = 17, .seats = {(const uint8_t *)"seats", 5}};
    assert_int_equal(ls_save_encode(timeline, NULL, point, &bytes, NULL), LS_OK);
    ls_replay_def def = {.game = &ledger_game, .data = bytes.data, .size = bytes.size};
    ls_save save;
    assert_int_equal(ls_save_read(&def, 16, NULL, &save, NULL), LS_ERROR_NOT_FOUND);
    assert_int_equal(ls_save_read(&def, LS_SAVE_AT_END, NULL, &save, NULL), LS_OK);
    assert_true(ls_bytes_equal(ls_buffer_bytes(&save.roster), point.seats));
    assert_int_equal(save.checksum, ls_timeline_checksum_at(timeline, 17));
    assert_int_equal(ls_timeline_load(timeline, ls_buffer_bytes(&save.snapshot), NULL), LS_OK);
    assert_int_equal(ls_timeline_turns(timeline), 17);
    ls_save_free(&save);
    ls_buffer_free(&bytes);
    ls_timeline_destroy(timeline);
}

static void a_replay_of_the_first_release_loads_as_a_save(void **state) {
    (void)state;
    const char *path = source_path("tests/fuzz/corpus/replay/match.lsr");
    ls_replay *replay = ls_replay_open(&(ls_replay_def){.game = &ledger_game, .path = path}, NULL);
    assert_int_equal(ls_replay_seek(replay, 50, NULL), LS_FINISHED);
    ls_save_file *file = open_path(path);
    ls_save_info info = ls_save_file_status(file);
    assert_true(info.is_replay && info.turn == 50 && info.setup->rules_version == 1);
    ls_timeline *loaded = ls_save_file_load(file, &(ls_timeline_def){.game = &ledger_game}, NULL);
    ls_save_file_close(file);
    ls_buffer save = save_and_destroy(loaded);
    loaded = must_load(&save, &ledger_game, NULL);
    assert_int_equal(ls_timeline_checksum(loaded), ls_replay_status(replay).checksum);
    assert_int_equal(ls_timeline_setup(loaded)->rules_version, 1);
    ls_timeline_destroy(loaded);
    ls_buffer_free(&save);
    ls_replay_close(replay);
}

static void step_out_of_bounds(ls_world *world, const ls_turn *turn) {
    (void)turn;
    const ls_region *noise = ls_world_region(world, 3);
    ((uint8_t *)ls_world_edit(world, noise))[noise->item_size] = 7;
}

static void a_write_past_the_last_item_costs_no_save(void **state) {
    (void)state;
    ls_game game = ledger_game;
    game.step = step_out_of_bounds;
    ls_timeline *timeline = start_game(&game, NULL, 1);
    uint64_t checksum = ls_timeline_checksum(timeline);
    ls_buffer save = save_and_destroy(timeline);
    timeline = must_load(&save, &game, NULL);
    assert_int_equal(ls_timeline_checksum(timeline), checksum);
    ls_timeline_destroy(timeline);
    ls_buffer_free(&save);
}

static ls_result save_and_load(ls_allocator allocator, void *context) {
    ls_timeline_def def = {.game = &ledger_game, .allocator = allocator};
    ls_error error = {0};
    ls_timeline *timeline = ls_timeline_create(&def, &error);
    ls_save_writer *writer = timeline ? ls_save_writer_create(timeline, NULL, &error) : NULL;
    bool begun = writer != NULL && ls_save_writer_begin(writer, context, NULL, &error) == LS_OK;
    ls_save_writer_destroy(writer);
    ls_timeline_destroy(timeline);
    ls_save_file_def source = {.path = context, .allocator = allocator};
    ls_save_file *file = begun ? ls_save_file_open(&source, &error) : NULL;
    ls_timeline_destroy(file != NULL ? ls_save_file_load(file, &def, &error) : NULL);
    ls_save_file_close(file);
    return error.code;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(save_and_load, (void *)temporary_path("memory.lss"));
}

int test_saving(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_game_goes_on_as_the_saved_one_did),
        cmocka_unit_test(a_menu_reads_none_of_the_world),
        cmocka_unit_test(the_world_can_be_read_without_the_game),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_noticed),
        cmocka_unit_test(a_world_is_held_to_its_own_checksum_too),
        cmocka_unit_test(what_is_no_save_is_named),
        cmocka_unit_test(a_bad_request_is_refused_and_a_bad_disk_is_reported),
        cmocka_unit_test(autosave_keeps_the_newest_files_over_restarts),
        cmocka_unit_test(a_match_gets_its_seats_and_its_world_back),
        cmocka_unit_test(a_replay_of_the_first_release_loads_as_a_save),
        cmocka_unit_test(a_write_past_the_last_item_costs_no_save),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
