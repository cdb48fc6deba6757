/* A replay's events in order, for any build of its game: the recorded checksums are not used. */
#ifndef LS_TRACE_RECORDED_H
#define LS_TRACE_RECORDED_H

#include "replay/content.h"

#include <lockstep/trace.h>

typedef struct ls_recorded {
    ls_replay_reader file;
    size_t next_chunk;
    int64_t turns;
    ls_run run;
    ls_buffer payload;
} ls_recorded;

/* What takes a timeline on: a turn, or a jump over turns that the recording peer never ran. */
typedef struct ls_move {
    bool is_jump;
    ls_bytes bytes; /* the turn's events, or a snapshot */
} ls_move;

static inline ls_content_sources ls_trace_content(const ls_trace_def *def) {
    return (ls_content_sources){def->content, def->content_count, def->content_cache};
}

/* Opens `def->replay_path`, and finds its content. LS_ERROR_OTHER_GAME if its game has another name
 * than `game`. `def` must outlast it. Close it even if this fails. */
ls_result ls_recorded_open(ls_recorded *recorded, const ls_trace_def *def, const ls_game *game,
                           ls_error *error);
void ls_recorded_close(ls_recorded *recorded);

/* The move is valid until the next call. LS_FINISHED if there is none left. */
ls_result ls_recorded_next(ls_recorded *recorded, ls_move *move, ls_error *error);

#endif
