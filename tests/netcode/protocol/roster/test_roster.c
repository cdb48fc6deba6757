/* Epochs and lobbies, as values. */
#include "netcode/protocol/values.h"
#include "protocol/roster/lobby.h"
#include "support/allocator.h"
#include "timeline/setup_codec.h"

static ls_epoch epoch;

static void any_two_quorums_share_a_seat_and_one_side_of_a_split_is_one(void **state) {
    (void)state;
    for (ls_seats present = 1; present < 64; present++) {
        make_epoch(&epoch, present);
        for (ls_seats some = 0; some < 64; some++) {
            bool is_quorum = ls_epoch_is_quorum(&epoch, some);
            assert_true(is_quorum != ls_epoch_is_quorum(&epoch, ~some));
            for (ls_seats other = 0; is_quorum && other < 64; other++) {
                assert_true(!ls_epoch_is_quorum(&epoch, other) || (some & other & present) != 0);
            }
        }
    }
    make_epoch(&epoch, 0x1e);
    assert_true(ls_epoch_is_quorum(&epoch, 0x12));
}

static void a_player_who_left_feeds_turns_until_the_floor_has_passed_its_leave(void **state) {
    (void)state;
    make_epoch(&epoch, 0xff);
    epoch.floor = 50;
    end_tenure(&epoch, 1, 50, LS_LEAVE_QUIT);
    end_tenure(&epoch, 2, 49, LS_LEAVE_AWAY);
    assert_int_equal(epoch.present, 0xf9);
    assert_int_equal(epoch.away, 0x04);
    assert_int_equal(epoch.feeding, 0xfb);
    assert_int_equal(ls_epoch_free_seat(&epoch, 50), LS_NO_SEAT);
    assert_int_equal(ls_epoch_free_seat(&epoch, 51), 1);
}

static void a_restarted_peer_has_a_claim_to_its_seat_but_does_not_hold_it(void **state) {
    (void)state;
    make_epoch(&epoch, 0x7);
    ls_peer_id peer = peer_id(2);
    assert_int_equal(ls_epoch_seat_held_by(&epoch, &peer), 2);
    peer.incarnation++;
    assert_int_equal(ls_epoch_seat_held_by(&epoch, &peer), LS_NO_SEAT);
    assert_int_equal(ls_epoch_seat_of(&epoch, &peer.identity), 2);

    peer = peer_id(2);
    end_tenure(&epoch, 2, 9, LS_LEAVE_AWAY);
    assert_int_equal(ls_epoch_seat_held_by(&epoch, &peer), LS_NO_SEAT);
    assert_int_equal(ls_epoch_seat_of(&epoch, &peer.identity), 2);
    end_tenure(&epoch, 2, 9, LS_LEAVE_QUIT);
    assert_int_equal(ls_epoch_seat_of(&epoch, &peer.identity), LS_NO_SEAT);
}

static void a_full_or_closed_match_still_has_room_for_its_own_players(void **state) {
    (void)state;
    ls_key stranger = peer_id(9).identity;
    ls_key away = peer_id(3).identity;
    ls_error refusal;
    make_epoch(&epoch, 0xff);
    end_tenure(&epoch, 3, 9, LS_LEAVE_AWAY);
    assert_int_equal(ls_epoch_check_room(&epoch, &stranger, "", &refusal), LS_ERROR_MATCH_FULL);
    assert_contains(refusal.text, "kept for players who are away");
    end_tenure(&epoch, 4, 9, LS_LEAVE_QUIT);
    assert_int_equal(ls_epoch_check_room(&epoch, &stranger, "", NULL), LS_OK);
    epoch.rules.late_join = false;
    assert_int_equal(ls_epoch_check_room(&epoch, &stranger, "", NULL), LS_ERROR_REFUSED);
    assert_int_equal(ls_epoch_check_room(&epoch, &away, "", NULL), LS_OK);
}

static void a_kick_bars_one_run_and_a_ban_all_and_the_oldest_gives_way(void **state) {
    (void)state;
    make_epoch(&epoch, 0x1);
    for (int32_t number = 0; number <= LS_MAX_BANS; number++) {
        ls_peer_id peer = peer_id(number);
        ls_epoch_ban(&epoch, &peer, number % 2 == 0);
    }
    for (int32_t number = 0; number <= LS_MAX_BANS; number++) {
        ls_peer_id peer = peer_id(number);
        assert_int_equal(ls_epoch_bans(&epoch, &peer), number > 0);
        peer.incarnation++;
        assert_int_equal(ls_epoch_bans(&epoch, &peer), number > 0 && number % 2 == 0);
    }
}

/* Peer 2 hosts, beside a bot in seat 1 and Ada in seat 0. */
static void make_lobby(void) {
    make_epoch(&epoch, 0x4);
    epoch.started = false;
    epoch.host = 2;
    epoch.voters = 0;
    epoch.settings = bytes_of("map");
    ls_epoch_seat_bot(&epoch, 1, "Bot", 5, 0);
    ls_peer_id ada = peer_id(0);
    assert_int_equal(ls_lobby_seat_for(&epoch, &ada.identity, "").seat, 0);
    ls_lobby_seat(&epoch, (ls_claim){.seat = 0}, &ada, &(ls_profile){.name = "Ada", .team = 3});
    assert_int_equal(ls_lobby_seat_for(&epoch, &ada.identity, "").seat, LS_NO_SEAT);
}

static void starting_turns_the_lobby_into_a_setup(void **state) {
    (void)state;
    make_lobby();
    assert_int_equal(ls_lobby_first_unready(&epoch), 0);
    assert_int_equal(ls_epoch_host(&epoch), 2);
    epoch.number = 5;
    ls_buffer bytes = {0};
    assert_true(ls_lobby_start(&epoch, &bytes));
    assert_int_equal(ls_epoch_host(&epoch), 0);
    assert_int_equal(epoch.voters, 0x5);
    assert_int_equal(epoch.seats[2].tenure, 5);

    ls_reader reader = ls_reader_over(epoch.setup);
    ls_setup *setup = NULL;
    assert_int_equal(ls_setup_read(&reader, NULL, &setup, NULL), LS_OK);
    assert_int_equal(setup->players, 3);
    assert_true(ls_bytes_equal((ls_bytes){setup->settings, setup->settings_size}, bytes_of("map")));
    assert_string_equal(setup->seats[0].name, "Ada");
    assert_string_equal(setup->seats[2].name, "Player 2");
    assert_true(setup->seats[1].bot && setup->seats[1].team == 5 && !setup->seats[3].filled);
    ls_setup_free(NULL, setup);
    ls_buffer_free(&bytes);

    make_lobby();
    ls_allocator failing = test_allocator(&(test_heap){.fail_at = 1});
    assert_false(ls_lobby_start(&epoch, &(ls_buffer){.allocator = &failing}));
}

static void a_resumed_lobby_keeps_each_seat_for_an_owner_who_can_prove_itself(void **state) {
    (void)state;
    make_epoch(&epoch, 0xf);
    epoch.started = false;
    epoch.setup = bytes_of("saved");
    epoch.floor = 100;
    for (int32_t seat = 0; seat < 4; seat++) {
        epoch.seats[seat].profile.lasting = seat != 2;
        epoch.seats[seat].resumed = seat != 3;
        epoch.seats[seat].until = 70;
        ls_name_of(&epoch, seat, epoch.seats[seat].former_name);
        ls_lobby_vacate(&epoch, seat);
    }
    ls_peer_id owner = peer_id(1);
    ls_peer_id stranger = peer_id(9);
    assert_int_equal(ls_lobby_seat_for(&epoch, &owner.identity, "").seat, 1);
    assert_int_equal(ls_lobby_seat_for(&epoch, &stranger.identity, "").seat, 2);
    ls_lobby_seat(&epoch, (ls_claim){.seat = 2}, &stranger, &(ls_profile){0});

    assert_true(ls_lobby_start(&epoch, &(ls_buffer){0}));
    assert_true(ls_bytes_equal(epoch.setup, bytes_of("saved")));
    assert_true(epoch.seats[2].resumed && epoch.seats[2].from == 100);
    /* Of those who did not come, one leaves now, and the other had left before the save. */
    assert_int_equal(epoch.seats[1].until, 100);
    assert_int_equal(epoch.seats[3].until, 70);
}

static void a_new_round_keeps_only_the_bots_and_the_bans(void **state) {
    (void)state;
    make_lobby();
    ls_peer_id banned = peer_id(7);
    ls_epoch_ban(&epoch, &banned, true);
    epoch.started = epoch.paused = true;
    epoch.floor = 900;
    epoch.speed = 200;
    epoch.setup = bytes_of("setup");
    ls_lobby_reopen(&epoch, 78, 4, bytes_of("map"));
    assert_true(epoch.match_id == 78 && epoch.rules.seed == 4 && epoch.round == 1);
    assert_true(!epoch.started && !epoch.paused && epoch.floor == 0 && epoch.speed == 100);
    assert_true(epoch.present == 0 && epoch.bots == 0x2 && ls_epoch_bans(&epoch, &banned));
    assert_false(ls_lobby_is_resuming(&epoch));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_two_quorums_share_a_seat_and_one_side_of_a_split_is_one),
        cmocka_unit_test(a_player_who_left_feeds_turns_until_the_floor_has_passed_its_leave),
        cmocka_unit_test(a_restarted_peer_has_a_claim_to_its_seat_but_does_not_hold_it),
        cmocka_unit_test(a_full_or_closed_match_still_has_room_for_its_own_players),
        cmocka_unit_test(a_kick_bars_one_run_and_a_ban_all_and_the_oldest_gives_way),
        cmocka_unit_test(starting_turns_the_lobby_into_a_setup),
        cmocka_unit_test(a_resumed_lobby_keeps_each_seat_for_an_owner_who_can_prove_itself),
        cmocka_unit_test(a_new_round_keeps_only_the_bots_and_the_bans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
