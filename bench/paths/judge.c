#include "paths/judge.h"

#include <math.h>
#include <stdlib.h>

/* The tile, grown by the radius, is missed if the leg's line has all its corners on one side. */
static bool misses(ls_vec2 from, ls_vec2 to, int64_t x, int64_t y, int64_t radius) {
    int left = 0;
    int right = 0;
    for (int corner = 0; corner < 4; corner++) {
        int64_t corner_x =
            corner % 2 == 0 ? x * LS_FIX_ONE - radius : (x + 1) * LS_FIX_ONE + radius;
        int64_t corner_y =
            corner / 2 == 0 ? y * LS_FIX_ONE - radius : (y + 1) * LS_FIX_ONE + radius;
        int64_t side = ((int64_t)to.x - from.x) * (corner_y - from.y) -
                       ((int64_t)to.y - from.y) * (corner_x - from.x);
        left += side < 0;
        right += side > 0;
    }
    return (left == 0) != (right == 0);
}

bool judge_leg(const tile_map *map, ls_vec2 from, ls_vec2 to, ls_fix radius) {
    int64_t half = radius < 1 ? 1 : radius;
    int64_t left = (ls_fix_min(from.x, to.x) - half) >> 16;
    int64_t right = (ls_fix_max(from.x, to.x) + half - 1) >> 16;
    int64_t top = (ls_fix_min(from.y, to.y) - half) >> 16;
    int64_t bottom = (ls_fix_max(from.y, to.y) + half - 1) >> 16;
    if (left < 0 || top < 0 || right >= map->width || bottom >= map->height) {
        return false;
    }
    for (int64_t y = top; y <= bottom; y++) {
        for (int64_t x = left; x <= right; x++) {
            if (!tile_map_is_open(map, x, y) && !misses(from, to, x, y, half)) {
                return false;
            }
        }
    }
    return true;
}

double judge_leg_time(const tile_map *map, ls_vec2 from, ls_vec2 to) {
    double across = ls_fix_to_double(to.x - from.x);
    double down = ls_fix_to_double(to.y - from.y);
    double length = hypot(across, down);
    int samples = 1 + (int)(length * 8);
    double sum = 0;
    for (int i = 0; i < samples; i++) {
        int x = (int)(ls_fix_to_double(from.x) + across * (i + 0.5) / samples);
        int y = (int)(ls_fix_to_double(from.y) + down * (i + 0.5) / samples);
        sum += map->tiles[y * map->width + x] + 1;
    }
    return length * sum / samples;
}

/* A wave over the grid that takes a tile up again whenever it finds a quicker way to it. */
typedef struct {
    const tile_map *map;
    int32_t size;
    double *times;
    bool *fits, *waiting;
    int32_t *queue; /* a ring */
    size_t added;
} wave;

static size_t tile_count(const tile_map *map) {
    return (size_t)map->width * (size_t)map->height;
}

static bool fits(const wave *all, int32_t x, int32_t y) {
    return tile_map_is_open(all->map, x, y) && all->fits[y * all->map->width + x];
}

static void arrive(wave *all, int32_t x, int32_t y, double time) {
    int32_t tile = y * all->map->width + x;
    if (time < all->times[tile] - 1e-9) {
        all->times[tile] = time;
        if (!all->waiting[tile]) {
            all->waiting[tile] = true;
            all->queue[all->added++ % tile_count(all->map)] = tile;
        }
    }
}

static double slowness(const wave *all, int32_t x, int32_t y) {
    int32_t under_centre = (y + all->size / 2) * all->map->width + x + all->size / 2;
    return all->map->tiles[under_centre] + 1;
}

static void leave(wave *all, int32_t tile) {
    int32_t x = tile % all->map->width;
    int32_t y = tile / all->map->width;
    all->waiting[tile] = false;
    for (int32_t next_y = y - 1; next_y <= y + 1; next_y++) {
        for (int32_t next_x = x - 1; next_x <= x + 1; next_x++) {
            if (fits(all, next_x, next_y) && fits(all, next_x, y) && fits(all, x, next_y)) {
                double length = next_x != x && next_y != y ? sqrt(2) : 1;
                arrive(all, next_x, next_y,
                       all->times[tile] +
                           length * (slowness(all, x, y) + slowness(all, next_x, next_y)) / 2);
            }
        }
    }
}

static void spread(wave *all, int32_t x, int32_t y) {
    const tile_map *map = all->map;
    for (int32_t tile = 0; tile < map->width * map->height; tile++) {
        all->times[tile] = INFINITY;
        all->fits[tile] = true;
        for (int32_t i = 0; i < all->size * all->size; i++) {
            all->fits[tile] &= tile_map_is_open(map, tile % map->width + i % all->size,
                                                tile / map->width + i / all->size);
        }
    }
    if (fits(all, x, y)) {
        arrive(all, x, y, 0);
    }
    for (size_t taken = 0; taken < all->added; taken++) {
        leave(all, all->queue[taken % tile_count(map)]);
    }
}

double *judge_grid_times(const tile_map *map, int32_t size, int32_t x, int32_t y) {
    size_t count = tile_count(map);
    wave all = {.map = map,
                .size = size,
                .times = calloc(count, sizeof(double)),
                .fits = calloc(count, sizeof(bool)),
                .waiting = calloc(count, sizeof(bool)),
                .queue = calloc(count, sizeof(int32_t))};
    if (all.times != NULL && all.fits != NULL && all.waiting != NULL && all.queue != NULL) {
        spread(&all, x, y);
    } else {
        free(all.times);
        all.times = NULL;
    }
    free(all.fits);
    free(all.waiting);
    free(all.queue);
    return all.times;
}
