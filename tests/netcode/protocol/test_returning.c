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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newcomer_ranks_below_all_who_came_before),
        cmocka_unit_test(rank_is_kept_with_the_seat_and_lost_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
