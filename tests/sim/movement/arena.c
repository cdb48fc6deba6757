#include "sim/movement/arena.h"

#include <assert.h>
#include <stdlib.h>

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    arena *field = ls_world_context(world);
    int32_t size = field->plot->size != 0 ? field->plot->size : ARENA_SIZE;
    field->world = world;
    ls_units_add(world, field->plot->capacity != 0 ? field->plot->capacity : ARENA_UNITS);
    ls_terrain_add(world, size, size);
    field->def.paths = field->paths = ls_paths_create(world);
    field->movement = field->paths != NULL ? ls_movement_create(world, &field->def) : NULL;
    if (field->movement != NULL && field->plot->set_up != NULL) {
        field->plot->set_up(field);
    }
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    arena *field = ls_world_context(world);
    field->turn = turn->number;
    ls_movement_begin(field->movement, world);
    if (field->plot->each_turn != NULL) {
        field->plot->each_turn(field);
    }
    if (field->deed != NULL) {
        field->deed(field);
        field->deed = NULL;
    }
    ls_movement_move(field->movement);
}

ls_result arena_open(arena *field, ls_error *error) {
    const ls_game game = {.name = "arena", .init = init, .step = step};
    const ls_setup setup = {.seed = field->seed, .players = 1};
    field->timeline = ls_timeline_create(
        &(ls_timeline_def){
            .game = &game, .setup = &setup, .context = field, .allocator = field->allocator},
        error);
    return field->timeline != NULL ? LS_OK : error->code;
}

void arena_close(arena *field) {
    ls_movement_destroy(field->movement);
    ls_paths_destroy(field->paths);
    ls_timeline_destroy(field->timeline);
}

/* Against walls, a radius is at least 1/16 short of the next multiple of 1/2. */
static bool is_in_wall(const ls_terrain *terrain, ls_vec2 at, ls_fix radius) {
    radius = ls_fix_min(radius, ((radius - 1) | (LS_FIX_HALF - 1)) + 1 - LS_FIX_ONE / 16);
    for (int32_t y = (at.y - radius) >> 16; y <= (at.y + radius - 1) >> 16; y++) {
        for (int32_t x = (at.x - radius) >> 16; x <= (at.x + radius - 1) >> 16; x++) {
            if (ls_terrain_at(terrain, (ls_vec2){x * LS_FIX_ONE, y * LS_FIX_ONE}) == LS_TILE_WALL) {
                return true;
            }
        }
    }
    return false;
}

typedef struct {
    ls_unit_id id;
    ls_vec2 before, at;
    ls_body_status status;
} witness;

static bool collide(const ls_body *a, const ls_body *b) {
    return a->radius != 0 && b->radius != 0 && a->layer == b->layer && !a->ghost && !b->ghost;
}

static bool has_sunk(const witness *a, const witness *b) {
    const ls_body *one = &a->status.body;
    const ls_body *other = &b->status.body;
    const ls_fix least = (one->radius + other->radius) / 8 * 7;
    return (one->team != other->team || a->status.order == LS_ORDER_HOLD ||
            b->status.order == LS_ORDER_HOLD) &&
           ls_fix_abs(ls_fix_sub(a->at.x, b->at.x)) < least && collide(one, other) &&
           ls_vec2_distance(a->at, b->at) < least &&
           ls_vec2_distance(a->before, b->before) >= least;
}

static const char *judge(const arena *field, witness *all, uint32_t count, uint32_t changes) {
    const ls_terrain terrain = ls_terrain_read(field->world);
    bool any_firm = false;
    for (uint32_t slot = 0; slot < count; slot++) {
        witness *unit = &all[slot];
        unit->at = arena_position(field, slot);
        unit->status = ls_body_read(field->world, slot);
        const ls_body *body = &unit->status.body;
        if (unit->id.bits == 0 || unit->id.bits != arena_id(field, slot).bits) {
            unit->status.body.radius = 0;
        } else if (body->speed != 0 && body->move_class != LS_CLASS_AIR) {
            if (is_in_wall(&terrain, unit->at, body->radius)) {
                return "A body is in a wall.";
            }
            if (is_in_wall(&terrain, unit->before, body->radius)) {
                unit->status.body.radius = 0; /* it has been put beside the building */
            } else if (ls_vec2_distance(unit->before, unit->at) >
                       ls_fix_max(body->speed, LS_FIX_ONE / 16) * 5 / 4) {
                return "A body has jumped.";
            } else if (terrain.changes == changes &&
                       ls_fix_abs(ls_fix_sub(unit->at.x, unit->before.x)) < body->radius &&
                       !ls_terrain_cast(&terrain, unit->before, unit->at, NULL)) {
                return "A body has gone through a wall.";
            }
        }
        any_firm |= body->team != 0 || unit->status.order == LS_ORDER_HOLD;
        if (unit->status.order == LS_ORDER_HOLD && body->radius != 0 &&
            (unit->at.x != unit->before.x || unit->at.y != unit->before.y)) {
            return "A holder has moved.";
        }
    }
    for (uint32_t a = 0; any_firm && a < count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (has_sunk(&all[a], &all[b])) {
                return "A body has sunk into one that does not make way.";
            }
        }
    }
    return NULL;
}

const char *arena_play(arena *field) {
    const uint32_t count = ls_units_read(field->world).slots;
    const uint32_t changes = ls_terrain_read(field->world).changes;
    witness *all = calloc(count + 1, sizeof *all);
    for (uint32_t slot = 0; slot < count; slot++) {
        all[slot].id = arena_id(field, slot);
        all[slot].before = arena_position(field, slot);
    }
    const char *fault = ls_timeline_advance(field->timeline, NULL, 0, NULL) != LS_OK
                            ? "The turn failed."
                            : judge(field, all, count, changes);
    free(all);
    return fault;
}

int32_t arena_between(arena *field, int32_t low, int32_t high) {
    return ls_rng_between(ls_world_rng(field->world), low, high);
}

void arena_wall(arena *field, int32_t x, int32_t y, int32_t width, int32_t height) {
    ls_terrain_fill(field->world, x, y, width, height, LS_TILE_WALL);
}

void arena_clear(arena *field, int32_t x, int32_t y, int32_t width, int32_t height) {
    ls_terrain_fill(field->world, x, y, width, height, 0);
}

uint32_t arena_spawn(arena *field, ls_vec2 at, ls_body body) {
    uint32_t slot = ls_unit_create(field->world, at);
    ls_body_set(field->movement, slot, &body);
    return slot;
}

squad arena_muster(arena *field, ls_vec2 centre, uint32_t count, const ls_body *bodies,
                   uint32_t body_count) {
    assert(body_count > 0);
    const squad units = {ls_units_read(field->world).slots, count};
    const int32_t side = ls_wide_sqrt((ls_wide){count});
    ls_fix spacing = 0;
    for (uint32_t i = 0; i < body_count; i++) {
        spacing += bodies[i].radius * 11 / 4 / (int32_t)body_count;
    }
    for (int32_t i = 0; i < (int32_t)count; i++) {
        ls_vec2 at = centre;
        at.x += (2 * (i % side) - side + 1) * spacing / 2 +
                arena_between(field, -spacing / 8, spacing / 8);
        at.y += (2 * (i / side) - side + 1) * spacing / 2 +
                arena_between(field, -spacing / 8, spacing / 8);
        arena_spawn(field, at, bodies[(uint32_t)i % body_count]);
    }
    return units;
}

void arena_order(arena *field, squad units, ls_order order) {
    uint32_t *slots = calloc(units.count + 1, sizeof *slots);
    for (uint32_t i = 0; i < units.count; i++) {
        slots[i] = units.first + i;
    }
    ls_movement_order(field->movement, slots, units.count, &order);
    free(slots);
}

void arena_order_each(arena *field, squad units, ls_order order) {
    for (uint32_t slot = units.first; slot < units.first + units.count; slot++) {
        ls_movement_order(field->movement, &slot, 1, &order);
    }
}

ls_vec2 arena_position(const arena *field, uint32_t slot) {
    return ls_units_read(field->world).positions[slot];
}

ls_unit_id arena_id(const arena *field, uint32_t slot) {
    return ls_units_read(field->world).ids[slot];
}

uint32_t arena_count(const arena *field, squad units, ls_progress progress) {
    uint32_t count = 0;
    for (uint32_t slot = units.first; slot < units.first + units.count; slot++) {
        count += ls_body_progress(field->world, slot) == progress;
    }
    return count;
}

int32_t arena_closest(const arena *field) {
    const ls_units units = ls_units_read(field->world);
    int64_t closest = INT32_MAX;
    for (uint32_t a = 0; a < units.slots; a++) {
        const ls_body one = ls_body_read(field->world, a).body;
        for (uint32_t b = 0; one.radius != 0 && b < a; b++) {
            int64_t distance = ls_vec2_distance(units.positions[a], units.positions[b]);
            if (distance > 4 * LS_FIX_ONE) {
                continue;
            }
            const ls_body other = ls_body_read(field->world, b).body;
            if (collide(&one, &other) && distance * 100 / (one.radius + other.radius) < closest) {
                closest = distance * 100 / (one.radius + other.radius);
            }
        }
    }
    return (int32_t)closest;
}
