/* The layers and graphs that have been asked for. An edit only marks their sectors as stale; each
 * is redone when its layer is next wanted. */
#ifndef LS_RTS_NAV_CACHE_H
#define LS_RTS_NAV_CACHE_H

#include "rts/nav/graph.h"
#include "rts/nav/mirror.h"

typedef struct ls_cached_layer ls_cached_layer;

typedef struct ls_layer_cache {
    const ls_allocator *allocator;
    int32_t width, height;
    ls_mirror tiles, grounds;
    ls_cached_layer *first;
    ls_buffer scratch;
    uint64_t sectors_built; /* for tests and benchmarks */
} ls_layer_cache;

/* `allocator` is kept. False without memory; free it even then. */
bool ls_layer_cache_open(ls_layer_cache *cache, const ls_world *world,
                         const ls_allocator *allocator);
void ls_layer_cache_free(ls_layer_cache *cache);
/* Notices how the world's terrain differs from when it last looked. */
void ls_layer_cache_follow(ls_layer_cache *cache, const ls_world *world);

/* These give NULL without memory. The radius and the count are within bounds. */
const ls_layer *ls_layer_cache_layer(ls_layer_cache *cache, ls_mover mover);
const ls_graph *ls_layer_cache_graph(ls_layer_cache *cache, ls_mover mover, const ls_rect *avoid,
                                     uint32_t avoid_count);

#endif
