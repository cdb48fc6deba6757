/* A save, or any turn of a replay, as the start of a new match. */
#ifndef LS_SAVE_RESUME_H
#define LS_SAVE_RESUME_H

#include "replay/save.h"

/* As ls_save_read_replay, for either kind of file. A save holds one count of turns. */
ls_result ls_save_read(const ls_replay_def *def, int64_t turns, const ls_allocator *allocator,
                       ls_save *save, ls_error *error);

#endif
