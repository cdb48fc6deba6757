#include "base/error.h"
#include "support/test.h"

static void errors_lose_control_characters_and_keep_utf8(void **state) {
    (void)state;
    ls_error error;
    assert_int_equal(LS_FAIL(&error, LS_ERROR_FILE, "%s", "\x1b[2J\xc3\xa9\xc2\x9b\xff"),
                     LS_ERROR_FILE);
    assert_string_equal(error.text, "?[2J\xc3\xa9???");
}

static void overlong_forms_and_surrogates_are_not_clean(void **state) {
    (void)state;
    assert_false(ls_text_is_clean("\xc0\xaf", 2));
    assert_false(ls_text_is_clean("\xed\xa0\x80", 3));
    assert_false(ls_text_is_clean("\xe3\x81", 2));
    assert_true(ls_text_is_clean("\xe3\x81\x82", 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_lose_control_characters_and_keep_utf8),
        cmocka_unit_test(overlong_forms_and_surrogates_are_not_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
