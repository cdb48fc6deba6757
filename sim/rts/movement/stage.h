/* What the parts of movement work on in a turn. */
#ifndef LS_RTS_MOVEMENT_STAGE_H
#define LS_RTS_MOVEMENT_STAGE_H

#include "rts/movement/bearing.h"
#include "rts/movement/state.h"
#include "rts/nav/layer.h"

typedef struct ls_stage {
    ls_world *world;
    ls_paths *paths;
    const ls_grid *grid;
    const ls_bearing_tables *tables;
    ls_movement_state state;
    const ls_unit_id *ids;
    ls_vec2 *positions;
    /* By slot, during a move. NULL unless the body can move and fits where it stands. */
    const ls_layer **layers;
    uint32_t capacity, turn;
    uint32_t changes; /* of the terrain */
} ls_stage;

static inline bool ls_has_body(const ls_stage *stage, uint32_t slot) {
    return slot < stage->capacity && ls_is_body_of(&stage->state.bodies[slot], stage->ids[slot]);
}

static inline ls_mover ls_mover_of(const ls_body_record *body) {
    return (ls_mover){.radius = ls_wall_radius(ls_radius_of(body)),
                      .move_class = body->move_class,
                      .team = body->team % LS_MAX_TEAMS};
}

/* The unit's group, or NULL. */
static inline ls_group *ls_group_of(const ls_stage *stage, uint32_t slot) {
    uint32_t index = stage->state.gaits[slot].group - 1U;
    return index < stage->state.group_count ? &stage->state.groups[index] : NULL;
}

/* Whether the unit can go straight for the point, as far as 12 tiles. */
static inline bool ls_way_is_clear(const ls_stage *stage, uint32_t slot, ls_vec2 to) {
    const ls_fix furthest = 12 * LS_FIX_ONE;
    const ls_vec2 from = stage->positions[slot];
    if (!ls_is_within(from, to, furthest)) {
        to = ls_advance(from, ls_bearing_to(stage->tables, from, to).direction, furthest);
    }
    return ls_layer_is_clear(stage->layers[slot], from, to,
                             ls_wall_radius(ls_radius_of(&stage->state.bodies[slot])));
}

static inline void ls_ask(uint8_t *want, ls_want search) {
    *want = *want > search ? *want : (uint8_t)search;
}

#endif
