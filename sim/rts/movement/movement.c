/* A turn of movement. Searches come first, on the calling thread. Then two passes run over fixed
 * spans of units: each unit chooses a heading, and then each takes its step. No span reads what
 * another of the same pass writes, so the result cannot depend on threads. */
#include "rts/movement/movement.h"

#include "base/error.h"
#include "base/memory.h"
#include "math/root.h"
#include "rts/arguments.h"
#include "rts/movement/journey.h"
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
    for (int32_t i = 0; i <= LS_SINE_STEPS; i++) {
        tables->arc_sines[i] = (uint8_t)((ls_asin(i * (LS_FIX_ONE / LS_SINE_STEPS)) + 128) >> 8);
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
    movement->ranks = carve(movement, units, sizeof *movement->ranks);
    movement->stage.layers = carve(movement, units, sizeof(const ls_layer *));
    planner->musters = carve(movement, groups, sizeof *planner->musters);
    planner->earlier_member = carve(movement, units, sizeof *planner->earlier_member);
    planner->next_waiting = carve(movement, units, sizeof *planner->next_waiting);
    planner->items = carve(movement, units, sizeof *planner->items);
    planner->scratch = carve(movement, units, sizeof *planner->scratch);
    contacts->figures = carve(movement, units, sizeof *contacts->figures);
    contacts->lineup.points = carve(movement, units + LS_LANES, sizeof(ls_stride));
    contacts->lineup.reaches = carve(movement, units + LS_LANES, sizeof(ls_reach));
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
    ls_contacts *contacts = &movement->contacts;
    contacts->grid = grid;
    contacts->tables = &movement->tables;
    contacts->find_neighbours = ls_neighbour_kernel_for(def->simd);
    contacts->district_columns = (grid->cells.most.x >> LS_DISTRICT_SHIFT) + 1;
    contacts->district_rows = (grid->cells.most.y >> LS_DISTRICT_SHIFT) + 1;
    carve_lists(movement, def->groups);
    movement->memory = ls_allocate(&movement->allocator, movement->memory_size);
    if (movement->memory == NULL) {
        ls_movement_destroy(movement);
        return NULL;
    }
    carve_lists(movement, def->groups);
    fill_tables(&movement->tables);
    ls_lineup_init(&contacts->lineup);
    bind(movement, world);
    return movement;
}

/* Clearing the cells must not cost more than filing the units. */
static ls_fix cell_size_for(const ls_terrain *terrain, uint32_t units) {
    uint32_t tiles = (uint32_t)(terrain->width * terrain->height);
    return tiles <= 8 * units ? LS_FIX_ONE : tiles <= 128 * units ? 2 * LS_FIX_ONE : 4 * LS_FIX_ONE;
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
        movement->ranks[slot] = LS_NO_UNIT_SLOT;
        widest = ls_fix_max(widest, present ? body->radius : 0);
    }
    movement->widest = ls_fix_clamp(widest, LS_MIN_BODY_RADIUS, LS_MAX_BODY_RADIUS);
    ls_grid *grid = movement->grid;
    ls_grid_build(grid, stage->positions, movement->slots);
    ls_grid_set_teams(grid, movement->teams);
    for (uint32_t rank = 0; rank < grid->count; rank++) {
        movement->ranks[grid->order[rank]] = rank;
    }
    return grid;
}

static ls_stance stance_of(const ls_gait *gait) {
    if (gait->flags & LS_WALKING) {
        return LS_STANCE_WALKING;
    }
    if (gait->order > LS_ORDER_POINT && gait->progress == LS_PROGRESS_ARRIVED) {
        return LS_STANCE_FIRM;
    }
    return gait->order == LS_ORDER_HOLD ? LS_STANCE_FIXED : LS_STANCE_IDLE;
}

/* A body that has left the cell in which it was filed, or the map, sits out this turn. */
static void line_up(const ls_movement *movement, uint32_t slot, uint32_t rank) {
    const ls_stage *stage = &movement->stage;
    const ls_contacts *contacts = &movement->contacts;
    const ls_cells *cells = &movement->grid->cells;
    const ls_body_record *body = &stage->state.bodies[slot];
    const ls_gait *gait = &stage->state.gaits[slot];
    const ls_vec2 at = stage->positions[slot];
    ls_figure *figure = &contacts->figures[rank];
    if (!ls_is_body_of(body, stage->ids[slot]) || !ls_same_point(ls_cells_clamp(cells, at), at) ||
        ls_cell_of(cells, at) != movement->grid->located[slot]) {
        *figure = (ls_figure){.stance = LS_STANCE_FIXED};
        contacts->lineup.reaches[rank] = (ls_reach){0, LS_NO_LAYER};
        return;
    }
    const ls_fix speed = ls_fix_max(ls_speed_of(body), LS_FIX_ONE / 16);
    *figure = (ls_figure){
        .stride = gait->stride,
        .radius = (uint16_t)(ls_radius_of(body) >> LS_FINE_SHIFT),
        .mass = body->mass,
        .tag = gait->tag,
        .limit = (uint16_t)ls_fix_min(speed + speed / 8, INT16_MAX - 64),
        .team = body->team,
        .stance = (uint8_t)(stage->layers[slot] != NULL ? stance_of(gait) : LS_STANCE_FIXED),
        .stuck = gait->progress == LS_PROGRESS_STUCK,
        .flags = gait->flags,
        .stall = gait->stall,
        .squeeze = gait->squeeze,
        .side = gait->side,
        .wing = gait->wing,
        .wall_radius = ls_wall_radius(ls_radius_of(body)),
        .position = at,
        .layer = stage->layers[slot]};
    int16_t reach = ls_resting_reach(figure);
    if (figure->stance == LS_STANCE_WALKING) {
        ls_bearing bearing = ls_bearing_to(stage->tables, at, gait->aim);
        figure->heading = (ls_stride){(int16_t)bearing.direction.x, (int16_t)bearing.direction.y};
        figure->pace =
            (uint16_t)ls_fix_min(ls_fix_min(gait->pace, figure->limit), bearing.distance);
        figure->way = (uint16_t)(ls_fix_min(bearing.distance, 2 * LS_FIX_ONE) >> LS_FINE_SHIFT);
        reach = ls_moving_reach(figure);
    }
    contacts->lineup.points[rank] =
        (ls_stride){(int16_t)(at.x >> LS_FINE_SHIFT), (int16_t)(at.y >> LS_FINE_SHIFT)};
    contacts->lineup.reaches[rank] =
        (ls_reach){reach, (int16_t)(body->ghost ? LS_NO_LAYER : body->layer)};
}

static uint32_t span_end(uint32_t span, uint32_t count) {
    return (span + 1) * SPAN < count ? (span + 1) * SPAN : count;
}

static void steer(void *data, uint32_t span) {
    const ls_movement *movement = data;
    for (uint32_t slot = span * SPAN, end = span_end(span, movement->slots); slot < end; slot++) {
        if (movement->stage.layers[slot] != NULL) {
            ls_journey_advance(&movement->stage, slot);
        }
        if (movement->ranks[slot] != LS_NO_UNIT_SLOT) {
            line_up(movement, slot, movement->ranks[slot]);
        }
    }
}

static void step(void *data, uint32_t span) {
    const ls_movement *movement = data;
    ls_contacts_step(&movement->contacts, span * SPAN, span_end(span, movement->grid->count));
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
    contacts->positions = movement->stage.positions;
    contacts->gaits = movement->stage.state.gaits;
    ls_contacts_map_reaches(contacts);
    ls_for_each_span(&movement->parallel, step, movement,
                     (movement->grid->count + SPAN - 1) / SPAN);
}
