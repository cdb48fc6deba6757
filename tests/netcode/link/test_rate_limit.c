#include "link/rate_limit.h"
#include "support/test.h"

static int take_all(ls_rate_limit *limit, ls_time now) {
    int taken = 0;
    while (taken < 100 && ls_rate_limit_take(limit, now, 10, 50)) {
        taken++;
    }
    return taken;
}

static void a_new_limit_allows_one_burst_on_any_clock(void **state) {
    (void)state;
    const ls_time clocks[] = {-LS_SECOND, 0, 1, INT64_C(1) << 60};
    for (size_t i = 0; i < sizeof clocks / sizeof clocks[0]; i++) {
        assert_int_equal(take_all(&(ls_rate_limit){0}, clocks[i]), 5);
    }
}

static void time_is_saved_up_to_the_burst(void **state) {
    (void)state;
    ls_rate_limit limit = {0};
    take_all(&limit, 0);
    assert_int_equal(take_all(&limit, 9), 0);
    assert_int_equal(take_all(&limit, 10), 1);
    assert_int_equal(take_all(&limit, 35), 2);
    assert_int_equal(take_all(&limit, 40), 1); /* with the 5 that were left over */
    assert_int_equal(take_all(&limit, LS_SECOND), 5);
}

static void an_overdraft_is_paid_off_first(void **state) {
    (void)state;
    ls_rate_limit limit = {0};
    ls_rate_limit_charge(&limit, 0, 80, 50);
    assert_int_equal(ls_rate_limit_balance(&limit, 0, 50), -30);
    assert_int_equal(take_all(&limit, 39), 0);
    assert_int_equal(take_all(&limit, 40), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_limit_allows_one_burst_on_any_clock),
        cmocka_unit_test(time_is_saved_up_to_the_burst),
        cmocka_unit_test(an_overdraft_is_paid_off_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
