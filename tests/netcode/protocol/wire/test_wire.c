/* Every message and frame: round trips, truncations, and values out of range. */
#include "netcode/protocol/values.h"
#include "protocol/wire/ballot.h"
#include "protocol/wire/catch_up.h"
#include "protocol/wire/control.h"
#include "protocol/wire/epoch_codec.h"
#include "protocol/wire/frames.h"

static uint8_t storage[32 * 1024];
static ls_buffer written;
static ls_epoch epoch;
static ls_epoch other;

/* Empties `written`, which every writer here is given. */
static ls_buffer *afresh(void) {
    written = ls_buffer_over(storage, sizeof storage);
    return &written;
}

/* Reads one whole message or frame, and writes it again. */
typedef void copier(ls_reader *from, ls_buffer *to);

static bool copies(copier *copy, size_t size, ls_buffer *to) {
    ls_reader reader = ls_reader_over((ls_bytes){written.data, size});
    copy(&reader, to);
    return ls_reader_done(&reader);
}

static bool is_taken(copier *copy, size_t size) {
    static uint8_t room[sizeof storage];
    ls_buffer again = ls_buffer_over(room, sizeof room);
    return copies(copy, size, &again);
}

static void assert_round_trip(copier *copy) {
    static uint8_t room[sizeof storage];
    ls_buffer again = ls_buffer_over(room, sizeof room);
    assert_false(written.failed);
    assert_true(copies(copy, written.size, &again));
    assert_true(ls_bytes_equal(ls_buffer_bytes(&again), ls_buffer_bytes(&written)));
    for (size_t size = 0; size < written.size; size++) {
        assert_false(is_taken(copy, size));
    }
}

/* Defines copy_NAME for ls_NAME, whose reader starts after so many bytes. */
#define COPIER(name, skipped)                                                                      \
    static void copy_##name(ls_reader *from, ls_buffer *to) {                                      \
        ls_##name value;                                                                           \
        ls_read_span(from, skipped);                                                               \
        ls_##name##_read(from, &value);                                                            \
        ls_##name##_write(to, &value);                                                             \
    }

COPIER(introduction, 0)
COPIER(profile, 0)
COPIER(seat_address, 0)
COPIER(peer_status, 1)
COPIER(desync_report, 1)
COPIER(chat_line, 1)
COPIER(catch_up_request, 1)

#define ASSERT_ROUND_TRIP(name, ...)                                                               \
    (ls_##name##_write(afresh(), &(ls_##name){__VA_ARGS__}), assert_round_trip(copy_##name))

#define ASSERT_REFUSED(name, ...)                                                                  \
    (ls_##name##_write(afresh(), &(ls_##name){__VA_ARGS__}),                                       \
     assert_false(is_taken(copy_##name, written.size)))

static void copy_failure(ls_reader *from, ls_buffer *to) {
    ls_error failure;
    ls_read_u8(from);
    ls_failure_read(from, &failure);
    ls_failure_write(to, &failure);
}

static void copy_pulse(ls_reader *from, ls_buffer *to) {
    ls_pulse pulse;
    ls_pulse_read(from, ls_read_u8(from), &pulse);
    ls_pulse_write(to, &pulse);
}

static void copy_turn_frame(ls_reader *from, ls_buffer *to) {
    ls_turn_frame frame;
    ls_turn_frame_read(from, ls_read_u8(from), &frame);
    ls_turn_frame_write(to, &frame);
}

static void copy_prepare(ls_reader *from, ls_buffer *to) {
    ls_read_u8(from);
    ls_ballot_id id = ls_ballot_id_read(from);
    ls_prepare prepare;
    ls_prepare_read(from, &prepare);
    ls_prepare_write(to, &id, &prepare);
}

enum {
    CUT = 0x24
};

static const ls_prepare PREPARE = {CUT, -1, true};

static void read_promise(ls_reader *from, ls_ballot_id *id, ls_promise *promise) {
    ls_read_u8(from);
    *id = ls_ballot_id_read(from);
    ls_promise_read(from, &PREPARE, promise);
}

static void copy_promise(ls_reader *from, ls_buffer *to) {
    ls_ballot_id id;
    ls_promise promise;
    read_promise(from, &id, &promise);
    ls_promise_write(to, &id, &promise);
}

static void copy_agreed_turn(ls_reader *from, ls_buffer *to) {
    ls_upload_header header = ls_upload_header_read(from);
    ls_agreed_turn turn;
    ls_agreed_turn_read(from, &turn);
    ls_upload_header_write(to, &header);
    ls_agreed_turn_write(to, &turn);
}

static void copy_epoch(ls_reader *from, ls_buffer *to) {
    if (ls_epoch_read(ls_read_rest(from), &other)) {
        ls_epoch_write(to, &other);
    } else {
        ls_reader_fail(from);
    }
}

static void control_messages_survive_a_round_trip_and_no_truncation(void **state) {
    (void)state;
    ASSERT_ROUND_TRIP(introduction, "tug", 2, 3, 4, 5, true, "", {0});
    ASSERT_ROUND_TRIP(profile, "Zo\xc3\xab", LS_MAX_TEAM, true, false, LS_MAX_PLAYER_INFO_SIZE,
                      {9});
    ASSERT_ROUND_TRIP(seat_address, 63, {.size = 31, .bytes = {1, 2}});
    ASSERT_ROUND_TRIP(peer_status, 1, 2, 255, 100, LS_LEAVE_KICKED, UINT64_MAX, 7, 800, 90, 1000,
                      {11, LS_REQUEST_RESUME, LS_FASTEST_SPEED, 14, 15, 16, 17, {'H', 0}});
    ASSERT_ROUND_TRIP(desync_report, 300, 5, true, false, true, 4000, 12000,
                      {2, 9, {{"units[3].hp", "1", "2"}, {"rng", "3", "4"}}});
    ls_failure_write(afresh(), &(ls_error){.code = LS_ERROR_MEMORY, .text = "Out of memory."});
    assert_round_trip(copy_failure);
    ASSERT_ROUND_TRIP(chat_line, true, "hello");
    ASSERT_ROUND_TRIP(catch_up_request, 200, LS_LARGEST_TURN, true);
}

static void control_messages_out_of_range_are_refused(void **state) {
    (void)state;
    ASSERT_REFUSED(introduction, .game = "\x1b[31m");
    ASSERT_REFUSED(profile, .name = "\xff");
    ASSERT_REFUSED(profile, .team = LS_MAX_TEAM + 1);
    ASSERT_REFUSED(profile, .team = -1);
    ASSERT_REFUSED(seat_address, .seat = LS_MAX_SEATS);
    ASSERT_REFUSED(peer_status, .loaded = 101);
    ASSERT_REFUSED(peer_status, .leaving = LS_LEAVE_KICKED + 1);
    ASSERT_REFUSED(peer_status, .promised = LS_LARGEST_NUMBER + 1);
    ASSERT_REFUSED(peer_status, .disputed = LS_LARGEST_TURN + 1);
    ASSERT_REFUSED(peer_status, .request.speed = LS_FASTEST_SPEED + 1);
    ASSERT_REFUSED(desync_report, .turn = -1);
    ASSERT_REFUSED(desync_report, .bytes = INT64_C(1) << 32);
    ASSERT_REFUSED(desync_report, .difference = {1, 1, {{"two\nlines", "", ""}}});
    ls_failure_write(afresh(), &(ls_error){.code = LS_OK});
    assert_false(is_taken(copy_failure, written.size));
    ASSERT_REFUSED(chat_line, .text = "two\nlines");
    ASSERT_REFUSED(catch_up_request, .turn = LS_LARGEST_TURN + 1);
}

/* No writer can give these, so the length is changed afterwards, with enough bytes behind it. */
static void a_length_past_the_end_of_its_array_is_refused(void **state) {
    (void)state;
    static const uint8_t ZEROS[LS_MAX_PLAYER_INFO_SIZE + 1];
    ls_seat_address_write(afresh(), &(ls_seat_address){0});
    written.size--;
    ls_write_blob(&written, ZEROS, sizeof(ls_address));
    assert_false(is_taken(copy_seat_address, written.size));

    ls_profile_write(afresh(), &(ls_profile){0});
    written.size--;
    ls_write_blob(&written, ZEROS, sizeof ZEROS);
    assert_false(is_taken(copy_profile, written.size));

    ls_desync_report_write(afresh(), &(ls_desync_report){0});
    written.data[written.size - 1] = 5;
    ls_write_bytes(&written, ZEROS, 5 * 3);
    assert_false(is_taken(copy_desync_report, written.size));
}

static void a_pulse_keeps_to_its_ranges_and_its_room(void **state) {
    (void)state;
    ASSERT_ROUND_TRIP(pulse, .round = 1, .agreed = 2, .pace = 3, .step_us = 400, .input_delay = 5,
                      .gap = 6);
    ASSERT_ROUND_TRIP(pulse, .pace = 1, .has_clock = true, .clock = -3 * LS_CLOCK_ONE);
    ASSERT_ROUND_TRIP(pulse, LS_LARGEST_TURN, LS_LARGEST_TURN, 100, INT32_MAX, UINT16_MAX,
                      LS_MAX_WINDOW, true, LS_LARGEST_TURN * LS_CLOCK_ONE);
    assert_true(written.size <= LS_LONGEST_PULSE);
    ASSERT_REFUSED(pulse, .pace = 0);
    ASSERT_REFUSED(pulse, .pace = 1, .gap = LS_MAX_WINDOW + 1);
    ASSERT_REFUSED(pulse, .pace = 101);
    ASSERT_REFUSED(pulse, .pace = 1, .agreed = -1);
    ASSERT_REFUSED(pulse, .pace = 1, .input_delay = UINT16_MAX + 1);
    ASSERT_REFUSED(pulse, .pace = 1, .has_clock = true, .clock = INT64_MAX);
    ASSERT_REFUSED(pulse, .pace = 1, .has_clock = true, .clock = INT64_MIN);
}

static void a_turn_frame_may_have_any_of_its_parts(void **state) {
    (void)state;
    const uint64_t far = LS_LARGEST_NUMBER - 9;
    const int64_t late = LS_LARGEST_TURN;
    for (int parts = 0; parts < LS_FRAME_TURN; parts++) {
        bool seals_twice = (parts & LS_SEAL_AFTER_DATA) != 0 && (parts & LS_HAS_SEAL_OFFSET) != 0;
        if (seals_twice || (parts & (LS_HAS_VOTE | LS_HAS_SEAL)) == LS_HAS_VOTE) {
            continue;
        }
        ASSERT_ROUND_TRIP(turn_frame, (uint8_t)parts, (uint64_t)late, {far, late - 1}, late - 2,
                          far + 1, bytes_of("batch"), late, far + 2, {1, UINT64_MAX});
        assert_true(written.size <= LS_LONGEST_TURN_HEADER + strlen("batch"));
    }
    ASSERT_REFUSED(turn_frame, .parts = LS_HAS_SKIP, .base.offset = far + 10);
    ASSERT_REFUSED(turn_frame, .parts = LS_HAS_SKIP, .valid_from = late + 1);
    ASSERT_REFUSED(turn_frame, .parts = LS_HAS_DATA, .offset = far + 10);
    ASSERT_REFUSED(turn_frame, .parts = LS_HAS_SEAL, .seal = late + 1);
    ASSERT_REFUSED(turn_frame, .parts = LS_HAS_SEAL_OFFSET, .seal_offset = far + 10);
    ASSERT_REFUSED(turn_frame, .parts = LS_HAS_SEAL | LS_HAS_VOTE, .seal = 5, .vote.turns = 6);
}

static void a_promise_gives_each_checksum_and_the_tail_of_each_cut_seat(void **state) {
    (void)state;
    static const uint64_t CHECKSUMS[LS_MOST_UNAGREED_TURNS + 2] = {70, 71, 72};
    ls_ballot_id id = {3, 130, true};
    ls_prepare_write(afresh(), &id, &PREPARE);
    assert_round_trip(copy_prepare);
    ls_prepare_write(afresh(), &(ls_ballot_id){.number = LS_LARGEST_NUMBER + 1}, &(ls_prepare){0});
    assert_false(is_taken(copy_prepare, written.size));

    uint8_t room[64];
    ls_buffer tails = ls_buffer_over(room, sizeof room);
    ls_tail_write(&tails, &(ls_tail){1, 22, 3, bytes_of("of seat 2")});
    ls_tail_write(&tails, &(ls_tail){4, 55, 6, bytes_of("of seat 5")});
    ls_promise promise = {.accepted_number = 64,
                          .accepted = bytes_of("an epoch"),
                          .holdings = {10,
                                       12,
                                       true,
                                       {(const uint8_t *)CHECKSUMS, 24},
                                       bytes_of("\3ten\6eleven"),
                                       ls_buffer_bytes(&tails)},
                          .rerun = {11, 8, 9}};
    ls_promise_write(afresh(), &id, &promise);
    assert_round_trip(copy_promise);
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&written));
    ls_promise read;
    read_promise(&reader, &id, &read);
    assert_int_equal(ls_holdings_checksum(&read.holdings, 10), 70);
    assert_int_equal(ls_holdings_checksum(&read.holdings, 12), 72);
    ls_carried_turns last = ls_holdings_turns(&read.holdings, 11, 12);
    assert_true(ls_bytes_equal(last.events, bytes_of("\6eleven")));
    assert_true(ls_bytes_equal(last.checksums, (ls_bytes){(const uint8_t *)&CHECKSUMS[1], 16}));
    assert_int_equal(ls_holdings_tail(&read.holdings, CUT, 2).sealed, 22);
    assert_true(
        ls_bytes_equal(ls_holdings_tail(&read.holdings, CUT, 5).batches, bytes_of("of seat 5")));

    promise.holdings.last = promise.holdings.agreed + LS_MOST_UNAGREED_TURNS + 1;
    promise.holdings.checksums.size = sizeof CHECKSUMS;
    static const uint8_t NO_EVENTS[LS_MOST_UNAGREED_TURNS + 1] = {0};
    promise.holdings.events = (ls_bytes){NO_EVENTS, sizeof NO_EVENTS};
    ls_promise_write(afresh(), &id, &promise);
    assert_false(written.failed || is_taken(copy_promise, written.size));
}

static void an_agreed_turn_takes_the_rest_of_its_message_as_events(void **state) {
    (void)state;
    ls_upload_header_write(afresh(), &(ls_upload_header){LS_MESSAGE_TURN, 300, 400});
    ls_agreed_turn_write(&written, &(ls_agreed_turn){500, 600, {0}});
    assert_round_trip(copy_agreed_turn);
    ls_write_bytes(&written, "events", 6);
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&written));
    ls_upload_header header = ls_upload_header_read(&reader);
    ls_agreed_turn turn;
    ls_agreed_turn_read(&reader, &turn);
    assert_true(header.kind == LS_MESSAGE_TURN && header.id == 300 && header.epoch == 400);
    assert_true(turn.turn == 500 && turn.checksum == 600);
    assert_true(ls_bytes_equal(turn.events, bytes_of("events")));
}

/* With a seat of every kind. */
static void make_rich_epoch(void) {
    make_epoch(&epoch, 0x1f);
    epoch.floor = 200;
    epoch.floor_checksum = 201;
    epoch.carried = (ls_carried_turns){199, 1, bytes_of("before..after..."), bytes_of("\4turn")};
    epoch.setup = bytes_of("setup");
    epoch.verdict = (ls_verdict){0x1, 0x2, true};
    epoch.seats[4].state = LS_SEAT_BOT;
    end_tenure(&epoch, 2, 210, LS_LEAVE_AWAY);
    end_tenure(&epoch, 3, 190, LS_LEAVE_KICKED);
    epoch.seats[2].tail.batches = bytes_of("batches");
    ls_epoch_ban(&epoch, &epoch.seats[3].owner, false);
}

static bool epoch_is_taken(void) {
    ls_epoch_write(afresh(), &epoch);
    return is_taken(copy_epoch, written.size);
}

static void an_epoch_survives_a_round_trip_and_no_truncation(void **state) {
    (void)state;
    make_rich_epoch();
    ls_epoch_write(afresh(), &epoch);
    assert_round_trip(copy_epoch);
    assert_true(epoch_is_taken());
    assert_true(other.present == 0x3 && other.away == 0x4 && other.bots == 0x10);
    assert_true(other.feeding == 0x7 && other.seats[0].until == LS_NEVER);
    assert_true(ls_bytes_equal(other.seats[2].tail.batches, bytes_of("batches")));
    ls_write_u8(&written, 0);
    assert_false(is_taken(copy_epoch, written.size));
}

#define ASSERT_EPOCH_REFUSED(change) (make_rich_epoch(), (change), assert_false(epoch_is_taken()))

static void an_epoch_that_no_peer_could_make_is_refused(void **state) {
    (void)state;
    ASSERT_EPOCH_REFUSED(epoch.number = 0);
    ASSERT_EPOCH_REFUSED(epoch.host = LS_MAX_SEATS);
    ASSERT_EPOCH_REFUSED(epoch.rules.players = 9);
    ASSERT_EPOCH_REFUSED(epoch.rules.turn_rate = 0);
    ASSERT_EPOCH_REFUSED(epoch.rules.window = 0);
    ASSERT_EPOCH_REFUSED(epoch.rules.window = LS_MAX_WINDOW + 1);
    ASSERT_EPOCH_REFUSED(epoch.rules.silence_ms = 0);
    ASSERT_EPOCH_REFUSED(epoch.floor = LS_LARGEST_TURN + 1);
    ASSERT_EPOCH_REFUSED(epoch.speed = LS_SLOWEST_SPEED - 1);
    ASSERT_EPOCH_REFUSED(epoch.paused_by = LS_MAX_SEATS);
    ASSERT_EPOCH_REFUSED(epoch.voters = 0x2);                     /* no quorum */
    ASSERT_EPOCH_REFUSED(epoch.voters = 0x7);                     /* one of them is away */
    ASSERT_EPOCH_REFUSED(epoch.seats[5].state = LS_SEAT_PRESENT); /* without a tenure */
    ASSERT_EPOCH_REFUSED(epoch.seats[3].cause = 0);
}

static bool succeeds(bool forking) {
    static ls_epoch scratch;
    ls_epoch_write(afresh(), &other);
    return ls_epoch_read_successor(ls_buffer_bytes(&written), &epoch, forking, &scratch);
}

#define ASSERT_NO_SUCCESSOR(change)                                                                \
    (ls_epoch_draft(&epoch, &other), (change), assert_false(succeeds(false)))

static void a_successor_is_the_next_epoch_of_the_same_match_unless_it_forks(void **state) {
    (void)state;
    make_rich_epoch();
    ASSERT_NO_SUCCESSOR(other.number++);
    ASSERT_NO_SUCCESSOR(other.round++);
    ASSERT_NO_SUCCESSOR(other.started = false);
    ASSERT_NO_SUCCESSOR(other.rules.max_players++);
    ASSERT_NO_SUCCESSOR(other.match_id++);
    assert_true(succeeds(true));
    ls_epoch_draft(&epoch, &other);
    assert_true(succeeds(false) && !succeeds(true));
    assert_int_equal(other.verdict.outvoted, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_messages_survive_a_round_trip_and_no_truncation),
        cmocka_unit_test(control_messages_out_of_range_are_refused),
        cmocka_unit_test(a_length_past_the_end_of_its_array_is_refused),
        cmocka_unit_test(a_pulse_keeps_to_its_ranges_and_its_room),
        cmocka_unit_test(a_turn_frame_may_have_any_of_its_parts),
        cmocka_unit_test(a_promise_gives_each_checksum_and_the_tail_of_each_cut_seat),
        cmocka_unit_test(an_agreed_turn_takes_the_rest_of_its_message_as_events),
        cmocka_unit_test(an_epoch_survives_a_round_trip_and_no_truncation),
        cmocka_unit_test(an_epoch_that_no_peer_could_make_is_refused),
        cmocka_unit_test(a_successor_is_the_next_epoch_of_the_same_match_unless_it_forks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
