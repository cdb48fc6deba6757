/* Skirmish's window as a view client, worked by real keys and clicks. */
#include "support/display.h"
#include "support/files.h"
#include "support/test.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define SKIRMISH build_path("examples/skirmish/skirmish")
#define LOCAL "--bind", "127.0.0.1"

static void a_client_s_army_wins_under_the_fog(void **state) {
    (void)state;
    test_process *server =
        process_start(ARGUMENTS(SKIRMISH, "serve", "--port", "0", "--units", "80", "--shield", "0",
                                "--seed", "1", "--turn-rate", "500", LOCAL));
    char address[32];
    process_wait_for_address(server, address, sizeof address);
    test_display desks[2];
    test_process *games[2];
    for (int i = 0; i < 2; i++) {
        display_open(&desks[i]);
        games[i] = process_start(ON_DISPLAY(desks[i], SKIRMISH, "view", address, LOCAL));
        process_wait_for_text(server, i == 0 ? "Viewer 0 has" : "Viewer 1 has", TEST_DEADLINE_S);
    }

    /* By the minimap: the second army walks to a corner, and the first attacks its base. */
    process_wait_for_text(games[1], "Your army is ready", TEST_DEADLINE_S);
    process_free(process_run(0, ON_DISPLAY(desks[1], "xdotool", "mousemove", "1262", "598", "key",
                                           "e", "key", "p", "click", "3")));
    process_wait_for_text(games[0], "Your army is ready", TEST_DEADLINE_S);
    process_free(process_run(0, ON_DISPLAY(desks[0], "xdotool", "mousemove", "1221", "741", "key",
                                           "e", "key", "a", "click", "1")));
    for (int i = 0; i < 2; i++) {
        process_wait_for_text(games[i], i == 0 ? "Victory at" : "Defeat at", TEST_DEADLINE_S);
        process_signal(games[i], SIGTERM);
        assert_int_equal(process_wait(games[i], TEST_DEADLINE_S), 0);
        process_free(games[i]);
        display_close(&desks[i]);
    }
    assert_int_equal(process_wait(server, TEST_DEADLINE_S), 0);
    process_free(server);
    process_free(process_run(2, ARGUMENTS(SKIRMISH, "serve", "--bot")));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_client_s_army_wins_under_the_fog)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
