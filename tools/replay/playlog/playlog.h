/* Converts between Akashic's dumped playlogs and replays; see docs/playlogs.md. */
#ifndef TOOLS_PLAYLOG_PLAYLOG_H
#define TOOLS_PLAYLOG_PLAYLOG_H

#include "replay/reader.h"

/* Appends a replay to `to`. `missing_frames`, which may be NULL, is set to how many frames at the
 * start the dump lacks, and the replay plays as empty. */
ls_result playlog_import(ls_bytes dump, ls_buffer *to, int64_t *missing_frames, ls_error *error);
/* The caller checks the file for errors. */
ls_result playlog_export(ls_replay_reader *replay, FILE *to, ls_error *error);

#endif
