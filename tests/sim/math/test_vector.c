#include "sim/math/samples.h"
#include "support/test.h"

enum {
    SAMPLES = 100000
};

static ls_vec3 any_vec3(ls_rng *rng) {
    ls_fix x = any_fix(rng);
    ls_fix y = any_fix(rng);
    return (ls_vec3){x, y, any_fix(rng)};
}

static exact square(exact value) {
    return value * value;
}

static void check_length(ls_fix length, ls_wide squared, exact expected) {
    assert_int_equal(squared.raw, exact_clamp(expected, INT64_MAX));
    assert_true(is_nearest_root(length, expected) ||
                (length == LS_FIX_MAX && expected > square(LS_FIX_MAX)));
}

static void products_and_lengths_are_exact_or_saturate(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int i = 0; i < SAMPLES; i++) {
        ls_vec3 a = any_vec3(&rng);
        ls_vec3 b = any_vec3(&rng);
        ls_vec2 p = {a.x, a.y};
        ls_vec2 q = {b.x, b.y};
        exact dot = (exact)a.x * b.x + (exact)a.y * b.y;
        assert_int_equal(ls_vec2_dot(p, q).raw, exact_clamp(dot, INT64_MAX));
        assert_int_equal(ls_wide_to_fix(ls_vec2_dot(p, q)), nearest_fix(dot, 65536));
        assert_int_equal(ls_vec3_dot(a, b).raw, exact_clamp(dot + (exact)a.z * b.z, INT64_MAX));
        ls_wide3 cross = ls_vec3_cross(a, b);
        assert_true(cross.x.raw == (exact)a.y * b.z - (exact)a.z * b.y);
        assert_true(cross.y.raw == (exact)a.z * b.x - (exact)a.x * b.z);
        assert_true(cross.z.raw == (exact)a.x * b.y - (exact)a.y * b.x);
        exact flat = square(a.x) + square(a.y);
        check_length(ls_vec2_length(p), ls_vec2_length_squared(p), flat);
        check_length(ls_vec3_length(a), ls_vec3_length_squared(a), flat + square(a.z));
        exact apart = square((exact)a.x - b.x) + square((exact)a.y - b.y);
        check_length(ls_vec2_distance(p, q), ls_vec2_distance_squared(p, q), apart);
        check_length(ls_vec3_distance(a, b), ls_vec3_distance_squared(a, b),
                     apart + square((exact)a.z - b.z));
    }
    /* The first two terms overflow, and the third brings the sum back. */
    ls_vec3 least = {LS_FIX_MIN, LS_FIX_MIN, 1};
    assert_int_equal(ls_vec3_dot(least, (ls_vec3){LS_FIX_MIN, LS_FIX_MIN, -5}).raw, INT64_MAX - 4);
}

/* (|part| - 1)^2 <= (whole / length)^2 <= (|part| + 1)^2, with no root taken. */
static void check_share(ls_fix part, ls_fix whole, exact squared) {
    exact wanted = square((exact)whole * 65536);
    assert_true(part == 0 || (part < 0) == (whole < 0));
    assert_true(part == 0 || square(exact_abs(part) - 1) * squared <= wanted);
    assert_true(wanted <= square(exact_abs(part) + 1) * squared);
}

static void vectors_of_any_size_normalize(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 2);
    for (int i = 0; i < SAMPLES; i++) {
        ls_vec3 a = any_vec3(&rng);
        exact flat = square(a.x) + square(a.y);
        ls_vec2 unit = ls_vec2_normalize((ls_vec2){a.x, a.y});
        check_share(unit.x, a.x, flat);
        check_share(unit.y, a.y, flat);
        check_share(ls_vec3_normalize(a).z, a.z, flat + square(a.z));
    }
    assert_int_equal(ls_vec2_normalize((ls_vec2){0, 0}).x, 0);
}

static void parts_are_combined_one_by_one(void **state) {
    (void)state;
    ls_vec3 a = {10, LS_FIX_MAX, -30};
    ls_vec3 b = {2, 4, 6};
    const ls_vec3 got[] = {ls_vec3_add(a, b), ls_vec3_sub(b, a), ls_vec3_scale(b, LS_FIX_HALF),
                           ls_vec3_lerp(b, (ls_vec3){4, 0, 16}, LS_FIX_HALF)};
    const ls_vec3 expected[] = {
        {12, LS_FIX_MAX, -24}, {-8, 4 - LS_FIX_MAX, 36}, {1, 2, 3}, {3, 2, 11}};
    assert_memory_equal(got, expected, sizeof got);

    ls_vec2 p = {10, -30};
    ls_vec2 q = {2, 4};
    const ls_vec2 flat[] = {ls_vec2_add(p, q),
                            ls_vec2_sub(p, q),
                            ls_vec2_scale(p, LS_FIX_HALF),
                            ls_vec2_lerp(p, q, LS_FIX_HALF),
                            ls_vec2_rotate(p, LS_ANGLE_QUARTER),
                            ls_vec2_rotate((ls_vec2){LS_FIX_ONE, 0}, 1234)};
    const ls_vec2 flat_expected[] = {{12, -26}, {8, -34}, {5, -15},
                                     {6, -13},  {30, 10}, ls_vec2_from_angle(1234)};
    assert_memory_equal(flat, flat_expected, sizeof flat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_and_lengths_are_exact_or_saturate),
        cmocka_unit_test(vectors_of_any_size_normalize),
        cmocka_unit_test(parts_are_combined_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
