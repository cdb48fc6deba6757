#include "realm.h"

#include "world/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    ORDER_TURNS = 25,
    KEYS = 6
};

const char REALM_OLD_SCRIPT[] =
    "native void delay(float seconds);\n"
    "struct Spot { int x; int y; }\n"
    "int gTicks; short gScore; string gGoal; actor gLeader; Spot gSpots[2]; int gRetyped;\n"
    "actor Gone { action main() { } }\n"
    "actor Guard { int mRounds; int mInits;\n"
    "  action init() { mInits++; gGoal = \"hold\"; gLeader = self; gScore = 7; gRetyped = 5;\n"
    "                  gSpots[1].y = 9; }\n"
    "  action main() { while (true) { mRounds++; delay(1.0); } } }\n"
    "actor Dead { action main() { halt(); } }\n"
    "phantom Raider { int mLoot; action main() { while (true) { mLoot++; gTicks++; yield(); } } "
    "}\n";
const char REALM_NEW_SCRIPT[] =
    "native void delay(float seconds);\n"
    "struct Spot { int y; int z; int x; }\n"
    "int gAdded = 3; string gOther = \"other\"; string gGoal; Spot gSpots[3]; actor gLeader;\n"
    "int gScore; int gTicks; float gRetyped = 1.0;\n"
    "actor Guard { int mNew; int mInits; int mRounds;\n"
    "  action init() { mInits++; gGoal = \"hold\"; }\n"
    "  action main() { while (true) { mRounds += 100; delay(1.0); } } }\n"
    "actor Dead { action main() { gAdded = -1; } }\n"
    "phantom Raider { int mFirst; int mLoot; action main() { mLoot += 1000; } }\n";

const realm REALM_FIRST = {.units = 32,
                           .side = 16,
                           .teams = 2,
                           .cell_tiles = 1,
                           .routes = 2,
                           .items = 16,
                           .script = REALM_OLD_SCRIPT,
                           .max_created = 1,
                           .checkpoint_levels = 1};
const realm REALM_PATCHED = {.units = 40,
                             .side = 16,
                             .teams = 3,
                             .cell_tiles = 1,
                             .routes = 3,
                             .items = 20,
                             .wide_items = true,
                             .pool_name = "stock",
                             .script = REALM_NEW_SCRIPT,
                             .max_created = 2,
                             .checkpoint_levels = 1};

typedef struct parts {
    const realm *def;
    ls_crowd *crowd;
    ls_paths *paths;
    ls_movement *movement;
    ls_script *script;
    ls_region pool, queue, map;
} parts;

/* Both start with `value`, which is all that the game uses. */
typedef struct item {
    int16_t value;
} item;

typedef struct wide_item {
    int32_t value, extra;
} wide_item;

static const ls_field item_fields[] = {LS_FIELD(item, value, LS_TYPE_I16), {0}};
static const ls_field wide_item_fields[] = {
    LS_FIELD(wide_item, value, LS_TYPE_I32), LS_FIELD(wide_item, extra, LS_TYPE_I32), {0}};
static const ls_region LIST = {
    .name = "list", .item_size = sizeof(ls_list), .fields = ls_list_fields};

static void destroy(void *context) {
    parts *own = context;
    ls_crowd_destroy(own->crowd);
    ls_movement_destroy(own->movement);
    ls_paths_destroy(own->paths);
    ls_script_destroy(own->script);
    free(own);
}

static ls_result create(void *shared, const ls_setup *setup, void **context, ls_error *error) {
    (void)setup;
    const realm *def = shared;
    parts *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return LS_ERROR_MEMORY;
    }
    own->def = def;
    own->pool = (ls_region){.item_size = def->wide_items ? sizeof(wide_item) : sizeof(item),
                            .fields = def->wide_items ? wide_item_fields : item_fields};
    own->queue = own->map = own->pool;
    own->pool.name = def->pool_name != NULL ? def->pool_name : "pool";
    own->queue.name = "queue";
    own->map.name = "map";
    if (def->script != NULL) {
        ls_script_source source = {
            .path = "realm.mn", .text = def->script, .size = strlen(def->script)};
        own->script = ls_script_create_from_source(
            &(ls_script_def){.max_created = def->max_created}, &source, error);
        if (own->script == NULL) {
            destroy(own);
            return error->code;
        }
    }
    *context = own;
    return LS_OK;
}

static ls_vec2 tile(uint32_t x, uint32_t y) {
    return (ls_vec2){ls_fix_ratio((int32_t)(2 * x + 1), 2), ls_fix_ratio((int32_t)(2 * y + 1), 2)};
}

static void enlist(ls_world *world, parts *own, ls_vec2 position) {
    uint32_t slot = ls_unit_create(world, position);
    if (own->crowd != NULL) {
        ls_crowd_enter(own->crowd, slot, LS_FIX_ONE / 8);
    } else {
        ls_body_set(own->movement, slot, &(ls_body){.speed = LS_FIX_ONE / 8});
    }
}

static void begin(ls_world *world, parts *own) {
    if (own->crowd != NULL) {
        ls_crowd_begin(own->crowd, world);
    } else {
        ls_movement_begin(own->movement, world);
    }
}

static bool add_kit(ls_world *world, parts *own) {
    const realm *def = own->def;
    ls_units_add(world, def->units);
    ls_terrain_add(world, def->side, def->side);
    ls_heights_add(world);
    ls_vision_add(world, def->side, def->side, def->cell_tiles, def->teams);
    if (def->routes > 0) {
        ls_routes_add(world, def->routes);
        own->crowd = ls_crowd_create(world, &(ls_crowd_def){0});
    } else {
        own->paths = ls_paths_create(world);
        own->movement = ls_movement_create(
            world, &(ls_movement_def){.paths = own->paths, .groups = def->groups, .work = 4000});
    }
    if (own->crowd == NULL && own->movement == NULL) {
        return false;
    }
    begin(world, own);
    for (uint32_t i = 0; i < def->units / 2; i++) {
        enlist(world, own, tile(i % 6, i / 6));
    }
    return true;
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    parts *own = ls_world_context(world);
    const realm *def = own->def;
    if (def->items > 0) {
        ls_container_add(world, LS_CONTAINER_POOL, &own->pool, def->items);
        ls_container_add(world, LS_CONTAINER_LISTS, &own->queue, def->items);
        ls_container_add(world, LS_CONTAINER_MAP, &own->map, def->items);
        ls_world_add(world, &LIST, 1);
        while (ls_container_count(world, &own->pool) < def->items / 2 &&
               ls_pool_insert(world, &own->pool, NULL) != NULL) {
        }
    }
    if ((def->units > 0 && !add_kit(world, own)) ||
        (own->script != NULL && ls_script_start(own->script, world, NULL) != LS_OK)) {
        return LS_ERROR_GAME;
    }
    ls_past_def past = {.turns = 8, .checkpoint_levels = def->checkpoint_levels, .bytes = 8192};
    return def->checkpoint_levels > 0 ? ls_world_keep_past(world, &past) : LS_OK;
}

static void give_orders(ls_world *world, parts *own, ls_rng *rng) {
    ls_units units = ls_units_read(world);
    ls_vec2 goal = tile(10 + ls_rng_below(rng, 6), ls_rng_below(rng, 16));
    ls_terrain_fill(world, 8, (int32_t)ls_rng_below(rng, 12), 1, 3, LS_TILE_WALL);
    uint32_t route = ls_rng_below(rng, 2);
    ls_route_request(world, route, goal);
    uint32_t slots[8];
    for (uint32_t i = 0; i < 8; i++) {
        slots[i] = 4 * route + i;
        if (own->crowd != NULL) {
            ls_crowd_follow(own->crowd, slots[i], route);
        }
    }
    if (own->movement != NULL) {
        ls_movement_order(own->movement, slots, 8,
                          &(ls_order){.kind = LS_ORDER_POINT, .point = goal});
    }
    if (units.slots > 0) {
        ls_unit_destroy(world, units.ids[ls_rng_below(rng, units.slots)]);
    }
    enlist(world, own, tile(0, 15));
}

static void step_kit(ls_world *world, parts *own, int64_t turn) {
    begin(world, own);
    if (turn % ORDER_TURNS == 0) {
        give_orders(world, own, ls_world_rng(world));
    }
    if (own->crowd != NULL) {
        ls_routes_work(world, 40);
        ls_crowd_move(own->crowd);
    } else {
        ls_movement_move(own->movement);
    }
    static const uint8_t TEAMS[] = {0, 1}, RANGES[] = {2, 3};
    ls_vision_update(world, ls_units_read(world).positions, TEAMS, RANGES, 2);
}

static void fill(item *made, ls_rng *rng) {
    int16_t value = (int16_t)ls_rng_below(rng, 1000);
    if (made != NULL) {
        made->value = value;
    }
}

static void step_containers(ls_world *world, parts *own, ls_rng *rng) {
    ls_pool_id id = {0};
    ls_pool_next(world, &own->pool, &id);
    ls_pool_remove(world, &own->pool, id);
    fill(ls_pool_insert(world, &own->pool, NULL), rng);
    ls_list *list = ls_world_edit(world, &LIST);
    if (list->count >= KEYS) {
        ls_list_remove(world, &own->queue, list, ls_rng_below(rng, KEYS));
    }
    fill(ls_list_insert(world, &own->queue, list, list->count), rng);
    ls_map_remove(world, &own->map, ls_rng_below(rng, KEYS));
    item *put = ls_map_put(world, &own->map, ls_rng_below(rng, KEYS));
    fill(put, rng);
}

static void step(ls_world *world, const ls_turn *turn) {
    parts *own = ls_world_context(world);
    if (own->def->rewind_to != NULL) {
        ls_world_rewind_to_checkpoint(world, own->def->rewind_to);
        return;
    }
    if (own->def->units > 0) {
        step_kit(world, own, turn->number);
    }
    if (own->def->items > 0) {
        step_containers(world, own, ls_world_rng(world));
    }
    if (own->script != NULL) {
        if (turn->number == 1) {
            ls_script_spawn(own->script, world, "Raider", NULL);
        }
        ls_script_tick(own->script, world, LS_SCRIPT_SECOND / 10);
    }
    if (turn->number == 9 || turn->number == 19) {
        ls_world_checkpoint(world, turn->number == 19, turn->number == 19 ? "fight" : "stage");
    }
}

static ls_result upgrade(ls_world *world, ls_upgrade *old) {
    const parts *own = ls_world_context(world);
    return own->def->upgrade != NULL ? own->def->upgrade(world, old) : LS_OK;
}

const ls_game realm_game = {.name = "realm",
                            .version = 1,
                            .init = init,
                            .step = step,
                            .create = create,
                            .destroy = destroy,
                            .oldest_save_version = 1,
                            .upgrade = upgrade};

static uint64_t mix(uint64_t digest, int64_t a, int64_t b) {
    return ls_scramble(ls_scramble(digest + (uint64_t)a) + (uint64_t)b);
}

static uint64_t digest_containers(const ls_world *world, const parts *own) {
    uint64_t digest = 0;
    const item *each;
    for (ls_pool_id id = {0}; (each = ls_pool_next(world, &own->pool, &id)) != NULL;) {
        digest = mix(digest, id.bits, each->value);
    }
    ls_list rest = *(const ls_list *)ls_world_read(world, &LIST);
    while ((each = ls_list_next(world, &own->queue, &rest)) != NULL) {
        digest = mix(digest, rest.count, each->value);
    }
    for (int64_t key = -1; (each = ls_map_next(world, &own->map, &key)) != NULL;) {
        digest = mix(digest, key, each->value);
    }
    return digest;
}

uint64_t realm_digest(const ls_timeline *timeline) {
    const ls_world *world = ls_timeline_world(timeline);
    const parts *own = ls_world_context(world);
    uint64_t digest = own->def->items > 0 ? digest_containers(world, own) : 0;
    ls_units units = ls_units_read(world);
    for (uint32_t slot = 0; slot < units.slots; slot++) {
        digest =
            mix(digest + units.ids[slot].bits, units.positions[slot].x, units.positions[slot].y);
    }
    ls_vision vision = ls_vision_read(world);
    ls_terrain terrain = ls_terrain_read(world);
    for (uint32_t i = 0; units.slots > 0 && i < 2 * 16 * 16; i++) {
        ls_vec2 point = tile(i % 16, i / 16 % 16);
        digest = mix(digest, ls_vision_at(&vision, (int32_t)i / 256, point),
                     ls_terrain_at(&terrain, point));
    }
    return digest;
}

const ls_script *realm_script(const ls_world *world) {
    return ((const parts *)ls_world_context(world))->script;
}
