#include "math/root.h"
#include "sim/math/samples.h"
#include "support/test.h"

#include <math.h>

static void the_awkward_cases_are_as_documented(void **state) {
    (void)state;
    assert_int_equal(ls_fix_div(65536, -2), ls_fix_from_int(-32768));
    assert_int_equal(ls_fix_div(LS_FIX_MIN, -1), LS_FIX_MAX);
    assert_int_equal(ls_fix_div(LS_FIX_MIN, -LS_FIX_ONE), LS_FIX_MAX);
    assert_int_equal(ls_fix_div(1, 0), LS_FIX_MAX);
    assert_int_equal(ls_fix_div(-1, 0), LS_FIX_MIN);
    assert_int_equal(ls_fix_div(LS_FIX_MIN, 0), LS_FIX_MIN);
    assert_int_equal(ls_fix_div(0, 0), 0);
    assert_int_equal(ls_fix_abs(LS_FIX_MIN), LS_FIX_MAX);
    assert_int_equal(ls_asin(LS_FIX_ONE), 16384);
    assert_int_equal(ls_asin(-LS_FIX_ONE), 49152);
    assert_int_equal(ls_atan2(5, 5), 8192);
    assert_int_equal(ls_atan2(0, 0), 0);
    assert_int_equal(ls_fix_sqrt(ls_fix_from_int(30000)), 11351168);
    assert_int_equal(ls_fix_sqrt(-1), 0);
    ls_vec2 far = {ls_fix_from_int(1000), ls_fix_from_int(1000)};
    assert_int_equal(ls_vec2_distance((ls_vec2){0, 0}, far), 92681900);
    assert_int_equal(ls_fix_clamp(5, 3, 1), 3);
    assert_int_equal(ls_angle_between(65000, 100), 636);
    assert_int_equal(ls_angle_between(100, 65000), -636);
    assert_int_equal(ls_angle_between(0, LS_ANGLE_HALF), -32768);
}

static void operations_round_to_nearest_and_saturate(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int i = 0; i < 500000; i++) {
        ls_fix a = any_fix(&rng);
        ls_fix b = any_fix(&rng);
        ls_fix t = any_fix(&rng);
        assert_int_equal(ls_fix_add(a, b), nearest_fix((exact)a + b, 1));
        assert_int_equal(ls_fix_sub(a, b), nearest_fix((exact)a - b, 1));
        assert_int_equal(ls_fix_mul(a, b), nearest_fix((exact)a * b, 65536));
        assert_true(b == 0 || ls_fix_div(a, b) == nearest_fix((exact)a * 65536, b));
        assert_int_equal(ls_fix_lerp(a, b, t),
                         nearest_fix(a + exact_quotient(((exact)b - a) * t, 65536), 1));
        assert_int_equal(ls_fix_from_int(a), nearest_fix((exact)a * 65536, 1));
        assert_int_equal(ls_fix_round(a), nearest_fix(a, 65536));
        assert_in_range(a - (int64_t)ls_fix_floor(a) * 65536, 0, 65535);
        assert_in_range((int64_t)ls_fix_ceil(a) * 65536 - a, 0, 65535);
    }
}

static void check_sqrt(int64_t a) {
    if (!is_nearest_root(ls_fix_sqrt((ls_fix)a), (exact)a * 65536)) {
        fail_msg("the root of raw %lld is wrong", (long long)a);
    }
}

/* Where the result steps up is where a poor estimate would show. */
static void sqrt_is_right_on_both_sides_of_every_step(void **state) {
    (void)state;
    for (int64_t a = 0; a < 1 << 20; a++) {
        check_sqrt(a);
    }
    for (int64_t root = 0; root < 11863283; root++) {
        int64_t last = (root * root + root) >> 16;
        check_sqrt(last);
        check_sqrt(last + 1);
    }
    check_sqrt(LS_FIX_MAX);
}

static void wide_roots_are_nearest(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 2);
    for (int i = 0; i < 500000; i++) {
        uint64_t root = ls_rng_next(&rng) >> (32 + i % 32);
        const uint64_t squares[] = {root * root - 1, root * root, root * root + root,
                                    root * root + root + 1, ls_rng_next(&rng) >> (i % 64)};
        for (size_t j = 0; j < sizeof squares / sizeof squares[0]; j++) {
            assert_true(is_nearest_root(ls_root_u64(squares[j]), squares[j]));
        }
    }
    assert_int_equal(ls_wide_sqrt((ls_wide){INT64_MAX}), LS_FIX_MAX);
    assert_int_equal(ls_wide_sqrt((ls_wide){-1}), 0);
}

static void doubles_convert_both_ways(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 3);
    for (int i = 0; i < 10000; i++) {
        ls_fix a = any_fix(&rng);
        assert_int_equal(ls_fix_from_double(ls_fix_to_double(a) + 0.4 / 65536), a);
        assert_int_equal(ls_fix_from_double(ls_fix_to_double(a) - 0.4 / 65536), a);
    }
    assert_int_equal(ls_fix_from_double(-0.5 / 65536), -1);
    assert_int_equal(ls_fix_from_double(32767.9999999), LS_FIX_MAX);
    assert_int_equal(ls_fix_from_double(INFINITY), LS_FIX_MAX);
    assert_int_equal(ls_fix_from_double(-1e30), LS_FIX_MIN);
    assert_int_equal(ls_fix_from_double(NAN), 0);
    assert_true(ls_fix_to_float(-LS_FIX_HALF) == -0.5F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_awkward_cases_are_as_documented),
        cmocka_unit_test(operations_round_to_nearest_and_saturate),
        cmocka_unit_test(sqrt_is_right_on_both_sides_of_every_step),
        cmocka_unit_test(wide_roots_are_nearest),
        cmocka_unit_test(doubles_convert_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
