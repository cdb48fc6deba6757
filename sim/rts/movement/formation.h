/* Rows of units: who stands where on the march, and at the goal. */
#ifndef LS_RTS_MOVEMENT_FORMATION_H
#define LS_RTS_MOVEMENT_FORMATION_H

#include "rts/movement/stage.h"

enum {
    LS_WIDEST_FRONTAGE = 128 * LS_FIX_ONE
};

/* At least one unit that can move. Each item's value is a slot; their order may change. */
typedef struct ls_members {
    ls_sort_item *items, *scratch;
    uint32_t count;
} ls_members;

/* A little wider than it will be deep. */
ls_fix ls_formation_frontage(const ls_stage *stage, const ls_members *members);
/* Gives each member a lane and a setback, such that few need cross. Wide bodies go to the rear,
 * unless the members are `under_way`. Returns half the width. */
ls_fix ls_formation_draw_up(const ls_stage *stage, const ls_members *members, ls_vec2 heading,
                            bool under_way, ls_fix frontage);
/* Gives each member a place around the end of the group's path. Returns the work. */
uint32_t ls_formation_give_places(const ls_stage *stage, const ls_members *members,
                                  const ls_group *group);

#endif
