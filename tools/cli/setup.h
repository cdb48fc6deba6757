/* The options that shape a match between a game's bots. */
#ifndef CLI_SETUP_H
#define CLI_SETUP_H

#include "cli/content.h"

#include <lockstep/game.h>

/* Must not move after cli_setup_options. */
typedef struct cli_setup {
    int64_t players, seed, turn_rate;
    const char *settings, *settings_path;
    bool given; /* any of those */
    cli_content content;
    cli_option options[7];
    ls_buffer settings_bytes;
    ls_seat seats[LS_MAX_MATCH_PLAYERS];
    ls_setup made;
} cli_setup;

/* Sets the defaults, and gives a table for `more`. */
const cli_option *cli_setup_options(cli_setup *setup);
/* After parsing: reads the files, and fills `made`. Each player is a team of its own. */
ls_result cli_setup_make(cli_setup *setup, int64_t turns, ls_error *error);
void cli_setup_free(cli_setup *setup);

#endif
