#include "rts/terrain.h"

#include "rts/arguments.h"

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
static const ls_field edit_fields[] = {
    LS_FIELD(ls_rect, x, LS_TYPE_I32),
    LS_FIELD(ls_rect, y, LS_TYPE_I32),
    LS_FIELD(ls_rect, width, LS_TYPE_I32),
    LS_FIELD(ls_rect, height, LS_TYPE_I32),
    {0},
};
/* A ring, indexed by the count of changes. */
static const ls_region EDITS = {
    .name = "rts.edit", .item_size = sizeof(ls_rect), .fields = edit_fields};
static const ls_region SHAPE = {
    .name = "rts.terrain", .item_size = sizeof(terrain_shape), .fields = shape_fields};
const ls_region ls_tiles_region = {
    .name = "rts.tile", .item_size = 1, .fields = tile_fields, .tracked = true};
const ls_region ls_heights_region = {
    .name = "rts.height", .item_size = 1, .fields = tile_fields, .tracked = true};

ls_result ls_terrain_add(ls_world *world, int32_t width, int32_t height) {
    if (!ls_map_size_is_valid(width, height)) {
        return ls_rts_refuse(world, "Terrain is from 1 to 1,024 tiles a side.");
    }
    ls_result result = ls_world_add(world, &SHAPE, 1);
    if (result != LS_OK) {
        return result;
    }
    ((terrain_shape *)ls_world_edit(world, &SHAPE))->width = width;
    return ls_world_add(world, &ls_tiles_region, (size_t)width * (size_t)height);
}

ls_terrain ls_terrain_read(const ls_world *world) {
    const terrain_shape *shape = ls_world_read(world, &SHAPE);
    if (shape == NULL || shape->width < 1) {
        return (ls_terrain){0};
    }
    int32_t height = (int32_t)ls_world_count(world, &ls_tiles_region) / shape->width;
    if (!ls_map_size_is_valid(shape->width, height)) {
        return (ls_terrain){0};
    }
    return (ls_terrain){.width = shape->width,
                        .height = height,
                        .tiles = ls_world_read(world, &ls_tiles_region),
                        .changes = shape->changes};
}

const uint8_t *ls_tile_bytes(const ls_world *world, const ls_region *region) {
    bool whole = ls_world_count(world, region) >= ls_world_count(world, &ls_tiles_region);
    return whole ? ls_world_read(world, region) : NULL;
}

uint8_t ls_tile_byte_at(const ls_world *world, const ls_region *region, ls_vec2 point) {
    ls_terrain terrain = ls_terrain_read(world);
    return ls_tile_byte(&terrain, ls_tile_bytes(world, region), point.x >> 16, point.y >> 16);
}

ls_rect ls_rect_clip(ls_rect rect, int32_t width, int32_t height) {
    int32_t left = ls_fix_max(rect.x, 0);
    int32_t top = ls_fix_max(rect.y, 0);
    int32_t right = ls_fix_min(ls_fix_add(rect.x, rect.width), width);
    int32_t bottom = ls_fix_min(ls_fix_add(rect.y, rect.height), height);
    return left < right && top < bottom ? (ls_rect){left, top, right - left, bottom - top}
                                        : (ls_rect){0};
}

/* False if they were so already. */
static bool fill_tiles(ls_world *world, const ls_region *region, ls_rect rect, uint8_t value) {
    ls_terrain terrain = ls_terrain_read(world);
    rect = ls_rect_clip(rect, terrain.width, terrain.height);
    bool changed = false;
    for (int32_t row = rect.y; row < rect.y + rect.height; row++) {
        size_t count = (size_t)rect.width;
        size_t first = (size_t)row * (size_t)terrain.width + (size_t)rect.x;
        uint8_t *tiles = ls_world_edit_items(world, region, first, count);
        for (size_t i = 0; tiles != NULL && i < count; i++) {
            changed |= tiles[i] != value;
            tiles[i] = value;
        }
    }
    return changed;
}

void ls_terrain_edit(ls_world *world, const ls_region *region, ls_rect rect, uint8_t value) {
    if (!fill_tiles(world, region, rect, value)) {
        return;
    }
    uint32_t changes = ++((terrain_shape *)ls_world_edit(world, &SHAPE))->changes;
    ls_rect *edit = ls_world_edit_items(world, &EDITS, changes % LS_TERRAIN_EDITS, 1);
    if (edit != NULL) {
        *edit = rect;
    }
}

void ls_terrain_fill(ls_world *world, int32_t x, int32_t y, int32_t width, int32_t height,
                     uint8_t cost) {
    ls_terrain_edit(world, &ls_tiles_region, (ls_rect){x, y, width, height},
                    cost > LS_MAX_TILE_COST ? LS_TILE_WALL : cost);
}

ls_result ls_heights_add(ls_world *world) {
    if (ls_terrain_read(world).tiles == NULL) {
        return ls_rts_refuse(world, "Heights need ls_terrain_add first.");
    }
    return ls_world_add(world, &ls_heights_region, ls_world_count(world, &ls_tiles_region));
}

void ls_heights_fill(ls_world *world, ls_rect tiles, uint8_t height) {
    fill_tiles(world, &ls_heights_region, tiles, (uint8_t)ls_fix_min(height, LS_MAX_HEIGHT));
}

uint8_t ls_height_at(const ls_world *world, ls_vec2 point) {
    return ls_tile_byte_at(world, &ls_heights_region, point);
}

ls_result ls_terrain_keep_edits(ls_world *world) {
    return ls_world_add(world, &EDITS, LS_TERRAIN_EDITS);
}

uint32_t ls_terrain_edits_since(const ls_world *world, uint32_t since,
                                ls_rect edits[LS_TERRAIN_EDITS]) {
    ls_terrain terrain = ls_terrain_read(world);
    const ls_rect *ring = ls_world_read(world, &EDITS);
    uint32_t count = terrain.changes - since;
    if (count > (ring == NULL ? 0 : LS_TERRAIN_EDITS)) {
        edits[0] = (ls_rect){0, 0, terrain.width, terrain.height};
        return 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        edits[i] = ls_rect_clip(ring[(terrain.changes - i) % LS_TERRAIN_EDITS], terrain.width,
                                terrain.height);
    }
    return count;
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
