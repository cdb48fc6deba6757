#include "economy.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_UNITS = 250,
    MOST_UNITS = 200000,
    HEALTH = 12,
    DIGGING_TURNS = 30,
    THINKING_TURNS = 16, /* a soldier looks round and strikes this often */
    SIGHT = 5 * LS_FIX_ONE
};

static const ls_field rect_fields[] = {
    LS_FIELD(ls_rect, x, LS_TYPE_I32),
    LS_FIELD(ls_rect, y, LS_TYPE_I32),
    LS_FIELD(ls_rect, width, LS_TYPE_I32),
    LS_FIELD(ls_rect, height, LS_TYPE_I32),
    {0},
};
static const ls_field camp_fields[] = {
    LS_STRUCT_FIELD(economy_camp, depot, ls_rect, rect_fields),
    LS_STRUCT_FIELD(economy_camp, mines, ls_rect, rect_fields),
    {0},
};
static const ls_field unit_fields[] = {
    LS_FIELD(economy_unit, health, LS_TYPE_U8),
    LS_FIELD(economy_unit, digging, LS_TYPE_U8),
    LS_FIELD(economy_unit, laden, LS_TYPE_U8),
    {0},
};
static const ls_field ledger_fields[] = {
    LS_FIELD(economy_ledger, orders, LS_TYPE_U32),
    LS_FIELD(economy_ledger, loads, LS_TYPE_U32),
    LS_FIELD(economy_ledger, kills, LS_TYPE_U32),
    LS_FIELD(economy_ledger, built, LS_TYPE_U32),
    LS_STRUCT_FIELD(economy_ledger, buildings, ls_rect, rect_fields),
    {0},
};

const ls_region ECONOMY_CAMPS = {
    .name = "camps", .item_size = sizeof(economy_camp), .fields = camp_fields, .tracked = true};
const ls_region ECONOMY_UNITS = {
    .name = "units", .item_size = sizeof(economy_unit), .fields = unit_fields};
const ls_region ECONOMY_LEDGER = {
    .name = "ledger", .item_size = sizeof(economy_ledger), .fields = ledger_fields};

/* 0 if the settings are anything but "units=N" or nothing. */
static uint32_t units_in(const ls_setup *setup) {
    char text[16] = "";
    if (setup->settings_size == 0) {
        return USUAL_UNITS;
    }
    if (setup->settings_size < sizeof text) {
        memcpy(text, setup->settings, setup->settings_size);
    }
    char *end = text;
    unsigned long units = strncmp(text, "units=", 6) == 0 ? strtoul(text + 6, &end, 10) : 0;
    return *end == '\0' && units <= MOST_UNITS ? (uint32_t)units : 0;
}

static ls_result create(void *shared, const ls_setup *setup, void **context, ls_error *error) {
    (void)shared, (void)setup, (void)error;
    *context = calloc(1, sizeof(economy));
    return *context != NULL ? LS_OK : LS_ERROR_MEMORY;
}

static void destroy(void *context) {
    economy *game = context;
    ls_movement_destroy(game->movement);
    ls_paths_destroy(game->paths);
    free(game);
}

static ls_body body_for(const economy *game, uint32_t slot) {
    if (slot < economy_workers(game)) {
        return (ls_body){.radius = LS_FIX_ONE / 4,
                         .speed = LS_FIX_ONE / 10,
                         .team = (uint8_t)(slot / CAMP_WORKERS % game->players)};
    }
    const uint32_t soldier = slot - economy_workers(game);
    const uint8_t team = (uint8_t)(soldier / SQUAD_SOLDIERS % game->players);
    if (soldier % 50 == 0) { /* a siege engine */
        return (ls_body){.radius = LS_FIX_ONE * 4 / 5, .speed = LS_FIX_ONE / 12, .team = team};
    }
    return soldier % 8 == 1 ? (ls_body){LS_FIX_ONE * 2 / 5, LS_FIX_ONE / 7, .team = team}
                            : (ls_body){LS_FIX_ONE * 3 / 10, LS_FIX_ONE / 10, .team = team};
}

/* The table is always full, so the unit takes the slot that was emptied last. */
static void make_unit(ls_world *world, const economy *game, ls_vec2 centre, ls_fix spread) {
    ls_vec2 at = centre;
    at.x = ls_fix_add(at.x, ls_rng_between(ls_world_rng(world), -spread, spread));
    at.y = ls_fix_add(at.y, ls_rng_between(ls_world_rng(world), -spread, spread));
    const uint32_t slot = ls_unit_create(world, at);
    const ls_body body = body_for(game, slot);
    if (ls_body_set(game->movement, slot, &body) == LS_OK) {
        ((economy_unit *)ls_world_edit(world, &ECONOMY_UNITS))[slot] =
            (economy_unit){.health = HEALTH};
    }
}

static ls_vec2 beside_depot(const ls_world *world, uint32_t camp) {
    const ls_rect depot = ((const economy_camp *)ls_world_read(world, &ECONOMY_CAMPS))[camp].depot;
    return (ls_vec2){ls_fix_from_int(depot.x), ls_fix_from_int(depot.y)};
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    economy *game = ls_world_context(world);
    const uint32_t units = units_in(setup);
    if (units == 0) {
        return ls_world_fail(world, "Economy's one setting is units=N, from 1 to 200,000.");
    }
    game->players = (uint32_t)ls_fix_clamp(setup->max_players, 1, ECONOMY_PLAYERS);
    const uint32_t share = (units - 1) / (5 * CAMP_WORKERS * game->players) + 1;
    game->camps = game->squads = share * game->players;
    const uint32_t capacity = game->camps * (CAMP_WORKERS + SQUAD_SOLDIERS);
    game->side = ls_fix_clamp(ls_wide_sqrt((ls_wide){capacity * 27}), 96, 512);
    ls_units_add(world, capacity);
    ls_terrain_add(world, game->side, game->side);
    game->paths = ls_paths_create(world);
    game->movement = ls_movement_create(world, &(ls_movement_def){.paths = game->paths});
    if (game->movement == NULL || ls_world_add(world, &ECONOMY_CAMPS, game->camps) != LS_OK ||
        ls_world_add(world, &ECONOMY_UNITS, capacity) != LS_OK ||
        ls_world_add(world, &ECONOMY_LEDGER, 1) != LS_OK) {
        return LS_ERROR_GAME;
    }
    economy_make_land(world, game);
    for (uint32_t slot = 0; slot < economy_workers(game); slot++) {
        make_unit(world, game, beside_depot(world, slot / CAMP_WORKERS), 5 * LS_FIX_ONE);
    }
    for (uint32_t squad = 0; squad < game->squads; squad++) {
        ls_vec2 centre = economy_home_point(game, squad % game->players, ls_world_rng(world));
        for (uint32_t i = 0; i < SQUAD_SOLDIERS; i++) {
            make_unit(world, game, centre, 5 * LS_FIX_ONE);
        }
    }
    for (ls_fix radius = LS_FIX_HALF; radius <= LS_FIX_ONE; radius += LS_FIX_HALF) {
        /* The first question builds a graph, which would make a turn slow. */
        ls_paths_reach(game->paths, &(ls_path_query){.mover.radius = radius,
                                                     .avoid = &(ls_rect){9, 9, 1, 1},
                                                     .avoid_count = 1});
    }
    return LS_OK;
}

static void work(ls_world *world, uint32_t slot, economy_unit *worker) {
    const ls_progress progress = ls_body_progress(world, slot);
    if (progress == LS_PROGRESS_WAITING || progress == LS_PROGRESS_MOVING ||
        progress == LS_PROGRESS_STUCK) {
        return;
    }
    if (progress == LS_PROGRESS_ARRIVED && !worker->laden && ++worker->digging < DIGGING_TURNS) {
        return;
    }
    if (progress == LS_PROGRESS_IDLE && (ls_world_turns(world) + slot) % 64 != 0) {
        return;
    }
    if (progress == LS_PROGRESS_ARRIVED) {
        ((economy_ledger *)ls_world_edit(world, &ECONOMY_LEDGER))->loads += worker->laden;
        worker->laden = !worker->laden;
    }
    const economy_camp *camp =
        (const economy_camp *)ls_world_read(world, &ECONOMY_CAMPS) + slot / CAMP_WORKERS;
    worker->digging = 0;
    ls_rect goal =
        worker->laden ? camp->depot : camp->mines[ls_rng_below(ls_world_rng(world), CAMP_MINES)];
    economy_give(world, &slot, 1, (ls_order){.kind = LS_ORDER_FOOTPRINT, .footprint = goal});
}

/* Returns whom it strikes, or LS_NO_UNIT_SLOT. */
static uint32_t fight(ls_world *world, const ls_grid *grid, const ls_units *units, uint32_t slot) {
    const economy *game = ls_world_context(world);
    const ls_body body = body_for(game, slot);
    const ls_vec2 at = units->positions[slot];
    const uint32_t enemy = ls_grid_nearest(grid, at, SIGHT, ~(UINT64_C(1) << body.team), 256);
    if (enemy == LS_NO_UNIT_SLOT) {
        return enemy;
    }
    const ls_fix range = slot % 3 == 0 ? 4 * LS_FIX_ONE : LS_FIX_ONE / 4;
    economy_give(world, &slot, 1,
                 (ls_order){.kind = LS_ORDER_UNIT, .target = units->ids[enemy], .range = range});
    ls_fix reach = range + body.radius + body_for(game, enemy).radius + body.speed;
    return ls_vec2_distance(at, units->positions[enemy]) <= reach ? enemy : LS_NO_UNIT_SLOT;
}

static void fall(ls_world *world, const economy *game, uint32_t slot) {
    const uint32_t workers = economy_workers(game);
    const uint32_t camp = slot < workers ? slot / CAMP_WORKERS : (slot - workers) / SQUAD_SOLDIERS;
    ls_unit_destroy(world, ls_units_read(world).ids[slot]);
    make_unit(world, game, beside_depot(world, camp), 5 * LS_FIX_ONE);
    ((economy_ledger *)ls_world_edit(world, &ECONOMY_LEDGER))->kills++;
}

static void step(ls_world *world, const ls_turn *turn) {
    const economy *game = ls_world_context(world);
    const ls_grid *grid = ls_movement_begin(game->movement, world);
    for (size_t i = 0; i < turn->event_count; i++) {
        economy_obey(world, &turn->events[i]);
    }
    const ls_units units = ls_units_read(world);
    economy_unit *all = ls_world_edit(world, &ECONOMY_UNITS);
    const uint32_t workers = economy_workers(game);
    for (uint32_t slot = 0; slot < workers; slot++) {
        work(world, slot, &all[slot]);
    }
    for (uint32_t slot = workers + (uint32_t)(turn->number % THINKING_TURNS); slot < units.slots;
         slot += THINKING_TURNS) {
        const uint32_t struck = fight(world, grid, &units, slot);
        if (struck != LS_NO_UNIT_SLOT && --all[struck].health == 0) {
            fall(world, game, struck);
        }
    }
    ls_movement_move(game->movement);
}

const ls_game economy_game = {.name = "economy",
                              .version = 1,
                              .init = init,
                              .step = step,
                              .bot = economy_bot,
                              .create = create,
                              .destroy = destroy};
