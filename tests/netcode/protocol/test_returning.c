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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newcomer_ranks_below_all_who_came_before),
        cmocka_unit_test(rank_is_kept_with_the_seat_and_lost_with_it),
        cmocka_unit_test(the_host_of_two_gets_its_seat_back_after_a_restart),
        cmocka_unit_test(a_minority_goes_on_only_when_all_the_rest_have_been_restarted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
