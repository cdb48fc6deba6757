/* Desyncs in a running match: found, named and repaired. */
#include "netcode/scene.h"
#include "support/files.h"
#include "timeline/bundle.h"
#include "timeline/setup_codec.h"

#include <stdio.h>
#include <stdlib.h>

static int64_t corrupt(scene *stage, int32_t machine, const char *place, bool sticky) {
    int64_t turn = status_on(stage, 0).turn + 20;
    assert_int_equal(ls_match_corrupt(match_on(stage, machine), turn, place, sticky), LS_OK);
    return turn;
}

static int32_t hp_on(const scene *stage, int32_t machine, int unit) {
    const int32_t *words = ls_world_read(ls_match_world(match_on(stage, machine)), &LEDGER_UNITS);
    return words[2 * unit];
}

static void prediction_raises_no_false_alarm_and_hides_no_true_one(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match = {.players = 3, .prediction = 12}, .round_trip_ms = 300});
    scene_await(stage, status_on(stage, 0).agreed_turn >= 10000, MS(200000));
    assert_true(status_on(stage, 0).reruns > 10000);
    assert_int_equal(status_on(stage, 0).desyncs, 0);
    corrupt(stage, 1, "units[3].hp", true);
    scene_await(stage, status_on(stage, 0).repairs == 1, MS(4000));
    assert_int_equal(status_on(stage, 0).desyncs, 1);
    scene_close(stage);
}

static void every_peer_is_told_the_turn_the_field_and_both_values(void **state) {
    (void)state;
    for (int sticky = 0; sticky < 2; sticky++) {
        scene *stage = scene_start(&(scene_def){.match.players = 4, .round_trip_ms = 200});
        assert_int_equal(ls_match_corrupt(match_on(stage, 2), 500, "units[37].hp", sticky), LS_OK);
        scene_await(stage, status_on(stage, 2).turn > 500, MS(10000));
        char expected[LS_TEXT_SIZE];
        snprintf(expected, sizeof expected,
                 "Desync at turn 500: units[37].hp is %d on player 2 and 94 on players 0, 1, 3.",
                 hp_on(stage, 2, 37));
        scene_run(stage, MS(3000));
        for (int32_t peer = 0; peer < 4; peer++) {
            assert_string_equal(last_heard(stage, peer, LS_NOTICE_DESYNC)->text, expected);
            assert_int_equal(last_heard(stage, peer, LS_NOTICE_DESYNC)->turn, 500);
            assert_int_equal(heard(stage, peer, LS_NOTICE_DESYNC), 1);
            assert_int_equal(heard(stage, peer, LS_NOTICE_REPAIRED), 1);
            assert_int_equal(status_on(stage, peer).repair_bytes > 0, sticky);
            assert_int_equal(hp_on(stage, peer, 37), 94);
        }
        assert_int_equal(heard(stage, 2, LS_NOTICE_COMMANDS_LOST), 0);
        assert_playing(stage, 0xF);
        scene_close(stage);
    }
}

static void each_peer_in_turn_is_repaired_while_the_others_play_on(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 4});
    for (int32_t victim = 0; victim < 4; victim++) {
        int32_t healthy = (victim + 1) % 4;
        int64_t stalls = status_on(stage, healthy).stalls;
        corrupt(stage, victim, "units[5].hp", true);
        assert_playing(stage, 0xFU & ~(1U << victim));
        assert_int_equal(last_heard(stage, healthy, LS_NOTICE_REPAIRED)->player, victim);
        assert_int_equal(status_on(stage, healthy).stalls, stalls);
        assert_int_equal(hp_on(stage, victim, 5), 94);
    }
    assert_int_equal(status_on(stage, 0).repairs, 4);
    scene_close(stage);
}

static void a_rerun_finds_the_culprit_even_among_two(void **state) {
    (void)state;
    for (int32_t victim = 0; victim < 2; victim++) {
        scene *stage = scene_start(&(scene_def){.match.players = 2, .round_trip_ms = 50});
        corrupt(stage, victim, "units[5].hp", false);
        scene_run(stage, MS(1500));
        assert_int_equal(last_heard(stage, 1 - victim, LS_NOTICE_DESYNC)->player, victim);
        assert_contains(last_heard(stage, 0, LS_NOTICE_REPAIRED)->text, "no state sent");
        assert_int_equal(hp_on(stage, victim, 5), 94);
        assert_playing(stage, 0x3);
        scene_close(stage);
    }
}

/* The context of a peer that is to go wrong, or NULL. */
typedef struct flaw {
    int64_t from;
    int64_t until;
} flaw;

static void flawed_step(ls_world *world, const ls_turn *turn) {
    const flaw *own = ls_world_context(world);
    ledger_game.step(world, turn);
    if (own != NULL && turn->number >= own->from && turn->number < own->until) {
        ((int32_t *)ls_world_edit(world, &LEDGER_UNITS))[2 * 9]--;
    }
}

static scene *start_flawed(ls_game *game, int32_t players, uint32_t flawed, flaw *how) {
    *game = ledger_game;
    game->step = flawed_step;
    scene *stage = scene_open(&(scene_def){.match = {.game = game,
                                                     .players = players,
                                                     .max_players = players + 1,
                                                     .late_join = true,
                                                     .context = (flawed & 1) != 0 ? how : NULL}});
    for (int32_t machine = 1; machine < players; machine++) {
        scene_join(stage, machine, 0,
                   &(ls_match_def){.context = (flawed >> machine & 1) != 0 ? how : NULL});
        scene_await(stage, status_on(stage, machine).player == machine, MS(1000));
    }
    return stage;
}

static void a_tie_goes_to_the_side_of_the_senior(void **state) {
    (void)state;
    static const struct {
        int32_t players;
        uint32_t flawed;
        int32_t hp;
    } CASES[] = {{4, 0x9, 93}, {4, 0x6, 94}, {2, 0x1, 93}, {2, 0x2, 94}, {5, 0x3, 94}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        ls_game game;
        flaw once = {100, 101};
        scene *stage = start_flawed(&game, CASES[i].players, CASES[i].flawed, &once);
        scene_run(stage, MS(3000));
        for (int32_t peer = 0; peer < CASES[i].players; peer++) {
            assert_int_equal(hp_on(stage, peer, 9), CASES[i].hp);
            assert_int_equal(status_on(stage, peer).repairs, CASES[i].players / 2);
        }
        assert_playing(stage, (1U << CASES[i].players) - 1);
        scene_close(stage);
    }
}

static void a_spectator_breaks_a_tie_unless_it_is_kept_behind(void **state) {
    (void)state;
    static const struct {
        int32_t culprit, round_trip_ms, loss_percent, delay_ms;
    } CASES[] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 150, 5, 0}, {0, 0, 0, 500}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        scene *stage = scene_start(&(scene_def){
            .match = {.players = 2, .late_join = true, .spectator_delay_ms = CASES[i].delay_ms},
            .round_trip_ms = CASES[i].round_trip_ms,
            .loss_percent = CASES[i].loss_percent});
        scene_join(stage, 2, 1, &(ls_match_def){.spectate = true});
        scene_run(stage, MS(3000));
        corrupt(stage, CASES[i].culprit, "units[5].hp", true);
        scene_run(stage, MS(3000));
        for (int32_t peer = 0; peer < 3; peer++) {
            assert_int_equal(hp_on(stage, peer, 5) == 94, CASES[i].delay_ms == 0);
        }
        assert_playing(stage, 0x7);
        scene_close(stage);
    }
}

static void a_spectator_breaks_a_tie_on_the_same_turn_of_a_rematch(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match = {.players = 2, .late_join = true, .turns = 300},
                                 .round_trip_ms = 10,
                                 .unwitnessed = true});
    scene_join(stage, 2, 1, &(ls_match_def){.spectate = true});
    scene_set_links(stage, 2, 80, 0);
    for (int round = 1; round <= 2; round++) {
        assert_int_equal(ls_match_corrupt(match_on(stage, 0), 200, "units[5].hp", true), LS_OK);
        scene_await(stage, heard(stage, 2, LS_NOTICE_FINISHED) == round, MS(7000));
        assert_int_equal(hp_on(stage, 1, 5), 94);
        for (int32_t peer = 0; peer < 3; peer++) {
            assert_int_equal(ls_match_return_to_lobby(match_on(stage, peer)), LS_OK);
        }
        scene_run(stage, MS(1500));
    }
    scene_close(stage);
}

enum {
    HEAP_BYTES = 2 << 20
};

static const ls_region HEAP = {.name = "heap", .item_size = sizeof(uint64_t)};

static void churning_step(ls_world *world, const ls_turn *turn) {
    ledger_game.step(world, turn);
    uint64_t *words = ls_world_edit(world, &HEAP);
    for (size_t i = 0; i < HEAP_BYTES / sizeof *words; i += 512) {
        words[i] = (uint64_t)turn->number + i + 2;
    }
}

static ls_result churning_init(ls_world *world, const ls_setup *setup) {
    ls_result result = ledger_game.init(world, setup);
    result = result != LS_OK ? result : ls_world_add(world, &HEAP, HEAP_BYTES / sizeof(uint64_t));
    if (result == LS_OK) {
        memset(ls_world_edit(world, &HEAP), 1, HEAP_BYTES);
    }
    return result;
}

static void a_world_that_changes_wholly_takes_six_times_its_size_even_in_a_repair(void **state) {
    (void)state;
    ls_game game = ledger_game;
    game.init = churning_init;
    game.step = churning_step;
    scene *stage =
        scene_start(&(scene_def){.match = {.game = &game, .players = 2}, .unwitnessed = true});
    corrupt(stage, 1, "units[5].hp", true);
    scene_await(stage, status_on(stage, 0).repairs == 1, MS(2000));
    assert_contains(last_heard(stage, 0, LS_NOTICE_DESYNC)->text, "units[5].hp");
    assert_playing(stage, 0x3);
    for (int32_t peer = 0; peer < 2; peer++) {
        assert_in_range(peer_on(stage, peer)->peak_bytes, 4 * HEAP_BYTES,
                        6 * HEAP_BYTES + (4 << 20));
    }
    scene_close(stage);
}

static void a_fault_that_keeps_returning_is_named_once_and_given_up(void **state) {
    (void)state;
    ls_game game;
    flaw always = {100, INT64_MAX};
    scene *stage = start_flawed(&game, 3, 0x4, &always);
    scene_await(stage, peer_on(stage, 2)->result == LS_ERROR_DESYNC, MS(20000));
    assert_contains(peer_on(stage, 2)->failure.text, "units[9].hp");
    assert_contains(peer_on(stage, 2)->failure.text, "lockstep check");
    assert_int_equal(heard(stage, 2, LS_NOTICE_REPAIRED), 7);
    assert_in_range(heard(stage, 0, LS_NOTICE_DESYNC), 1, 2);
    assert_true(ls_arena_now(&stage->arena) > MS(4500));
    scene_run(stage, MS(1000));
    assert_playing(stage, 0x3);
    assert_int_equal(status_on(stage, 0).players, 2);
    scene_close(stage);
}

static void a_desync_between_builds_names_them_and_not_check(void **state) {
    (void)state;
    ls_game old = ledger_game;
    ls_game patched = ledger_game;
    flaw always = {100, INT64_MAX};
    strcpy(old.build, "1.0");
    strcpy(patched.build, "1.1");
    patched.step = flawed_step;
    scene *stage = scene_open(&(scene_def){.match.game = &old, .unwitnessed = true});
    scene_join(stage, 1, 0, &(ls_match_def){.game = &patched, .context = &always});
    scene_await(stage, peer_on(stage, 1)->result == LS_ERROR_DESYNC, MS(20000));
    assert_contains(peer_on(stage, 1)->failure.text,
                    "builds differ: this peer has build \"1.1\", and player 0 build \"1.0\".");
    assert_null(strstr(peer_on(stage, 1)->failure.text, "check"));
    assert_contains(last_heard(stage, 0, LS_NOTICE_DESYNC)->text,
                    "builds differ: player 1 has build \"1.1\", and player 0 build \"1.0\".");
    scene_close(stage);
}

static ls_result make_cache(void *shared, const ls_setup *setup, void **context, ls_error *error) {
    (void)error;
    (void)shared, (void)setup;
    *context = calloc(1, sizeof(int64_t));
    return *context != NULL ? LS_OK : LS_ERROR_MEMORY;
}

static void step_with_cache(ls_world *world, const ls_turn *turn) {
    int32_t *turns_seen = ls_world_context(world);
    ledger_game.step(world, turn);
    ((int32_t *)ls_world_edit(world, &LEDGER_UNITS))[2 * 4] = ++*turns_seen;
}

static void a_cache_outside_the_world_ends_a_joiner_with_a_clear_error(void **state) {
    (void)state;
    ls_game game = ledger_game;
    game.create = make_cache;
    game.destroy = free;
    game.step = step_with_cache;
    scene *stage = scene_start(
        &(scene_def){.match = {.game = &game, .players = 2, .max_players = 3, .late_join = true}});
    scene_run(stage, MS(6000));
    scene_join(stage, 2, 0, NULL);
    scene_await(stage, peer_on(stage, 2)->result == LS_ERROR_DESYNC, MS(20000));
    assert_contains(peer_on(stage, 2)->failure.text, "not deterministic");
    assert_contains(peer_on(stage, 2)->failure.text, "units[4].hp");
    assert_playing(stage, 0x3);
    scene_close(stage);
}

static size_t save_on_every_tenth_turn(const ls_world *world, void *bytes, size_t capacity) {
    const int64_t *turns = ls_world_context(world);
    if (*turns % 10 != 0) {
        return LS_SAVE_DECLINED;
    }
    if (capacity >= sizeof *turns) {
        memcpy(bytes, turns, sizeof *turns);
    }
    return sizeof *turns;
}

static ls_result load_turns(const ls_world *world, const void *bytes, size_t size) {
    if (size != sizeof(int64_t)) {
        return LS_ERROR_DAMAGED;
    }
    memcpy(ls_world_context(world), bytes, size);
    return LS_OK;
}

static void step_and_count(ls_world *world, const ls_turn *turn) {
    ledger_game.step(world, turn);
    ++*(int64_t *)ls_world_context(world);
}

/* One winner of three is no quorum, so the match cannot move on to a turn that can be saved. */
static void a_game_that_declined_to_save_is_repaired_from_an_older_world(void **state) {
    (void)state;
    ls_game game = ledger_game;
    game.create = make_cache;
    game.destroy = free;
    game.step = step_and_count;
    game.save = save_on_every_tenth_turn;
    game.load = load_turns;
    scene *stage = scene_start(&(scene_def){.match = {.game = &game, .players = 3}});
    assert_int_equal(ls_match_corrupt(match_on(stage, 1), 104, "units[1].hp", true), LS_OK);
    assert_int_equal(ls_match_corrupt(match_on(stage, 2), 104, "units[2].hp", true), LS_OK);
    scene_run(stage, MS(1500));
    assert_playing(stage, 0x7);
    assert_int_equal(status_on(stage, 0).repairs, 2);
    assert_int_equal(hp_on(stage, 1, 1) + hp_on(stage, 2, 2), 2 * 94);
    scene_close(stage);
}

static void a_spectator_repairs_itself_and_troubles_nobody(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 2, .late_join = true}});
    scene_join(stage, 2, 0, &(ls_match_def){.spectate = true});
    scene_run(stage, MS(1000));
    corrupt(stage, 2, "units[1].hp", true);
    scene_run(stage, MS(1000));
    assert_contains(last_heard(stage, 2, LS_NOTICE_DESYNC)->text, "units[1].hp");
    assert_int_equal(status_on(stage, 2).repairs, 1);
    assert_int_equal(status_on(stage, 0).desyncs, 0);
    assert_playing(stage, 0x7);
    scene_close(stage);
}

static void a_desync_on_the_last_turn_is_repaired_before_the_end(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match = {.players = 3, .turns = 200}, .round_trip_ms = 60});
    assert_int_equal(ls_match_corrupt(match_on(stage, 0), 199, "units[1].hp", true), LS_OK);
    scene_run(stage, MS(4000));
    for (int32_t peer = 0; peer < 3; peer++) {
        assert_int_equal(peer_on(stage, peer)->result, LS_FINISHED);
        assert_int_equal(hp_on(stage, peer, 1), 94);
    }
    scene_close(stage);
}

static void the_culprit_writes_a_bundle_with_both_worlds(void **state) {
    (void)state;
    const char *path = temporary_path("desync.lsb");
    scene *stage = scene_start(&(scene_def){.match = {.players = 3, .bundle_path = path}});
    assert_false(file_exists(path));
    int64_t turn = corrupt(stage, 1, "units[1].hp", true);
    scene_run(stage, MS(1000));
    assert_int_equal(last_heard(stage, 1, LS_NOTICE_BUNDLE)->code, LS_OK);
    size_t size = 0;
    char *bytes = read_file(path, &size);
    ls_bundle bundle;
    assert_int_equal(ls_bundle_read((ls_bytes){(const uint8_t *)bytes, size}, NULL, &bundle, NULL),
                     LS_OK);
    assert_int_equal(bundle.bad_turn, turn);
    assert_int_equal(bundle.their_turns, turn + 1);
    ls_setup_free(NULL, bundle.setup);
    free(bytes);
    scene_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prediction_raises_no_false_alarm_and_hides_no_true_one),
        cmocka_unit_test(every_peer_is_told_the_turn_the_field_and_both_values),
        cmocka_unit_test(each_peer_in_turn_is_repaired_while_the_others_play_on),
        cmocka_unit_test(a_rerun_finds_the_culprit_even_among_two),
        cmocka_unit_test(a_tie_goes_to_the_side_of_the_senior),
        cmocka_unit_test(a_spectator_breaks_a_tie_unless_it_is_kept_behind),
        cmocka_unit_test(a_spectator_breaks_a_tie_on_the_same_turn_of_a_rematch),
        cmocka_unit_test(a_world_that_changes_wholly_takes_six_times_its_size_even_in_a_repair),
        cmocka_unit_test(a_desync_between_builds_names_them_and_not_check),
        cmocka_unit_test(a_fault_that_keeps_returning_is_named_once_and_given_up),
        cmocka_unit_test(a_cache_outside_the_world_ends_a_joiner_with_a_clear_error),
        cmocka_unit_test(a_game_that_declined_to_save_is_repaired_from_an_older_world),
        cmocka_unit_test(a_spectator_repairs_itself_and_troubles_nobody),
        cmocka_unit_test(a_desync_on_the_last_turn_is_repaired_before_the_end),
        cmocka_unit_test(the_culprit_writes_a_bundle_with_both_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
