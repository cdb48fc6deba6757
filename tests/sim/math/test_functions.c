/* The circular and exponential functions against MPFR, to the errors that the manual states. */
#include "sim/math/samples.h"
#include "support/test.h"

#include <mpfr.h>

enum {
    CIRCLE = 65536
};

typedef int plain_function(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int circular_function(mpfr_ptr, mpfr_srcptr, unsigned long, mpfr_rnd_t);

static double plain(plain_function *function, double input) {
    MPFR_DECL_INIT(x, 53);
    mpfr_set_d(x, input, MPFR_RNDN);
    function(x, x, MPFR_RNDN);
    return mpfr_get_d(x, MPFR_RNDN);
}

static double circular(circular_function *function, double input) {
    MPFR_DECL_INIT(x, 40);
    mpfr_set_d(x, input, MPFR_RNDN);
    function(x, x, CIRCLE, MPFR_RNDN);
    return mpfr_get_d(x, MPFR_RNDN);
}

static void check(const char *name, ls_fix input, double error, double most) {
    if (!(error >= -most && error <= most)) {
        fail_msg("%s of raw %d is off by %f", name, input, error);
    }
}

static double around(double error) {
    return error - CIRCLE * (double)(int64_t)(error / CIRCLE + (error < 0 ? -0.5 : 0.5));
}

static void sine_and_cosine_of_every_angle(void **state) {
    (void)state;
    for (int angle = 0; angle <= LS_ANGLE_QUARTER; angle++) {
        ls_fix sine = ls_sin((ls_angle)angle);
        check("sin", angle, sine - 65536 * circular(mpfr_sinu, angle), 0.81);
        assert_int_equal(ls_sin((ls_angle)(LS_ANGLE_HALF - angle)), sine);
        assert_int_equal(ls_sin((ls_angle)(LS_ANGLE_HALF + angle)), -sine);
        assert_int_equal(ls_sin((ls_angle)-angle), -sine);
    }
    for (int angle = 0; angle < CIRCLE; angle++) {
        assert_int_equal(ls_cos((ls_angle)angle), ls_sin((ls_angle)(angle + LS_ANGLE_QUARTER)));
    }
}

static void arcsine_and_arccosine_of_every_input(void **state) {
    (void)state;
    for (ls_fix a = 0; a <= LS_FIX_ONE; a++) {
        double angle = circular(mpfr_asinu, a / 65536.0);
        check("asin", a, ls_asin(a) - angle, 0.53);
        check("asin", -a, around(ls_asin(-a) + angle), 0.53);
        check("acos", a, ls_acos(a) - (LS_ANGLE_QUARTER - angle), 0.53);
        check("acos", -a, ls_acos(-a) - (LS_ANGLE_QUARTER + angle), 0.53);
    }
    assert_int_equal(ls_asin(LS_FIX_MAX), LS_ANGLE_QUARTER);
    assert_int_equal(ls_acos(LS_FIX_MIN), LS_ANGLE_HALF);
}

static void arctangents(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    MPFR_DECL_INIT(up, 40);
    MPFR_DECL_INIT(across, 40);
    for (int i = 0; i < 30000; i++) {
        ls_fix y = i % 2 ? any_fix(&rng) : ls_rng_between(&rng, LS_FIX_MIN, LS_FIX_MAX);
        ls_fix x = i % 2 ? any_fix(&rng) : ls_rng_between(&rng, LS_FIX_MIN, LS_FIX_MAX);
        mpfr_set_si(up, y, MPFR_RNDN);
        mpfr_set_si(across, x, MPFR_RNDN);
        mpfr_atan2u(up, up, across, CIRCLE, MPFR_RNDN);
        check("atan2", y, around(ls_atan2(y, x) - mpfr_get_d(up, MPFR_RNDN)), 0.53);
    }
    assert_int_equal(ls_atan(-LS_FIX_ONE), CIRCLE - 8192);
}

static void exponentials_and_logarithms(void **state) {
    (void)state;
    for (ls_fix a = -13 * LS_FIX_ONE; a < 12 * LS_FIX_ONE; a += 29) {
        double power = 65536 * plain(mpfr_exp, a / 65536.0);
        check("exp", a, ls_fix_exp(a) - (power < LS_FIX_MAX ? power : LS_FIX_MAX), 0.51);
    }
    for (int64_t a = 1; a <= LS_FIX_MAX; a += 1 + a / 2500) {
        double logarithm = 65536 * plain(mpfr_log, (double)a / 65536);
        check("log", (ls_fix)a, ls_fix_log((ls_fix)a) - logarithm, 0.51);
    }
    assert_int_equal(ls_fix_exp(LS_FIX_MAX), LS_FIX_MAX);
    assert_int_equal(ls_fix_exp(LS_FIX_MIN), 0);
    assert_int_equal(ls_fix_log(LS_FIX_MAX), 681391);
    assert_int_equal(ls_fix_log(0), LS_FIX_MIN);
    assert_int_equal(ls_fix_log(LS_FIX_MIN), LS_FIX_MIN);
}

static void degrees_and_radians(void **state) {
    (void)state;
    const double two_pi = 2 * plain(mpfr_acos, -1);
    ls_rng rng;
    ls_rng_seed(&rng, 2);
    for (int i = 0; i < CIRCLE; i++) {
        ls_fix a = any_fix(&rng);
        check("from radians", a, around(ls_angle_from_radians(a) - a / two_pi), 0.501);
        check("from degrees", a, around(ls_angle_from_degrees(a) - a / 360.0), 0.501);
        check("to radians", i, ls_angle_to_radians((ls_angle)i) - i * two_pi, 0.501);
        assert_int_equal(ls_angle_from_degrees(ls_angle_to_degrees((ls_angle)i)), i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_of_every_angle),
        cmocka_unit_test(arcsine_and_arccosine_of_every_input),
        cmocka_unit_test(arctangents),
        cmocka_unit_test(exponentials_and_logarithms),
        cmocka_unit_test(degrees_and_radians),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
