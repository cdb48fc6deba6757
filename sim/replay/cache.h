/* Reading a cache folder, which holds each item of content in a file named by its hash. The item's
 * own name, which a peer chose, plays no part. Whoever reads a file must check its bytes. */
#ifndef LS_REPLAY_CACHE_H
#define LS_REPLAY_CACHE_H

#include "timeline/content.h"

#define LS_CACHE_SUFFIX ".lsc"

enum {
    LS_LONGEST_CACHE_FOLDER = 3900
};

typedef struct ls_cache_path {
    char text[LS_LONGEST_CACHE_FOLDER + 128];
} ls_cache_path;

/* FOLDER/HASH.lsc. Empty if the folder's name is too long. */
ls_cache_path ls_cache_path_of(const char *folder, const ls_content *item);
/* Whether there is a file of the item's hash and size. */
bool ls_cache_has(const char *folder, const ls_content *item);
bool ls_cache_read(const char *folder, const ls_content *item, size_t offset, uint8_t *to,
                   size_t size);

#endif
