/* Skirmish's replay viewer, on an X server of its own, worked by real mouse and key events. */
#include "support/display.h"
#include "support/files.h"
#include "support/test.h"

#include <signal.h>
#include <stdio.h>

#define WINDOW build_path("examples/skirmish/skirmish")

/* The window fills the screen, so the bar runs from x = 20 to 1050. */
#define BAR_MIDDLE "535", "752"

static test_display display;
static const char *replay;
static char last_line[96];

static int record_and_open_display(void **state) {
    replay = temporary_path("skirmish.lsr");
    (void)state;
    test_process *match =
        process_run(0, ARGUMENTS(lockstep_path(), "host", "--game", "skirmish", "--players", "1",
                                 "--bind", "127.0.0.1", "--port", "0", "--bot", "--turns", "400",
                                 "--turn-rate", "400", "--record", replay, "--json"));
    char checksum[32];
    snprintf(last_line, sizeof last_line, "Paused at turn 400, checksum %s",
             process_json_text(match, "checksum", checksum, sizeof checksum));
    display_open(&display);
    return 0;
}

static int stop(test_process *process) {
    process_signal(process, SIGTERM);
    return process_wait(process, TEST_DEADLINE_S);
}

static int close_display(void **state) {
    (void)state;
    display_close(&display);
    return 0;
}

#define WORK(viewer, expected, ...)                                                                \
    do {                                                                                           \
        process_run(0, ON_DISPLAY(display, "xdotool", __VA_ARGS__));                               \
        process_wait_for_text((viewer), (expected), TEST_DEADLINE_S);                              \
    } while (0)

static void it_steps_seeks_and_plays_both_ways(void **state) {
    (void)state;
    test_process *viewer =
        process_start(ON_DISPLAY(display, WINDOW, "replay", replay, "--turn", "120"));
    process_wait_for_text(viewer, "Paused at turn 120,", TEST_DEADLINE_S);
    WORK(viewer, "turn 119,", "mousemove", "600", "300", "key", "comma");
    WORK(viewer, "turn 121,", "key", "period", "period");
    WORK(viewer, "turn 200,", "mousemove", BAR_MIDDLE, "click", "1");
    WORK(viewer, last_line, "key", "equal", "space");
    WORK(viewer, "turn 0,", "key", "r", "equal", "equal", "space");
    assert_int_equal(stop(viewer), 0);
}

static void it_starts_at_a_time_or_says_why_not(void **state) {
    (void)state;
    test_process *viewer =
        process_start(ON_DISPLAY(display, WINDOW, "replay", replay, "--time", "0:01"));
    process_wait_for_text(viewer, last_line, TEST_DEADLINE_S);
    assert_int_equal(stop(viewer), 0);
    assert_contains(process_run(2, ARGUMENTS(WINDOW, "replay", replay, "--time", "1:"))->err.text,
                    "such as 1:30");
    assert_contains(process_run(1, ON_DISPLAY(display, WINDOW, "replay", WINDOW))->err.text,
                    "not a lockstep replay");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_steps_seeks_and_plays_both_ways),
        cmocka_unit_test(it_starts_at_a_time_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, record_and_open_display, close_display);
}
