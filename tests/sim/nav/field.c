#include "sim/nav/field.h"

#include "timeline/driver.h"

#include <stdlib.h>

enum {
    TEAMS = 3
};

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    field *at = ls_world_context(world);
    at->world = world;
    if (ls_terrain_add(world, at->width, at->height) == LS_OK) {
        at->paths = ls_paths_create(world);
    }
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    field *at = ls_world_context(world);
    at->work(at);
}

ls_result field_try_open(field *at) {
    const ls_game game = {.name = "field", .init = init, .step = step};
    ls_error error = {0};
    at->timeline = ls_timeline_create(
        &(ls_timeline_def){.game = &game, .context = at, .allocator = at->allocator}, &error);
    return at->timeline == NULL ? error.code : LS_OK;
}

void field_open(field *at, int32_t width, int32_t height, uint64_t seed) {
    *at = (field){.width = width, .height = height};
    ls_rng_seed(&at->rng, seed);
    assert_int_equal(field_try_open(at), LS_OK);
}

void field_close(field *at) {
    ls_timeline_destroy(at->timeline);
    ls_paths_destroy(at->paths);
}

ls_result field_try_turn(field *at, field_work *work) {
    at->work = work;
    return ls_timeline_run(at->timeline, (ls_bytes){0}, 0, NULL);
}

void field_turn(field *at, field_work *work) {
    assert_int_equal(field_try_turn(at, work), LS_OK);
}

void build_wall(field *at, int32_t x, int32_t y, int32_t width, int32_t height) {
    ls_terrain_fill(at->world, x, y, width, height, LS_TILE_WALL);
}

static int32_t between(field *at, int32_t low, int32_t high) {
    return ls_rng_between(&at->rng, low, high);
}

static ls_rect random_rect(field *at, int32_t most_width, int32_t most_height) {
    ls_rect rect;
    rect.x = between(at, -2, at->width);
    rect.y = between(at, -2, at->height);
    rect.width = between(at, 1, most_width);
    rect.height = between(at, 1, most_height);
    return rect;
}

static void scatter(field *at, int32_t count, int32_t most_width, int32_t most_height,
                    int32_t least_cost, int32_t most_cost) {
    for (; count > 0; count--) {
        ls_rect rect = random_rect(at, most_width, most_height);
        ls_terrain_fill(at->world, rect.x, rect.y, rect.width, rect.height,
                        (uint8_t)between(at, least_cost, most_cost));
    }
}

void scatter_walls(field *at) {
    int32_t area = at->width * at->height;
    scatter(at, between(at, 0, area / 150), 12, 12, LS_TILE_WALL, LS_TILE_WALL);
    scatter(at, between(at, 0, area / 500), 70, 1, LS_TILE_WALL, LS_TILE_WALL);
    scatter(at, between(at, 0, area / 500), 1, 70, LS_TILE_WALL, LS_TILE_WALL);
    scatter(at, between(at, 0, area / 200), 5, 5, 0, 0);
    scatter(at, area >> between(at, 2, 12), 1, 1, LS_TILE_WALL, LS_TILE_WALL);
}

static void add_ground(field *at) {
    uint8_t gate = (uint8_t)LS_GROUND_GATE(between(at, 0, TEAMS - 1));
    const uint8_t grounds[] = {LS_GROUND_LAND, LS_GROUND_WATER, LS_GROUND_WATER, LS_MAX_GROUND,
                               gate};
    ls_rect rect = random_rect(at, 24, 24);
    ls_ground_fill(at->world, rect, grounds[between(at, 0, sizeof grounds - 1)]);
}

void scatter_grounds(field *at) {
    for (int32_t i = at->width * at->height / 500; i >= 0; i--) {
        add_ground(at);
    }
}

void scatter_costs(field *at) {
    int32_t area = at->width * at->height;
    if (between(at, 0, 1) == 0) {
        ls_terrain_fill(at->world, 0, 0, at->width, at->height, (uint8_t)between(at, 1, 3));
        scatter(at, 1 + area / 1500, 90, 2, 0, 0);
        scatter(at, 1 + area / 1500, 2, 90, 0, 0);
    }
    scatter(at, 1 + area / 700, 20, 20, 1, 5);
}

void edit_at_random(field *at) {
    int32_t kind = between(at, 0, 5);
    if (kind == 0) {
        add_ground(at);
    } else if (kind == 1) {
        scatter(at, 1, 8, 8, 0, LS_MAX_TILE_COST);
    } else {
        scatter(at, 1, 8, 8, kind == 2 ? 0 : LS_TILE_WALL, kind == 2 ? 0 : LS_TILE_WALL);
    }
}

ls_mover random_mover(field *at) {
    const uint8_t classes[] = {0,
                               LS_CLASS_LAND,
                               LS_CLASS_LAND,
                               LS_CLASS_LAND | LS_CLASS_WATER,
                               LS_CLASS_LAND | LS_CLASS_OF(LS_MAX_GROUND),
                               LS_CLASS_WATER,
                               LS_CLASS_AIR};
    ls_mover mover = {0};
    int32_t size = between(at, 0, 9) == 0 ? between(at, 1, 8) : between(at, 1, 2);
    mover.radius = size * LS_FIX_HALF - (between(at, 0, 1) == 0 ? 0 : between(at, 0, LS_FIX_HALF));
    mover.move_class = classes[between(at, 0, sizeof classes - 1)];
    mover.team = (uint8_t)between(at, 0, TEAMS);
    return mover;
}

ls_vec2 random_point(field *at) {
    ls_fix mask = between(at, 0, 1) == 0 ? -1 : -LS_FIX_HALF;
    ls_vec2 point;
    point.x = between(at, -LS_FIX_ONE, TILES(at->width + 1)) & mask;
    point.y = between(at, -LS_FIX_ONE, TILES(at->height + 1)) & mask;
    return point;
}

ls_path_query random_query(field *at, ls_rect avoid[LS_MAX_AVOIDED]) {
    ls_path_query query = {.mover = random_mover(at), .avoid = avoid};
    query.from = random_point(at);
    query.to = random_point(at);
    if (between(at, 0, 3) == 0) {
        query.footprint = random_rect(at, 6, 6);
    }
    if (between(at, 0, 2) == 0) {
        query.range = between(at, 0, LS_FIX_ONE << between(at, 0, 5));
    }
    query.avoid_count = between(at, 0, 9) == 0 ? (uint32_t)between(at, 1, LS_MAX_AVOIDED) : 0;
    for (uint32_t i = 0; i < query.avoid_count; i++) {
        avoid[i] = random_rect(at, 10, 10);
    }
    return query;
}

static uint8_t tile_for(const field *at, const ls_terrain *terrain, ls_mover mover, ls_vec2 point) {
    int32_t move_class = mover.move_class == 0 ? LS_CLASS_LAND : mover.move_class;
    int32_t ground = ls_ground_at(at->world, point);
    uint8_t cost = ls_terrain_at(terrain, point);
    if ((move_class & LS_CLASS_AIR) != 0) {
        return 0;
    }
    bool admitted = ground == LS_GROUND_GATE(mover.team)
                        ? (move_class & LS_CLASS_LAND) != 0
                        : ground <= LS_MAX_GROUND && (move_class >> ground & 1) != 0;
    return admitted && cost <= LS_MAX_TILE_COST ? cost : LS_TILE_WALL;
}

tile_map map_for(const field *at, const ls_path_query *query) {
    tile_map map = {at->width, at->height, malloc((size_t)at->width * (size_t)at->height)};
    assert_non_null(map.tiles);
    ls_terrain terrain = ls_terrain_read(at->world);
    for (int32_t y = 0; y < at->height; y++) {
        for (int32_t x = 0; x < at->width; x++) {
            uint8_t tile = tile_for(at, &terrain, query->mover, AT(x, y));
            for (uint32_t i = 0; i < query->avoid_count; i++) {
                ls_rect rect = query->avoid[i];
                if (x >= rect.x && x < rect.x + rect.width && y >= rect.y &&
                    y < rect.y + rect.height) {
                    tile = LS_TILE_WALL;
                }
            }
            map.tiles[y * at->width + x] = tile;
        }
    }
    return map;
}

void find_path(field *at, const ls_path_query *query, found_path *found) {
    memset(found, 0, sizeof *found);
    assert_int_equal(ls_paths_find(at->paths, query, found->points, MOST_POINTS, &found->path),
                     LS_OK);
    assert_in_range(found->path.count, 0, MOST_POINTS);
}
