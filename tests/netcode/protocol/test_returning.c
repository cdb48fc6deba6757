/* What a player gets when it takes a seat: its rank, and its place after a restart or a pause. */
#include "netcode/scene.h"

static void leave(scene *stage, int32_t machine) {
    assert_int_equal(ls_match_leave(match_on(stage, machine)), LS_OK);
    scene_await(stage, peer_on(stage, machine)->result == LS_FINISHED, MS(1000));
    ls_arena_kill(peer_on(stage, machine));
    scene_run(stage, MS(500));
}

static void join_in_seat(scene *stage, int32_t machine, int32_t call, int32_t seat) {
    scene_join(stage, machine, call, NULL);
    scene_await(stage, status_on(stage, machine).player == seat, MS(4000));
    scene_run(stage, MS(200));
}

static void a_newcomer_ranks_below_all_who_came_before(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 3, .late_join = true}});
    leave(stage, 1);
    join_in_seat(stage, 3, 2, 1);
    leave(stage, 0);
    join_in_seat(stage, 4, 2, 0);
    assert_int_equal(status_on(stage, 4).host, 2);
    assert_int_not_equal(ls_match_kick(match_on(stage, 4), 2, true), LS_OK);
    leave(stage, 2);
    assert_int_equal(status_on(stage, 4).host, 1);

    /* Half is a quorum with the senior, whatever its seat. */
    ls_arena_kill(peer_on(stage, 4));
    scene_run(stage, MS(1500));
    assert_playing(stage, 0x8);
    scene_close(stage);
}

static void rank_is_kept_with_the_seat_and_lost_with_it(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 3, .late_join = true}});
    leave(stage, 2);
    join_in_seat(stage, 3, 0, 2);
    ls_arena_kill(peer_on(stage, 0));
    scene_await(stage, status_on(stage, 3).host == 1, MS(2000));
    join_in_seat(stage, 0, 1, 0);
    assert_int_equal(status_on(stage, 3).host, 0);

    leave(stage, 0);
    join_in_seat(stage, 0, 1, 0);
    assert_int_equal(status_on(stage, 3).host, 1);
    leave(stage, 1);
    assert_int_equal(status_on(stage, 3).host, 2);
    scene_close(stage);
}

static void restart(scene *stage, int32_t machine, int32_t call, bool moves) {
    stage->arena.net.sockets[machine].port += moves;
    scene_join(stage, machine, call, NULL);
}

static void the_host_of_two_gets_its_seat_back_after_a_restart(void **state) {
    (void)state;
    for (int draw = 0; draw < 8; draw++) {
        scene *stage = scene_start(&(scene_def){.match = {.players = 2, .late_join = true},
                                                .round_trip_ms = 40,
                                                .loss_percent = draw / 4 * 10});
        scene_join(stage, 2, 0, &(ls_match_def){.spectate = true});
        scene_run(stage, MS(1000));
        ls_arena_kill(peer_on(stage, 0));
        scene_run(stage, draw / 2 % 2 == 0 ? MS(10) : MS(3000));
        restart(stage, 0, 1, draw % 2);
        scene_await(stage, account_on(stage, 1, 0)->joins == 2, MS(5000));
        assert_int_equal(account_on(stage, 1, 0)->leaves, 1);
        assert_int_equal(status_on(stage, 0).player, 0);
        scene_set_links(stage, -1, 40, 0);
        scene_run(stage, MS(1000));
        assert_playing(stage, 0x7);
        scene_close(stage);
    }
}

static void a_minority_goes_on_only_when_all_the_rest_have_been_restarted(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 20});
    uint64_t epoch = parts_on(stage, 2).epoch->number;
    ls_arena_kill(peer_on(stage, 0));
    ls_arena_kill(peer_on(stage, 1));
    restart(stage, 0, 2, false);
    scene_run(stage, MS(5000));
    assert_int_equal(parts_on(stage, 2).epoch->number, epoch);
    restart(stage, 1, 2, false);
    scene_run(stage, MS(4000));
    assert_playing(stage, 0x7);
    assert_int_equal(status_on(stage, 2).players, 3);
    scene_close(stage);
}

static scene *start_and_pause(bool wait_for_away) {
    scene *stage = scene_start(
        &(scene_def){.match = {.players = 3, .late_join = true, .wait_for_away = wait_for_away},
                     .round_trip_ms = 40});
    /* Its last command is sealed for a turn that the pause will not reach. */
    scene_set_links(stage, 2, 200, 0);
    scene_run(stage, MS(3000));
    assert_int_equal(ls_match_set_paused(match_on(stage, 0), true), LS_OK);
    for (int frame = 0; frame < 60; frame++) {
        ls_arena_send(peer_on(stage, 2), "late", 4);
        scene_run(stage, LS_SECOND / 60);
    }
    scene_set_links(stage, 2, 40, 0);
    return stage;
}

static void drop_out_and_return(scene *stage, int how) {
    if (how == 0) {
        scene_set_links(stage, 2, 40, 100);
    } else if (how == 1) {
        ls_arena_kill(peer_on(stage, 2));
    } else {
        leave(stage, 2);
    }
    scene_await(stage, status_on(stage, 0).players == 2, MS(3000));
    scene_set_links(stage, 2, 40, 0);
    if (how != 0) {
        restart(stage, 2, 1, true);
    }
    scene_await(stage, status_on(stage, 0).players == 3, MS(4000));
    scene_run(stage, MS(300));
    assert_int_equal(status_on(stage, 2).player, 2);
}

static void a_player_who_returns_during_a_pause_is_seated_in_it(void **state) {
    (void)state;
    for (int draw = 0; draw < 6; draw++) {
        scene *stage = start_and_pause(draw >= 3);
        int64_t paused_at = status_on(stage, 0).turn;
        assert_true(parts_on(stage, 0).inputs->streams[2].parsed.next_turn > paused_at);
        drop_out_and_return(stage, draw % 3);
        drop_out_and_return(stage, draw % 2);
        assert_int_equal(status_on(stage, 2).phase, LS_PHASE_PAUSED);
        assert_int_equal(status_on(stage, 0).turn, paused_at);

        assert_int_equal(ls_match_set_paused(match_on(stage, 2), false), LS_OK);
        scene_run(stage, MS(1000));
        const ledger_account *account = account_on(stage, 1, 2);
        assert_true(account->joins == 2 && account->leaves == 1);
        assert_int_equal(account->joined_at, account->left_at + 1);
        assert_playing(stage, 0x7);
        assert_int_equal(status_on(stage, 0).reruns + status_on(stage, 0).desyncs, 0);
        scene_close(stage);
    }
}

static void a_newcomer_joins_where_the_pause_ends(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match = {.players = 2, .max_players = 3, .late_join = true}});
    assert_int_equal(ls_match_set_paused(match_on(stage, 1), true), LS_OK);
    scene_run(stage, MS(500));
    int64_t paused_at = status_on(stage, 0).turn;
    join_in_seat(stage, 2, 0, 2);
    assert_int_equal(status_on(stage, 2).phase, LS_PHASE_PAUSED);
    assert_int_equal(ls_match_set_paused(match_on(stage, 1), false), LS_OK);
    assert_playing(stage, 0x7);
    assert_in_range(account_on(stage, 0, 2)->joined_at, paused_at, paused_at + 2);
    scene_close(stage);
}

static void a_match_that_waits_runs_one_turn_without_the_player(void **state) {
    (void)state;
    for (int draw = 0; draw < 8; draw++) {
        scene *stage = scene_start(
            &(scene_def){.match = {.players = 3, .wait_for_away = true, .prediction = draw / 4 * 8},
                         .round_trip_ms = 40});
        for (uint32_t absences = 1; absences <= 2; absences++) {
            drop_out_and_return(stage, draw >> (absences - 1) & 1);
            assert_playing(stage, 0x7);
            const ledger_account *account = account_on(stage, 1, 2);
            assert_int_equal(account->leaves, absences);
            assert_int_equal(account->joined_at, account->left_at + 1);
        }
        scene_close(stage);
    }
}

/* The old process may have gone on with the player who was away. */
static void a_restart_makes_no_quorum_while_a_seat_is_away(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 20});
    ls_arena_kill(peer_on(stage, 1));
    scene_await(stage, status_on(stage, 2).players == 2, MS(5000));
    uint64_t epoch = parts_on(stage, 2).epoch->number;
    ls_arena_kill(peer_on(stage, 0));
    restart(stage, 0, 2, false);
    scene_run(stage, MS(5000));
    assert_int_equal(parts_on(stage, 2).epoch->number, epoch);
    scene_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newcomer_ranks_below_all_who_came_before),
        cmocka_unit_test(rank_is_kept_with_the_seat_and_lost_with_it),
        cmocka_unit_test(the_host_of_two_gets_its_seat_back_after_a_restart),
        cmocka_unit_test(a_minority_goes_on_only_when_all_the_rest_have_been_restarted),
        cmocka_unit_test(a_restart_makes_no_quorum_while_a_seat_is_away),
        cmocka_unit_test(a_player_who_returns_during_a_pause_is_seated_in_it),
        cmocka_unit_test(a_newcomer_joins_where_the_pause_ends),
        cmocka_unit_test(a_match_that_waits_runs_one_turn_without_the_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
