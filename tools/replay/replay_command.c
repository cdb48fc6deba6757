#include "replay_command.h"

#include <inttypes.h>
#include <stdio.h>

static void print_warning(void *context, ls_log_level level, const char *text) {
    (void)context;
    if (level <= LS_LOG_WARNING) {
        fprintf(stderr, "%s\n", text);
    }
}

ls_replay *replay_open(const char *path, const char *game) {
    ls_error error;
    ls_replay_def def = {
        .game = cli_load_game(game, &error), .path = path, .logger.write = print_warning};
    ls_replay *replay = def.game != NULL ? ls_replay_open(&def, &error) : NULL;
    if (replay == NULL && (def.game == NULL || error.code == LS_ERROR_FILE)) {
        cli_fail("%s", error.text);
    } else if (replay == NULL) {
        cli_fail("%s: %s", path, error.text); /* `diff` has two files */
    } else if (ls_replay_status(replay).truncated) {
        fprintf(stderr, "The replay is truncated; it plays to its last whole turn, %" PRId64 ".\n",
                ls_replay_status(replay).last_turn);
    }
    return replay;
}

bool replay_go_to(ls_replay *replay, int64_t turns) {
    ls_replay_info status = ls_replay_status(replay);
    ls_error error;
    if (turns < status.first_turn || turns > status.last_turn) {
        cli_fail("The replay does not hold turn %" PRId64 "; it runs from %" PRId64 " to %" PRId64
                 ".",
                 turns, status.first_turn, status.last_turn);
        return false;
    }
    if (ls_replay_seek(replay, turns, &error) < 0) {
        cli_fail("%s", error.text);
        return false;
    }
    status = ls_replay_status(replay);
    if (status.turn != turns) {
        cli_fail("The replay does not hold turn %" PRId64 "; it %s at %" PRId64 ".", turns,
                 status.turn > turns ? "has a gap there, and goes on" : "ends", status.turn);
    }
    return status.turn == turns;
}

const cli_command replay_command = {
    .name = "replay",
    .summary = "examine, verify and compare recorded matches",
    .subcommands = (const cli_command *const[]){&replay_info_command, &replay_verify_command,
                                                &replay_events_command, &replay_dump_command,
                                                &replay_follow_command, &replay_changes_command,
                                                &replay_diff_command, &replay_report_command, NULL},
};
