/* Any turn of a replay as the start of a new match. */
#ifndef LS_REPLAY_SAVE_H
#define LS_REPLAY_SAVE_H

#include "base/bytes.h"

#include <lockstep/replay.h>

#define LS_SAVE_AT_END INT64_MAX

typedef struct ls_save {
    ls_setup *setup;
    int64_t turns;      /* as asked, or the last count before it at which the game could save */
    uint64_t checksum;  /* at that count */
    ls_buffer snapshot; /* for ls_timeline_load, on a timeline made from `setup` */
    ls_buffer roster;   /* the one in force at that count; empty if none was recorded */
    const ls_allocator *allocator;
} ls_save;

/* `def` is at the library's own sizes. `allocator` must outlive the save. A count that the replay
 * does not hold is LS_ERROR_NOT_FOUND, and one at which the match was over LS_ERROR_STATE. After a
 * failure there is nothing to free. */
ls_result ls_save_read_replay(const ls_replay_def *def, int64_t turns,
                              const ls_allocator *allocator, ls_save *save, ls_error *error);
void ls_save_free(ls_save *save);

#endif
