/* A turn of movement. Searches come first, on the calling thread. Then three passes run over fixed
 * spans of units: each chooses its aim, shows itself to the others, and takes its step. No span
 * reads what another of the same pass writes, so the result cannot depend on threads. */
#include "rts/movement/movement.h"

#include "base/error.h"
#include "base/memory.h"
#include "math/root.h"
#include "rts/arguments.h"
#include "rts/movement/journey.h"
#include "rts/movement/stepping.h"
#include "rts/parallel.h"
#include "rts/units.h"

enum {
    SPAN = 1024,
    LEAST_WORK = 4000,
    WORK_FOR_EACH_UNIT = 1
};

static void bind(ls_movement *movement, ls_world *world) {
    ls_stage *stage = &movement->stage;
    stage->world = world;
    stage->state = ls_movement_state_edit(world);
    stage->ids = ls_units_read(world).ids;
    stage->positions = ls_units_edit_positions(world);
    stage->turn = (uint32_t)ls_world_turns(world);
    stage->changes = ls_terrain_read(world).changes;
}

static void fill_tables(ls_bearing_tables *tables) {
    for (uint64_t i = 0; i < LS_COUNT(tables->inverse_roots); i++) {
        uint64_t middle = (2 * (256 + i) + 1) << 21;
        tables->inverse_roots[i] = (uint16_t)((UINT64_C(1) << 46) / ls_root_u64(middle << 30));
    }
}

/* Without memory, it only adds up the size. */
static void *carve(ls_movement *movement, size_t count, size_t item_size) {
    size_t offset = movement->memory_size;
    movement->memory_size += (count * item_size + 63) / 64 * 64;
    return movement->memory != NULL ? (char *)movement->memory + offset : NULL;
}

static void carve_lists(ls_movement *movement, uint32_t groups) {
    const size_t units = movement->stage.capacity;
    ls_planner *planner = &movement->planner;
    ls_contacts *contacts = &movement->contacts;
    movement->memory_size = 0;
    movement->teams = carve(movement, units, sizeof *movement->teams);

    movement->stage.layers = carve(movement, units, sizeof(const ls_layer *));
    planner->musters = carve(movement, groups, sizeof *planner->musters);
    planner->earlier_member = carve(movement, units, sizeof *planner->earlier_member);
    planner->next_waiting = carve(movement, units, sizeof *planner->next_waiting);
    planner->items = carve(movement, units, sizeof *planner->items);
    planner->scratch = carve(movement, units, sizeof *planner->scratch);
    contacts->footings = carve(movement, units, sizeof *contacts->footings);
    contacts->intents = carve(movement, units, sizeof *contacts->intents);
    contacts->silhouettes = carve(movement, units + LS_LINEUP_SLACK, sizeof *contacts->silhouettes);
    contacts->points = carve(movement, units + LS_LINEUP_SLACK, sizeof(ls_stride));
    contacts->reaches = carve(movement, units + LS_LINEUP_SLACK, sizeof(ls_reach));
    contacts->districts =
        carve(movement, (size_t)contacts->district_columns, (size_t)contacts->district_rows);
}

/* Takes over the grid. */
static ls_movement *allocate_movement(ls_world *world, const ls_movement_def *def, ls_grid *grid) {
    ls_movement *movement = ls_allocate(&grid->allocator, sizeof *movement);
    if (movement == NULL) {
        ls_grid_destroy(grid);
        return NULL;
    }
    movement->allocator = grid->allocator;
    movement->parallel = def->parallel;
    movement->grid = grid;
    movement->planner.work = def->work;
    movement->stage = (ls_stage){
        .paths = def->paths, .grid = grid, .tables = &movement->tables, .capacity = grid->capacity};
    movement->kernel = ls_contact_kernel_for(def->simd);
    ls_contacts_init(&movement->contacts, grid);
    carve_lists(movement, def->groups);
    movement->memory = ls_allocate(&movement->allocator, movement->memory_size);
    if (movement->memory == NULL) {
        ls_movement_destroy(movement);
        return NULL;
    }
    carve_lists(movement, def->groups);
    fill_tables(&movement->tables);

    bind(movement, world);
    return movement;
}

/* Clearing the cells must not cost more than filing the units. */
static ls_fix cell_size_for(const ls_terrain *terrain, uint32_t units) {
    uint32_t tiles = (uint32_t)(terrain->width * terrain->height);
    return tiles <= 16 * units    ? LS_FIX_ONE
           : tiles <= 256 * units ? 2 * LS_FIX_ONE
                                  : 4 * LS_FIX_ONE;
}

ls_movement *ls_movement_create_sized(ls_world *world, const ls_movement_def *given,
                                      size_t def_size) {
    ls_movement_def def = {0};
    if (given != NULL) {
        ls_copy_sized(&def, sizeof def, given, def_size);
    }
    const ls_terrain terrain = ls_terrain_read(world);
    const uint32_t units = ls_units_capacity(world);
    if (terrain.tiles == NULL || units == 0 || def.paths == NULL) {
        ls_rts_refuse(world,
                      "Movement needs ls_units_add, ls_terrain_add and ls_paths_create first.");
        return NULL;
    }
    if (def.groups > LS_MAX_GROUPS) {
        ls_rts_refuse(world, "Movement has room for at most 65,535 groups.");
        return NULL;
    }
    def.groups = def.groups != 0 ? def.groups : 16 + units / 64;
    def.work = def.work != 0 ? def.work : LEAST_WORK + units * WORK_FOR_EACH_UNIT;
    if (ls_movement_state_add(world, units, def.groups) != LS_OK) {
        return NULL;
    }
    ls_error error;
    ls_grid *grid = ls_grid_create(&(ls_grid_def){.width = terrain.width,
                                                  .height = terrain.height,
                                                  .cell_size = cell_size_for(&terrain, units),
                                                  .capacity = units,
                                                  .simd = def.simd,
                                                  .allocator = *ls_world_allocator(world)},
                                   &error);
    ls_movement *movement = grid != NULL ? allocate_movement(world, &def, grid) : NULL;
    if (movement == NULL) {
        if (grid != NULL) {
            (void)LS_FAIL_MEMORY(&error);
        }
        ls_rts_fail(world, error.code, error.text);
    }
    return movement;
}

void ls_movement_destroy(ls_movement *movement) {
    if (movement != NULL) {
        ls_grid_destroy(movement->grid);
        ls_release(&movement->allocator, movement->memory, movement->memory_size);
        ls_release(&movement->allocator, movement, sizeof *movement);
    }
}

ls_grid *ls_movement_begin(ls_movement *movement, ls_world *world) {
    bind(movement, world);
    const ls_stage *stage = &movement->stage;
    movement->begun = true;
    movement->slots = ls_units_read(world).slots;
    ls_fix widest = 0;
    for (uint32_t slot = 0; slot < movement->slots; slot++) {
        const ls_body_record *body = &stage->state.bodies[slot];
        bool present = ls_is_body_of(body, stage->ids[slot]);
        movement->teams[slot] = present ? body->team : 0;

        widest = ls_fix_max(widest, present ? body->radius : 0);
    }
    movement->widest = ls_fix_clamp(widest, LS_MIN_BODY_RADIUS, LS_MAX_BODY_RADIUS);
    ls_grid *grid = movement->grid;
    ls_grid_build(grid, stage->positions, movement->slots);
    ls_grid_set_teams(grid, movement->teams);

    return grid;
}

static uint32_t span_end(uint32_t span, uint32_t count) {
    return (span + 1) * SPAN < count ? (span + 1) * SPAN : count;
}

static void steer(void *data, uint32_t span) {
    const ls_movement *movement = data;
    ls_journeys_advance(&movement->stage, span * SPAN, span_end(span, movement->slots));
}

static void line_up(void *data, uint32_t span) {
    const ls_movement *movement = data;
    ls_line_up(&movement->stage, &movement->contacts, span * SPAN,
               span_end(span, movement->grid->count));
}

static void step(void *data, uint32_t span) {
    const ls_movement *movement = data;
    const uint32_t end = span_end(span, movement->grid->count);
    ls_step_result results[SPAN];
    movement->kernel(&movement->contacts, span * SPAN, end, results);
    ls_take_steps(&movement->stage, &movement->contacts, results, span * SPAN, end);
}

void ls_movement_move(ls_movement *movement) {
    ls_world *world = movement->stage.world;
    /* The grid would be an earlier turn's, which a rollback does not restore. */
    if (!movement->begun) {
        ls_world_fail(world, "ls_movement_move needs ls_movement_begin first, in every step.");
        return;
    }
    movement->begun = false;
    bind(movement, world); /* the terrain may have changed since the turn began */
    ls_plan(&movement->planner, &movement->stage, ls_units_read(world).slots);
    ls_for_each_span(&movement->parallel, steer, movement, (movement->slots + SPAN - 1) / SPAN);

    ls_contacts *contacts = &movement->contacts;
    contacts->salt = ls_shake(movement->stage.turn);

    const uint32_t spans = (movement->grid->count + SPAN - 1) / SPAN;
    ls_for_each_span(&movement->parallel, line_up, movement, spans);
    ls_contacts_map_reaches(contacts);
    ls_for_each_span(&movement->parallel, step, movement, spans);
}
