#include "rts/route_builder.h"

#include <string.h>

/* A mark is 0 before the wave comes, QUEUED plus the next tile's link while on its edge, and then
 * the travel time, which starts at 1. */
#define QUEUED UINT32_C(0x80000000)
#define NO_TIME UINT32_C(0x7fffffff)

enum {
    TILE_TIME = 64,
    BUCKET_TIME = 4,
    RING_WORK = 4 /* of a budget, to search a ring, for each tile of its radius */
};

_Static_assert((LS_MAX_TILE_COST + 2) * TILE_TIME < LS_WAVE_BUCKETS * BUCKET_TIME,
               "the dearest step must fit in the ring");

static size_t tile_count(const ls_terrain *terrain) {
    return (size_t)terrain->width * (size_t)terrain->height;
}

static uint32_t crossing_time(uint8_t cost) {
    return (cost + 1U) * TILE_TIME;
}

static inline void enqueue(const ls_route_builder *builder, uint32_t tile, uint32_t time) {
    ls_wave *wave = builder->wave;
    uint32_t bucket = time / BUCKET_TIME > wave->bucket ? time / BUCKET_TIME : wave->bucket;
    uint32_t *head = &wave->heads[bucket % LS_WAVE_BUCKETS];
    builder->marks[tile] = QUEUED | *head;
    *head = tile + 1;
}

void ls_route_builder_start(const ls_route_builder *builder) {
    const ls_terrain *terrain = builder->terrain;
    ls_vec2 goal = builder->goal;
    uint32_t *marks = builder->marks;
    memset(builder->wave, 0, sizeof *builder->wave);
    if (builder->searched == NULL) {
        memset(marks, 0, tile_count(terrain) * sizeof *marks);
    } else {
        /* A wall that falls behind the wave must not look like a part of the map that is cut off.
         */
        const uint8_t *tiles = terrain->tiles;
        for (size_t tile = 0, count = tile_count(terrain); tile < count; tile++) {
            marks[tile] = tiles[tile] > LS_MAX_TILE_COST ? QUEUED : 0;
        }
        *builder->searched = 0;
    }
    if (ls_terrain_at(terrain, goal) <= LS_MAX_TILE_COST) {
        enqueue(builder, (uint32_t)((goal.y >> 16) * terrain->width + (goal.x >> 16)), 0);
    }
}

static inline uint32_t time_of(uint32_t mark) {
    return mark - 1 < NO_TIME ? mark : NO_TIME;
}

/* When a straight front that passed the two neighbours at these times reaches the tile. */
static inline uint32_t arrival(uint32_t across, uint32_t down, uint32_t crossing) {
    uint32_t first = across < down ? across : down;
    uint32_t gap = (across < down ? down : across) - first;
    if (first == NO_TIME) {
        return 1;
    }
    if (gap >= crossing) {
        return first + crossing;
    }
    uint32_t root = (uint32_t)ls_fix_sqrt((ls_fix)(2 * crossing * crossing - gap * gap));
    return first + ((gap * 256 + root + 256) >> 9);
}

/* How steeply time falls towards the earlier of two opposite neighbours; negative for `before`. */
static inline int32_t slope(uint32_t time, uint32_t before, uint32_t after) {
    uint32_t earlier = before <= after ? before : after;
    int32_t fall = earlier < time ? (int32_t)((time - earlier) & NO_TIME) : 0;
    return before <= after ? -fall : fall;
}

static inline uint8_t stored_heading(const ls_route_builder *builder, ls_angle heading) {
    if (builder->searched == NULL) {
        return (uint8_t)((heading + 128) >> 8);
    }
    return (uint8_t)((heading + 256) >> 9 << 1 | (*builder->searched != 0 ? LS_FLOW_CUT_OFF : 0));
}

/* A tile is queued for the soonest that it could be reached, which is by a diagonal front. If only
 * one axis has been reached by then, it waits once more, for the time along that axis. Together
 * these stand in for moving a tile up the queue. False if it waits. */
static inline bool settle(const ls_route_builder *builder, uint32_t tile) {
    const ls_terrain *terrain = builder->terrain;
    uint32_t width = (uint32_t)terrain->width;
    uint32_t x = tile % width;
    /* Off the map, the tile stands in for its own neighbour: being queued, it has no time. */
    const uint32_t beside[4] = {x > 0 ? tile - 1 : tile, x + 1 < width ? tile + 1 : tile,
                                tile >= width ? tile - width : tile,
                                tile + width < tile_count(terrain) ? tile + width : tile};
    uint32_t *marks = builder->marks;
    uint32_t left = time_of(marks[beside[0]]);
    uint32_t right = time_of(marks[beside[1]]);
    uint32_t above = time_of(marks[beside[2]]);
    uint32_t below = time_of(marks[beside[3]]);
    uint32_t across = left < right ? left : right;
    uint32_t down = above < below ? above : below;
    uint32_t time = arrival(across, down, crossing_time(terrain->tiles[tile]));
    if ((across == NO_TIME || down == NO_TIME) && time / BUCKET_TIME > builder->wave->bucket) {
        enqueue(builder, tile, time);
        return false;
    }
    marks[tile] = time;

    ls_angle heading = ls_atan2(slope(time, above, below), slope(time, left, right));
    ls_fix ring = ls_fix_sqrt((ls_fix)builder->wave->settled++) >> 8;
    builder->flows[tile] =
        (ls_flow){stored_heading(builder, heading), (uint8_t)(ls_fix_min(ring, 254) + 1)};
    for (int i = 0; i < 4; i++) {
        if (marks[beside[i]] == 0 && terrain->tiles[beside[i]] <= LS_MAX_TILE_COST) {
            enqueue(builder, beside[i], time + crossing_time(terrain->tiles[beside[i]]) * 45 / 64);
        }
    }
    return true;
}

/* A rebuilt field overwrites the old one, which units go on using. In the first rules it may not
 * cover it all, and this drops what is left. */
static void forget_unreached(const ls_route_builder *builder) {
    for (size_t tile = 0, count = tile_count(builder->terrain); tile < count; tile++) {
        if (builder->marks[tile] == 0) {
            builder->flows[tile] = (ls_flow){0};
        }
    }
}

static bool is_unreached(const ls_route_builder *builder, size_t tile) {
    return builder->marks[tile] == 0 && builder->terrain->tiles[tile] <= LS_MAX_TILE_COST;
}

static bool any_is_unreached(const ls_route_builder *builder) {
    for (size_t tile = 0, count = tile_count(builder->terrain); tile < count; tile++) {
        if (is_unreached(builder, tile)) {
            return true;
        }
    }
    return false;
}

/* Of the unreached tiles from `radius` to just short of `radius` + 1 from the goal's, the nearest;
 * or -1. */
static int32_t nearest_unreached(const ls_route_builder *builder, int32_t radius) {
    const ls_terrain *terrain = builder->terrain;
    int32_t found = -1;
    int32_t least = INT32_MAX;
    for (int32_t down = 0, outer = radius; down <= radius; down++) {
        while (outer * outer + down * down >= (radius + 1) * (radius + 1)) {
            outer--;
        }
        for (int32_t across = outer;
             across >= 0 && across * across + down * down >= radius * radius; across--) {
            for (int quarter = 0; quarter < 4; quarter++) {
                int32_t x = (builder->goal.x >> 16) + (quarter & 1 ? across : -across);
                int32_t y = (builder->goal.y >> 16) + (quarter & 2 ? down : -down);
                if (ls_tile_is_on_map(terrain, x, y) && across * across + down * down < least &&
                    is_unreached(builder, (size_t)y * (size_t)terrain->width + (size_t)x)) {
                    found = y * terrain->width + x;
                    least = across * across + down * down;
                }
            }
        }
    }
    return found;
}

static void start_cut_off_wave(const ls_route_builder *builder, int32_t tile) {
    int32_t width = builder->terrain->width;
    builder->wave->bucket = builder->wave->settled = 0;
    builder->marks[tile] = QUEUED;
    settle(builder, (uint32_t)tile);
    builder->flows[tile].heading =
        stored_heading(builder, ls_atan2((builder->goal.y >> 16) - tile / width,
                                         (builder->goal.x >> 16) - tile % width));
}

/* Between waves: looks outwards for a part of the map that needs one. True if none is left. */
static bool is_complete(const ls_route_builder *builder, int64_t *budget) {
    uint32_t *searched = builder->searched;
    if (searched == NULL) {
        forget_unreached(builder);
        return true;
    }
    if (*searched == 0 && !any_is_unreached(builder)) {
        return true;
    }
    const ls_terrain *terrain = builder->terrain;
    ls_vec2 corner = {ls_fix_from_int(terrain->width), ls_fix_from_int(terrain->height)};
    ls_vec2 back = ls_vec2_sub(corner, builder->goal);
    ls_vec2 furthest = {ls_fix_max(builder->goal.x, back.x), ls_fix_max(builder->goal.y, back.y)};
    uint32_t last =
        (uint32_t)ls_fix_min(ls_fix_floor(ls_vec2_length(furthest)) + 2, 2 * LS_MAX_MAP_SIZE);
    for (*searched += *searched == 0; *searched <= last && *budget > 0; ++*searched) {
        *budget -= *searched * RING_WORK;
        int32_t tile = nearest_unreached(builder, (int32_t)*searched);
        if (tile >= 0) {
            start_cut_off_wave(builder, tile);
            return false;
        }
    }
    return *searched > last;
}

/* True once the wave has died out. */
static bool run_wave(const ls_route_builder *builder, int64_t *budget) {
    ls_wave *wave = builder->wave;
    size_t tiles = tile_count(builder->terrain);
    for (int empty = 0; empty < LS_WAVE_BUCKETS;) {
        if (*budget <= 0) {
            return false;
        }
        uint32_t *head = &wave->heads[wave->bucket % LS_WAVE_BUCKETS];
        uint32_t tile = *head - 1;
        if (tile < tiles) {
            *head = builder->marks[tile] & ~QUEUED;
            *budget -= settle(builder, tile) ? LS_SETTLE_WORK : 1;
            empty = 0;
        } else {
            wave->bucket++;
            empty++;
        }
    }
    return true;
}

bool ls_route_builder_run(const ls_route_builder *builder, int64_t *budget) {
    while (run_wave(builder, budget)) {
        if (is_complete(builder, budget)) {
            return true;
        }
    }
    return false;
}
