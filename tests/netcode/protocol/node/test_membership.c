/* This peer's place in the match. */
#include "protocol/node/membership.h"
#include "support/test.h"

static const ls_error ALONE = {.code = LS_ERROR_ALONE};
static const ls_error NO_MEMORY = {.code = LS_ERROR_MEMORY};

static void assert_place(const ls_membership *own, ls_membership_state state, bool forking,
                         ls_result error) {
    assert_int_equal(own->state, state);
    assert_int_equal(ls_membership_is_forking(own), forking);
    assert_int_equal(own->error.code, error);
    assert_int_equal(ls_membership_has_failed(own), error != LS_OK && error != LS_ERROR_ALONE);
}

static void being_alone_ends_with_company_or_with_a_fork(void **state) {
    (void)state;
    ls_membership own = {0};
    ls_membership_be_alone(&own, &ALONE);
    assert_place(&own, LS_MEMBER_ACTIVE, false, LS_ERROR_ALONE);
    ls_membership_find_company(&own);
    assert_place(&own, LS_MEMBER_ACTIVE, false, LS_OK);
    for (uint64_t fork = 1; fork <= 2; fork++) {
        ls_membership_be_alone(&own, &ALONE);
        ls_membership_begin_fork(&own, fork, 5);
        assert_place(&own, LS_MEMBER_FORKING, true, LS_OK);
        assert_true(own.fork_id == fork && own.forking_since == 5);
    }
    ls_membership_end_fork(&own, 1);
    assert_place(&own, LS_MEMBER_ACTIVE, false, LS_OK);
}

static void the_first_failure_stands_and_starts_a_goodbye_that_nothing_takes_back(void **state) {
    (void)state;
    ls_membership own = {0};
    ls_membership_be_alone(&own, &ALONE);
    assert_true(ls_membership_fail(&own, &NO_MEMORY, 1));
    assert_false(ls_membership_fail(&own, &(ls_error){.code = LS_ERROR_REFUSED}, 2));
    ls_membership_leave(&own, 2);
    ls_membership_surrender(&own);
    ls_membership_set_too_slow(&own, false);
    ls_membership_lose_seat(&own);
    ls_membership_begin_round(&own);
    assert_place(&own, LS_MEMBER_LEAVING, false, LS_ERROR_MEMORY);
    assert_true(own.leaving_since == 1 && own.cause == LS_LEAVE_QUIT);
    ls_membership_depart(&own);
    ls_membership_leave(&own, 3);
    assert_place(&own, LS_MEMBER_GONE, false, LS_ERROR_MEMORY);
}

/* Otherwise it would seem to be back in the old match, and count in its quorum. */
static void a_peer_that_leaves_during_a_fork_stays_on_that_side(void **state) {
    (void)state;
    ls_membership own = {0};
    ls_membership_begin_fork(&own, 7, 2);
    ls_membership_leave(&own, 3);
    assert_place(&own, LS_MEMBER_LEAVING, true, LS_OK);
    ls_membership_end_fork(&own, 1);
    assert_place(&own, LS_MEMBER_LEAVING, false, LS_OK);
}

static void slowness_passes_but_a_surrender_lasts_for_the_round(void **state) {
    (void)state;
    ls_membership own = {0};
    ls_membership_set_too_slow(&own, true);
    assert_int_equal(own.cause, LS_LEAVE_AWAY);
    ls_membership_set_too_slow(&own, false);
    assert_int_equal(own.cause, 0);
    ls_membership_set_too_slow(&own, true);
    ls_membership_lose_seat(&own);
    assert_true(own.cause == 0 && !own.has_surrendered);

    ls_membership_surrender(&own);
    ls_membership_set_too_slow(&own, false);
    assert_int_equal(own.cause, LS_LEAVE_SURRENDER);
    ls_membership_lose_seat(&own);
    assert_true(own.cause == 0 && own.has_surrendered);
    ls_membership_begin_round(&own);
    assert_false(own.has_surrendered);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(being_alone_ends_with_company_or_with_a_fork),
        cmocka_unit_test(the_first_failure_stands_and_starts_a_goodbye_that_nothing_takes_back),
        cmocka_unit_test(a_peer_that_leaves_during_a_fork_stays_on_that_side),
        cmocka_unit_test(slowness_passes_but_a_surrender_lasts_for_the_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
