/* Running, settling, rolling back and probing. */
#include "sim/world/harness.h"

#include "support/allocator.h"

static void checksums_follow_the_seed_and_the_events(void **state) {
    (void)state;
    ls_timeline *a = start(&army_game);
    ls_timeline *b = start(&army_game);
    ls_timeline *seeded =
        start_with((ls_timeline_def){.game = &army_game, .setup = &(ls_setup){.seed = 1}});
    assert_int_not_equal(ls_timeline_checksum(a), ls_timeline_checksum(seeded));
    run_to(a, 50);
    run_to(b, 50);
    assert_same_world(a, b);

    /* An event that changes nothing still shows, on every later turn. */
    command(a, 0);
    assert_result(ls_timeline_run(b, (ls_bytes){0}, 0, NULL), LS_OK);
    run_to(a, 60);
    run_to(b, 60);
    ls_difference difference;
    ls_world_compare(ls_timeline_world(a), ls_timeline_world(b), &difference, NULL, NULL);
    assert_int_equal(difference.total, 0);
    assert_int_equal(ls_timeline_checksum_at(a, 50), ls_timeline_checksum_at(b, 50));
    assert_int_not_equal(ls_timeline_checksum(a), ls_timeline_checksum(b));
    ls_timeline_destroy(a);
    ls_timeline_destroy(b);
    ls_timeline_destroy(seeded);
}

static void wrong_guesses_leave_no_trace(void **state) {
    (void)state;
    ls_timeline *straight = start(&army_game);
    ls_timeline *guessing = start(&army_game);
    ls_rng rng;
    ls_rng_seed(&rng, 5);
    for (int64_t turns = 0; turns < 600; turns += 1 + ls_rng_below(&rng, 4)) {
        run_to(straight, turns);
        run_to(guessing, turns);
        ls_timeline_settle(guessing, turns - ls_rng_below(&rng, 3));
        for (uint32_t i = ls_rng_below(&rng, 9); i > 0; i--) {
            command(guessing, (uint8_t)ls_rng_below(&rng, 200));
        }
        assert_result(ls_timeline_roll_back(guessing, turns, NULL), LS_OK);
        assert_same_world(straight, guessing);
    }
    assert_result(ls_timeline_roll_back(guessing, 10, NULL), LS_ERROR_TOO_OLD);
    assert_result(ls_timeline_roll_back(guessing, 9000, NULL), LS_ERROR_ARGUMENT);
    ls_timeline_destroy(straight);
    ls_timeline_destroy(guessing);
}

static void a_turn_can_run_again_from_its_kept_events(void **state) {
    (void)state;
    ls_timeline *timeline = start(&army_game);
    for (int64_t turn = 0; turn < 700; turn++) {
        run_to(timeline, turn + 1);
        uint64_t checksum = ls_timeline_checksum(timeline);
        ls_bytes events = ls_timeline_events_of(timeline, turn);
        assert_int_equal(events.size, 3);
        assert_result(ls_timeline_roll_back(timeline, turn, NULL), LS_OK);
        assert_result(ls_timeline_run(timeline, events, 0, NULL), LS_OK);
        assert_int_equal(ls_timeline_checksum(timeline), checksum);
        ls_timeline_settle(timeline, turn);
    }
    ls_timeline_destroy(timeline);
}

static void history_is_bounded_in_turns_and_bytes(void **state) {
    (void)state;
    ls_timeline *timeline = start_with(
        (ls_timeline_def){.game = &army_game, .history_turns = 3, .history_bytes = 200000});
    run_to(timeline, 6);
    ls_timeline_settle(timeline, 5);
    assert_int_equal(ls_timeline_oldest(timeline), 2);
    assert_int_equal(ls_timeline_checksum_at(timeline, 1), 0);
    while (try_command(timeline, 2, NULL) == LS_OK) {
        assert_true(ls_timeline_turns(timeline) < 100);
    }
    int64_t turns = ls_timeline_turns(timeline);
    assert_result(try_command(timeline, 2, NULL), LS_FULL);
    assert_int_equal(ls_timeline_turns(timeline), turns);
    assert_int_equal(ls_timeline_oldest(timeline), 5);
    ls_timeline_settle(timeline, turns);
    command(timeline, 2);
    ls_timeline_destroy(timeline);

    timeline = start_with((ls_timeline_def){.game = &army_game, .history_bytes = 1});
    for (int turn = 1; turn < 5; turn++) {
        command(timeline, 2);
        assert_result(try_command(timeline, 2, NULL), LS_FULL);
        ls_timeline_settle(timeline, turn);
    }
    ls_timeline_destroy(timeline);
}

static void noisy_step(ls_world *world, const ls_turn *turn) {
    army_step(world, turn);
    ls_world_emit(world, 1, NULL, 0);
}

static void a_steady_turn_allocates_nothing(void **state) {
    (void)state;
    test_heap heap = {0};
    ls_game game = army_game;
    game.step = noisy_step;
    ls_timeline *timeline =
        start_with((ls_timeline_def){.game = &game, .allocator = test_allocator(&heap)});
    size_t warm = 0;
    for (int64_t turns = 10; turns < 4000; turns++) {
        warm = turns == 1000 ? heap.allocations : warm;
        run_to(timeline, turns);
        assert_result(ls_timeline_roll_back(timeline, turns - 2, NULL), LS_OK);
        /* The load is random, so its peak is reached on purpose: by settling late at first. */
        ls_timeline_settle(timeline, turns - (turns < 100 ? 16 : 6));
        assert_non_null(ls_timeline_world_at(timeline, turns - 3));
        for (ls_effect effect; ls_timeline_poll_effect(timeline, &effect);) {
            assert_false(effect.cancelled);
        }
    }
    assert_int_equal(heap.allocations, warm);
    ls_timeline_destroy(timeline);
    assert_int_equal(heap.live_bytes, 0);
}

static void earlier_worlds_can_be_read(void **state) {
    (void)state;
    ls_timeline *timeline = start(&army_game);
    run_to(timeline, 30);
    ls_timeline_settle(timeline, 30);
    const int64_t counts[] = {29, 22, 30, 25};
    for (size_t i = 0; i < 4; i++) {
        ls_timeline *then = start(&army_game);
        run_to(then, counts[i]);
        const ls_world *expected = ls_timeline_world(then);
        const ls_world *view = ls_timeline_world_at(timeline, counts[i]);
        assert_int_equal(ls_world_turns(view), counts[i]);
        assert_int_equal(ls_world_count(view, &UNITS), ls_world_count(expected, &UNITS));
        assert_memory_equal(ls_world_read(view, &UNITS), ls_world_read(expected, &UNITS),
                            MOST_UNITS * sizeof(unit));
        ls_timeline_destroy(then);
    }
    assert_null(ls_timeline_world_at(timeline, 21));
    assert_null(ls_timeline_world_at(timeline, 31));
    ls_timeline_destroy(timeline);
}

static void a_rollback_takes_an_ending_back(void **state) {
    (void)state;
    ls_error error;
    int64_t result = 0;
    ls_timeline *timeline =
        start_with((ls_timeline_def){.game = &army_game, .setup = &(ls_setup){.turns = 5}});
    command(timeline, ARMY_END);
    assert_int_equal(ls_timeline_end(timeline), 1);
    assert_result(ls_timeline_outcome(timeline, &result, NULL), LS_FINISHED);
    assert_int_equal(result, 7);
    assert_result(try_command(timeline, 1, NULL), LS_ERROR_STATE);

    ls_timeline_roll_back(timeline, 0, NULL);
    assert_int_equal(ls_timeline_end(timeline), 5);
    command(timeline, ARMY_FAIL);
    assert_result(ls_timeline_outcome(timeline, NULL, &error), LS_ERROR_GAME);
    assert_string_equal(error.text, "The game failed on turn 0: the bridge is out.");

    ls_timeline_roll_back(timeline, 0, NULL);
    run_to(timeline, 4);
    assert_result(ls_timeline_advance(timeline, NULL, 0, NULL), LS_FINISHED);
    assert_result(ls_timeline_advance(timeline, NULL, 0, NULL), LS_FINISHED);
    assert_int_equal(ls_timeline_turns(timeline), 5);
    ls_timeline_destroy(timeline);
}

static void bad_events_run_nothing(void **state) {
    (void)state;
    ls_error error;
    ls_timeline *timeline = start(&army_game);
    const uint8_t cut[] = {1, 1, 9, 1, 5, 0};
    assert_result(ls_timeline_run(timeline, (ls_bytes){cut, sizeof cut}, 0, &error),
                  LS_ERROR_DAMAGED);
    assert_string_equal(error.text, "Event 1 of turn 0 is malformed.");
    assert_result(ls_timeline_advance(timeline, &(ls_event){.kind = 9}, 1, NULL),
                  LS_ERROR_ARGUMENT);
    assert_result(ls_timeline_advance(timeline, NULL, 1, NULL), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_timeline_turns(timeline), 0);
    ls_timeline_destroy(timeline);
}

static void a_probe_heals_a_stray_fault_but_not_a_sticky_one(void **state) {
    (void)state;
    for (int sticky = 0; sticky < 2; sticky++) {
        ls_timeline *good = start(&army_game);
        ls_timeline *bad = start(&army_game);
        ls_corruption fault = {.turn = 20, .place = "units[37].hp", .sticky = sticky == 1};
        assert_result(ls_timeline_corrupt(bad, &fault, NULL), LS_OK);
        run_to(good, 26);
        run_to(bad, 26);
        assert_int_equal(ls_timeline_checksum_at(good, 20), ls_timeline_checksum_at(bad, 20));
        assert_int_not_equal(ls_timeline_checksum_at(good, 21), ls_timeline_checksum_at(bad, 21));

        uint64_t newest = ls_timeline_checksum(bad);
        uint64_t checksum = 0;
        ls_difference difference;
        assert_result(ls_timeline_probe(bad, 20, &checksum, &difference, NULL), LS_OK);
        assert_int_equal(ls_timeline_checksum(bad), newest);
        assert_int_equal(checksum, ls_timeline_checksum_at(sticky ? bad : good, 21));
        assert_int_equal(difference.total, sticky ? 0 : 1);
        if (sticky) {
            assert_result(transfer(good, 21, bad, NULL, &difference), LS_OK);
        } else {
            assert_result(ls_timeline_roll_back(bad, 20, NULL), LS_OK);
        }
        assert_string_equal(difference.fields[0].place, "units[37].hp");
        assert_string_equal(difference.fields[0].ours, "95");
        assert_string_equal(difference.fields[0].theirs, "94");
        run_to(bad, 26);
        assert_same_world(good, bad);
        ls_timeline_destroy(good);
        ls_timeline_destroy(bad);
    }
}

static void every_drawn_fault_is_named_on_its_turn(void **state) {
    (void)state;
    ls_timeline *timeline = start(&army_game);
    for (int64_t turn = 0; turn < 500; turn++) {
        ls_timeline_corrupt(timeline, &(ls_corruption){.turn = turn, .seed = (uint64_t)turn}, NULL);
        run_to(timeline, turn + 1);
        uint64_t checksum = 0;
        ls_difference difference;
        assert_result(ls_timeline_probe(timeline, turn, &checksum, &difference, NULL), LS_OK);
        assert_int_not_equal(checksum, ls_timeline_checksum(timeline));
        assert_int_equal(difference.total, 1);
        assert_string_equal(difference.fields[0].place, ls_timeline_last_corrupted(timeline));
        ls_timeline_settle(timeline, turn + 1);
    }
    ls_timeline_destroy(timeline);
}

static void the_sweep_reverts_an_undeclared_write(void **state) {
    (void)state;
    ls_timeline *good = start(&army_game);
    ls_timeline *bad = start(&army_game);
    ls_corruption fault = {.turn = 3, .place = "map[39000]", .seed = 2, .undeclared = true};
    assert_result(ls_timeline_corrupt(bad, &fault, NULL), LS_OK);
    for (int turn = 0; turn < 40; turn++) {
        command(good, 0);
        command(bad, 0);
    }
    assert_same_world(good, bad);
    char text[LS_TEXT_SIZE];
    int64_t turn = 0;
    assert_true(ls_timeline_take_stray_write(bad, &turn, text, sizeof text));
    assert_contains(text, "map[39000] went from 0 to 4");
    assert_in_range(turn, 3, 39);
    assert_false(ls_timeline_take_stray_write(bad, &turn, text, sizeof text));
    assert_false(ls_timeline_take_stray_write(good, &turn, text, sizeof text));
    ls_timeline_destroy(good);
    ls_timeline_destroy(bad);
}

static void echo_step(ls_world *world, const ls_turn *turn) {
    uint8_t value = command_in(turn);
    *(bool *)ls_world_context(world) = turn->rerun;
    ls_world_emit(world, 1, NULL, 0);
    ls_world_emit(world, 2, &value, 1);
    if (value == ARMY_END) {
        ls_world_end(world, 0);
    }
}

static void expect_effect(ls_timeline *timeline, uint64_t id, int64_t turn, bool cancelled) {
    ls_effect effect;
    assert_true(ls_timeline_poll_effect(timeline, &effect));
    assert_int_equal(effect.id, id);
    assert_int_equal(effect.turn, turn);
    assert_int_equal(effect.cancelled, cancelled);
}

static void effects_arrive_once_or_are_cancelled(void **state) {
    (void)state;
    bool rerun = true;
    ls_effect effect;
    const ls_game game = {.name = "echo", .step = echo_step};
    ls_timeline *timeline = start_with((ls_timeline_def){.game = &game, .context = &rerun});
    command(timeline, 5);
    command(timeline, 6);
    assert_false(rerun);
    for (uint64_t id = 1; id <= 4; id++) {
        expect_effect(timeline, id, id > 2, false);
    }
    uint64_t checksum = 0;
    ls_timeline_probe(timeline, 0, &checksum, NULL, NULL);
    ls_timeline_roll_back(timeline, 0, NULL);
    command(timeline, 5);
    assert_true(rerun);
    assert_false(ls_timeline_poll_effect(timeline, &effect));
    command(timeline, 9);
    expect_effect(timeline, 4, 1, true);
    expect_effect(timeline, 5, 1, false);

    assert_result(ls_timeline_run(timeline, (ls_bytes){0}, LS_RUN_SKIPPING, NULL), LS_OK);
    assert_false(ls_timeline_poll_effect(timeline, &effect));

    /* An earlier end cancels the turns that now never run. */
    ls_timeline_roll_back(timeline, 0, NULL);
    command(timeline, ARMY_END);
    expect_effect(timeline, 2, 0, true);
    expect_effect(timeline, 3, 1, true);
    expect_effect(timeline, 5, 1, true);
    expect_effect(timeline, 6, 0, false);
    assert_false(ls_timeline_poll_effect(timeline, &effect));
    ls_timeline_destroy(timeline);
}

static void a_turn_without_memory_has_not_run(void **state) {
    (void)state;
    test_heap heap = {0};
    ls_timeline *good = start(&army_game);
    ls_timeline *starved =
        start_with((ls_timeline_def){.game = &army_game, .allocator = test_allocator(&heap)});
    for (uint8_t value = 1; value < 100; value++) {
        heap.fail_at = heap.allocations + 1;
        for (size_t tries = 2; try_command(starved, value, NULL) != LS_OK; tries++) {
            assert_same_world(good, starved);
            heap.fail_at = heap.allocations + tries;
        }
        command(good, value);
        assert_same_world(good, starved);
    }
    assert_true(heap.failures > 10);
    ls_timeline_destroy(good);
    ls_timeline_destroy(starved);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checksums_follow_the_seed_and_the_events),
        cmocka_unit_test(wrong_guesses_leave_no_trace),
        cmocka_unit_test(a_turn_can_run_again_from_its_kept_events),
        cmocka_unit_test(history_is_bounded_in_turns_and_bytes),
        cmocka_unit_test(a_steady_turn_allocates_nothing),
        cmocka_unit_test(earlier_worlds_can_be_read),
        cmocka_unit_test(a_rollback_takes_an_ending_back),
        cmocka_unit_test(bad_events_run_nothing),
        cmocka_unit_test(a_probe_heals_a_stray_fault_but_not_a_sticky_one),
        cmocka_unit_test(every_drawn_fault_is_named_on_its_turn),
        cmocka_unit_test(the_sweep_reverts_an_undeclared_write),
        cmocka_unit_test(effects_arrive_once_or_are_cancelled),
        cmocka_unit_test(a_turn_without_memory_has_not_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
