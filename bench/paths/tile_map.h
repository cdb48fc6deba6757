#ifndef BENCH_PATHS_TILE_MAP_H
#define BENCH_PATHS_TILE_MAP_H

#include <lockstep/rts.h>

typedef struct tile_map {
    int32_t width, height;
    uint8_t *tiles; /* row by row: a cost, or LS_TILE_WALL */
} tile_map;

/* A walk between two tiles, and the time of the quickest one on the grid. */
typedef struct map_query {
    int32_t from_x, from_y, to_x, to_y;
    double optimum;
} map_query;

static inline ls_vec2 tile_middle(int32_t x, int32_t y) {
    ls_vec2 middle = {x * LS_FIX_ONE + LS_FIX_HALF, y * LS_FIX_ONE + LS_FIX_HALF};
    return middle;
}

static inline bool tile_map_is_open(const tile_map *map, int64_t x, int64_t y) {
    return x >= 0 && y >= 0 && x < map->width && y < map->height &&
           map->tiles[y * map->width + x] != LS_TILE_WALL;
}

#endif
