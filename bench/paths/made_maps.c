#include "paths/made_maps.h"

#include "paths/judge.h"

#include <math.h>
#include <stdlib.h>

enum {
    STARTS = 20,
    GOALS = 50, /* for each start */
    TRIES = 20000
};

static int32_t draw(uint32_t layer, int32_t x, int32_t y) {
    uint32_t bits = (layer * 0x9e3779b1U + (uint32_t)x) * 0x85ebca6bU + (uint32_t)y * 0x27d4eb2fU;
    bits = (bits ^ bits >> 15) * 0xc2b2ae35U;
    return (int32_t)((bits ^ bits >> 13) * 0x165667b1U >> 22);
}

/* From 0 to 1023, changing smoothly over `grain` tiles. */
static int32_t noise(uint32_t layer, int32_t grain, int32_t x, int32_t y) {
    int32_t sum = 0;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t across = corner % 2 == 0 ? grain - x % grain : x % grain;
        int32_t down = corner / 2 == 0 ? grain - y % grain : y % grain;
        sum += draw(layer, x / grain + corner % 2, y / grain + corner / 2) * across * down;
    }
    return sum / (grain * grain);
}

static int32_t relief(uint32_t layer, int32_t grain, int32_t x, int32_t y) {
    return (24 * noise(layer, grain, x, y) + 6 * noise(layer + 1, 19, x, y) +
            2 * noise(layer + 2, 3, x, y)) /
           32;
}

static bool is_cliff(int32_t x, int32_t y) {
    return (relief(4, 90, x, y) > 560) != (relief(4, 90, x + 3, y) > 560) ||
           (relief(4, 90, x, y) > 560) != (relief(4, 90, x, y + 3) > 560);
}

static bool is_building(int32_t x, int32_t y) {
    int32_t plan = draw(8, x / 8, y / 8);
    return noise(9, 70, x / 8 * 8, y / 8 * 8) > 600 && plan % 4 != 0 &&
           (uint32_t)(x % 8 - plan / 4 % 3) < 2U + (uint32_t)plan / 16 % 4 &&
           (uint32_t)(y % 8 - plan / 64 % 3) < 2U + (uint32_t)plan / 256;
}

static uint8_t make_tile(map_style style, int32_t x, int32_t y) {
    int32_t depth = relief(1, 45, x, y) - (style == MAP_LAKES ? 590 : 690);
    if (depth > 0 || (style == MAP_CLIFFS && is_cliff(x, y) && noise(7, 25, x, y) < 740) ||
        (style == MAP_TOWNS && is_building(x, y))) {
        return LS_TILE_WALL;
    }
    return style != MAP_MARSHES || depth < -130 ? 0 : depth < -60 ? 1 : 3;
}

tile_map make_map(map_style style, int32_t side) {
    tile_map map = {side, side, malloc((size_t)side * (size_t)side)};
    for (int32_t i = 0; map.tiles != NULL && i < side * side; i++) {
        map.tiles[i] = make_tile(style, i % side, i / side);
    }
    return map;
}

static void add_goals(const tile_map *map, map_query query, const double *times, ls_rng *rng,
                      ls_buffer *queries) {
    uint32_t count = (uint32_t)(map->width * map->height);
    double longest = 0;
    for (uint32_t tile = 0; tile < count; tile++) {
        longest = isfinite(times[tile]) ? fmax(longest, times[tile]) : longest;
    }
    bool taken[GOALS] = {false};
    for (int32_t i = 0; i < TRIES; i++) {
        uint32_t tile = ls_rng_below(rng, count);
        if (times[tile] > 0 && times[tile] < longest) {
            int32_t bucket = (int32_t)(times[tile] / longest * GOALS);
            query.to_x = (int32_t)tile % map->width;
            query.to_y = (int32_t)tile / map->width;
            query.optimum = times[tile];
            ls_write_bytes(queries, &query, taken[bucket] ? 0 : sizeof query);
            taken[bucket] = true;
        }
    }
}

bool make_queries(const tile_map *map, ls_buffer *queries) {
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int32_t starts = 0; starts < STARTS;) {
        map_query query = {.from_x = ls_rng_between(&rng, 0, map->width - 1)};
        query.from_y = ls_rng_between(&rng, 0, map->height - 1);
        if (tile_map_is_open(map, query.from_x, query.from_y)) {
            double *times = judge_grid_times(map, 1, query.from_x, query.from_y);
            if (times == NULL) {
                return false;
            }
            add_goals(map, query, times, &rng, queries);
            free(times);
            starts++;
        }
    }
    return !queries->failed;
}
