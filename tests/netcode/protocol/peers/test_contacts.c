/* Who gets a link, which seat it has, and what may be said on it. */
#include "netcode/protocol/peers/room.h"
#include "protocol/peers/admission.h"
#include "protocol/peers/chat.h"

static room here;

static int end(void **state) {
    (void)state;
    room_close(&here);
    return 0;
}

static void a_link_has_a_seat_only_while_that_very_process_is_present(void **state) {
    (void)state;
    room_open(&here, 0xf, 0x2e);
    assert_true(here.table.self == 0 && here.table.seats[0] == &here.peers[0].info);
    assert_true(here.mesh.seats[2] == here.links[2] && here.table.seats[2] == &here.peers[2].info);
    assert_true(here.links[2]->largest_message > here.links[5]->largest_message);

    here.table.live = here.table.direct = 0xf;
    here.links[2]->through = 3;
    end_tenure(&here.epoch, 1, 9, LS_LEAVE_AWAY);
    here.epoch.seats[2].owner.incarnation++;
    room_bind(&here);
    assert_true(here.table.live == 0x9 && here.table.direct == 0x9);
    assert_true(here.mesh.seats[1] == NULL && here.table.seats[2] == NULL);
    assert_true(here.links[2]->seat == LS_NO_SEAT && here.links[2]->through == LS_NO_SEAT);

    here.mesh.now += LS_SECOND;
    room_hear(&here, 0x2c);
    ls_table_list_guests(&here.table, &here.mesh);
    assert_int_equal(here.table.guest_count, 2);
    assert_ptr_equal(here.table.guests[1], &here.peers[5].info);
}

static void nothing_in_the_table_outlives_its_link(void **state) {
    (void)state;
    room_open(&here, 0x7, 0x26);
    here.table.live = 0x7;
    here.links[1]->gauge.round_trip = MS(80);
    here.links[2]->gauge.round_trip = MS(30);
    here.links[5]->gauge.round_trip = MS(500);
    ls_table_list_guests(&here.table, &here.mesh);
    assert_int_equal(ls_table_longest_trip(&here.table, &here.mesh), MS(80));
    here.links[1]->closing = here.links[5]->closing = true;
    ls_mesh_sweep(&here.mesh);
    assert_true(here.table.live == 0x5 && here.table.seats[1] == NULL);
    assert_int_equal(here.table.guest_count, 0);
    assert_int_equal(ls_table_longest_trip(&here.table, &here.mesh), MS(30));
}

static const ls_game GAME = {.name = "tug", .version = 2, .content_hash = 4};
static const ls_introduction NEWCOMER = {"tug", 2, 3, 4, 0, false, "", {0}};

static ls_error judge(const ls_epoch *epoch, int32_t caller, const ls_introduction *introduction) {
    uint8_t storage[LS_LONGEST_INTRODUCTION];
    ls_buffer bytes = ls_buffer_over(storage, sizeof storage);
    ls_introduction_write(&bytes, introduction);
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&bytes));
    ls_admission admission;
    ls_admission_init(&admission, &GAME, 3, NULL);
    ls_key identity = peer_id(caller).identity;
    ls_error refusal = {0};
    refusal.code = ls_admission_judge(&admission, &here.mesh, epoch, &identity, &reader, &refusal);
    return refusal;
}

static void a_caller_of_another_game_or_match_is_told_what_differs(void **state) {
    (void)state;
    static const struct {
        ls_introduction introduction;
        ls_result code;
        const char *text;
    } CASES[] = {
        {{"tug", 2, 3, 4, 77, false, "", {0}}, LS_OK, ""},
        {{"war", 2, 3, 4, 0, false, "", {0}},
         LS_ERROR_OTHER_GAME,
         "\"tug\", and the caller \"war\""},
        {{"tug", 1, 3, 4, 0, false, "", {0}}, LS_ERROR_OTHER_GAME, "version 2 of tug"},
        {{"tug", 2, 1, 4, 0, false, "", {0}}, LS_ERROR_OTHER_GAME, "laid out differently"},
        {{"tug", 2, 3, 1, 0, false, "", {0}}, LS_ERROR_OTHER_GAME, "content"},
        {{"tug", 2, 3, 4, 76, false, "", {0}}, LS_ERROR_NOT_FOUND, "no longer played"},
        {{"\x1b", 2, 3, 4, 0, false, "", {0}}, LS_ERROR_DAMAGED, ""},
    };
    room_open(&here, 0x3, 0);
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        ls_error refusal = judge(&here.epoch, 9, &CASES[i].introduction);
        assert_int_equal(refusal.code, CASES[i].code);
        assert_contains(refusal.text, CASES[i].text);
    }
    assert_int_equal(judge(NULL, 9, &NEWCOMER).code, LS_ERROR_NOT_FOUND);
}

static void room_is_asked_of_newcomers_alone_and_a_ban_refuses_them(void **state) {
    (void)state;
    ls_introduction member = NEWCOMER;
    ls_introduction spectator = NEWCOMER;
    member.match_id = 77;
    spectator.spectates = true;
    room_open(&here, 0xff, 0x100);
    assert_int_equal(judge(&here.epoch, 9, &NEWCOMER).code, LS_ERROR_MATCH_FULL);
    assert_int_equal(judge(&here.epoch, 9, &member).code, LS_OK);
    assert_int_equal(judge(&here.epoch, 9, &spectator).code, LS_OK);
    here.peers[8].info.status.flags = LS_SPECTATES;
    assert_int_equal(judge(&here.epoch, 9, &spectator).code, LS_ERROR_MATCH_FULL);
    assert_int_equal(judge(&here.epoch, 8, &spectator).code, LS_OK);

    ls_peer_id banned = peer_id(9);
    ls_epoch_ban(&here.epoch, &banned, true);
    assert_int_equal(judge(&here.epoch, 9, &spectator).code, LS_ERROR_REFUSED);
}

static void the_first_fitting_answer_decides_which_match_is_meant(void **state) {
    (void)state;
    ls_admission admission;
    ls_credentials own = {.incarnation = 1};
    ls_handshake answer = {.answerer_incarnation = 2, .salt = {7}};
    ls_admission_init(&admission, &GAME, 3, "secret");
    assert_int_equal(ls_admission_take_answer(&admission, &own, &answer, NULL),
                     LS_ERROR_PASSPHRASE);
    ls_admission_init(&admission, &GAME, 3, NULL);
    answer.has_passphrase = true;
    assert_int_equal(ls_admission_take_answer(&admission, &own, &answer, NULL),
                     LS_ERROR_PASSPHRASE);
    answer.has_passphrase = false;
    assert_int_equal(ls_admission_take_answer(&admission, &own, &answer, NULL), LS_OK);
    assert_int_equal(ls_admission_take_answer(&admission, &own, &answer, NULL), LS_OK);
    answer.answerer_incarnation = own.incarnation; /* it has called itself */
    assert_int_equal(ls_admission_take_answer(&admission, &own, &answer, NULL), LS_ERROR_NOT_FOUND);
    answer = (ls_handshake){.answerer_incarnation = 2, .salt = {8}};
    assert_int_equal(ls_admission_take_answer(&admission, &own, &answer, NULL), LS_ERROR_NOT_FOUND);
}

static ls_seats hearers(int32_t sender, bool team_only) {
    ls_chat_line line;
    ls_buffer scratch = {0};
    assert_int_equal(ls_chat_line_from("gg", team_only, &line, NULL), LS_OK);
    ls_chat_post(&here.mesh, &here.epoch, sender, &line, &scratch);
    ls_buffer_free(&scratch);
    return room_take_posted(&here);
}

static void chat_goes_to_the_team_or_to_all_whose_lanes_have_room(void **state) {
    (void)state;
    static uint8_t backlog[256 * 1024];
    room_open(&here, 0xf, 0x2e);
    assert_int_equal(hearers(0, false), 0x2e);
    assert_int_equal(hearers(0, true), 0); /* team 0 is no team */
    here.epoch.seats[0].profile.team = here.epoch.seats[2].profile.team = 4;
    here.epoch.seats[3].profile.team = 5;
    assert_int_equal(hearers(0, true), 0x4);
    assert_int_equal(hearers(LS_NO_SEAT, true), 0);

    ls_buffer large = {.data = backlog, .size = sizeof backlog};
    ls_post_to_all(&here.mesh, &large);
    size_t held = ls_link_backlog(here.links[1], LS_CONTROL);
    ls_post_to_all(&here.mesh, &large);
    assert_int_equal(ls_link_backlog(here.links[1], LS_CONTROL), held);
}

static void a_chat_line_is_short_clean_text(void **state) {
    (void)state;
    ls_chat_line line;
    char text[LS_MAX_CHAT_SIZE + 2] = "";
    assert_int_equal(ls_chat_line_from(NULL, false, &line, NULL), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_chat_line_from("\x1b[2J", false, &line, NULL), LS_ERROR_ARGUMENT);
    memset(text, 'a', LS_MAX_CHAT_SIZE);
    assert_int_equal(ls_chat_line_from(text, false, &line, NULL), LS_OK);
    text[LS_MAX_CHAT_SIZE] = 'a';
    assert_int_equal(ls_chat_line_from(text, false, &line, NULL), LS_ERROR_LIMIT);
}

static void all_that_an_honest_sender_may_say_is_heard_even_in_bunches(void **state) {
    (void)state;
    ls_rate_limit sender = {0};
    ls_peer receiver = {0};
    int sent = 0;
    int heard = 0;
    for (ls_time now = 0; now <= 60 * LS_SECOND; now += MS(10)) {
        sent += ls_chat_may_send(&sender, now);
        for (; now % (5 * LS_SECOND) == 0 && heard < sent; heard++) {
            assert_true(ls_chat_may_receive(&receiver, now));
        }
    }
    assert_int_equal(sent, 20 + 600);
    for (heard = 0; heard < 1000 && ls_chat_may_receive(&receiver, LS_SECOND * 600);) {
        heard++;
    }
    assert_int_equal(heard, 100);
}

static void an_aside_bears_its_true_sender_and_no_higher_priority_than_that_has(void **state) {
    (void)state;
    room_open(&here, 0x3, 0);
    ls_event event = {.kind = LS_EVENT_MESSAGE, .player = 5, .priority = LS_PRIORITY_SYSTEM};
    assert_int_equal(ls_aside_from(&here.epoch, 1, event).player, 1);
    assert_int_equal(ls_aside_from(&here.epoch, 0, event).priority, LS_PRIORITY_SYSTEM);
    assert_int_equal(ls_aside_from(&here.epoch, 1, event).priority, LS_PRIORITY_JOINED);
    assert_int_equal(ls_aside_from(&here.epoch, LS_NO_SEAT, event).priority, LS_PRIORITY_UNJOINED);
    assert_false(ls_is_aside(&event));
    event.flags = LS_EVENT_FLAG_TRANSIENT;
    event.size = LS_LARGEST_ASIDE;
    assert_true(ls_is_aside(&event));
    event.extra_size = 1;
    assert_false(ls_is_aside(&event));
    assert_false(ls_is_aside(&(ls_event){.kind = LS_EVENT_LEAVE, .flags = event.flags}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_link_has_a_seat_only_while_that_very_process_is_present, end),
        cmocka_unit_test_teardown(nothing_in_the_table_outlives_its_link, end),
        cmocka_unit_test_teardown(a_caller_of_another_game_or_match_is_told_what_differs, end),
        cmocka_unit_test_teardown(room_is_asked_of_newcomers_alone_and_a_ban_refuses_them, end),
        cmocka_unit_test_teardown(the_first_fitting_answer_decides_which_match_is_meant, end),
        cmocka_unit_test_teardown(chat_goes_to_the_team_or_to_all_whose_lanes_have_room, end),
        cmocka_unit_test_teardown(a_chat_line_is_short_clean_text, end),
        cmocka_unit_test_teardown(all_that_an_honest_sender_may_say_is_heard_even_in_bunches, end),
        cmocka_unit_test_teardown(
            an_aside_bears_its_true_sender_and_no_higher_priority_than_that_has, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
