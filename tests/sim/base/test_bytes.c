#include "base/bytes.h"
#include "base/memory.h"
#include "support/test.h"

static void numbers_survive_a_round_trip(void **state) {
    (void)state;
    static const int64_t VALUES[] = {0, 1, -1, 63, 64, -65, 16384, INT64_MAX, INT64_MIN};
    ls_buffer buffer = {0};
    for (size_t i = 0; i < LS_COUNT(VALUES); i++) {
        ls_write_signed(&buffer, VALUES[i]);
        ls_write_varint(&buffer, (uint64_t)VALUES[i]);
    }
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&buffer));
    for (size_t i = 0; i < LS_COUNT(VALUES); i++) {
        assert_true(ls_read_signed(&reader) == VALUES[i]);
        assert_true(ls_read_varint(&reader) == (uint64_t)VALUES[i]);
    }
    assert_true(ls_reader_done(&reader));
    ls_buffer_free(&buffer);
}

static void a_failed_reader_gives_zeros(void **state) {
    (void)state;
    static const uint8_t BYTES[] = {1, 2, 3};
    ls_reader reader = ls_reader_over((ls_bytes){BYTES, sizeof BYTES});
    assert_int_equal(ls_read_u32(&reader), 0);
    assert_int_equal(ls_read_u8(&reader), 0);
    assert_false(ls_reader_done(&reader));
}

static void a_varint_past_64_bits_fails(void **state) {
    (void)state;
    static const uint8_t BYTES[] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 2};
    ls_reader reader = ls_reader_over((ls_bytes){BYTES, sizeof BYTES});
    assert_int_equal(ls_read_varint(&reader), 0);
    assert_true(reader.failed);
}

static void a_fixed_buffer_takes_nothing_after_an_overflow(void **state) {
    (void)state;
    uint8_t storage[3];
    ls_buffer buffer = ls_buffer_over(storage, sizeof storage);
    ls_write_u16(&buffer, 1);
    ls_write_u16(&buffer, 2);
    ls_write_u8(&buffer, 3);
    assert_true(buffer.failed);
    assert_int_equal(buffer.size, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_survive_a_round_trip),
        cmocka_unit_test(a_failed_reader_gives_zeros),
        cmocka_unit_test(a_varint_past_64_bits_fails),
        cmocka_unit_test(a_fixed_buffer_takes_nothing_after_an_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
