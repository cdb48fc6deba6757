/* Skirmish's list of matches, lobby and chat, worked by real mouse and key events. The two windows
 * run in namespaces; their X servers stay outside, and are reached by their socket files. */
#include "netcode/lab.h"

#include "support/display.h"
#include "support/files.h"
#include "support/test.h"

#include <signal.h>

#define FIRST_ROW "640", "170"
#define READY_BUTTON "340", "110"
#define KICK_THIRD_SEAT "960", "222"

typedef struct desk {
    test_display display;
    test_process *game;
} desk;

static desk ana;
static desk ben;

#define WORK(d, ...) process_free(process_run(0, ON_DISPLAY((d).display, "xdotool", __VA_ARGS__)))

static void await(const desk *d, const char *text) {
    process_wait_for_text(d->game, text, TEST_DEADLINE_S);
}

static void launch(desk *d, int machine, const char *name) {
    d->game =
        lab_start(machine, ON_DISPLAY(d->display, build_path("examples/skirmish/skirmish"), "lan",
                                      "--name", name, "--players", "3", "--units", "20"));
    await(d, "Looking for matches");
    WORK(*d, "mousemove", "640", "600");
}

static void say(const desk *d, const char *opening_key, const char *text) {
    WORK(*d, "key", opening_key, "type", text);
    WORK(*d, "key", "Return");
}

static void quit(const desk *d) {
    process_signal(d->game, SIGTERM);
    if (process_wait(d->game, TEST_DEADLINE_S) != 0) {
        fail_msg("The window ended with status %d:\n%s", d->game->status, d->game->err.text);
    }
}

static void two_windows_meet_play_and_return_to_the_lobby(void **state) {
    (void)state;
    int hub = machine_make();
    launch(&ana, lab_machine(hub, "hall", "10.1.0.1/24"), "Ana");
    launch(&ben, lab_machine(hub, "hall", "10.1.0.2/24"), "Ben");
    WORK(ana, "key", "h");
    await(&ben, "Matches found: 1.");
    WORK(ben, "mousemove", FIRST_ROW, "click", "1");
    await(&ana, "2 of 3");
    await(&ben, "2 of 3");

    WORK(ana, "key", "r", "b", "s");
    await(&ana, "Ben (player 1) is not ready");
    await(&ben, "3 of 3");
    WORK(ben, "key", "t", "mousemove", READY_BUTTON, "click", "1");
    say(&ben, "Return", "start %s");
    await(&ana, "<Ben> start %s");
    WORK(ana, "mousemove", KICK_THIRD_SEAT, "click", "1", "key", "s");
    await(&ana, "running, with 2 players");
    await(&ana, "Your army is ready");
    await(&ben, "Your army is ready");

    process_signal(ana.game, SIGSTOP);
    await(&ben, "Waiting for Ana.");
    process_signal(ana.game, SIGCONT);
    WORK(ana, "key", "p");
    await(&ben, "Ana (player 0) has paused");
    say(&ana, "shift+Return", "hush");
    await(&ana, "<Ana, to the team> hush");
    say(&ana, "Return", "give up");
    await(&ben, "<Ana> give up");
    assert_null(strstr(ben.game->err.text, "hush"));
    WORK(ben, "key", "p");
    await(&ben, "Ben (player 1) has resumed");

    WORK(ben, "key", "Prior");
    await(&ana, "125%");
    WORK(ana, "key", "Next");
    await(&ben, "100%.");

    WORK(ben, "key", "shift+F10");
    await(&ana, "Victory at turn");
    await(&ben, ", checksum ");
    say(&ben, "Return", "again?");
    await(&ana, "> again?");
    WORK(ana, "key", "l");
    WORK(ben, "key", "l");
    await(&ben, "Ben (player 1) is in the lobby");
    quit(&ben);
    quit(&ana);
}

static void a_wrong_passphrase_leads_back_to_the_list(void **state) {
    (void)state;
    int machine = machine_make();
    write_text_file(temporary_path("passphrase"), "mellon\n");
    test_process *host = LOCKSTEP_ON(machine, "host", "--announce", "--players", "3",
                                     "--passphrase-file", temporary_path("passphrase"));
    launch(&ben, machine, "Ben");
    await(&ben, "Matches found: 1.");
    WORK(ben, "mousemove", FIRST_ROW, "click", "1", "type", "melon\r");
    await(&ben, "passphrase");
    await(&ben, ".\nLooking for matches.\nMatches found: 1.");
    WORK(ben, "click", "1", "type", "mellon\r");
    process_wait_for_text(host, "Ben (player 1) is in the lobby", TEST_DEADLINE_S);
    quit(&ben);
    process_free(host);
}

int main(void) {
    display_open(&ana.display);
    display_open(&ben.display);
    lab_begin(false);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_windows_meet_play_and_return_to_the_lobby),
        cmocka_unit_test(a_wrong_passphrase_leads_back_to_the_list),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    display_close(&ana.display);
    display_close(&ben.display);
    return failures;
}
