/* Flows, apart from any match. */
#include "link/link.h"
#include "support/test.h"

#include <lockstep/math.h>

static uint8_t byte_at(uint64_t offset) {
    return (uint8_t)(offset * 131 + (offset >> 8));
}

static void a_flow_delivers_every_byte_through_heavy_loss(void **state) {
    (void)state;
    enum {
        TOTAL = 400000
    };
    for (uint64_t seed = 1; seed <= 12; seed++) {
        ls_rng rng;
        ls_rng_seed(&rng, seed);
        ls_congestion congestion;
        ls_flow_out out = {0};
        ls_flow_in in = {0};
        ls_congestion_init(&congestion);
        ls_flow_reset(&out, &congestion);
        ls_time now = 0;
        for (; out.acked < TOTAL && now < 60 * LS_SECOND; now += 10 * LS_MILLISECOND) {
            ls_congestion_advance(&congestion, now, 10 * LS_MILLISECOND, 0);
            ls_flow_request request = {{out.acked, TOTAL},
                                       100 + ls_rng_below(&rng, 1000),
                                       now,
                                       30 * LS_MILLISECOND,
                                       false};
            for (ls_range range; ls_flow_next(&out, &request, &congestion, &range);) {
                uint8_t bytes[1100];
                for (uint64_t at = range.from; at < range.to; at++) {
                    bytes[at - range.from] = byte_at(at);
                }
                if (ls_rng_below(&rng, 100) >= seed * 3) {
                    ls_flow_take(&in, range.from,
                                 (ls_bytes){bytes, (size_t)(range.to - range.from)}, 50000);
                }
            }
            ls_bytes arrived = ls_fifo_span(&in.queue, in.queue.start, in.queue.end);
            for (size_t i = 0; i < arrived.size; i++) {
                assert_int_equal(arrived.data[i], byte_at(in.queue.start + i));
            }
            ls_fifo_drop(&in.queue, in.queue.end);
            uint8_t storage[LS_LONGEST_ACK];
            ls_buffer ack = ls_buffer_over(storage, ls_flow_ack_size(&in));
            ls_flow_write_ack(&in, &ack);
            ls_reader reader = ls_reader_over(ls_buffer_bytes(&ack));
            if (ls_rng_below(&rng, 100) >= seed * 3) {
                ls_flow_read_ack(&out, &reader, TOTAL, &congestion, now);
                assert_true(!ack.failed && ls_reader_done(&reader));
            }
        }
        assert_int_equal(in.queue.end, TOTAL);
        assert_int_equal(congestion.in_flight, 0);
        ls_flow_reset(&out, &congestion);
        ls_fifo_free(&in.queue);
    }
}

static void bytes_that_are_wanted_again_are_sent(void **state) {
    (void)state;
    ls_congestion congestion;
    ls_flow_out out = {0};
    ls_congestion_init(&congestion);
    ls_flow_reset(&out, &congestion);
    ls_congestion_advance(&congestion, 0, 10 * LS_MILLISECOND, 0);
    ls_flow_request request = {{700, 1000}, 400, 0, LS_SECOND, false};
    ls_range range;
    assert_true(ls_flow_next(&out, &request, &congestion, &range));
    request.wanted.from = 0;
    for (uint64_t from = 0; from < 1000; from = range.to) {
        assert_true(ls_flow_next(&out, &request, &congestion, &range));
        assert_int_equal(range.from, from);
        assert_in_range(range.to - from, 1, 400);
    }
    assert_false(ls_flow_next(&out, &request, &congestion, &range));
    ls_flow_reset(&out, &congestion);
    assert_int_equal(congestion.in_flight, 0);
}

static void a_flow_that_is_never_acknowledged_slows_to_a_trickle(void **state) {
    (void)state;
    ls_congestion congestion;
    ls_flow_out out = {0};
    ls_congestion_init(&congestion);
    ls_flow_reset(&out, &congestion);
    int late_segments = 0;
    for (ls_time now = 0; now < 20 * LS_SECOND; now += 10 * LS_MILLISECOND) {
        ls_congestion_advance(&congestion, now, 10 * LS_MILLISECOND, 0);
        ls_flow_request request = {{0, 5000}, 1000, now, 50 * LS_MILLISECOND, false};
        for (ls_range range; ls_flow_next(&out, &request, &congestion, &range);) {
            late_segments += now >= 10 * LS_SECOND;
        }
    }
    assert_in_range(late_segments, 9, 11);
    ls_flow_reset(&out, &congestion);
}

static void a_flow_holds_no_more_than_its_limit_and_believes_no_impossible_ack(void **state) {
    (void)state;
    ls_flow_in in = {0};
    ls_flow_take(&in, UINT64_C(1) << 50, (ls_bytes){(const uint8_t *)"far", 3}, 1000);
    ls_flow_take(&in, 998, (ls_bytes){(const uint8_t *)"far", 3}, 1000);
    assert_int_equal(in.queue.capacity, 0);
    ls_congestion congestion;
    ls_flow_out out = {0};
    ls_congestion_init(&congestion);
    ls_reader reader = ls_reader_over((ls_bytes){(const uint8_t *)"\x16", 1});
    ls_flow_read_ack(&out, &reader, 10, &congestion, 0);
    assert_true(reader.failed);
    assert_int_equal(out.acked, 0);
}

static void only_messages_that_have_not_begun_to_go_are_taken_back(void **state) {
    (void)state;
    ls_link link;
    ls_link_init(&link, NULL, LS_LARGEST_DATAGRAM, 0);
    ls_lane *lane = &link.lanes[LS_BULK];
    uint8_t bytes[96] = {0};
    ls_buffer message = {.data = bytes, .size = sizeof bytes};
    for (int i = 0; i < 5; i++) {
        ls_link_post(&link, LS_BULK, &message);
    }
    lane->out.next = 230;
    ls_reader ack = ls_reader_over((ls_bytes){(const uint8_t[]){0xAC, 0x02}, 2});
    ls_link_read_ack(&link, LS_BULK, &ack, 0);
    assert_int_equal(lane->outbox.start, 150);
    ls_link_retract_bulk(&link);
    assert_int_equal(lane->outbox.end, 300);
    ls_link_post(&link, LS_BULK, &message);
    ls_link_retract_bulk(&link);
    assert_int_equal(lane->outbox.end, 300);
    ls_link_free(&link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_messages_that_have_not_begun_to_go_are_taken_back),
        cmocka_unit_test(a_flow_delivers_every_byte_through_heavy_loss),
        cmocka_unit_test(bytes_that_are_wanted_again_are_sent),
        cmocka_unit_test(a_flow_that_is_never_acknowledged_slows_to_a_trickle),
        cmocka_unit_test(a_flow_holds_no_more_than_its_limit_and_believes_no_impossible_ack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
