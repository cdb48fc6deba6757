/* Who is heard, who is given up, and who is called by which route. */
#include "netcode/protocol/peers/room.h"
#include "protocol/peers/liveness.h"
#include "protocol/peers/probation.h"
#include "protocol/peers/routing.h"

static room here;
static ls_liveness liveness;
static ls_routing routing;
static const ls_epoch NO_EPOCH;

static int end(void **state) {
    (void)state;
    room_close(&here);
    liveness = (ls_liveness){0};
    routing = (ls_routing){0};
    return 0;
}

/* After so long, in which only these peers were heard. */
static void survey(ls_time wait, ls_seats heard, bool loading) {
    here.mesh.now += wait;
    room_hear(&here, heard);
    ls_liveness_survey(&liveness, &here.mesh, &here.epoch, loading, &here.table);
    ls_routing_note_direct(&routing, &here.mesh, &here.table);
}

static void assert_reach(ls_seats direct, ls_seats live, ls_seats silent) {
    assert_int_equal(here.table.direct, direct);
    assert_int_equal(here.table.live, live);
    assert_int_equal(here.table.silent, silent);
}

static void an_unheard_player_stops_being_direct_then_live_and_comes_back(void **state) {
    (void)state;
    room_open(&here, 0x7, 0x6);
    survey(MS(300), 0x2, false);
    assert_reach(0x6, 0x7, 0);
    survey(MS(699), 0x2, false);
    assert_reach(0x2, 0x7, 0);
    survey(MS(1), 0x2, false);
    assert_reach(0x2, 0x3, 0x4);
    survey(MS(5000), 0x6, false);
    assert_reach(0x6, 0x7, 0);
}

static void a_reprieve_is_short_and_not_for_those_who_said_goodbye(void **state) {
    (void)state;
    room_open(&here, 0x7, 0x6);
    ls_liveness_give_up(&liveness, 2);
    survey(MS(60000), 0, false);
    assert_int_equal(ls_liveness_silence(&liveness, 1, here.mesh.now), MS(60000));
    ls_liveness_reprieve(&liveness, &here.mesh, &here.table);
    survey(MS(3999), 0, false);
    assert_int_equal(here.table.silent, 0x4);
    survey(MS(1), 0, false);
    assert_int_equal(here.table.silent, 0x6);
}

static void a_new_player_gets_twice_the_time_unless_it_says_goodbye(void **state) {
    (void)state;
    room_open(&here, 0x7, 0);
    ls_liveness_follow(&liveness, &NO_EPOCH, &here.epoch, here.mesh.now);
    ls_liveness_give_up(&liveness, 2);
    survey(MS(1999), 0, false);
    assert_reach(0, 0x1, 0x4);
    ls_liveness_follow(&liveness, &here.epoch, &here.epoch, here.mesh.now);
    survey(MS(1), 0, false);
    assert_reach(0, 0x1, 0x6);
}

static void a_player_who_is_still_loading_may_be_silent_for_longer(void **state) {
    (void)state;
    room_open(&here, 0xf, 0xe);
    here.peers[1].info.status = (ls_peer_status){.epoch = 1, .loaded = 100};
    here.peers[2].info.status.epoch = 0; /* it has not even heard of the start */
    here.peers[3].info.status.epoch = 1;
    survey(MS(1000), 0, true);
    assert_int_equal(here.table.silent, 0x2);
    survey(MS(30000), 0, true);
    assert_int_equal(here.table.silent, 0x6);
    survey(MS(30000), 0, true);
    assert_int_equal(here.table.silent, 0xe);
}

static void time_that_this_peer_slept_through_is_not_held_against_the_others(void **state) {
    (void)state;
    room_open(&here, 0x7, 0x6);
    survey(MS(900), 0x2, false);
    here.mesh.now += MS(5000);
    ls_liveness_forgive(&liveness, &here.mesh, &here.epoch, MS(5000), false);
    survey(0, 0, false);
    assert_reach(0x2, 0x7, 0);
    survey(MS(100), 0, false);
    assert_reach(0x2, 0x3, 0x4);
}

static void a_guest_is_announced_once_and_dropped_when_banned_or_long_silent(void **state) {
    (void)state;
    room_open(&here, 0x1, 0x6);
    here.peers[1].info.has_profile = true;
    here.peers[1].info.status.flags = LS_SPECTATES;
    assert_true(ls_watch_guest(&here.mesh, &here.epoch, here.links[1]));
    assert_false(ls_watch_guest(&here.mesh, &here.epoch, here.links[1]));

    /* It is first given the epoch, which tells it why. */
    ls_epoch_ban(&here.epoch, &here.peers[2].info.id, false);
    ls_watch_guest(&here.mesh, &here.epoch, here.links[2]);
    assert_false(here.links[2]->closing);
    here.peers[2].info.status.epoch = here.epoch.number;
    ls_watch_guest(&here.mesh, &here.epoch, here.links[2]);
    assert_true(here.links[2]->closing && room_take_sent(&here) == 0x4);

    here.mesh.now += MS(11000);
    ls_watch_guest(&here.mesh, &here.epoch, here.links[1]);
    assert_true(here.links[1]->closing);
}

/* How long it must then be in touch before it may ask for its seat. */
static ls_time serve_probation(ls_probation *probation, ls_time *now, ls_time seated_for) {
    ls_probation_take_seat(probation, *now);
    *now += seated_for;
    ls_probation_lose_seat(probation, *now);
    ls_probation_watch(probation, false, *now);
    ls_time began = *now;
    while (!ls_probation_is_over(probation, *now)) {
        *now += MS(100);
        ls_probation_watch(probation, true, *now);
    }
    return *now - began;
}

static void a_player_who_is_away_again_and_again_must_be_steady_for_longer(void **state) {
    (void)state;
    static const int64_t SECONDS[] = {0, 0, 6, 12, 24, 48, 96, 96};
    ls_probation probation = {0};
    ls_time now = 0;
    for (size_t i = 0; i < sizeof SECONDS / sizeof *SECONDS; i++) {
        assert_int_equal(serve_probation(&probation, &now, LS_SECOND), SECONDS[i] * LS_SECOND);
    }
    ls_probation_watch(&probation, true, now + LS_SECOND); /* a hitch of its own */
    assert_false(ls_probation_is_over(&probation, now + LS_SECOND));
    assert_int_equal(serve_probation(&probation, &now, 180 * LS_SECOND), 0);
}

static ls_seats seek(bool seeks_the_away) {
    ls_routing_seek(&routing, &here.mesh, &here.epoch, &here.table, seeks_the_away);
    return room_take_sent(&here);
}

static void the_nearest_player_who_reaches_both_routes_until_a_direct_way_is_back(void **state) {
    (void)state;
    room_open(&here, 0x1f, 0x1e);
    for (int32_t seat = 1; seat <= 3; seat++) {
        here.links[seat]->gauge.round_trip = MS(10 * seat);
        here.peers[seat].info.status.direct = seat == 1 ? 0x01 : 0x11;
    }
    survey(0, 0x1e, false);
    assert_int_equal(seek(false), 0);
    survey(MS(400), 0xe, false);
    assert_int_equal(seek(false), 0x10);
    assert_int_equal(here.links[4]->through, 2);
    survey(MS(400), 0xe, false);
    assert_true(ls_has(seek(false), 2));
    survey(0, 0x1e, false);
    assert_int_equal(here.links[4]->through, LS_NO_SEAT);
}

static ls_seats seek_for(ls_time duration, ls_seats heard, bool seeks_the_away) {
    ls_seats called = 0;
    for (ls_time passed = 0; passed < duration; passed += MS(100)) {
        survey(MS(100), heard, false);
        called |= seek(seeks_the_away);
    }
    return called;
}

static void a_player_who_is_away_is_called_on_request_until_its_seat_changes_hands(void **state) {
    (void)state;
    static ls_epoch next;
    room_open(&here, 0x7, 0x6);
    survey(0, 0x6, false);
    end_tenure(&here.epoch, 2, 9, LS_LEAVE_AWAY);
    room_bind(&here);
    assert_int_equal(seek_for(MS(3000), 0x6, true), 0);
    /* While its link lasts it is a guest, which every player calls. */
    assert_int_equal(seek_for(MS(3000), 0x2, false), 0x4);
    here.links[2]->closing = true;
    ls_mesh_sweep(&here.mesh);
    assert_int_equal(seek_for(MS(3000), 0x2, false), 0);
    assert_int_equal(seek_for(MS(3000), 0x2, true), 0x4);

    ls_epoch_draft(&here.epoch, &next);
    seat_peer(&next, 2, 7, 50);
    ls_routing_follow(&routing, &here.epoch, &next);
    assert_true(routing.addresses[1].size == 1 && routing.addresses[2].size == 0);
}

static void a_guest_that_has_gone_quiet_is_called_for_some_minutes(void **state) {
    (void)state;
    room_open(&here, 0x1, 0x6);
    assert_int_equal(seek_for(MS(4000), 0x2, true), 0x4);
    ls_routing_lose_guest(&routing, here.links[2], here.mesh.now);
    here.links[2]->closing = true;
    ls_mesh_sweep(&here.mesh);
    assert_int_equal(seek_for(MS(4000), 0x2, true), 0x4);
    here.mesh.now += 600 * LS_SECOND;
    assert_int_equal(seek_for(MS(4000), 0x2, true), 0);
}

static void a_joiner_calls_its_first_address_and_then_those_that_it_is_told(void **state) {
    (void)state;
    room_open(&here, 0xe, 0x2);
    routing.first_address = (ls_address){1, {9}};
    survey(MS(2000), 0, false);
    assert_true(ls_has(seek(false), 9));

    ls_buffer list = {0};
    ls_seat_address_write(&list, &(ls_seat_address){2, {1, {2}}});
    ls_seat_address_write(&list, &(ls_seat_address){3, {1, {3}}});
    ls_reader cut_short = ls_reader_over((ls_bytes){list.data, list.size - 1});
    ls_routing_read_addresses(&routing, &cut_short);
    assert_int_equal(seek_for(MS(1000), 0x2, false), 0x4);
    ls_buffer_free(&list);
}

static ls_seats post_addresses(ls_buffer *message) {
    ls_routing_post_addresses(&routing, &here.mesh, &here.epoch, &here.table, here.links[3],
                              message);
    return room_take_posted(&here);
}

static void a_peer_is_told_now_and_then_of_the_players_that_it_does_not_reach(void **state) {
    (void)state;
    ls_buffer message = {0};
    room_open(&here, 0xf, 0xe);
    survey(0, 0xe, false);
    here.peers[3].info.status.direct = 0x3;
    assert_int_equal(post_addresses(&message), 0x8);
    const uint8_t expected[] = {LS_MESSAGE_ADDRESSES, 2, 1, 2};
    assert_true(ls_bytes_equal(ls_buffer_bytes(&message), (ls_bytes){expected, sizeof expected}));
    assert_int_equal(post_addresses(&message), 0);
    survey(MS(1000), 0xe, false);
    assert_int_equal(post_addresses(&message), 0x8);
    survey(MS(1000), 0xe, false);
    here.peers[3].info.status.direct = 0x7;
    assert_int_equal(post_addresses(&message), 0);
    ls_buffer_free(&message);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(an_unheard_player_stops_being_direct_then_live_and_comes_back,
                                  end),
        cmocka_unit_test_teardown(a_reprieve_is_short_and_not_for_those_who_said_goodbye, end),
        cmocka_unit_test_teardown(a_new_player_gets_twice_the_time_unless_it_says_goodbye, end),
        cmocka_unit_test_teardown(a_player_who_is_still_loading_may_be_silent_for_longer, end),
        cmocka_unit_test_teardown(time_that_this_peer_slept_through_is_not_held_against_the_others,
                                  end),
        cmocka_unit_test_teardown(a_guest_is_announced_once_and_dropped_when_banned_or_long_silent,
                                  end),
        cmocka_unit_test_teardown(a_player_who_is_away_again_and_again_must_be_steady_for_longer,
                                  end),
        cmocka_unit_test_teardown(
            the_nearest_player_who_reaches_both_routes_until_a_direct_way_is_back, end),
        cmocka_unit_test_teardown(
            a_player_who_is_away_is_called_on_request_until_its_seat_changes_hands, end),
        cmocka_unit_test_teardown(a_guest_that_has_gone_quiet_is_called_for_some_minutes, end),
        cmocka_unit_test_teardown(a_joiner_calls_its_first_address_and_then_those_that_it_is_told,
                                  end),
        cmocka_unit_test_teardown(a_peer_is_told_now_and_then_of_the_players_that_it_does_not_reach,
                                  end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
