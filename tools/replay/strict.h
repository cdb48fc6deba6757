/* Opening and moving a replay for `verify` and `diff`, which accept no mismatch. */
#ifndef TOOLS_REPLAY_STRICT_H
#define TOOLS_REPLAY_STRICT_H

#include "replay/content.h"

#include <lockstep/replay.h>

/* Warnings, and that the file is cut short, go to stderr. An error names the file. */
ls_replay *strict_open(ls_replay_def def, const ls_content_sources *content, ls_error *error);
/* Like a seek, but fails unless it gets to exactly that position. */
ls_result strict_go_to(ls_replay *replay, int64_t turns, ls_error *error);

#endif
