/* The goal of a unit or a group: how far off it is, and the search for a way to it. */
#ifndef LS_RTS_MOVEMENT_ERRAND_H
#define LS_RTS_MOVEMENT_ERRAND_H

#include "rts/movement/stage.h"

enum {
    LS_LONGEST_RANGE = 64 * LS_FIX_ONE
};

static inline ls_fix ls_range_of(const ls_errand *errand) {
    return ls_fix_clamp(errand->range, LS_TOUCHING, LS_LONGEST_RANGE);
}

/* A unit comes this far inside its range, so that a nudge does not put it outside again. */
static inline ls_fix ls_range_margin(const ls_errand *errand) {
    return ls_fix_min(ls_range_of(errand) / 2, LS_FIX_ONE / 4);
}

/* LS_NO_UNIT_SLOT if it is no more. */
static inline uint32_t ls_target_of(const ls_stage *stage, const ls_errand *errand) {
    return ls_unit_slot(&(ls_units){.slots = stage->capacity, .ids = stage->ids}, errand->target);
}

/* A body is in range when its centre is within `reach` of `point`. */
typedef struct ls_goal {
    ls_vec2 point;
    ls_fix reach;
    /* How far the target has just run. A pursuer is always that far behind, so it counts as in
     * range. */
    ls_fix lead;
} ls_goal;

/* For an order to a footprint or a unit, as seen from a body at `from`. False if the target is no
 * more. */
bool ls_goal_of(const ls_stage *stage, uint8_t order, const ls_errand *errand, ls_vec2 from,
                ls_fix radius, ls_goal *goal);

/* Searches from `from`, round the errand's barriers, and notes the outcome in it. `place` is the
 * goal of an order to a point. The path's `work` covers everything. */
ls_path_info ls_errand_search(const ls_stage *stage, uint8_t order, ls_errand *errand,
                              const ls_body_record *body, ls_vec2 from, ls_vec2 place,
                              ls_vec2 *points, uint32_t capacity);

/* Without a search, and heedless of barriers. */
bool ls_errand_can_be_met(const ls_stage *stage, uint8_t order, const ls_errand *errand,
                          const ls_body_record *body, ls_vec2 from);

/* Whether a search from `from` might now find another way, as the terrain has been edited near the
 * old one or the target has moved off. */
bool ls_errand_is_stale(const ls_stage *stage, uint8_t order, ls_errand *errand, ls_vec2 from);

bool ls_errand_goes_round(const ls_errand *errand, ls_vec2 point);

/* Adds a barrier round the body that the unit has bumped into and those that stand with it, if the
 * goal can be reached past it. Adds to `work`. */
bool ls_errand_add_barrier(const ls_stage *stage, uint32_t slot, ls_errand *errand, uint32_t *work);

#endif
