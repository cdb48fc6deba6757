#include "rts/nav/cache.h"

#include "base/memory.h"
#include "rts/nav/ground.h"
#include "rts/terrain.h"

enum {
    STALE_CELLS = 1,
    STALE_GRAPH = 2
};

/* Movers with the same key can go to the same places. */
typedef struct {
    uint8_t size, move_class, team;
    bool avoids;
} layer_key;

struct ls_cached_layer {
    ls_cached_layer *next;
    layer_key key;
    uint8_t any_stale;
    uint8_t *stale; /* by sector */
    size_t size;
    ls_layer layer;
    ls_graph graph;
    ls_rect avoided[LS_MAX_AVOIDED];
    bool admits[UINT8_MAX + 1]; /* by ground */
};

bool ls_layer_cache_open(ls_layer_cache *cache, const ls_world *world,
                         const ls_allocator *allocator) {
    ls_terrain terrain = ls_terrain_read(world);
    *cache = (ls_layer_cache){.allocator = allocator,
                              .width = terrain.width,
                              .height = terrain.height,
                              .scratch = {.allocator = allocator}};
    return ls_mirror_open(&cache->tiles, world, &ls_tiles_region, cache->width, cache->height) &&
           ls_mirror_open(&cache->grounds, world, &ls_ground_region, cache->width, cache->height);
}

static int32_t sector_count(const ls_graph *graph) {
    return graph->columns * graph->rows;
}

void ls_layer_cache_free(ls_layer_cache *cache) {
    while (cache->first != NULL) {
        ls_cached_layer *cached = cache->first;
        cache->first = cached->next;
        for (int32_t i = 0; i < sector_count(&cached->graph); i++) {
            ls_sector_drop(cached->graph.entries[i].sector, cache->allocator);
        }
        ls_buffer_free(&cached->graph.regions);
        ls_release(cache->allocator, cached, cached->size);
    }
    ls_mirror_free(&cache->tiles, cache->allocator);
    ls_mirror_free(&cache->grounds, cache->allocator);
    ls_buffer_free(&cache->scratch);
}

static void mark_layer(ls_cached_layer *cached, ls_rect tiles) {
    if (tiles.width == 0) {
        return;
    }
    /* A tile is under `size` cells each way, and a sector's first line is also its neighbour's. */
    int32_t left = ls_fix_max(tiles.x - cached->layer.size, 0) >> LS_SECTOR_SHIFT;
    int32_t top = ls_fix_max(tiles.y - cached->layer.size, 0) >> LS_SECTOR_SHIFT;
    for (int32_t y = top; y <= (tiles.y + tiles.height - 1) >> LS_SECTOR_SHIFT; y++) {
        for (int32_t x = left; x <= (tiles.x + tiles.width - 1) >> LS_SECTOR_SHIFT; x++) {
            cached->stale[y * cached->graph.columns + x] = STALE_CELLS | STALE_GRAPH;
        }
    }
    cached->any_stale = STALE_CELLS | STALE_GRAPH;
}

static void mark_layers(void *context, ls_rect tiles) {
    const ls_layer_cache *cache = context;
    for (ls_cached_layer *cached = cache->first; cached != NULL; cached = cached->next) {
        if (cached->key.move_class != LS_CLASS_AIR) {
            mark_layer(cached, tiles);
        }
    }
}

void ls_layer_cache_follow(ls_layer_cache *cache, const ls_world *world) {
    ls_mirror_follow(&cache->tiles, world, mark_layers, cache);
    ls_mirror_follow(&cache->grounds, world, mark_layers, cache);
}

/* Leaves out kinds of ground and gates that the map does not have, so that fewer layers are made.
 */
static layer_key key_of(const ls_layer_cache *cache, ls_mover mover, bool avoids) {
    layer_key key = {(uint8_t)ls_size_of_radius(mover.radius), LS_CLASS_AIR, LS_MAX_TEAMS, avoids};
    if ((mover.move_class & LS_CLASS_AIR) != 0) {
        return key;
    }
    uint8_t present = LS_CLASS_LAND;
    for (int32_t ground = 1; ground <= LS_MAX_GROUND; ground++) {
        present |= (uint8_t)((cache->grounds.counts[ground] != 0) << ground);
    }
    key.move_class = mover.move_class == 0 ? LS_CLASS_LAND : mover.move_class & present;
    if ((key.move_class & LS_CLASS_LAND) != 0 && mover.team < LS_MAX_TEAMS &&
        cache->grounds.counts[LS_GROUND_GATE(mover.team)] != 0) {
        key.team = mover.team;
    }
    return key;
}

static ls_cached_layer *add_layer(ls_layer_cache *cache, layer_key key) {
    int32_t columns = ls_sectors_across(cache->width);
    int32_t rows = ls_sectors_across(cache->height);
    size_t sectors = (size_t)columns * (size_t)rows;
    size_t row_stride = (size_t)columns * LS_SECTOR_SIZE / 8 + sizeof(uint64_t);
    size_t column_stride = (size_t)rows * LS_SECTOR_SIZE / 8 + sizeof(uint64_t);
    size_t row_bytes = row_stride * ((size_t)rows * LS_SECTOR_SIZE + 1);
    size_t column_bytes = column_stride * ((size_t)columns * LS_SECTOR_SIZE + 1);
    size_t size =
        sizeof(ls_cached_layer) + sectors * (sizeof(ls_graph_entry) + 1) + row_bytes + column_bytes;
    ls_cached_layer *cached = ls_allocate(cache->allocator, size);
    if (cached == NULL) {
        return NULL;
    }
    ls_graph_entry *entries = (void *)(cached + 1);
    uint8_t *bits = (void *)(entries + sectors);
    *cached = (ls_cached_layer){.next = cache->first,
                                .key = key,
                                .stale = bits + row_bytes + column_bytes,
                                .size = size,
                                .layer = {.width = cache->width,
                                          .height = cache->height,
                                          .size = key.size,
                                          .rows = {bits, row_stride},
                                          .columns = {bits + row_bytes, column_stride}},
                                .graph = {.layer = &cached->layer,
                                          .columns = columns,
                                          .rows = rows,
                                          .entries = entries,
                                          .regions = {.allocator = cache->allocator}}};
    /* A cell costs what the tile under its centre does, or right of and below it. No cell of too
     * small a map is open. */
    if (key.move_class != LS_CLASS_AIR && key.size <= ls_fix_min(cache->width, cache->height)) {
        cached->layer.costs = cache->tiles.bytes + (ptrdiff_t)(key.size / 2) * (cache->width + 1);
    }
    for (size_t ground = 0; ground < LS_COUNT(cached->admits); ground++) {
        cached->admits[ground] = ls_ground_admits((uint8_t)ground, key.move_class, key.team);
    }
    mark_layer(cached, (ls_rect){0, 0, cache->width, cache->height});
    cache->first = cached;
    return cached;
}

static ls_cached_layer *find_layer(ls_layer_cache *cache, layer_key key) {
    for (ls_cached_layer *cached = cache->first; cached != NULL; cached = cached->next) {
        if (memcmp(&cached->key, &key, sizeof key) == 0) {
            return cached;
        }
    }
    return add_layer(cache, key);
}

static uint64_t low_bits(int32_t count) {
    return (UINT64_C(1) << ls_fix_clamp(count, 0, 63)) - 1;
}

/* A bit for each tile that may be entered, for as far as a sector's cells cover from `start`. */
static uint64_t open_tiles(const ls_layer_cache *cache, const ls_cached_layer *cached,
                           ls_cell start) {
    if (start.y >= cache->height) {
        return 0;
    }
    int32_t count = ls_fix_min(LS_SECTOR_SIZE + cached->layer.size - 1, cache->width - start.x);
    uint64_t bits = low_bits(count);
    if (cached->key.move_class != LS_CLASS_AIR) {
        const uint8_t *tiles = &cache->tiles.bytes[start.y * cache->width + start.x];
        const uint8_t *grounds = &cache->grounds.bytes[start.y * cache->width + start.x];
        bits = 0;
        for (int32_t i = count - 1; i >= 0; i--) {
            bits = 2 * bits + ((tiles[i] <= LS_MAX_TILE_COST) & cached->admits[grounds[i]]);
        }
    }
    for (size_t i = 0; cached->key.avoids && i < LS_MAX_AVOIDED; i++) {
        ls_rect rect = cached->avoided[i];
        if (ls_rect_holds(rect, rect.x, start.y)) {
            bits &= low_bits(rect.x - start.x) | ~low_bits(rect.x + rect.width - start.x);
        }
    }
    return bits;
}

static void write_block(const ls_bitmap *bitmap, int32_t line, int32_t first,
                        const uint32_t block[LS_SECTOR_SIZE]) {
    for (int32_t i = 0; i < LS_SECTOR_SIZE; i++) {
        memcpy(bitmap->bytes + (size_t)(line + i) * bitmap->stride + first / 8, &block[i],
               sizeof *block);
    }
}

/* Swaps the two off-diagonal quarters of the block, then of each quarter, and so on. */
static void transpose(uint32_t block[LS_SECTOR_SIZE]) {
    uint32_t mask = 0xffff;
    for (int32_t half = LS_SECTOR_SIZE / 2; half > 0; half /= 2, mask ^= mask << half) {
        for (int32_t i = 0; i < LS_SECTOR_SIZE; i = (i + half + 1) & ~half) {
            uint32_t differ = (block[i] >> half ^ block[i + half]) & mask;
            block[i] ^= differ << half;
            block[i + half] ^= differ;
        }
    }
}

static void redo_cells(const ls_layer_cache *cache, ls_cached_layer *cached, ls_cell origin) {
    int32_t size = cached->layer.size;
    uint32_t block[LS_SECTOR_SIZE];
    memset(block, 0xff, sizeof block);
    for (int32_t row = 0; row < LS_SECTOR_SIZE + size - 1; row++) {
        uint64_t bits = open_tiles(cache, cached, (ls_cell){origin.x, origin.y + row});
        for (int32_t i = 1; i < size; i++) {
            bits &= bits >> 1;
        }
        for (int32_t y = ls_fix_max(row - size + 1, 0); y <= row && y < LS_SECTOR_SIZE; y++) {
            block[y] &= (uint32_t)bits;
        }
    }
    write_block(&cached->layer.rows, origin.y, origin.x, block);
    transpose(block);
    write_block(&cached->layer.columns, origin.x, origin.y, block);
}

static ls_cell origin_of(const ls_graph *graph, int32_t sector) {
    return (ls_cell){sector % graph->columns * LS_SECTOR_SIZE,
                     sector / graph->columns * LS_SECTOR_SIZE};
}

static void refresh_cells(const ls_layer_cache *cache, ls_cached_layer *cached) {
    if ((cached->any_stale & STALE_CELLS) == 0) {
        return;
    }
    for (int32_t i = 0; i < sector_count(&cached->graph); i++) {
        if ((cached->stale[i] & STALE_CELLS) != 0) {
            redo_cells(cache, cached, origin_of(&cached->graph, i));
            cached->stale[i] = STALE_GRAPH;
        }
    }
    cached->any_stale = STALE_GRAPH;
}

static bool has_same_cells(const ls_layer *a, const ls_layer *b, ls_cell origin) {
    bool same = a->costs == b->costs;
    for (int32_t y = origin.y; same && y <= origin.y + LS_SECTOR_SIZE; y++) {
        same = ls_sector_line(&a->rows, y, origin.x) == ls_sector_line(&b->rows, y, origin.x);
    }
    return same;
}

/* Most sectors are the same for every team, so a layer first looks for one that it can share. */
static ls_sector *obtain_sector(ls_layer_cache *cache, const ls_cached_layer *cached,
                                int32_t index) {
    ls_cell origin = origin_of(&cached->graph, index);
    for (const ls_cached_layer *other = cache->first; other != NULL; other = other->next) {
        if (other->stale[index] == 0 && has_same_cells(&cached->layer, &other->layer, origin)) {
            ls_sector *shared = other->graph.entries[index].sector;
            shared->references++;
            return shared;
        }
    }
    cache->sectors_built++;
    return ls_sector_build(&cached->layer, origin, &cache->scratch);
}

static bool refresh_graph(ls_layer_cache *cache, ls_cached_layer *cached) {
    if (cached->any_stale == 0) {
        return true;
    }
    refresh_cells(cache, cached);
    for (int32_t i = 0; i < sector_count(&cached->graph); i++) {
        if (cached->stale[i] != 0) {
            ls_graph_entry *entry = &cached->graph.entries[i];
            ls_sector_drop(entry->sector, cache->allocator);
            entry->sector = obtain_sector(cache, cached, i);
            if (entry->sector == NULL) {
                return false;
            }
            cached->stale[i] = 0;
        }
    }
    if (!ls_graph_join(&cached->graph)) {
        return false;
    }
    cached->any_stale = 0;
    return true;
}

const ls_layer *ls_layer_cache_layer(ls_layer_cache *cache, ls_mover mover) {
    ls_cached_layer *cached = find_layer(cache, key_of(cache, mover, false));
    if (cached == NULL) {
        return NULL;
    }
    refresh_cells(cache, cached);
    return &cached->layer;
}

const ls_graph *ls_layer_cache_graph(ls_layer_cache *cache, ls_mover mover, const ls_rect *avoid,
                                     uint32_t avoid_count) {
    ls_cached_layer *cached = find_layer(cache, key_of(cache, mover, avoid_count > 0));
    if (cached == NULL) {
        return NULL;
    }
    for (uint32_t i = 0; avoid_count > 0 && i < LS_MAX_AVOIDED; i++) {
        ls_rect rect =
            i < avoid_count ? ls_rect_clip(avoid[i], cache->width, cache->height) : (ls_rect){0};
        if (memcmp(&rect, &cached->avoided[i], sizeof rect) != 0) {
            mark_layer(cached, cached->avoided[i]);
            mark_layer(cached, rect);
            cached->avoided[i] = rect;
        }
    }
    return refresh_graph(cache, cached) ? &cached->graph : NULL;
}
