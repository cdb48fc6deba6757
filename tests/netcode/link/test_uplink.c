/* Narrow uplinks, busy peers and dead networks. */
#include "netcode/scene.h"

static const ls_mesh *mesh_on(const scene *stage, int32_t machine) {
    return &match_on(stage, machine)->endpoint.mesh;
}

static int64_t sent_per_second(scene *stage, int32_t machine, int64_t seconds) {
    int64_t before = status_on(stage, machine).bytes_sent;
    scene_run(stage, seconds * LS_SECOND);
    return (status_on(stage, machine).bytes_sent - before) / seconds;
}

static void a_narrow_uplink_slows_nobody_and_is_lifted_when_it_widens(void **state) {
    (void)state;
    for (ls_time queue = MS(200); queue <= MS(1000); queue *= 5) {
        scene *stage =
            scene_start(&(scene_def){.match.players = 8, .round_trip_ms = 30, .idle = true});
        scene_set_links(stage, 7, 30, 1);
        ls_bottleneck *uplink = &stage->arena.net.sockets[7].uplink;
        *uplink = (ls_bottleneck){.bytes_per_s = 16000, .longest_wait = queue};
        scene_run(stage, MS(5000));
        ls_status before = status_on(stage, 0);
        static const uint8_t command[2000];
        assert_int_equal(ls_arena_send(peer_on(stage, 7), command, sizeof command), LS_OK);
        assert_in_range(sent_per_second(stage, 7, 30), 8000, 16000);
        assert_in_range(status_on(stage, 0).turn - before.turn, 1782, 1830);
        assert_in_range(status_on(stage, 0).stalls - before.stalls, 0, 18);
        assert_int_equal(account_on(stage, 0, 7)->commands, 1);
        assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);
        assert_int_equal(mesh_on(stage, 0)->uplink.budget, 0);

        uplink->bytes_per_s = 0;
        scene_await(stage, mesh_on(stage, 7)->uplink.budget == 0, MS(120000));
        scene_close(stage);
    }
}

static void of_two_players_only_the_one_behind_the_queue_holds_back(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 2, .round_trip_ms = 30, .idle = true});
    ls_arena_set_drift(peer_on(stage, 1), 3000);
    scene_run(stage, MS(40000));
    assert_int_equal(mesh_on(stage, 0)->uplink.queued_at + mesh_on(stage, 1)->uplink.queued_at, 0);
    stage->arena.net.sockets[1].uplink =
        (ls_bottleneck){.bytes_per_s = 3500, .longest_wait = MS(1000)};
    scene_run(stage, MS(5000));
    assert_int_equal(mesh_on(stage, 0)->uplink.queued_at, 0);
    assert_in_range(mesh_on(stage, 1)->uplink.budget, 2000, 4500);
    scene_close(stage);
}

static void a_longer_route_is_no_queue(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .idle = true});
    scene_run(stage, MS(4000));
    scene_set_links(stage, 2, 250, 0);
    scene_run(stage, MS(10000));
    assert_int_equal(mesh_on(stage, 2)->uplink.queued_at, 0);
    scene_close(stage);
}

static void a_transfer_outgrows_a_budget_that_is_too_small(void **state) {
    (void)state;
    ls_uplink uplink = {0};
    ls_uplink_review(&uplink, &(ls_uplink_survey){.links = 1, .queueing = 1, .delivered = 4000},
                     MS(100));
    uplink.hold = MS(48000);
    int64_t sent = 0;
    for (ls_time now = MS(110); now < MS(8000); now += MS(10)) {
        if (now % LS_UPLINK_REVIEW_INTERVAL == 0) {
            ls_uplink_review(
                &uplink,
                &(ls_uplink_survey){.links = 1, .is_transferring = true, .bytes_sent = sent}, now);
        }
        for (; ls_uplink_has_room(&uplink, false, now); sent += 1000) {
            ls_uplink_charge(&uplink, false, 1000, now);
        }
        assert_true(now > MS(1000) || sent < 6000);
    }
    assert_true(sent > 1000000);
}

static void a_busy_peer_sends_a_world_quickly(void **state) {
    (void)state;
    uint32_t ballast = 2000000;
    scene *stage = scene_start(&(scene_def){.match = {.players = 2,
                                                      .max_players = 3,
                                                      .late_join = true,
                                                      .settings = &ballast,
                                                      .settings_size = sizeof ballast},
                                            .unwitnessed = true,
                                            .idle = true});
    scene_run(stage, MS(6000));
    scene_join(stage, 2, 0, NULL);
    scene_await(stage, status_on(stage, 2).bytes_received > 20000, MS(2000));
    ls_arena_set_frame_rate(peer_on(stage, 0), 15);
    ls_arena_set_frame_rate(peer_on(stage, 1), 15);
    scene_await(stage, status_on(stage, 2).bytes_received > ballast, MS(2500));
    scene_close(stage);
}

static void a_peer_that_is_cut_off_sends_a_trickle_and_finds_the_others_again(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 4, .idle = true});
    scene_set_links(stage, 3, 1, 100);
    static const uint8_t command[20000];
    assert_int_equal(ls_arena_send(peer_on(stage, 3), command, sizeof command), LS_OK);
    scene_run(stage, MS(10000));
    assert_in_range(sent_per_second(stage, 3, 10), 300, 2000);
    scene_set_links(stage, 3, 1, 0);
    scene_await(stage, ls_link_is_direct(mesh_on(stage, 3), mesh_on(stage, 3)->seats[0]), MS(1200));
    scene_await(stage, status_on(stage, 0).players == 4, MS(3000));
    scene_close(stage);
}

static void control_messages_do_not_wait_for_what_turns_leave_over(void **state) {
    (void)state;
    ls_uplink uplink = {.budget = 4000, .other_rate = 4000};
    int64_t sent[2] = {0};
    for (ls_time now = 0; now < LS_SECOND; now += LS_MILLISECOND) {
        for (int is_control = 0; is_control < 2; is_control++) {
            for (; ls_uplink_has_room(&uplink, is_control, now); sent[is_control] += 100) {
                ls_uplink_charge(&uplink, is_control, 100, now);
            }
        }
    }
    assert_in_range(sent[0], 500, 700);
    assert_in_range(sent[1], 4000, 4300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_narrow_uplink_slows_nobody_and_is_lifted_when_it_widens),
        cmocka_unit_test(of_two_players_only_the_one_behind_the_queue_holds_back),
        cmocka_unit_test(a_longer_route_is_no_queue),
        cmocka_unit_test(a_transfer_outgrows_a_budget_that_is_too_small),
        cmocka_unit_test(a_busy_peer_sends_a_world_quickly),
        cmocka_unit_test(a_peer_that_is_cut_off_sends_a_trickle_and_finds_the_others_again),
        cmocka_unit_test(control_messages_do_not_wait_for_what_turns_leave_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
