/* Who gets which army: in a resumed lobby, and when a seat is freed during play. */
#include "netcode/scene.h"
#include "support/files.h"

#define SAVE temporary_path("seats.lsr")

static const char *const NAMES[] = {"Ada", "Bo", "Cy"};
static const char *const NO_NAMES[] = {"", "", ""};

static void join_as(scene *stage, int32_t machine, int32_t call, const char *name) {
    scene_join(stage, machine, call, &(ls_match_def){.name = name});
}

static void await_seat(scene *stage, int32_t machine, int32_t seat) {
    scene_await(stage, status_on(stage, machine).player == seat, MS(5000));
}

static ls_player seat_on(const scene *stage, int32_t machine, int32_t seat) {
    return ls_match_player(match_on(stage, machine), seat);
}

/* Three players, in teams 1 to 3. Player 1 records. */
static scene *play(const char *const *names, bool anonymous, ls_match_def host) {
    scene *stage = scene_open(&(scene_def){.unwitnessed = true});
    stage->arena.def.anonymous = anonymous;
    host.players = 3;
    host.name = names[0];
    for (int32_t i = 0; i < 3; i++) {
        ls_match_def guest = {.name = names[i], .record_path = i == 1 ? SAVE : NULL};
        scene_join(stage, i, i == 0 ? -1 : 0, i == 0 ? &host : &guest);
        assert_int_equal(ls_match_set_team(match_on(stage, i), i + 1), LS_OK);
        await_seat(stage, i, i);
    }
    scene_await(stage, status_on(stage, 1).agreed_turn >= 60, MS(8000));
    return stage;
}

static void stop_for_the_night(scene *stage) {
    for (int32_t i = 0; i < SCENE_MACHINES; i++) {
        if (peer_on(stage, i) != NULL) {
            ls_arena_kill(peer_on(stage, i));
        }
    }
}

static void resume_as(scene *stage, int32_t machine, const char *name) {
    stop_for_the_night(stage);
    scene_join(stage, machine, -1, &(ls_match_def){.name = name, .resume_path = SAVE});
    scene_run(stage, MS(100));
}

/* The seat's commands run, and the game has seen so many joins and leaves in it. */
static void assert_army_moves(scene *stage, int32_t machine, int32_t seat, int joins, int leaves) {
    scene_await(stage, status_on(stage, machine).phase == LS_PHASE_PLAYING, MS(5000));
    int64_t before = account_on(stage, machine, seat)->commands;
    scene_await(stage, account_on(stage, machine, seat)->commands > before + 3, MS(5000));
    assert_int_equal(account_on(stage, machine, seat)->joins, joins);
    assert_int_equal(account_on(stage, machine, seat)->leaves, leaves);
    assert_int_equal(status_on(stage, machine).desyncs, 0);
}

static void players_who_close_one_after_another_are_all_expected(void **state) {
    (void)state;
    scene *stage = play(NAMES, false, (ls_match_def){0});
    for (int32_t i = 0; i < 3; i++) {
        assert_int_equal(ls_match_leave(match_on(stage, (2 + i) % 3)), LS_OK);
        scene_run(stage, MS(1000));
    }
    resume_as(stage, 1, NULL);
    join_as(stage, 2, 1, NULL);
    scene_run(stage, MS(1000));
    assert_int_equal(status_on(stage, 2).phase, LS_PHASE_LOBBY);
    join_as(stage, 0, 1, NULL);
    for (int32_t i = 0; i < 3; i++) {
        await_seat(stage, i, i);
    }
    assert_army_moves(stage, 1, 0, 2, 1);
    assert_army_moves(stage, 1, 2, 2, 1);
    scene_close(stage);
}

static void nobody_waits_for_one_who_surrendered_or_left_long_ago(void **state) {
    (void)state;
    scene *stage = play(NAMES, false, (ls_match_def){.turn_rate = 10});
    assert_int_equal(ls_match_leave(match_on(stage, 2)), LS_OK);
    assert_int_equal(ls_match_set_speed(match_on(stage, 1), 800), LS_OK);
    scene_await(stage, status_on(stage, 1).agreed_turn > 3200, MS(60000));
    assert_int_equal(ls_match_surrender(match_on(stage, 0)), LS_OK);
    scene_run(stage, MS(1000));
    resume_as(stage, 1, NULL);
    assert_int_equal(status_on(stage, 1).phase, LS_PHASE_PLAYING);
    assert_int_equal(seat_on(stage, 1, 0).state, LS_SEAT_EMPTY);
    assert_int_equal(seat_on(stage, 1, 2).state, LS_SEAT_EMPTY);
    scene_close(stage);
}

static void one_who_came_back_as_a_newcomer_is_expected_once(void **state) {
    (void)state;
    scene *stage = play(NAMES, true, (ls_match_def){.max_players = 4, .late_join = true});
    ls_arena_kill(peer_on(stage, 2));
    join_as(stage, 5, 0, "Cy");
    await_seat(stage, 5, 3);
    scene_run(stage, MS(2000));
    resume_as(stage, 6, "Bo");
    join_as(stage, 7, 6, "Cy");
    join_as(stage, 8, 6, "Ada");
    await_seat(stage, 7, 3);
    assert_army_moves(stage, 7, 3, 1, 0);
    scene_close(stage);
}

static void without_identities_seats_go_by_name(void **state) {
    (void)state;
    scene *stage = play(NAMES, true, (ls_match_def){.max_players = 4});
    resume_as(stage, 5, "Cy");
    join_as(stage, 6, 5, "Boo");
    scene_run(stage, MS(1000));
    assert_int_equal(status_on(stage, 6).player, -1);
    assert_string_equal(last_heard(stage, 5, LS_NOTICE_SEAT_WANTED)->text, "Boo");
    assert_int_equal(heard(stage, 5, LS_NOTICE_SEAT_WANTED), 1);
    assert_int_equal(last_heard(stage, 6, LS_NOTICE_SEAT)->code, LS_ERROR_NOT_FOUND);
    assert_contains(last_heard(stage, 6, LS_NOTICE_SEAT)->text, "names: Ada, Bo.");
    for (int32_t seat = 0; seat < 3; seat++) {
        assert_string_equal(seat_on(stage, 6, seat).former_name, NAMES[seat]);
        assert_int_equal(seat_on(stage, 6, seat).state, seat < 2 ? LS_SEAT_AWAY : LS_SEAT_PRESENT);
        assert_false(seat_on(stage, 6, seat).has_identity);
    }
    assert_int_equal(ls_match_set_name(match_on(stage, 6), "Bo"), LS_OK);
    await_seat(stage, 6, 1);

    assert_int_equal(ls_match_start(match_on(stage, 5)), LS_OK);
    assert_army_moves(stage, 5, 1, 1, 0);
    assert_int_equal(seat_on(stage, 5, 1).team, 2);
    assert_int_equal(heard(stage, 5, LS_NOTICE_SEAT), 0);
    join_as(stage, 7, 5, "Eve");
    scene_await(stage, peer_on(stage, 7)->result == LS_ERROR_REFUSED, MS(1000));
    assert_contains(peer_on(stage, 7)->failure.text, "kept for these names: Ada.");
    join_as(stage, 8, 5, "Ada");
    await_seat(stage, 8, 0);
    assert_army_moves(stage, 5, 0, 2, 1);

    ls_arena_kill(peer_on(stage, 6));
    scene_await(stage, seat_on(stage, 5, 1).state == LS_SEAT_AWAY, MS(3000));
    join_as(stage, 9, 5, "Bo");
    scene_await(stage, peer_on(stage, 9)->result == LS_ERROR_REFUSED, MS(1000));
    scene_close(stage);
}

static void without_names_the_host_gets_its_own_seat_and_each_guess_is_told(void **state) {
    (void)state;
    scene *stage = play(NO_NAMES, true, (ls_match_def){0});
    resume_as(stage, 5, "");
    assert_int_equal(status_on(stage, 5).player, 1);
    join_as(stage, 6, 5, "");
    await_seat(stage, 6, 0);
    for (int32_t machine = 5; machine <= 6; machine++) {
        assert_contains(last_heard(stage, machine, LS_NOTICE_SEAT)->text,
                        "Player 0 may be in another player's seat");
    }
    assert_int_equal(ls_match_assign_seat(match_on(stage, 5), 2, "Player 0"), LS_OK);
    await_seat(stage, 6, 2);
    join_as(stage, 7, 5, "");
    await_seat(stage, 7, 0);
    assert_army_moves(stage, 5, 2, 1, 0);
    scene_close(stage);
}

static void a_host_without_its_identity_file_gets_the_seat_with_its_name(void **state) {
    (void)state;
    scene *stage = play(NAMES, false, (ls_match_def){0});
    resume_as(stage, 5, NAMES[2]);
    assert_int_equal(status_on(stage, 5).player, 2);
    assert_contains(last_heard(stage, 5, LS_NOTICE_SEAT)->text, "may be in another player's seat");
    /* Those who are there move, though the waiting seat has their name as well. */
    assert_int_equal(ls_match_set_name(match_on(stage, 5), NAMES[0]), LS_OK);
    scene_run(stage, MS(100));
    assert_int_equal(ls_match_assign_seat(match_on(stage, 5), 0, NAMES[0]), LS_OK);
    await_seat(stage, 5, 0);
    scene_close(stage);
}

static void the_host_assigns_seats(void **state) {
    (void)state;
    scene *stage = play(NAMES, true, (ls_match_def){0});
    assert_int_equal(ls_match_assign_seat(match_on(stage, 0), 1, "Di"), LS_ERROR_STATE);
    resume_as(stage, 5, "Di");
    ls_match *host = match_on(stage, 5);
    assert_string_equal(last_heard(stage, 5, LS_NOTICE_SEAT)->text,
                        "Di (player 1) has the seat that was Bo's.");
    assert_int_equal(ls_match_assign_seat(host, 0, "Di"), LS_OK);
    join_as(stage, 6, 5, "Bo");
    await_seat(stage, 6, 1);
    assert_int_equal(status_on(stage, 6).host, 0);

    assert_int_equal(ls_match_assign_seat(match_on(stage, 6), 2, "Bo"), LS_ERROR_STATE);
    assert_int_equal(ls_match_assign_seat(host, 1, "Eve"), LS_ERROR_STATE);
    assert_int_equal(ls_match_assign_seat(host, 3, "Eve"), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_match_assign_seat(host, -1, "Eve"), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_match_assign_seat(host, 2, ""), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_match_assign_seat(host, 0, "Bo"), LS_OK);
    await_seat(stage, 6, 0);
    await_seat(stage, 5, 1);
    assert_int_equal(status_on(stage, 6).host, 1);

    join_as(stage, 7, 5, "Eve");
    scene_await(stage, heard(stage, 5, LS_NOTICE_SEAT_WANTED) == 1, MS(1000));
    assert_int_equal(ls_match_assign_seat(host, 2, "Eve"), LS_OK);
    await_seat(stage, 7, 2);
    for (int32_t seat = 0; seat < 3; seat++) {
        assert_army_moves(stage, 7, seat, 1, 0);
        assert_int_equal(seat_on(stage, 7, seat).team, seat + 1);
    }
    assert_string_equal(last_heard(stage, 6, LS_NOTICE_SEAT)->text,
                        "Eve (player 2) has the seat that was Cy's.");
    scene_close(stage);
}

static void a_resumed_lobby_gives_absent_armies_to_a_friend_and_a_bot(void **state) {
    (void)state;
    scene *stage = play(NAMES, false, (ls_match_def){0});
    resume_as(stage, 1, NULL);
    ls_match *host = match_on(stage, 1);
    assert_true(seat_on(stage, 1, 0).has_identity);
    join_as(stage, 5, 1, "Ada");
    scene_await(stage, peer_on(stage, 5)->result == LS_ERROR_MATCH_FULL, MS(1000));
    assert_int_equal(ls_match_add_bot(host, "Hal", 0, NULL), LS_ERROR_STATE);

    int32_t seat = -1;
    assert_int_equal(ls_match_kick(host, 2, false), LS_OK);
    assert_int_equal(ls_match_kick(host, 0, false), LS_OK);
    assert_int_equal(ls_match_kick(host, 2, false), LS_OK);
    assert_string_equal(seat_on(stage, 1, 2).former_name, "Cy");
    assert_int_equal(ls_match_add_bot(host, "Hal", 0, &seat), LS_OK);
    assert_int_equal(seat, 2);
    join_as(stage, 5, 1, "Di");
    await_seat(stage, 5, 0);
    assert_army_moves(stage, 5, 0, 1, 0);
    assert_army_moves(stage, 5, 2, 1, 0);
    assert_int_equal(seat_on(stage, 5, 2).team, 3);
    assert_int_equal(heard(stage, 1, LS_NOTICE_LEFT), 0);
    scene_close(stage);
}

static void a_seat_that_starts_freed_leaves_and_stays_open(void **state) {
    (void)state;
    scene *stage = play(NAMES, false, (ls_match_def){0});
    resume_as(stage, 1, NULL);
    assert_int_equal(ls_match_kick(match_on(stage, 1), 2, false), LS_OK);
    assert_int_equal(ls_match_start(match_on(stage, 1)), LS_OK);
    scene_run(stage, MS(500));
    assert_int_equal(account_on(stage, 1, 2)->leave_cause, LS_LEAVE_AWAY);
    /* Being kicked while absent is no ban. */
    assert_int_equal(ls_match_kick(match_on(stage, 1), 0, false), LS_OK);
    scene_run(stage, MS(100));
    join_as(stage, 2, 1, "Cy");
    await_seat(stage, 2, 2);
    join_as(stage, 0, 1, "Ada");
    await_seat(stage, 0, 0);
    assert_army_moves(stage, 1, 2, 2, 1);
    scene_close(stage);
}

static void during_play_a_freed_seat_goes_to_a_friend_without_late_joins(void **state) {
    (void)state;
    scene *stage = play(NAMES, false, (ls_match_def){.max_players = 4});
    assert_int_equal(ls_match_leave(match_on(stage, 2)), LS_OK);
    scene_run(stage, MS(500));
    join_as(stage, 5, 0, "Di");
    scene_await(stage, peer_on(stage, 5)->result == LS_ERROR_REFUSED, MS(1000));
    assert_int_equal(ls_match_kick(match_on(stage, 0), 2, false), LS_OK);
    scene_run(stage, MS(100));
    assert_contains(last_heard(stage, 1, LS_NOTICE_SEAT)->text, "which was Cy's, is free");
    join_as(stage, 5, 1, "Di");
    await_seat(stage, 5, 2);
    assert_army_moves(stage, 1, 2, 2, 1);
    assert_int_equal(seat_on(stage, 1, 2).team, 3);
    assert_contains(last_heard(stage, 1, LS_NOTICE_SEAT)->text, "the seat that was Cy's");
    join_as(stage, 6, 0, "Eve");
    scene_await(stage, peer_on(stage, 6)->result == LS_ERROR_REFUSED, MS(1000));
    scene_close(stage);
}

static void during_play_bots_take_over_and_are_saved(void **state) {
    (void)state;
    for (int32_t way = 0; way < 3; way++) {
        scene *stage = play(NAMES, false, (ls_match_def){.wait_for_away = way == 1});
        ls_match *host = match_on(stage, 0);
        assert_int_equal(ls_match_set_paused(host, way == 2), LS_OK);
        scene_run(stage, MS(100));
        ls_arena_kill(peer_on(stage, 2));
        scene_await(stage, seat_on(stage, 0, 2).state == LS_SEAT_AWAY, MS(3000));
        int64_t commands = account_on(stage, 0, 2)->commands;
        assert_int_equal(ls_match_add_bot(host, "Hal", 0, NULL), LS_ERROR_STATE);
        assert_int_equal(ls_match_kick(host, 2, false), LS_OK);
        assert_int_equal(ls_match_add_bot(match_on(stage, 1), "Hal", 0, NULL), LS_ERROR_STATE);
        assert_int_equal(ls_match_add_bot(host, "Hal", 0, NULL), LS_OK);
        assert_int_equal(ls_match_add_bot(host, "Sal", 0, NULL), LS_ERROR_STATE);
        scene_run(stage, MS(100));
        if (way == 2) {
            assert_int_equal(ls_match_set_paused(host, false), LS_OK);
        }
        while (account_on(stage, 1, 2)->joins == 1 && status_on(stage, 1).turn < 400) {
            const ledger_account *army = account_on(stage, 1, 2);
            assert_true(army->leaves == 0 || army->last_turn < army->left_at);
            scene_run(stage, MS(10));
        }
        assert_army_moves(stage, 1, 2, 2, 1);
        assert_true(account_on(stage, 1, 2)->commands > commands);
        assert_string_equal(seat_on(stage, 1, 2).name, "Hal");
        assert_int_equal(seat_on(stage, 1, 2).state, LS_SEAT_BOT);

        resume_as(stage, 1, NULL);
        join_as(stage, 0, 1, NULL);
        assert_army_moves(stage, 0, 2, 2, 1);
        scene_close(stage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(players_who_close_one_after_another_are_all_expected),
        cmocka_unit_test(nobody_waits_for_one_who_surrendered_or_left_long_ago),
        cmocka_unit_test(one_who_came_back_as_a_newcomer_is_expected_once),
        cmocka_unit_test(without_identities_seats_go_by_name),
        cmocka_unit_test(without_names_the_host_gets_its_own_seat_and_each_guess_is_told),
        cmocka_unit_test(a_host_without_its_identity_file_gets_the_seat_with_its_name),
        cmocka_unit_test(the_host_assigns_seats),
        cmocka_unit_test(a_resumed_lobby_gives_absent_armies_to_a_friend_and_a_bot),
        cmocka_unit_test(a_seat_that_starts_freed_leaves_and_stays_open),
        cmocka_unit_test(during_play_a_freed_seat_goes_to_a_friend_without_late_joins),
        cmocka_unit_test(during_play_bots_take_over_and_are_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
