/* The part of a move that stays on the calling thread: it gets bodies out of walls, and shares the
 * turn's searches among those who wait for one. */
#ifndef LS_RTS_MOVEMENT_PLANNER_H
#define LS_RTS_MOVEMENT_PLANNER_H

#include "rts/movement/stage.h"

/* A group's members in this turn. */
typedef struct ls_muster {
    uint32_t count;
    uint32_t last; /* a slot, from which `earlier_member` leads to the rest */
    int64_t to_go; /* the sum */
    ls_fix least_to_go;
} ls_muster;

/* Scratch memory. */
typedef struct ls_planner {
    uint32_t work; /* for a turn */
    ls_muster *musters;
    uint32_t *earlier_member, *next_waiting; /* by slot */
    ls_sort_item *items, *scratch;
} ls_planner;

/* Also fills in the stage's layers for the slots below `slots`. */
void ls_plan(const ls_planner *planner, const ls_stage *stage, uint32_t slots);

#endif
