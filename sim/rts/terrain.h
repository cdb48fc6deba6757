#ifndef LS_RTS_TERRAIN_H
#define LS_RTS_TERRAIN_H

#include <lockstep/rts.h>

enum {
    LS_TERRAIN_EDITS = 16
};

/* The costs and the heights, each a byte a tile. */
extern const ls_region ls_tiles_region, ls_heights_region;

/* The bytes of such a region; NULL if the world lacks it. */
const uint8_t *ls_tile_bytes(const ls_world *world, const ls_region *region);
/* One of them; zero if there is none under the point. */
uint8_t ls_tile_byte_at(const ls_world *world, const ls_region *region, ls_vec2 point);

/* The part of a rectangle that is on a map of that size; all zero if there is none. */
ls_rect ls_rect_clip(ls_rect rect, int32_t width, int32_t height);
/* Sets tiles in such a region, if the world has it, and counts that as a change of terrain. */
void ls_terrain_edit(ls_world *world, const ls_region *region, ls_rect rect, uint8_t value);

/* In `init`: from now on the world remembers where its last few changes were. */
ls_result ls_terrain_keep_edits(ls_world *world);
/* Writes where the terrain has changed since ls_terrain.changes was `since`, newest first, and
 * returns the count. If that is too long ago, it gives the whole map. */
uint32_t ls_terrain_edits_since(const ls_world *world, uint32_t since,
                                ls_rect edits[LS_TERRAIN_EDITS]);

static inline bool ls_rect_holds(ls_rect rect, int32_t x, int32_t y) {
    return x >= rect.x && y >= rect.y && (int64_t)x - rect.x < rect.width &&
           (int64_t)y - rect.y < rect.height;
}

static inline bool ls_tile_is_on_map(const ls_terrain *terrain, int32_t x, int32_t y) {
    return (uint32_t)x < (uint32_t)terrain->width && (uint32_t)y < (uint32_t)terrain->height;
}

static inline uint8_t ls_tile_cost(const ls_terrain *terrain, int32_t x, int32_t y) {
    return ls_tile_is_on_map(terrain, x, y) ? terrain->tiles[y * terrain->width + x] : LS_TILE_WALL;
}

/* Zero off the map, or if `bytes` is NULL. */
static inline uint8_t ls_tile_byte(const ls_terrain *terrain, const uint8_t *bytes, int32_t x,
                                   int32_t y) {
    return bytes != NULL && ls_tile_is_on_map(terrain, x, y) ? bytes[y * terrain->width + x] : 0;
}

static inline bool ls_tile_is_open(const ls_terrain *terrain, int32_t x, int32_t y) {
    return ls_tile_cost(terrain, x, y) <= LS_MAX_TILE_COST;
}

static inline bool ls_same_tile(ls_vec2 a, ls_vec2 b) {
    return ((a.x ^ b.x) | (a.y ^ b.y)) >> 16 == 0;
}

#endif
