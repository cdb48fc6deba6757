#include "base/fifo.h"
#include "support/test.h"

#include <lockstep/math.h>

static uint8_t byte_at(uint64_t offset) {
    return (uint8_t)(offset % 251);
}

static void fill(uint8_t *bytes, uint64_t offset, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bytes[i] = byte_at(offset + i);
    }
}

static void bytes_keep_their_offsets_through_any_use(void **state) {
    (void)state;
    ls_fifo queue = {0};
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    size_t most_held = 1024;
    for (int step = 0; step < 5000; step++) {
        uint8_t bytes[700];
        size_t size = 1 + ls_rng_below(&rng, sizeof bytes);
        uint32_t action = ls_rng_below(&rng, 5);
        if (action == 0) {
            uint64_t offset = queue.end;
            fill(ls_fifo_push(&queue, size), offset, size);
        } else if (action == 1) {
            fill(bytes, queue.end, size);
            assert_true(ls_fifo_append(&queue, (ls_bytes){bytes, size}));
        } else if (action == 2) {
            ls_fifo_drop(&queue, queue.start + size / 4);
        } else if (size <= ls_fifo_size(&queue)) {
            fill(bytes, action == 3 ? queue.start : queue.end - size, size);
            assert_memory_equal((action == 3 ? ls_fifo_pop_front : ls_fifo_pop_back)(&queue, size),
                                bytes, size);
        }
        ls_bytes held = ls_fifo_span(&queue, queue.start, queue.end);
        for (size_t i = 0; i < held.size; i += 61) {
            assert_int_equal(held.data[i], byte_at(queue.start + i));
        }
        most_held = held.size > most_held ? held.size : most_held;
        assert_true(queue.capacity <= LS_FIFO_SLACK * most_held);
    }
    ls_fifo_free(&queue);
}

static void bytes_beyond_a_gap_survive_growth(void **state) {
    (void)state;
    ls_fifo queue = {0};
    assert_true(ls_fifo_store(&queue, 100, (ls_bytes){(const uint8_t *)"near", 4}));
    ls_fifo_drop(&queue, 50);
    assert_true(ls_fifo_store(&queue, 100000, (ls_bytes){(const uint8_t *)"far", 3}));
    assert_int_equal(ls_fifo_size(&queue), 0);
    assert_memory_equal(ls_fifo_at(&queue, 100), "near", 4);
    assert_false(ls_fifo_reserve(&queue, SIZE_MAX));
    ls_fifo_free(&queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_keep_their_offsets_through_any_use),
        cmocka_unit_test(bytes_beyond_a_gap_survive_growth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
