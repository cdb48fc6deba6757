#include "economy.h"

enum {
    TILES_FOR_A_PATCH = 900,
    SITE_TRIES = 200
};

ls_vec2 economy_home_point(const economy *game, uint32_t player, ls_rng *rng) {
    const int32_t rows = game->players > 2 ? 2 : 1;
    const int32_t columns = ((int32_t)game->players + rows - 1) / rows;
    const ls_fix width = ls_fix_from_int(game->side) / columns;
    const ls_fix height = ls_fix_from_int(game->side) / rows;
    const ls_fix border = 10 * LS_FIX_ONE;
    ls_vec2 point = {(int32_t)player % columns * width, (int32_t)player / columns * height};
    point.x += ls_rng_between(rng, border, width - border);
    point.y += ls_rng_between(rng, border, height - border);
    return point;
}

bool economy_has_room(const ls_world *world, ls_rect site) {
    ls_rect yard = {site.x - 2, site.y - 2, site.width + 4, site.height + 4};
    return ls_footprint_is_clear(world, yard, LS_CLASS_LAND);
}

/* A lake, a marsh or a ridge, as a random walk of small blocks. */
static void add_patch(ls_world *world, const economy *game, ls_rng *rng) {
    ls_rect block = {.width = 3, .height = 3};
    block.x = ls_rng_between(rng, 0, game->side);
    block.y = ls_rng_between(rng, 0, game->side);
    const uint32_t kind = ls_rng_below(rng, 8);
    const int32_t drift = kind > 3 ? ls_rng_between(rng, -1, 1) : 0;
    for (int32_t steps = ls_rng_between(rng, 4, 30); steps > 0; steps--) {
        if (kind < 3) {
            ls_ground_fill(world, block, LS_GROUND_WATER);
        } else {
            ls_terrain_fill(world, block.x, block.y, 3, 3, kind == 3 ? 1 : LS_TILE_WALL);
        }
        block.x += ls_rng_between(rng, -2, 2) + drift;
        block.y += ls_rng_between(rng, -2, 2);
    }
}

/* Within `reach` tiles of the point, if there is room anywhere there. */
static ls_rect build_near(ls_world *world, ls_vec2 point, int32_t reach, int32_t size) {
    ls_rect site = {.width = size, .height = size};
    int tries = 0;
    do {
        site.x = ls_fix_floor(point.x) + ls_rng_between(ls_world_rng(world), -reach, reach);
        site.y = ls_fix_floor(point.y) + ls_rng_between(ls_world_rng(world), -reach, reach);
        reach += ++tries % 20 == 0;
    } while (!economy_has_room(world, site) && tries < SITE_TRIES);
    ls_terrain_fill(world, site.x, site.y, size, size, LS_TILE_WALL);
    return site;
}

void economy_make_land(ls_world *world, const economy *game) {
    ls_rng *rng = ls_world_rng(world);
    for (int32_t i = 0; i < game->side * game->side / TILES_FOR_A_PATCH; i++) {
        add_patch(world, game, rng);
    }
    economy_camp *camps = ls_world_edit(world, &ECONOMY_CAMPS);
    for (uint32_t index = 0; index < game->camps; index++) {
        economy_camp *camp = &camps[index];
        camp->depot = build_near(world, economy_home_point(game, index % game->players, rng), 2, 3);
        ls_vec2 depot = {ls_fix_from_int(camp->depot.x), ls_fix_from_int(camp->depot.y)};
        for (int mine = 0; mine < CAMP_MINES; mine++) {
            camp->mines[mine] = build_near(world, depot, 10, 2);
        }
    }
}
