/* A command's way from the outbox, through a stream, into the events of a turn. */
#include "base/memory.h"
#include "base/text.h"
#include "netcode/protocol/values.h"
#include "protocol/turns/assembly.h"
#include "protocol/turns/outbox.h"
#include "support/allocator.h"
#include "timeline/event_codec.h"

static ls_epoch last;
static ls_epoch epoch;

static void add_batch(ls_stream *own, ls_bytes events, int64_t turn) {
    assert_true(ls_stream_begin_batch(own, events));
    ls_stream_end_batch(own, turn);
}

static void a_seal_holds_only_once_its_bytes_are_there(void **state) {
    (void)state;
    ls_stream own = {0};
    ls_stream copy = {0};
    ls_stream_start(&own, NULL, 1, 10);
    ls_stream_start(&copy, NULL, 1, 10);
    add_batch(&own, bytes_of("first"), 12);
    add_batch(&own, bytes_of("second"), 300);
    ls_bytes bytes = ls_fifo_span(&own.in.queue, 0, own.in.queue.end);
    ls_stream_take_frame(
        &copy, &(ls_turn_frame){.parts = LS_HAS_SEAL, .seal = 400, .seal_offset = bytes.size});
    for (size_t at = bytes.size; at-- > 0;) {
        assert_int_equal(copy.sealed, 10);
        ls_stream_take_frame(
            &copy,
            &(ls_turn_frame){.parts = LS_HAS_DATA, .offset = at, .data = {bytes.data + at, 1}});
    }
    assert_int_equal(copy.sealed, 400);
    assert_true(ls_bytes_equal(ls_stream_events(&copy, 12), bytes_of("first")));
    assert_int_equal(ls_stream_events(&copy, 13).size, 0);

    ls_stream_trim(&copy, 13);
    ls_tail tail = ls_stream_tail(&copy);
    assert_true(ls_stream_replace(&own, &tail));
    assert_int_equal(own.valid_from, 13);
    assert_int_equal(ls_stream_events(&own, 12).size, 0);
    assert_true(ls_bytes_equal(ls_stream_events(&own, 300), bytes_of("second")));
    ls_stream_free(&own);
    ls_stream_free(&copy);
}

enum {
    TURNS = 200,
    ROOM = 40
};

/* The model: a third of the turns have a batch, of up to twice the room in a frame. */
static ls_bytes model_batch(uint64_t seed, int64_t turn) {
    static const char TEXT[] = "The quick brown fox jumps over the lazy dog, who has seen it all "
                               "before, and goes back to sleep in the sun.";
    ls_rng rng;
    ls_rng_seed(&rng, seed * TURNS + (uint64_t)turn);
    size_t size = ls_rng_below(&rng, 3) == 0 ? 1 + ls_rng_below(&rng, 2 * ROOM) : 0;
    return (ls_bytes){(const uint8_t *)TEXT + turn % 20, size};
}

/* What the owner sends: a frame, and as a segment the bytes that did not fit in it. */
static void write_frames(const ls_stream *own, uint64_t acked, ls_buffer *to) {
    ls_turn_frame frame = ls_stream_frame_for(own, acked, ROOM);
    assert_true(frame.data.size <= ROOM);
    ls_turn_frame_write(to, &frame);
    uint64_t from = ls_stream_urgent_end(own, acked, ROOM);
    ls_turn_frame_write(
        to, &(ls_turn_frame){.parts = LS_HAS_DATA,
                             .offset = from,
                             .data = ls_fifo_span(&own->in.queue, from, own->in.queue.end)});
}

/* Each frame arrives with these odds. */
static void deliver(ls_stream *copy, const ls_buffer *frames, ls_rng *rng, uint32_t percent) {
    for (ls_reader reader = ls_reader_over(ls_buffer_bytes(frames)); reader.left > 0;) {
        ls_turn_frame frame;
        ls_turn_frame_read(&reader, ls_read_u8(&reader), &frame);
        if (ls_rng_below(rng, 100) < percent) {
            ls_stream_take_frame(copy, &frame);
        }
    }
}

static void a_copy_never_vouches_for_a_turn_wrongly_whatever_frames_it_gets(void **state) {
    (void)state;
    int skips = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        ls_rng rng;
        ls_rng_seed(&rng, seed);
        ls_stream own = {0};
        ls_stream copy = {0};
        ls_stream_start(&own, NULL, 1, 0);
        ls_stream_start(&copy, NULL, 1, 0);
        ls_buffer sent[TURNS] = {{0}};
        uint64_t acked = 0;
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            if (model_batch(seed, turn).size > 0) {
                add_batch(&own, model_batch(seed, turn), turn);
            }
            ls_stream_seal(&own, turn + 1);
            ls_stream_trim(&own, (int64_t)turn - 10);
            write_frames(&own, acked, &sent[turn]);
            int64_t sealed = copy.sealed;
            deliver(&copy, &sent[ls_max((int64_t)turn - ls_rng_below(&rng, 6), 0)], &rng, 40);
            acked = ls_rng_below(&rng, 2) == 0 ? copy.in.queue.end : acked;
            assert_in_range(copy.sealed, sealed, own.sealed);
            for (int64_t at = ls_max(copy.valid_from, sealed); at < copy.sealed; at++) {
                assert_true(ls_bytes_equal(ls_stream_events(&copy, at), model_batch(seed, at)));
            }
        }
        deliver(&copy, &sent[TURNS - 1], &rng, 100);
        assert_int_equal(copy.sealed, TURNS);
        skips += copy.valid_from > 0;
        for (size_t i = 0; i < TURNS; i++) {
            ls_buffer_free(&sent[i]);
        }
        ls_stream_free(&own);
        ls_stream_free(&copy);
    }
    assert_true(skips > 0);
}

static ls_event command(int32_t player, const char *text) {
    return (ls_event){
        .kind = LS_EVENT_MESSAGE, .player = player, .data = text, .size = strlen(text)};
}

static bool queue(ls_outbox *outbox, size_t size, bool gets_id) {
    static const uint8_t ZEROS[20000];
    ls_event event = {.kind = LS_EVENT_MESSAGE, .data = ZEROS, .size = size};
    return ls_outbox_add(outbox, &event, gets_id);
}

static int count_events(ls_bytes events) {
    int count = 0;
    ls_event event;
    for (ls_reader reader = ls_reader_over(events); reader.left > 0; count++) {
        assert_true(ls_event_read(&reader, &event));
    }
    return count;
}

static void every_command_has_either_run_or_is_told_as_lost(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        ls_rng rng;
        ls_rng_seed(&rng, seed);
        ls_outbox outbox;
        ls_stream own = {0};
        ls_outbox_init(&outbox, NULL);
        ls_stream_start(&own, NULL, 1, 0);
        uint64_t accepted = 0;
        uint64_t ran = 0;
        int64_t cut = 10 + ls_rng_below(&rng, 11);
        for (int64_t turn = 0; turn < 20; turn++) {
            for (uint32_t left = ls_rng_below(&rng, 4); left > 0; left--, accepted++) {
                assert_true(queue(&outbox, ls_rng_below(&rng, 20000), true));
            }
            assert_true(ls_outbox_open_batch(&outbox, &own));
            if (ls_stream_has_open_batch(&own) && ls_rng_below(&rng, 4) != 0) {
                ls_outbox_close_batch(&outbox, &own);
            }
            ls_stream_seal(&own, turn + 1);
            ran += turn < cut ? (uint64_t)count_events(ls_stream_events(&own, turn)) : 0;
            ls_outbox_account(&outbox, turn - 10);
        }
        assert_true(queue(&outbox, 1, false));
        ls_lost_commands lost = ls_outbox_abandon(&outbox, cut);
        assert_int_equal(lost.first, ran + 1);
        assert_int_equal(lost.count, accepted - ran);
        assert_int_equal(ls_outbox_abandon(&outbox, cut).count, 0);
        ls_outbox_free(&outbox);
        ls_stream_free(&own);
    }
}

static void a_large_batch_fits_once_it_has_travelled_and_backlogs_are_bounded(void **state) {
    (void)state;
    ls_outbox outbox;
    ls_stream own = {0};
    ls_outbox_init(&outbox, NULL);
    ls_stream_start(&own, NULL, 1, 0);
    assert_true(queue(&outbox, 5000, true) && ls_outbox_open_batch(&outbox, &own));
    assert_false(ls_outbox_batch_fits(&own, 0, 700));
    assert_true(ls_outbox_batch_fits(&own, 4500, 700));
    for (int i = 0; i < 200 && !ls_outbox_is_full(&outbox); i++) {
        if (ls_stream_has_open_batch(&own)) {
            ls_outbox_close_batch(&outbox, &own);
        }
        assert_true(queue(&outbox, 20000, true) && ls_outbox_open_batch(&outbox, &own));
    }
    assert_true(ls_stream_is_full(&own) && ls_outbox_is_full(&outbox));
    ls_outbox_free(&outbox);
    ls_stream_free(&own);
}

static ls_result send_one_command(ls_allocator allocator, void *context) {
    (void)context;
    ls_outbox outbox;
    ls_stream own = {0};
    ls_outbox_init(&outbox, &allocator);
    ls_stream_start(&own, &allocator, 1, 0);
    bool accepted = queue(&outbox, 9000, true);
    bool batched = accepted && ls_outbox_open_batch(&outbox, &own);
    assert_int_equal(ls_stream_has_open_batch(&own), batched);
    if (batched) {
        ls_outbox_close_batch(&outbox, &own);
    }
    assert_int_equal(count_events(ls_stream_events(&own, 0)), batched);
    assert_int_equal(ls_outbox_abandon(&outbox, 1).count, accepted && !batched);
    ls_outbox_free(&outbox);
    ls_stream_free(&own);
    return batched ? LS_OK : LS_ERROR_MEMORY;
}

static void a_failed_allocation_loses_no_command_untold(void **state) {
    (void)state;
    fail_each_allocation(send_one_command, NULL);
}

static ls_seats follow(ls_inputs *inputs) {
    ls_seats started = 0;
    assert_true(ls_inputs_follow(inputs, NULL, &last, &epoch, &started));
    last = epoch;
    epoch.number++;
    return started;
}

static void begin(ls_inputs *inputs, ls_seats players) {
    *inputs = (ls_inputs){0};
    last = (ls_epoch){0};
    make_epoch(&epoch, players);
    assert_int_equal(follow(inputs), players);
}

static void seal(ls_inputs *inputs, int32_t seat, int64_t turns) {
    ls_inputs_take_frame(inputs, seat, &(ls_turn_frame){.parts = LS_HAS_SEAL, .seal = turns});
}

static void a_held_stream_is_not_run_past_where_it_was_first_reported(void **state) {
    (void)state;
    static ls_inputs inputs;
    begin(&inputs, 0x7);
    seal(&inputs, 0, 5);
    seal(&inputs, 1, 30);
    seal(&inputs, 2, 8);
    ls_input_reach reach = ls_inputs_reach(&inputs, &epoch, 0);
    assert_true(reach.complete == 5 && reach.slowest == 0 && reach.others_complete == 8);

    ls_inputs_hold(&inputs, 0x4);
    seal(&inputs, 0, 40);
    seal(&inputs, 2, 20);
    ls_inputs_hold(&inputs, 0x6);
    assert_int_equal(ls_inputs_reach(&inputs, &epoch, 0).complete, 8);
    ls_inputs_hold(&inputs, 0);
    assert_int_equal(ls_inputs_reach(&inputs, &epoch, 0).complete, 20);
    ls_inputs_free(&inputs);
}

static void a_cut_stream_becomes_the_agreed_tail_and_a_return_starts_a_new_one(void **state) {
    (void)state;
    static ls_inputs inputs;
    begin(&inputs, 0x3);
    ls_stream agreed = {0};
    ls_stream_start(&agreed, NULL, 1, 0);
    add_batch(&agreed, bytes_of("kept"), 4);
    add_batch(&inputs.streams[1], bytes_of("never agreed"), 7);
    seal(&inputs, 0, 50);
    assert_true(ls_inputs_take_change(&inputs) && !ls_inputs_take_change(&inputs));

    end_tenure(&epoch, 1, 5, LS_LEAVE_AWAY);
    epoch.seats[1].tail = ls_stream_tail(&agreed);
    assert_int_equal(follow(&inputs), 0);
    assert_true(ls_inputs_take_change(&inputs));
    assert_true(ls_bytes_equal(ls_stream_events(&inputs.streams[1], 4), bytes_of("kept")));
    assert_int_equal(ls_stream_events(&inputs.streams[1], 7).size, 0);
    assert_int_equal(ls_inputs_reach(&inputs, &epoch, 0).complete, 50);

    seat_peer(&epoch, 1, 1, 40);
    assert_int_equal(follow(&inputs), 0x2);
    assert_int_equal(ls_stream_events(&inputs.streams[1], 4).size, 0);
    assert_int_equal(ls_inputs_reach(&inputs, &epoch, 0).complete, 40);
    ls_stream_free(&agreed);
    ls_inputs_free(&inputs);
}

static void send_events(ls_stream *own, int64_t turn, const ls_event *events, size_t count) {
    ls_buffer batch = {0};
    for (size_t i = 0; i < count; i++) {
        ls_event_write(&batch, &events[i]);
    }
    add_batch(own, ls_buffer_bytes(&batch), turn);
    ls_buffer_free(&batch);
}

/* Each event is written as its player, then + or - or its data and priority. */
static void assert_turn(const ls_inputs *inputs, int64_t turn, const char *expected,
                        int64_t forbidden) {
    ls_buffer events = {0};
    assert_int_equal(ls_assemble(inputs, &epoch, turn, &events), forbidden);
    assert_true(ls_could_be_assembled(&epoch, ls_buffer_bytes(&events)));
    char text[100] = "";
    for (ls_reader reader = ls_reader_over(ls_buffer_bytes(&events)); reader.left > 0;) {
        ls_event event;
        assert_true(ls_event_read(&reader, &event));
        if (event.kind == LS_EVENT_MESSAGE) {
            ls_text_append(text, sizeof text, "%d%.*s%u ", event.player, (int)event.size,
                           (const char *)event.data, event.priority);
        } else {
            ls_text_append(text, sizeof text, "%d%c ", event.player, "+-"[event.kind]);
        }
    }
    assert_string_equal(text, expected);
    ls_buffer_free(&events);
}

static void a_turn_has_roster_changes_then_each_player_in_order_and_no_forgery(void **state) {
    (void)state;
    static ls_inputs inputs;
    begin(&inputs, 0xd);
    epoch.seats[1] = (ls_seat_record){.state = LS_SEAT_BOT, .tenure = 1, .until = LS_NEVER};
    epoch.seats[2].resumed = true;
    seat_peer(&epoch, 4, 4, 6);
    follow(&inputs);
    end_tenure(&epoch, 3, 6, LS_LEAVE_QUIT);

    ls_event of_host[] = {command(0, "a")};
    ls_event of_2[] = {command(2, "b"),         command(1, "c"),
                       command(2, "d"),         command(0, "forged"),
                       command(2, "transient"), {.kind = LS_EVENT_JOIN, .player = 2}};
    ls_event of_3[] = {command(3, "e")};
    of_host[0].priority = of_2[0].priority = LS_PRIORITY_SYSTEM;
    of_2[4].flags = LS_EVENT_FLAG_TRANSIENT;
    send_events(&inputs.streams[0], 6, of_host, 1);
    send_events(&inputs.streams[2], 6, of_2, LS_COUNT(of_2));
    send_events(&inputs.streams[3], 5, of_3, 1);
    send_events(&inputs.streams[3], 6, of_3, 1);
    add_batch(&inputs.streams[4], bytes_of("\xff"), 7);

    assert_turn(&inputs, 0, "0+ 1+ 3+ ", 0);
    assert_turn(&inputs, 5, "3e0 ", 0);
    assert_turn(&inputs, 6, "3- 4+ 0a3 1c0 2b2 2d0 ", 3);
    assert_turn(&inputs, 7, "", 1);
    ls_inputs_free(&inputs);
}

static void events_that_no_peer_could_assemble_are_known(void **state) {
    (void)state;
    static const char LONG_NAME[LS_NAME_SIZE] = "";
    const ls_event events[] = {command(LS_NO_PLAYER, ""),
                               command(8, ""),
                               {.kind = LS_EVENT_LEAVE},
                               {.kind = LS_EVENT_JOIN, .data = LONG_NAME, .size = LS_NAME_SIZE}};
    make_epoch(&epoch, 0x3);
    for (size_t i = 0; i < LS_COUNT(events); i++) {
        ls_buffer bytes = {0};
        ls_event_write(&bytes, &events[i]);
        assert_false(ls_could_be_assembled(&epoch, ls_buffer_bytes(&bytes)));
        ls_buffer_free(&bytes);
    }
    assert_false(ls_could_be_assembled(&epoch, bytes_of("\x01")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seal_holds_only_once_its_bytes_are_there),
        cmocka_unit_test(a_copy_never_vouches_for_a_turn_wrongly_whatever_frames_it_gets),
        cmocka_unit_test(every_command_has_either_run_or_is_told_as_lost),
        cmocka_unit_test(a_large_batch_fits_once_it_has_travelled_and_backlogs_are_bounded),
        cmocka_unit_test(a_failed_allocation_loses_no_command_untold),
        cmocka_unit_test(a_held_stream_is_not_run_past_where_it_was_first_reported),
        cmocka_unit_test(a_cut_stream_becomes_the_agreed_tail_and_a_return_starts_a_new_one),
        cmocka_unit_test(a_turn_has_roster_changes_then_each_player_in_order_and_no_forgery),
        cmocka_unit_test(events_that_no_peer_could_assemble_are_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
