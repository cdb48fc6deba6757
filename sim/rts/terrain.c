#include "rts/terrain.h"

#include "rts/arguments.h"

#include <string.h>

typedef struct {
    int32_t width;
    uint32_t changes;
} terrain_shape;

static const ls_field shape_fields[] = {
    LS_FIELD(terrain_shape, width, LS_TYPE_I32),
    LS_FIELD(terrain_shape, changes, LS_TYPE_U32),
    {0},
};
static const ls_field tile_fields[] = {LS_VALUE_FIELD(LS_TYPE_U8), {0}};
static const ls_region SHAPE = {
    .name = "rts.terrain", .item_size = sizeof(terrain_shape), .fields = shape_fields};
static const ls_region TILES = {
    .name = "rts.tile", .item_size = 1, .fields = tile_fields, .tracked = true};

ls_result ls_terrain_add(ls_world *world, int32_t width, int32_t height) {
    if (!ls_map_size_is_valid(width, height)) {
        return ls_rts_refuse(world, "Terrain is from 1 to 1,024 tiles a side.");
    }
    ls_result result = ls_world_add(world, &SHAPE, 1);
    if (result != LS_OK) {
        return result;
    }
    ((terrain_shape *)ls_world_edit(world, &SHAPE))->width = width;
    return ls_world_add(world, &TILES, (size_t)width * (size_t)height);
}

ls_terrain ls_terrain_read(const ls_world *world) {
    const terrain_shape *shape = ls_world_read(world, &SHAPE);
    if (shape == NULL || shape->width < 1) {
        return (ls_terrain){0};
    }
    int32_t height = (int32_t)ls_world_count(world, &TILES) / shape->width;
    if (!ls_map_size_is_valid(shape->width, height)) {
        return (ls_terrain){0};
    }
    return (ls_terrain){.width = shape->width,
                        .height = height,
                        .tiles = ls_world_read(world, &TILES),
                        .changes = shape->changes};
}

void ls_terrain_fill(ls_world *world, int32_t x, int32_t y, int32_t width, int32_t height,
                     uint8_t cost) {
    ls_terrain terrain = ls_terrain_read(world);
    int32_t left = ls_fix_max(x, 0);
    int32_t right = ls_fix_min(ls_fix_add(x, width), terrain.width);
    int32_t bottom = ls_fix_min(ls_fix_add(y, height), terrain.height);
    cost = cost > LS_MAX_TILE_COST ? LS_TILE_WALL : cost;
    bool changed = false;
    for (int32_t row = ls_fix_max(y, 0); row < bottom && left < right; row++) {
        size_t count = (size_t)(right - left);
        size_t first = (size_t)row * (size_t)terrain.width + (size_t)left;
        uint8_t *tiles = ls_world_edit_items(world, &TILES, first, count);
        for (size_t i = 0; i < count; i++) {
            changed |= tiles[i] != cost;
        }
        memset(tiles, cost, count);
    }
    if (changed) {
        ((terrain_shape *)ls_world_edit(world, &SHAPE))->changes++;
    }
}

uint8_t ls_terrain_at(const ls_terrain *terrain, ls_vec2 point) {
    return ls_tile_cost(terrain, point.x >> 16, point.y >> 16);
}

/* A ray's progress along one axis. */
typedef struct {
    int32_t tile, last, step;
    int64_t length;  /* of the whole ray along this axis */
    int64_t to_edge; /* from the start to the edge that it crosses next */
} ray_axis;

static ray_axis axis_between(ls_fix from, ls_fix to) {
    int64_t length = (int64_t)to - from;
    int64_t within = from & 0xffff;
    return (ray_axis){.tile = from >> 16,
                      .last = to >> 16,
                      .step = length < 0 ? -1 : 1,
                      .length = length < 0 ? -length : length,
                      .to_edge = length < 0 ? within : LS_FIX_ONE - within};
}

static ls_fix reached(ls_fix from, const ray_axis *axis, const ray_axis *crossing) {
    return (ls_fix)(from + axis->step * (axis->length * crossing->to_edge / crossing->length));
}

bool ls_terrain_cast(const ls_terrain *terrain, ls_vec2 from, ls_vec2 to, ls_vec2 *hit) {
    ray_axis x = axis_between(from.x, to.x);
    ray_axis y = axis_between(from.y, to.y);
    ls_vec2 at = from;
    bool clear = ls_tile_is_open(terrain, x.tile, y.tile);
    while (clear && (x.tile != x.last || y.tile != y.last)) {
        int64_t lead = x.to_edge * y.length - y.to_edge * x.length;
        bool across = x.tile != x.last && (y.tile == y.last || lead <= 0);
        bool corner = across && y.tile != y.last && lead == 0;
        ray_axis *crossing = across ? &x : &y;
        clear = !corner || ls_tile_is_open(terrain, x.tile, y.tile + y.step);
        crossing->tile += crossing->step;
        clear = clear && ls_tile_is_open(terrain, x.tile, y.tile);
        if (!clear) {
            at = (ls_vec2){reached(from.x, &x, crossing), reached(from.y, &y, crossing)};
        }
        crossing->to_edge += LS_FIX_ONE;
    }
    if (!clear && hit != NULL) {
        *hit = at;
    }
    return clear;
}

/* The open tile nearest to `point` on the square `ring` tiles out from it. */
static bool find_on_ring(const ls_terrain *terrain, ls_vec2 point, int32_t ring, ls_vec2 *found) {
    int64_t best = INT64_MAX;
    for (int32_t down = -ring; down <= ring; down++) {
        int32_t skip = down == -ring || down == ring ? 1 : 2 * ring;
        for (int32_t across = -ring; across <= ring; across += skip) {
            int32_t x = (point.x >> 16) + across;
            int32_t y = (point.y >> 16) + down;
            if (!ls_tile_is_open(terrain, x, y)) {
                continue;
            }
            ls_vec2 middle = {x * LS_FIX_ONE + LS_FIX_HALF, y * LS_FIX_ONE + LS_FIX_HALF};
            int64_t distance = ls_vec2_distance_squared(middle, point).raw;
            if (distance < best) {
                best = distance;
                *found = middle;
            }
        }
    }
    return best != INT64_MAX;
}

bool ls_terrain_find_open(const ls_terrain *terrain, ls_vec2 *point, int32_t reach) {
    ls_vec2 inside = {ls_fix_clamp(point->x, 0, ls_fix_from_int(terrain->width) - 1),
                      ls_fix_clamp(point->y, 0, ls_fix_from_int(terrain->height) - 1)};
    if (ls_terrain_at(terrain, inside) <= LS_MAX_TILE_COST) {
        *point = inside;
        return true;
    }
    for (int32_t ring = 1; ring <= reach && ring < ls_fix_max(terrain->width, terrain->height);
         ring++) {
        if (find_on_ring(terrain, inside, ring, point)) {
            return true;
        }
    }
    return false;
}
