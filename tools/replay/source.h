/* A replay or a save that is being inspected. Damage, or a turn that the game does not reproduce,
 * is added to the problems, and reading goes on wherever it can. */
#ifndef TOOLS_REPLAY_SOURCE_H
#define TOOLS_REPLAY_SOURCE_H

#include "cli/content.h"
#include "problems.h"
#include "replay/note.h"
#include "replay/reader.h"

#include <lockstep/replay.h>
#include <lockstep/save.h>

/* Must not move once it is open. */
typedef struct source {
    /* The caller fills in `def.path`, and `game_name` or `def.game` unless it needs no world. */
    ls_replay_def def;
    const char *game_name;
    bool takes_saves;
    cli_content content;

    problem_list problems;
    const ls_setup *setup;
    ls_replay_reader file;
    int64_t size; /* of the file, which `file` has less of if its index breaks off */
    ls_buffer bytes;
    ls_replay *replay; /* NULL without a game */
    bool is_stuck;     /* no later world can be had */

    ls_save_file *save; /* instead of `file` and `replay` */
    ls_timeline *loaded;
} source;

/* Gives --content and --cache, for `more` in a table of options. */
const cli_option *source_options(source *from);
/* Loads `def.game`, if `game_name` is set. False after printing why not. */
bool source_load_game(source *from);
/* False after printing why nothing can be read. Close it in either case. */
bool source_open(source *from);
/* Returns `status`, or CLI_FAILED in place of CLI_OK if there were problems. */
int source_close(source *from, int status);

/* A save's world: as the game loads it, or as it is stored if there is none. NULL with a problem.
 */
const ls_world *source_saved_world(source *from);

/* The rest need a replay and its game. */

const ls_world *source_world(const source *from);
int64_t source_position(const source *from);
/* Sets `ending` only if the match is over at the present position. */
void source_find_ending(const source *from, ls_note *ending);
/* Goes forwards to this position, or the next after it that can be had. False if there is none. */
bool source_reach(source *from, int64_t turns);
/* The same to a later position, by running every turn. */
bool source_play_to(source *from, int64_t turns);
/* Goes to exactly this position, or prints why not. A negative one is the last that can be had. */
bool source_go_to(source *from, int64_t turns);

#endif
