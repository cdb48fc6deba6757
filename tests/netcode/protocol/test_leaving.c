/* Players who die, leave, are cut off and return. */
#include "netcode/scene.h"

static const ls_conditions DEAD = {.loss_ppm = 1000000};

static void cut(scene *stage, int32_t from, int32_t to) {
    *ls_simnet_link(&stage->arena.net, from, to) = DEAD;
}

static void partition(scene *stage, uint32_t side) {
    for (int32_t from = 0; from < SCENE_MACHINES; from++) {
        for (int32_t to = 0; to < SCENE_MACHINES; to++) {
            if ((side >> from & 1) != (side >> to & 1)) {
                cut(stage, from, to);
            }
        }
    }
}

static void survivors_end_a_stream_at_the_same_turn(void **state) {
    (void)state;
    static const int32_t LOSSES[] = {0, 5, 20};
    for (int draw = 0; draw < 30; draw++) {
        int last_turns = draw % 5 + 1;
        scene *stage =
            scene_start(&(scene_def){.match = {.players = 3, .prediction = draw / 15 * 8},
                                     .round_trip_ms = 30,
                                     .loss_percent = LOSSES[draw / 5 % 3],
                                     .seed = (uint64_t)draw});
        cut(stage, 2, 1);
        for (int turn = 0; turn < last_turns; turn++) {
            ls_arena_send(peer_on(stage, 2), "last", 4);
            scene_run(stage, LS_SECOND / 60);
        }
        ls_arena_kill(peer_on(stage, 2));
        scene_run(stage, MS(100));
        int64_t held_by_first = parts_on(stage, 0).inputs->streams[2].sealed;
        scene_run(stage, MS(2000));
        assert_playing(stage, 0x3);
        for (int32_t peer = 0; peer < 2; peer++) {
            assert_int_equal(account_on(stage, peer, 2)->left_at, held_by_first);
            assert_int_equal(account_on(stage, peer, 2)->leaves, 1);
        }
        scene_close(stage);
    }
}

static void a_leave_is_one_event_however_late_it_is_noticed(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3});
    cut(stage, 2, 0);
    scene_run(stage, MS(300));
    ls_arena_kill(peer_on(stage, 2));
    scene_run(stage, MS(2500));
    assert_int_equal(account_on(stage, 0, 2)->leaves, 1);
    assert_int_equal(account_on(stage, 0, 2)->leave_cause, LS_LEAVE_AWAY);
    assert_memory_equal(account_on(stage, 0, 2), account_on(stage, 1, 2), sizeof(ledger_account));
    assert_int_equal(last_heard(stage, 1, LS_NOTICE_AWAY)->turn, account_on(stage, 1, 2)->left_at);
    scene_close(stage);
}

static void a_predicting_match_survives_a_death_before_turn_0(void **state) {
    (void)state;
    for (int frames = 0; frames < 12; frames++) {
        scene *stage =
            scene_open(&(scene_def){.match = {.players = 3, .prediction = 8}, .round_trip_ms = 40});
        scene_join(stage, 1, 0, NULL);
        scene_await(stage, status_on(stage, 1).player == 1, MS(1000));
        scene_join(stage, 2, 0, NULL);
        scene_await(stage, status_on(stage, 1).phase == LS_PHASE_LOADING, MS(1000));
        scene_run(stage, frames * LS_SECOND / 60);
        ls_arena_kill(peer_on(stage, 1));
        /* If it had begun to load, it might only be in a long `init`. */
        scene_await(stage, status_on(stage, 2).agreed_turn > 60, MS(65000));
        assert_int_equal(account_on(stage, 2, 1)->joins, 1);
        assert_int_equal(account_on(stage, 2, 1)->leaves, 1);
        assert_playing(stage, 0x5);
        scene_close(stage);
    }
}

static void the_match_outlives_its_host_and_the_next(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match = {.players = 5, .max_players = 6, .late_join = true}});
    ls_arena_kill(peer_on(stage, 0));
    scene_run(stage, MS(1500));
    assert_playing(stage, 0x1E);
    ls_arena_kill(peer_on(stage, 1));
    scene_run(stage, MS(1500));
    scene_join(stage, 5, 3, NULL);
    scene_await(stage, status_on(stage, 5).player == 5, MS(1000));
    scene_run(stage, MS(1000));
    assert_playing(stage, 0x3C);
    assert_int_equal(status_on(stage, 5).host, 2);
    scene_close(stage);
}

static void several_can_die_at_once(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match.players = 7, .round_trip_ms = 50, .loss_percent = 5});
    for (int32_t peer = 0; peer < 3; peer++) {
        ls_arena_kill(peer_on(stage, peer * 2));
    }
    scene_run(stage, MS(2000));
    assert_playing(stage, 0x6A);
    assert_int_equal(heard(stage, 6, LS_NOTICE_AWAY), 3);
    scene_close(stage);
}

static void a_goodbye_stalls_nobody_even_from_the_senior_of_two(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 2, .round_trip_ms = 60});
    ls_arena_send(peer_on(stage, 0), "bye", 3);
    uint64_t sent = ls_match_status(match_on(stage, 0)).last_command;
    assert_int_equal(ls_match_leave(match_on(stage, 0)), LS_OK);
    scene_await(stage, peer_on(stage, 0)->result == LS_FINISHED, MS(600));
    assert_playing(stage, 0x2);
    assert_int_equal(status_on(stage, 1).stalls + status_on(stage, 1).reruns, 0);
    assert_int_equal(account_on(stage, 1, 0)->leave_cause, LS_LEAVE_QUIT);
    assert_int_equal(account_on(stage, 1, 0)->commands, sent);
    scene_close(stage);
}

static void an_outage_is_waited_out_or_returned_from(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 3, .silence_ms = 5000}});
    scene_set_links(stage, 2, 1, 100);
    scene_run(stage, MS(2000));
    assert_int_equal(status_on(stage, 0).waiting_for, 2);
    scene_set_links(stage, 2, 1, 0);
    scene_run(stage, MS(500));
    assert_playing(stage, 0x7);
    assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);

    scene_set_links(stage, 2, 1, 100);
    scene_run(stage, MS(100));
    uint64_t unsent = 0;
    ls_event event = {.kind = LS_EVENT_MESSAGE, .player = 2};
    assert_int_equal(ls_match_send_event(match_on(stage, 2), &event, &unsent), LS_OK);
    ls_witness_command(peer_on(stage, 2), NULL, 0);
    scene_run(stage, MS(20000));
    assert_int_equal(ls_match_player(match_on(stage, 0), 2).state, LS_SEAT_AWAY);

    scene_join(stage, 3, 0, NULL);
    scene_await(stage, peer_on(stage, 3)->result == LS_ERROR_MATCH_FULL, MS(500));
    assert_contains(peer_on(stage, 3)->failure.text, "kept for players who are away");

    stage->arena.net.sockets[2].port++;
    scene_set_links(stage, 2, 1, 0);
    scene_await(stage, account_on(stage, 0, 2)->joins == 2, MS(2500));
    assert_int_equal(status_on(stage, 2).player, 2);
    const ls_notice *lost = last_heard(stage, 2, LS_NOTICE_COMMANDS_LOST);
    assert_in_range(unsent, lost->first_command, lost->first_command + (uint64_t)lost->value - 1);
    assert_playing(stage, 0x7);
    scene_close(stage);
}

static void a_restarted_player_gets_its_seat_back_in_a_closed_match(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 20});
    scene_run(stage, MS(10000));
    stage->arena.net.sockets[0].port++;
    scene_join(stage, 0, 2, NULL);
    scene_await(stage, account_on(stage, 1, 0)->joins == 2, MS(3000));
    assert_int_equal(status_on(stage, 0).player, 0);
    assert_playing(stage, 0x7);
    scene_close(stage);
}

static void a_third_peer_routes_for_two_that_cannot_meet(void **state) {
    (void)state;
    for (int both_ways = 0; both_ways < 2; both_ways++) {
        scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 20});
        cut(stage, 0, 2);
        if (both_ways) {
            cut(stage, 2, 0);
        }
        scene_run(stage, MS(3000));
        assert_playing(stage, 0x7);
        assert_int_equal(ls_match_player(match_on(stage, 0), 2).route,
                         LS_PEER_ROUTE_THROUGH_PLAYER);
        assert_int_equal(ls_match_player(match_on(stage, 0), 2).through, 1);
        scene_set_links(stage, -1, 20, 0);
        scene_run(stage, MS(1000));
        assert_int_equal(ls_match_player(match_on(stage, 0), 2).route, LS_PEER_ROUTE_DIRECT);
        assert_int_equal(heard(stage, 1, LS_NOTICE_AWAY), 0);
        scene_close(stage);
    }
}

static void two_that_never_met_play_through_the_host(void **state) {
    (void)state;
    scene *stage = scene_open(&(scene_def){.match.players = 3, .round_trip_ms = 20});
    cut(stage, 1, 2);
    cut(stage, 2, 1);
    scene_join(stage, 1, 0, NULL);
    scene_join(stage, 2, 0, NULL);
    scene_run(stage, MS(3000));
    assert_playing(stage, 0x7);
    assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);
    scene_close(stage);
}

static void the_half_with_the_senior_plays_on_and_the_other_returns(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 4});
    partition(stage, 0x9);
    scene_run(stage, MS(2000));
    int64_t stopped_at = status_on(stage, 1).agreed_turn;
    assert_playing(stage, 0x9);
    assert_int_equal(status_on(stage, 1).agreed_turn, stopped_at);
    scene_set_links(stage, -1, 1, 0);
    scene_run(stage, MS(4000));
    assert_playing(stage, 0xF);
    assert_int_equal(status_on(stage, 0).players, 4);
    scene_close(stage);
}

static void a_side_without_a_quorum_may_go_on_as_a_new_match(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 5, .alone_ms = 3000}});
    assert_int_equal(ls_match_play_on(match_on(stage, 3)), LS_ERROR_STATE);
    partition(stage, 0x18);
    for (int32_t peer = 3; peer < 5; peer++) {
        scene_await(stage, peer_on(stage, peer)->result == LS_ERROR_ALONE, MS(5000));
        peer_on(stage, peer)->unwatched = true;
        peer_on(stage, peer)->failure = (ls_error){0};
        assert_int_equal(ls_match_play_on(match_on(stage, peer)), LS_OK);
        scene_run(stage, MS(500));
    }
    assert_playing(stage, 0x1F);
    scene_set_links(stage, -1, 1, 0);
    scene_run(stage, MS(5000));
    assert_playing(stage, 0x1F);
    assert_int_equal(status_on(stage, 0).players, 3);
    assert_int_equal(status_on(stage, 4).players, 2);
    assert_int_equal(account_on(stage, 4, 0)->leaves, 1);
    assert_int_equal(status_on(stage, 4).desyncs, 0);
    scene_close(stage);
}

static void a_ballot_that_loses_its_reason_is_still_finished(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 100});
    ls_proposer *leader = (ls_proposer *)parts_on(stage, 0).proposer;
    scene_set_links(stage, 2, 100, 100);
    scene_await(stage, parts_on(stage, 1).acceptor->state != LS_ACCEPTOR_VOTING, MS(2000));
    /* The leader forgets the ballot, as when it is overtaken, and the silent player is heard again.
     */
    ls_proposer_stand_down(leader);
    leader->rest_until = match_on(stage, 0)->endpoint.mesh.now + MS(800);
    scene_set_links(stage, 2, 100, 0);
    scene_run(stage, MS(2500));
    assert_playing(stage, 0x7);
    assert_int_equal(heard(stage, 0, LS_NOTICE_AWAY), 0);
    scene_close(stage);
}

static void a_decision_outlives_the_leader_who_alone_knew_of_it(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 5, .round_trip_ms = 100});
    ls_arena_kill(peer_on(stage, 4));
    scene_await(stage, parts_on(stage, 3).acceptor->accepted != 0, MS(2000));
    for (int32_t peer = 1; peer < 4; peer++) {
        cut(stage, 0, peer);
    }
    scene_await(stage, heard(stage, 0, LS_NOTICE_AWAY) == 1, MS(200));
    assert_int_equal(heard(stage, 1, LS_NOTICE_AWAY), 0);
    const ls_epoch decided = *parts_on(stage, 0).epoch;
    ls_arena_kill(peer_on(stage, 0));
    const ls_epoch *next = parts_on(stage, 1).epoch;
    scene_await(stage, next->number == decided.number, MS(2000));
    assert_int_equal(next->present, decided.present);
    assert_int_equal(next->floor, decided.floor);
    scene_run(stage, MS(1000));
    assert_playing(stage, 0xE);
    scene_close(stage);
}

static void await_next_epoch(scene *stage, int32_t machine) {
    uint64_t number = parts_on(stage, machine).epoch->number;
    scene_await(stage, parts_on(stage, machine).epoch->number > number, MS(5000));
}

static void a_floor_outlives_the_only_player_who_had_run_to_it(void **state) {
    (void)state;
    for (int32_t loss = 0; loss <= 20; loss += 10) {
        scene *stage = scene_start(&(scene_def){.match.players = 3, .round_trip_ms = 100});
        /* Player 0 misses the last inputs of player 2, and has no vote when they are judged. */
        cut(stage, 2, 0);
        scene_run(stage, MS(200));
        ls_arena_kill(peer_on(stage, 2));
        scene_set_links(stage, -1, 100, loss);
        scene_await(stage, parts_on(stage, 0).proposer->state != LS_PROPOSER_IDLE, MS(2000));
        for (int32_t peer = 0; peer < 2; peer++) {
            ((ls_epoch *)parts_on(stage, peer).epoch)->voters = 0x6;
        }
        await_next_epoch(stage, 0);
        assert_true(parts_on(stage, 0).epoch->floor > parts_on(stage, 0).frontier->run);
        ls_arena_kill(peer_on(stage, 1));
        scene_run(stage, MS(2500));
        assert_playing(stage, 0x1);
        scene_close(stage);
    }
}

static void two_newcomers_outlive_the_sole_player_who_seated_them(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        scene *stage =
            scene_start(&(scene_def){.match = {.players = 1, .max_players = 3, .late_join = true},
                                     .round_trip_ms = 60,
                                     .loss_percent = 20,
                                     .seed = seed});
        scene_join(stage, 1, 0, NULL);
        scene_join(stage, 2, 0, NULL);
        /* The host holds off, so that both are seated by the same ballot. */
        ls_proposer *proposer = (ls_proposer *)parts_on(stage, 0).proposer;
        proposer->rest_until = match_on(stage, 0)->endpoint.mesh.now + MS(6000);
        scene_await(stage, status_on(stage, 1).player > 0 && status_on(stage, 2).player > 0,
                    MS(10000));
        ls_arena_kill(peer_on(stage, 0));
        scene_set_links(stage, -1, 60, 0);
        scene_run(stage, MS(4000));
        assert_playing(stage, 0x6);
        scene_close(stage);
    }
}

static void the_junior_of_two_is_told_that_it_is_alone(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match = {.players = 2, .alone_ms = 2000}});
    ls_arena_kill(peer_on(stage, 0));
    scene_await(stage, peer_on(stage, 1)->result == LS_ERROR_ALONE, MS(3200));
    assert_contains(peer_on(stage, 1)->failure.text, "alone");
    peer_on(stage, 1)->failure = (ls_error){0};
    assert_int_equal(ls_match_play_on(match_on(stage, 1)), LS_OK);
    scene_run(stage, MS(200));
    assert_playing(stage, 0x2);
    scene_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(survivors_end_a_stream_at_the_same_turn),
        cmocka_unit_test(a_leave_is_one_event_however_late_it_is_noticed),
        cmocka_unit_test(a_predicting_match_survives_a_death_before_turn_0),
        cmocka_unit_test(the_match_outlives_its_host_and_the_next),
        cmocka_unit_test(several_can_die_at_once),
        cmocka_unit_test(a_goodbye_stalls_nobody_even_from_the_senior_of_two),
        cmocka_unit_test(an_outage_is_waited_out_or_returned_from),
        cmocka_unit_test(a_restarted_player_gets_its_seat_back_in_a_closed_match),
        cmocka_unit_test(a_third_peer_routes_for_two_that_cannot_meet),
        cmocka_unit_test(two_that_never_met_play_through_the_host),
        cmocka_unit_test(the_half_with_the_senior_plays_on_and_the_other_returns),
        cmocka_unit_test(a_side_without_a_quorum_may_go_on_as_a_new_match),
        cmocka_unit_test(a_ballot_that_loses_its_reason_is_still_finished),
        cmocka_unit_test(a_decision_outlives_the_leader_who_alone_knew_of_it),
        cmocka_unit_test(a_floor_outlives_the_only_player_who_had_run_to_it),
        cmocka_unit_test(two_newcomers_outlive_the_sole_player_who_seated_them),
        cmocka_unit_test(the_junior_of_two_is_told_that_it_is_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
