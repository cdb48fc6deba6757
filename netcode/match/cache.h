/* Keeping content in a cache folder, which several processes may share. An item is written under a
 * temporary name, and takes its own once it is whole. It is not synced, since whoever reads it
 * checks it. */
#ifndef LS_MATCH_CACHE_H
#define LS_MATCH_CACHE_H

#include "protocol/content/stock.h"

/* Starts as zero. Must not move once it is open. */
typedef struct ls_cache {
    ls_buffer folder;
    uint64_t most_bytes;
    uint64_t writer; /* names this peer's temporary file */
    ls_logger logger;
} ls_cache;

/* Makes the folder if its parent exists. LS_ERROR_FILE unless it can then be read. */
ls_result ls_cache_open(ls_cache *cache, const ls_match_def *def, const ls_allocator *allocator,
                        uint64_t writer, ls_error *error);
void ls_cache_close(ls_cache *cache);
/* All zero if the cache is not open. */
ls_cache_hooks ls_cache_hooks_of(ls_cache *cache);

#endif
