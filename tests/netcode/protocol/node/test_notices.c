/* The queue of notices. */
#include "netcode/protocol/values.h"
#include "protocol/node/notices.h"
#include "protocol/peers/chat.h"
#include "support/allocator.h"

static void notices_come_out_in_order_with_copies_of_their_events(void **state) {
    (void)state;
    ls_notices notices;
    ls_notices_init(&notices, NULL);
    char data[LS_LARGEST_ASIDE] = "pointer";
    ls_event event = {.kind = LS_EVENT_MESSAGE, .player = 3, .data = data, .size = sizeof data};
    ls_notice first = {LS_NOTICE_EVENT, LS_ERROR_DESYNC, 1, 2, 3, 4, &event, ""};
    memset(first.text, 'x', sizeof first.text - 1);
    ls_notices_add(&notices, &first);
    ls_notices_add(&notices, &(ls_notice){.kind = LS_NOTICE_CHAT, .text = "Second."});
    memset(data, 0, sizeof data);

    ls_notice taken;
    assert_true(ls_notices_take(&notices, &taken));
    assert_true(taken.kind == LS_NOTICE_EVENT && taken.code == LS_ERROR_DESYNC && taken.turn == 1);
    assert_true(taken.player == 2 && taken.value == 3 && taken.first_command == 4);
    assert_string_equal(taken.text, first.text);
    assert_true(taken.event->player == 3 && taken.event->size == sizeof data);
    assert_string_equal(taken.event->data, "pointer");
    assert_true(ls_notices_take(&notices, &taken));
    assert_string_equal(taken.text, "Second.");
    assert_null(taken.event);
    assert_false(ls_notices_take(&notices, &taken));
    ls_notices_free(&notices);
}

/* Adds so many, then reads them all. Returns how many were told as dropped. */
static int64_t add_and_drain(ls_allocator allocator, int64_t count) {
    ls_notices notices;
    ls_notices_init(&notices, &allocator);
    for (int64_t i = 0; i < count; i++) {
        ls_notices_add(&notices, &(ls_notice){.kind = LS_NOTICE_CHAT, .value = i});
    }
    ls_notice taken;
    assert_true(ls_notices_take(&notices, &taken));
    assert_int_equal(taken.kind, LS_NOTICE_OVERFLOW);
    int64_t dropped = taken.value;
    for (int64_t i = dropped; i < count; i++) {
        assert_true(ls_notices_take(&notices, &taken));
        assert_int_equal(taken.value, i);
    }
    assert_false(ls_notices_take(&notices, &taken));
    ls_notices_free(&notices);
    return dropped;
}

static void the_oldest_give_way_and_every_loss_is_counted(void **state) {
    (void)state;
    test_heap heap = {0};
    assert_in_range(add_and_drain(test_allocator(&heap), 50000), 1, 49000);
    assert_true(heap.peak_bytes < 1024 * 1024 && heap.live_bytes == 0);
    assert_int_equal(add_and_drain(test_allocator(&(test_heap){.fail_at = 1}), 3), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notices_come_out_in_order_with_copies_of_their_events),
        cmocka_unit_test(the_oldest_give_way_and_every_loss_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
