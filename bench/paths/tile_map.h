#ifndef BENCH_PATHS_TILE_MAP_H
#define BENCH_PATHS_TILE_MAP_H

#include <lockstep/rts.h>

typedef struct tile_map {
    int32_t width, height;
    uint8_t *tiles; /* row by row: a cost, or LS_TILE_WALL */
} tile_map;

static inline bool tile_map_is_open(const tile_map *map, int64_t x, int64_t y) {
    return x >= 0 && y >= 0 && x < map->width && y < map->height &&
           map->tiles[y * map->width + x] != LS_TILE_WALL;
}

#endif
