#include "map_game.h"

typedef struct terrain {
    uint64_t map, all, turns;
} terrain;

static const ls_region TERRAIN = {.name = "terrain", .item_size = sizeof(terrain)};

uint64_t hash_of_item(const ls_content *item) {
    uint64_t hash = 0;
    for (size_t i = 0; i < item->size; i++) {
        hash = hash * 33 + ((const uint8_t *)item->data)[i];
    }
    return hash;
}

uint64_t map_hash_of(const ls_world *world) {
    return ((const terrain *)ls_world_read(world, &TERRAIN))->map;
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    ls_result result = ls_world_add(world, &TERRAIN, 1);
    if (result != LS_OK || setup->schema_only) {
        return result;
    }
    const ls_content *map = ls_setup_content(setup, "map");
    if (map == NULL) {
        return ls_world_fail(world, "it has no map.");
    }
    terrain *own = ls_world_edit(world, &TERRAIN);
    own->map = hash_of_item(map);
    for (size_t i = 0; i < setup->content_count; i++) {
        own->all = own->all * 31 + hash_of_item(&setup->content[i]);
    }
    return LS_OK;
}

/* The content outlasts `init`. */
static void step(ls_world *world, const ls_turn *turn) {
    const ls_content *map = ls_setup_content(ls_world_setup(world), "map");
    terrain *own = ls_world_edit(world, &TERRAIN);
    own->turns +=
        map->size > 0 ? ((const uint8_t *)map->data)[(size_t)turn->number % map->size] : 1;
}

const ls_game map_game = {.name = "map", .init = init, .step = step};

LS_EXPORT_GAME(map_game)
