#include "support/process.h"
#include "support/test.h"

static void help_goes_to_stdout_and_misuse_to_stderr(void **state) {
    (void)state;
    test_process *help = process_run(0, ARGUMENTS(lockstep_path(), "--help"));
    assert_contains(help->out.text, "Usage: lockstep COMMAND");
    test_process *bare = process_run(2, ARGUMENTS(lockstep_path()));
    assert_string_equal(bare->out.text, "");
    assert_string_equal(bare->err.text, help->out.text);
}

static void help_before_a_command_describes_that_command(void **state) {
    (void)state;
    test_process *help = process_run(0, ARGUMENTS(lockstep_path(), "help", "replay", "dump"));
    assert_contains(help->out.text, "Usage: lockstep replay dump FILE");
    test_process *mistyped = process_run(2, ARGUMENTS(lockstep_path(), "help", "hots"));
    assert_contains(mistyped->err.text, "Did you mean host?");
}

static void an_unknown_command_is_named_safely(void **state) {
    (void)state;
    test_process *run = process_run(2, ARGUMENTS(lockstep_path(), "\x1b[2Jfly"));
    assert_contains(run->err.text, "no command \"?[2Jfly\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_goes_to_stdout_and_misuse_to_stderr),
        cmocka_unit_test(help_before_a_command_describes_that_command),
        cmocka_unit_test(an_unknown_command_is_named_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
