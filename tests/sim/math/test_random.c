#include "support/test.h"

#include <lockstep/math.h>

/* Replays depend on this sequence, so it can never change. */
static void the_sequence_is_sfc64(void **state) {
    (void)state;
    const uint64_t expected[] = {UINT64_C(0x8523e80b9315250f), UINT64_C(0x6eed2e597dc42594),
                                 UINT64_C(0x69a1dd05569574be)};
    ls_rng rng;
    ls_rng_seed(&rng, 42);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(ls_rng_next(&rng), expected[i]);
    }
}

/* With this bound, a remainder would favour the lowest third and a bare product every third. */
static void a_large_bound_has_no_bias(void **state) {
    (void)state;
    ls_rng rng = {{0}};
    int by_size[3] = {0};
    int by_remainder[3] = {0};
    for (int i = 0; i < 300000; i++) {
        uint32_t value = ls_rng_below(&rng, UINT32_C(3) << 30);
        assert_in_range(value >> 30, 0, 2);
        by_size[value >> 30]++;
        by_remainder[value % 3]++;
    }
    for (int i = 0; i < 3; i++) {
        assert_in_range(by_size[i], 98500, 101500);
        assert_in_range(by_remainder[i], 98500, 101500);
    }
}

static void ranges_include_both_ends(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    unsigned seen = 0;
    int negative = 0;
    for (int i = 0; i < 1000; i++) {
        seen |= 1U << (ls_rng_between(&rng, -2, 2) + 3);
        negative += ls_rng_between(&rng, INT32_MIN, INT32_MAX) < 0;
    }
    assert_int_equal(seen, 0x3e);
    assert_in_range(negative, 400, 600);
    assert_int_equal(ls_rng_between(&rng, 7, -7), 7);
    assert_int_equal(ls_rng_below(&rng, 0), 0);
    assert_int_equal(ls_rng_below(&rng, 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sequence_is_sfc64),
        cmocka_unit_test(a_large_bound_has_no_bias),
        cmocka_unit_test(ranges_include_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
