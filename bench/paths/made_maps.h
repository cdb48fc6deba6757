/* Maps of our own, the same on every run. */
#ifndef BENCH_PATHS_MADE_MAPS_H
#define BENCH_PATHS_MADE_MAPS_H

#include "base/bytes.h"
#include "paths/tile_map.h"

typedef enum map_style {
    MAP_LAKES,  /* large obstacles with ragged shores */
    MAP_CLIFFS, /* plateaus inside thin ragged walls, with ramps, among such lakes */
    MAP_TOWNS,  /* clusters of buildings among such lakes */
    MAP_MARSHES /* lakes whose surroundings are slow to cross */
} map_style;

/* The caller frees the tiles, which are NULL without memory. */
tile_map make_map(map_style style, int32_t side);
/* Appends map_query values whose lengths are spread evenly. False without memory. */
bool make_queries(const tile_map *map, ls_buffer *queries);

#endif
