#include "replay_command.h"

const cli_command replay_command = {
    .name = "replay",
    .summary = "examine, verify and compare recorded matches",
    .subcommands = (const cli_command *const[]){&replay_info_command, &replay_verify_command,
                                                &replay_events_command, &replay_dump_command,
                                                &replay_follow_command, &replay_changes_command,
                                                &replay_diff_command, &replay_report_command, NULL},
};
