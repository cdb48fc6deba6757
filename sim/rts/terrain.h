#ifndef LS_RTS_TERRAIN_H
#define LS_RTS_TERRAIN_H

#include <lockstep/rts.h>

static inline bool ls_tile_is_on_map(const ls_terrain *terrain, int32_t x, int32_t y) {
    return (uint32_t)x < (uint32_t)terrain->width && (uint32_t)y < (uint32_t)terrain->height;
}

static inline uint8_t ls_tile_cost(const ls_terrain *terrain, int32_t x, int32_t y) {
    return ls_tile_is_on_map(terrain, x, y) ? terrain->tiles[y * terrain->width + x] : LS_TILE_WALL;
}

static inline bool ls_tile_is_open(const ls_terrain *terrain, int32_t x, int32_t y) {
    return ls_tile_cost(terrain, x, y) <= LS_MAX_TILE_COST;
}

static inline bool ls_same_tile(ls_vec2 a, ls_vec2 b) {
    return ((a.x ^ b.x) | (a.y ^ b.y)) >> 16 == 0;
}

#endif
