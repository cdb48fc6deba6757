/* What the members of `lockstep replay` share. */
#ifndef TOOLS_REPLAY_COMMAND_H
#define TOOLS_REPLAY_COMMAND_H

#include "cli/games.h"

#include <lockstep/replay.h>

extern const cli_command replay_info_command, replay_verify_command, replay_dump_command,
    replay_diff_command, replay_events_command, replay_follow_command, replay_changes_command,
    replay_report_command;

#define REPLAY_FILE_OPTION(path)                                                                   \
    { "FILE", .help = "a replay", .text = (path), .required = true }
#define REPLAY_GAME_OPTION(game)                                                                   \
    { "--game", "G", CLI_GAME_HELP, .text = (game), .required = true }

#endif
