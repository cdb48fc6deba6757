/* Finding the content that a stored setup names. Every source is held against the item's size and
 * check, so a wrong or damaged copy is passed over. */
#ifndef LS_REPLAY_CONTENT_H
#define LS_REPLAY_CONTENT_H

#include "replay/reader.h"

typedef struct ls_content_sources {
    const ls_content *items; /* a caller's, under any names */
    size_t count;
    const char *cache; /* a folder, or NULL */
} ls_content_sources;

/* Gives every item of a result of ls_setup_read its bytes, or else LS_ERROR_NOT_FOUND. */
ls_result ls_setup_find_content(ls_setup *setup, const ls_content_sources *sources,
                                const ls_allocator *allocator, ls_error *error);
/* The same for a replay's setup, looking first in the replay. */
ls_result ls_replay_find_content(ls_replay_reader *file, const ls_content_sources *sources,
                                 ls_error *error);
/* Whether the replay has chunks for the whole of this item of its setup. */
bool ls_replay_embeds(const ls_replay_reader *file, size_t index);

#endif
