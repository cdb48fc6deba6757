/* Turns, commands and pacing. */
#include "netcode/scene.h"

#include <stdlib.h>

static void one_player_needs_no_network(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 1, .turns = 200}});
    assert_int_equal(status_on(stage, 0).input_delay, 0);
    scene_await(stage, peer_on(stage, 0)->result == LS_FINISHED, MS(3000));
    assert_int_equal(status_on(stage, 0).agreed_turn, 200);
    assert_int_equal(status_on(stage, 0).bytes_sent, 0);
    assert_true(account_on(stage, 0, 0)->commands > 10);
    scene_close(stage);
}

static void half_a_round_trip_of_delay_is_enough(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        int32_t players = 2 + (int32_t)seed % 3;
        scene *stage = scene_start(
            &(scene_def){.match = {.players = players, .min_input_delay = 4, .max_input_delay = 4},
                         .round_trip_ms = 100,
                         .seed = seed});
        scene_run(stage, MS(5000));
        for (int32_t peer = 0; peer < players; peer++) {
            assert_int_equal(status_on(stage, peer).stalls, 0);
            assert_int_equal(status_on(stage, peer).input_delay, 4);
        }
        scene_close(stage);
    }
}

static void a_command_runs_after_exactly_the_delay(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){
        .match = {.players = 2, .min_input_delay = 4, .max_input_delay = 4}, .idle = true});
    int64_t next_turn = status_on(stage, 1).turn;
    assert_int_equal(ls_arena_send(peer_on(stage, 1), "x", 1), LS_OK);
    scene_run(stage, MS(200));
    assert_int_equal(account_on(stage, 0, 1)->last_turn, next_turn + 4);
    scene_close(stage);
}

static void send_numbers(scene *stage, int32_t players, uint32_t *number, int turns) {
    for (int turn = 0; turn < turns; turn++, ++*number) {
        for (int32_t peer = 0; peer < players; peer++) {
            assert_int_equal(ls_arena_send(peer_on(stage, peer), number, sizeof *number), LS_OK);
        }
        scene_run(stage, LS_SECOND / 60);
    }
}

static void the_delay_follows_the_round_trip_up_and_down(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 2, .idle = true});
    uint32_t number = 0;
    send_numbers(stage, 3, &number, 120);
    assert_in_range(status_on(stage, 1).input_delay, 1, 2);
    scene_set_links(stage, -1, 200, 0);
    send_numbers(stage, 3, &number, 360);
    assert_in_range(status_on(stage, 1).input_delay, 7, 9);
    scene_set_links(stage, -1, 2, 0);
    send_numbers(stage, 3, &number, 480);
    assert_in_range(status_on(stage, 1).input_delay, 1, 2);
    scene_run(stage, MS(200));
    for (int32_t player = 0; player < 3; player++) {
        assert_int_equal(account_on(stage, 2, player)->commands, number);
    }
    scene_close(stage);
}

static void a_distant_player_pays_its_own_lag_unless_the_match_equalises(void **state) {
    (void)state;
    for (int equalise = 0; equalise < 2; equalise++) {
        scene *stage =
            scene_start(&(scene_def){.match = {.players = 4, .equalise_delay = equalise}});
        scene_set_links(stage, 3, 200, 0);
        scene_run(stage, MS(8000));
        assert_in_range(status_on(stage, 1).input_delay, equalise ? 7 : 1, equalise ? 9 : 2);
        assert_in_range(status_on(stage, 3).input_delay, equalise ? 7 : 12, equalise ? 9 : 15);
        scene_close(stage);
    }
}

static void commands_of_every_size_run_whole_and_stall_nobody(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 40, .idle = true});
    ls_arena_peer *sender = peer_on(stage, 1);
    uint8_t *bytes = calloc(1, LS_MAX_COMMAND_SIZE + 1);
    assert_non_null(bytes);
    for (int i = 0; i < 200; i++) {
        assert_int_equal(ls_arena_send(sender, bytes, 1000), LS_OK);
    }
    assert_int_equal(ls_arena_send(sender, NULL, 0), LS_OK);
    assert_int_equal(ls_arena_send(sender, bytes, LS_MAX_COMMAND_SIZE), LS_OK);
    assert_int_equal(ls_arena_send(sender, bytes, LS_MAX_COMMAND_SIZE + 1), LS_ERROR_LIMIT);
    assert_int_equal(ls_match_status(sender->match).last_command, 202);
    scene_await(stage, account_on(stage, 2, 1)->commands == 202, MS(5000));
    assert_int_equal(account_on(stage, 2, 1)->bytes, 200000 + LS_MAX_COMMAND_SIZE);
    assert_int_equal(status_on(stage, 0).stalls + status_on(stage, 2).stalls, 0);

    int accepted = 0;
    while (ls_arena_send(sender, bytes, LS_MAX_COMMAND_SIZE) == LS_OK) {
        accepted++;
    }
    assert_int_equal(accepted, 4);
    assert_int_equal(ls_arena_send(sender, bytes, 1), LS_FULL);
    scene_await(stage, account_on(stage, 2, 1)->commands == 206, MS(10000));
    assert_int_equal(ls_arena_send(sender, bytes, 1), LS_OK);
    assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);
    free(bytes);
    scene_close(stage);
}

static void a_backlog_drains_over_capped_links(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match = {.players = 16, .silence_ms = 5000}, .idle = true});
    ls_arena_set_links(&stage->arena, -1,
                       &(ls_conditions){.latency_us = 10000, .bytes_per_s = 20000});
    ls_arena_peer *held = peer_on(stage, 5);
    held->held_until = ls_arena_now(&stage->arena) + MS(3000);
    scene_run(stage, MS(3000));
    for (int i = 0; i < 400; i++) {
        uint8_t command[60] = {(uint8_t)i};
        assert_int_equal(ls_arena_send(held, command, sizeof command), LS_OK);
    }
    int64_t most = 0;
    for (int turn = 0; turn < 360; turn++) {
        int64_t before = held->status.bytes_sent;
        scene_run(stage, LS_SECOND / 60);
        most = ls_max(most, (held->status.bytes_sent - before) / 15);
    }
    assert_in_range(most, 1, 25000);
    assert_int_equal(account_on(stage, 9, 5)->commands, 400);
    assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);
    assert_playing(stage, 0xFFFF);
    scene_close(stage);
}

static void nobody_passes_the_prediction_limit_on_a_bad_link(void **state) {
    (void)state;
    for (int32_t players = 3; players <= 8; players += 5) {
        scene *stage =
            scene_start(&(scene_def){.match = {.players = players, .prediction = 6}, .idle = true});
        scene_set_links(stage, 1, 100, 25);
        for (uint32_t number = 0; number < 600;) {
            send_numbers(stage, players, &number, 1);
            for (int32_t peer = 0; peer < players; peer++) {
                const ls_frontier *frontier = parts_on(stage, peer).frontier;
                assert_in_range(frontier->run - frontier->confirmed, 0, 6);
            }
        }
        assert_true(status_on(stage, 0).reruns > 100);
        assert_int_equal(status_on(stage, 0).desyncs, 0);
        assert_playing(stage, (1U << players) - 1);
        scene_close(stage);
    }
}

static void a_right_guess_costs_no_rerun_and_own_input_shows_at_once(void **state) {
    (void)state;
    scene *stage = scene_start(
        &(scene_def){.match = {.players = 2, .prediction = 8, .max_input_delay = LS_DELAY_NONE},
                     .round_trip_ms = 100,
                     .idle = true});
    scene_run(stage, MS(2000));
    assert_int_equal(status_on(stage, 0).reruns + status_on(stage, 1).reruns, 0);
    int64_t next_turn = status_on(stage, 1).turn;
    ls_arena_send(peer_on(stage, 1), "x", 1);
    scene_await(stage, status_on(stage, 1).turn > next_turn, MS(20));
    assert_int_equal(account_on(stage, 1, 1)->last_turn, next_turn);
    scene_run(stage, MS(500));
    assert_int_equal(account_on(stage, 0, 1)->last_turn, next_turn);
    assert_in_range(status_on(stage, 0).reruns, 1, 5);
    assert_int_equal(status_on(stage, 1).reruns, 0);
    scene_close(stage);
}

static void a_window_of_one_is_strict_lockstep(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 3, .agreement_window = 1}});
    for (int i = 0; i < 500; i++) {
        scene_run(stage, MS(4));
        assert_in_range(status_on(stage, 1).turn - status_on(stage, 1).agreed_turn, 0, 1);
    }
    assert_true(status_on(stage, 1).agreed_turn > 110);
    scene_close(stage);
}

static void a_slow_cpu_slows_the_match_down_to_a_floor(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3});
    peer_on(stage, 2)->step_cost = MS(22);
    scene_run(stage, MS(5000));
    ls_status before = status_on(stage, 0);
    scene_run(stage, MS(5000));
    assert_in_range(status_on(stage, 0).pace_percent, 62, 72);
    assert_in_range(status_on(stage, 0).turn - before.turn, 180, 220);
    assert_in_range(status_on(stage, 0).stalls - before.stalls, 0, 2);
    assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);

    peer_on(stage, 2)->step_cost = MS(50);
    scene_await(stage, heard(stage, 0, LS_NOTICE_AWAY) == 1, MS(5000));
    scene_run(stage, MS(1000));
    assert_playing(stage, 0x3);
    peer_on(stage, 2)->step_cost = 0;
    scene_await(stage, status_on(stage, 2).player == 2, MS(5000));
    scene_close(stage);
}

static void a_pump_keeps_a_busy_peer_in_its_seat(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3});
    int64_t turn = status_on(stage, 2).turn;
    peer_on(stage, 2)->pumps_only = true;
    scene_run(stage, MS(4000));
    assert_int_equal(status_on(stage, 2).turn, turn);
    assert_playing(stage, 0x3);
    peer_on(stage, 2)->pumps_only = false;
    scene_run(stage, MS(1500));
    assert_playing(stage, 0x7);
    assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);
    assert_int_equal(heard(stage, 2, LS_NOTICE_SKIPPING),
                     heard(stage, 2, LS_NOTICE_SKIPPING_ENDED));
    scene_close(stage);
}

static void old_datagrams_never_reach_the_next_match(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 2, .round_trip_ms = 600});
    ls_delay_line in_flight[2];
    for (int32_t machine = 0; machine < 2; machine++) {
        in_flight[machine] = stage->arena.net.sockets[machine].line;
        stage->arena.net.sockets[machine].line = (ls_delay_line){0};
        assert_true(in_flight[machine].count > 5);
        ls_arena_kill(peer_on(stage, machine));
    }
    /* Order on a wire is kept, which would put the new match's datagrams behind the old. */
    memset(stage->arena.net.wires, 0, sizeof(ls_wire) * SCENE_MACHINES * SCENE_MACHINES);
    ls_buffer_clear(&stage->arena.history);
    stage->def.idle = true;
    scene_set_links(stage, -1, 1, 0);
    for (int32_t machine = 0; machine < 2; machine++) {
        scene_join(stage, machine, machine - 1, NULL);
        stage->arena.net.sockets[machine].line = in_flight[machine];
    }
    scene_run(stage, MS(1000));
    assert_playing(stage, 0x3);
    assert_int_equal(account_on(stage, 0, 1)->commands + account_on(stage, 1, 0)->commands, 0);
    assert_true(ls_match_drops(match_on(stage, 1), LS_DROP_ALTERED) > 0);
    scene_close(stage);
}

static void end_at_turn_100(ls_world *world, const ls_turn *turn) {
    ledger_game.step(world, turn);
    if (turn->number == 100) {
        ls_world_end(world, 7);
    }
}

static void fail_at_turn_100(ls_world *world, const ls_turn *turn) {
    ledger_game.step(world, turn);
    if (turn->number == 100) {
        ls_world_fail(world, "The map is gone.");
    }
}

static void step_can_end_or_fail_the_match(void **state) {
    (void)state;
    ls_game game = ledger_game;
    for (int fails = 0; fails < 2; fails++) {
        game.step = fails ? fail_at_turn_100 : end_at_turn_100;
        scene *stage = scene_start(&(scene_def){
            .match = {.game = &game, .players = 2, .prediction = 4}, .round_trip_ms = 80});
        scene_run(stage, MS(2000));
        for (int32_t peer = 0; peer < 2; peer++) {
            assert_int_equal(peer_on(stage, peer)->result, fails ? LS_ERROR_GAME : LS_FINISHED);
            assert_int_equal(status_on(stage, peer).agreed_turn, 101);
            assert_int_equal(status_on(stage, peer).result, fails ? 0 : 7);
            assert_contains(peer_on(stage, peer)->failure.text, fails ? "The map is gone." : "");
            assert_int_equal(ls_match_send(match_on(stage, peer), "x", 1), LS_ERROR_STATE);
        }
        scene_close(stage);
    }
}

static void call_back_in(ls_world *world, const ls_turn *turn) {
    ls_match *match = ((ls_arena_peer *)ls_world_allocator(world)->context)->match;
    assert_int_equal(ls_match_update(match, 0), LS_ERROR_STATE);
    assert_int_equal(ls_match_set_paused(match, true), LS_ERROR_STATE);
    assert_int_equal(ls_match_pump(match), LS_OK);
    ls_match_close(match);
    ledger_game.step(world, turn);
}

static void a_callback_may_pump_but_not_update(void **state) {
    (void)state;
    ls_game game = ledger_game;
    game.step = call_back_in;
    scene *stage =
        scene_start(&(scene_def){.match = {.game = &game, .players = 3}, .loss_percent = 10});
    ls_arena_kill(peer_on(stage, 0));
    scene_run(stage, MS(2000));
    assert_playing(stage, 0x6);
    scene_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_player_needs_no_network),
        cmocka_unit_test(half_a_round_trip_of_delay_is_enough),
        cmocka_unit_test(a_command_runs_after_exactly_the_delay),
        cmocka_unit_test(the_delay_follows_the_round_trip_up_and_down),
        cmocka_unit_test(a_distant_player_pays_its_own_lag_unless_the_match_equalises),
        cmocka_unit_test(commands_of_every_size_run_whole_and_stall_nobody),
        cmocka_unit_test(a_backlog_drains_over_capped_links),
        cmocka_unit_test(nobody_passes_the_prediction_limit_on_a_bad_link),
        cmocka_unit_test(a_right_guess_costs_no_rerun_and_own_input_shows_at_once),
        cmocka_unit_test(a_window_of_one_is_strict_lockstep),
        cmocka_unit_test(a_slow_cpu_slows_the_match_down_to_a_floor),
        cmocka_unit_test(a_pump_keeps_a_busy_peer_in_its_seat),
        cmocka_unit_test(old_datagrams_never_reach_the_next_match),
        cmocka_unit_test(step_can_end_or_fail_the_match),
        cmocka_unit_test(a_callback_may_pump_but_not_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
