#include "rts/nav/room.h"

#include "rts/terrain.h"

enum {
    REACH = 32,
    SIDE = 2 * REACH + 1,
    TILES_IN_A_STEP = 4 /* of work */
};

/* A flood over the open tiles near a point, and those of one rectangle. */
typedef struct {
    const ls_layer *layer, *tiles;
    ls_vec2 point;
    ls_rect crossed;
    uint16_t queue[SIDE * SIDE];
    bool seen[SIDE * SIDE];
    uint32_t count;
} flood;

static ls_cell tile_of(const flood *all, int32_t x, int32_t y) {
    return (ls_cell){(all->point.x >> 16) + x - REACH, (all->point.y >> 16) + y - REACH};
}

static void enter(flood *all, int32_t x, int32_t y) {
    ls_cell tile = tile_of(all, x, y);
    if ((uint32_t)x < SIDE && (uint32_t)y < SIDE && !all->seen[y * SIDE + x] &&
        (ls_cell_is_open(all->tiles, tile) || ls_rect_holds(all->crossed, tile.x, tile.y))) {
        all->seen[y * SIDE + x] = true;
        all->queue[all->count++] = (uint16_t)(y * SIDE + x);
    }
}

/* The flood spreads as a diamond, so it goes on for a while after its first find. */
static bool spread(flood *all, ls_cell *found) {
    int64_t best = INT64_MAX;
    int32_t last_ring = INT32_MAX;
    memset(all->seen, 0, sizeof all->seen);
    all->count = 0;
    enter(all, REACH, REACH);
    uint32_t next = 0;
    for (int32_t ring = 0; ring <= last_ring && next < all->count; ring++) {
        for (uint32_t end = all->count; next < end; next++) {
            int32_t x = all->queue[next] % SIDE;
            int32_t y = all->queue[next] / SIDE;
            ls_cell cell = tile_of(all, x - all->layer->size / 2, y - all->layer->size / 2);
            int64_t distance =
                ls_vec2_distance_squared(ls_cell_centre(all->layer, cell), all->point).raw;
            if (distance < best && ls_cell_is_open(all->layer, cell)) {
                best = distance;
                *found = cell;
                last_ring = ls_fix_min(last_ring, ring + ring / 2 + 2);
            }
            enter(all, x - 1, y);
            enter(all, x + 1, y);
            enter(all, x, y - 1);
            enter(all, x, y + 1);
        }
    }
    return best != INT64_MAX;
}

/* The newest edit that covers the tile, if the world still remembers one. */
static ls_rect edit_over(const ls_world *world, int32_t x, int32_t y) {
    ls_rect edits[LS_TERRAIN_EDITS];
    uint32_t count =
        ls_terrain_edits_since(world, ls_terrain_read(world).changes - LS_TERRAIN_EDITS, edits);
    for (uint32_t i = 0; i < count; i++) {
        if (ls_rect_holds(edits[i], x, y)) {
            return edits[i];
        }
    }
    return (ls_rect){0};
}

bool ls_room_find(const ls_world *world, const ls_layer *layer, const ls_layer *tiles,
                  ls_vec2 point, ls_cell *found, uint32_t *work) {
    flood all;
    all.layer = layer;
    all.tiles = tiles;
    all.point = (ls_vec2){ls_fix_clamp(point.x, 0, layer->width * LS_FIX_ONE - 1),
                          ls_fix_clamp(point.y, 0, layer->height * LS_FIX_ONE - 1)};
    ls_cell tile = tile_of(&all, REACH, REACH);
    all.crossed = ls_cell_is_open(tiles, tile) ? (ls_rect){0} : edit_over(world, tile.x, tile.y);
    bool any = spread(&all, found);
    *work += all.count / TILES_IN_A_STEP;
    if (!any) {
        all.crossed = (ls_rect){0, 0, layer->width, layer->height};
        any = spread(&all, found);
        *work += all.count / TILES_IN_A_STEP;
    }
    return any;
}
