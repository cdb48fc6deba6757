/* The soak's own rule for who must win a desync. Seats are written as bits. */
#include "soak/verdict.h"
#include "support/test.h"

static void an_undisturbed_match_has_one_right_verdict(void **state) {
    (void)state;
    static const struct {
        uint64_t culprit, others;
        bool sticky;
        ls_verdict_due due;
        bool must_win;
    } CASES[] = {
        {1, 0, true, LS_CULPRIT_IS_ALONE, true}, {1, 0, false, LS_CULPRIT_IS_ALONE, false},
        {1, 2, true, LS_CULPRIT_WINS_TIE, true}, {4, 8, true, LS_CULPRIT_WINS_TIE, true},
        {1, 2, false, LS_CULPRIT_LOSES, false},  {2, 1, true, LS_CULPRIT_LOSES, false},
        {1, 6, true, LS_CULPRIT_LOSES, false},   {0, 0, true, LS_CULPRIT_LOSES, false},
        {0, 1, true, LS_CULPRIT_LOSES, false},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        ls_dispute dispute = {.culprit = CASES[i].culprit,
                              .sticky = CASES[i].sticky,
                              .is_steady = true,
                              .heard = CASES[i].others};
        assert_int_equal(ls_verdict_for(&dispute), CASES[i].due);
        assert_int_equal(ls_verdict_must_win(&dispute), CASES[i].must_win);
    }
}

static void a_culprit_may_win_only_with_a_quorum_of_reports(void **state) {
    (void)state;
    static const struct {
        ls_dispute dispute;
        bool may_win;
    } CASES[] = {
        {{.culprit = 1, .sticky = true, .heard = 2, .hindered = 4}, true},
        {{.culprit = 1, .sticky = false, .heard = 2, .hindered = 4}, false},
        {{.culprit = 1, .sticky = true, .heard = 6, .hindered = 8}, false},
        {{.culprit = 1, .sticky = true, .hindered = 14}, true},
        {{.culprit = 1, .sticky = true, .hindered = 30}, false},
        {{.culprit = 2, .sticky = true, .hindered = 1}, false},
        {{.culprit = 2, .sticky = true, .hindered = 5}, true},
        {{.culprit = 2, .sticky = true, .hindered = 13}, false},
        {{.culprit = 4, .sticky = true, .hindered = 3}, false},
        {{.culprit = 4, .sticky = false, .hindered = 1, .unsteady = 2}, true},
        {{.culprit = 4, .sticky = true, .heard = 1, .unsteady = 2}, false},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_int_equal(ls_verdict_for(&CASES[i].dispute),
                         CASES[i].may_win ? LS_CULPRIT_MAY_WIN : LS_CULPRIT_LOSES);
        assert_false(ls_verdict_must_win(&CASES[i].dispute));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_undisturbed_match_has_one_right_verdict),
        cmocka_unit_test(a_culprit_may_win_only_with_a_quorum_of_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
