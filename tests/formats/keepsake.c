/* The game of the samples. It keeps state in every part of the library that has any, so its replays
 * verify only while all those parts behave as they did. Never change what it does. */
#include <lockstep/sim.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 24,
    UNITS = 32,
    SEATS = 3,
    REWIND_EVERY = 97
};

typedef struct tally {
    ls_vec2 goal;
    ls_fix wave;
    int32_t orders, joins, near;
} tally;

typedef struct order {
    uint8_t x, y;
    uint8_t selection[62];
} order;

typedef struct parts {
    ls_script *script;
    ls_crowd *crowd;
    uint32_t route; /* of the order being carried out */
} parts;

static const ls_field TALLY_FIELDS[] = {
    LS_FIELD(tally, goal, LS_TYPE_VEC2),  LS_FIELD(tally, wave, LS_TYPE_FIX),
    LS_FIELD(tally, orders, LS_TYPE_I32), LS_FIELD(tally, joins, LS_TYPE_I32),
    LS_FIELD(tally, near, LS_TYPE_I32),   {0}};
static const ls_region TALLIES = {.name = "tallies",
                                  .item_size = sizeof(tally),
                                  .fields = TALLY_FIELDS,
                                  .tracked = true,
                                  .survives_rewind = true};

static void destroy(void *context) {
    parts *own = context;
    ls_script_destroy(own->script);
    ls_crowd_destroy(own->crowd);
    free(own);
}

static ls_result create(void *shared, const ls_setup *setup, void **context, ls_error *error) {
    (void)shared;
    (void)setup;
    uint8_t image[4096];
    FILE *file = fopen(KEEPSAKE_IMAGE, "rb");
    if (file == NULL) {
        return LS_ERROR_FILE;
    }
    ls_script_def def = {.image = image, .image_size = fread(image, 1, sizeof image, file)};
    fclose(file);
    parts *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return LS_ERROR_MEMORY;
    }
    own->script = ls_script_create(&def, error);
    if (own->script == NULL) {
        destroy(own);
        return error->code;
    }
    *context = own;
    return LS_OK;
}

static ls_vec2 tile(int32_t x, int32_t y) {
    return (ls_vec2){ls_fix_ratio(2 * x + 1, 2), ls_fix_ratio(2 * y + 1, 2)};
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    parts *own = ls_world_context(world);
    ls_world_add(world, &TALLIES, SEATS);
    ls_units_add(world, UNITS);
    ls_terrain_add(world, SIDE, SIDE);
    ls_routes_add(world, SEATS);
    ls_vision_add(world, SIDE, SIDE, 2, SEATS);
    own->crowd = ls_crowd_create(world, &(ls_crowd_def){0});
    if (own->crowd == NULL || ls_script_start(own->script, world, NULL) != LS_OK) {
        return LS_ERROR_GAME;
    }
    ls_terrain_fill(world, 11, 4, 2, 16, LS_TILE_WALL);
    ls_terrain_fill(world, 14, 0, 4, 8, 3);
    ls_crowd_begin(own->crowd, world);
    for (int32_t i = 0; i < UNITS; i++) {
        ls_crowd_enter(own->crowd, ls_unit_create(world, tile(i % 8, i / 8)), LS_FIX_ONE / 8);
    }
    return ls_world_keep_past(world, &(ls_past_def){.turns = 8, .bytes = 32768});
}

static void follow(void *context, uint32_t slot) {
    parts *own = context;
    ls_crowd_follow(own->crowd, slot, own->route);
}

static void take_event(ls_world *world, const ls_event *event) {
    parts *own = ls_world_context(world);
    tally *seat = ls_world_edit_items(world, &TALLIES, (size_t)event->player, 1);
    if (seat == NULL) {
        return;
    }
    seat->joins += event->kind == LS_EVENT_JOIN;
    if (event->kind == LS_EVENT_MESSAGE && event->size > offsetof(order, selection)) {
        const uint8_t *bytes = event->data;
        seat->orders++;
        seat->goal = tile(bytes[offsetof(order, x)], bytes[offsetof(order, y)]);
        own->route = (uint32_t)event->player;
        ls_route_request(world, own->route, seat->goal);
        ls_selection_read(world, bytes + offsetof(order, selection),
                          event->size - offsetof(order, selection), follow, own);
    }
}

static void step(ls_world *world, const ls_turn *turn) {
    parts *own = ls_world_context(world);
    if (turn->number % REWIND_EVERY == REWIND_EVERY - 1) {
        ls_world_rewind(world, 3);
    }
    const ls_grid *grid = ls_crowd_begin(own->crowd, world);
    for (size_t i = 0; i < turn->event_count; i++) {
        take_event(world, &turn->events[i]);
    }
    tally *seat = ls_world_edit_items(world, &TALLIES, (size_t)(turn->number % SEATS), 1);
    seat->near += (int32_t)ls_grid_in_radius(grid, seat->goal, 4 * LS_FIX_ONE, NULL, 0);
    seat->wave = ls_fix_add(seat->wave, ls_sin((ls_angle)ls_rng_next(ls_world_rng(world))));
    ls_routes_work(world, 200);
    ls_crowd_move(own->crowd);
    static const uint8_t TEAMS[SEATS] = {0, 1, 2};
    static const uint8_t RANGES[SEATS] = {2, 3, 4};
    ls_vision_update(world, ls_units_read(world).positions, TEAMS, RANGES, SEATS);
    ls_script_tick(own->script, world, LS_SCRIPT_SECOND / ls_world_setup(world)->turn_rate);
}

static bool by_chance(void *context, uint32_t slot) {
    (void)slot;
    return ls_rng_below(context, 3) == 0;
}

static size_t bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity) {
    (void)player;
    if (capacity < sizeof(order) || ls_rng_below(rng, 20) != 0) {
        return 0;
    }
    order *given = command;
    given->x = (uint8_t)ls_rng_below(rng, SIDE);
    given->y = (uint8_t)ls_rng_below(rng, SIDE);
    return offsetof(order, selection) +
           ls_selection_write(world, by_chance, rng, given->selection, sizeof given->selection);
}

static const ls_game KEEPSAKE = {.name = "keepsake",
                                 .version = 1,
                                 .init = init,
                                 .step = step,
                                 .bot = bot,
                                 .create = create,
                                 .destroy = destroy};
LS_EXPORT_GAME(KEEPSAKE)
