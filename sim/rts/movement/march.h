/* A group on its way. It has one path, stored as gates, and each member keeps to a lane through
 * them. A member searches for itself only to get round something in its lane. */
#ifndef LS_RTS_MOVEMENT_MARCH_H
#define LS_RTS_MOVEMENT_MARCH_H

#include "rts/movement/formation.h"

/* Sets a member's pace and, unless it is `diverted` by waypoints of its own, its aim. False if the
 * aim is left to the caller, as it is when the unit has just left the group. For any thread. */
bool ls_march_steer(const ls_stage *stage, uint32_t slot, bool diverted);

/* Each of these is for the calling thread, and returns the work. */

/* Finds a member a way back to its group's path. */
uint32_t ls_march_rejoin(const ls_stage *stage, uint32_t slot);
/* Finds the group's path. The first time, it also gives each member a lane and a place. */
uint32_t ls_march_search(const ls_stage *stage, ls_group *group, const ls_members *members);
/* Deals out the lanes and places again, in the order in which the members now are. */
uint32_t ls_march_regroup(const ls_stage *stage, ls_group *group, const ls_members *members);
/* Leads the group round what this member has bumped into, or else lets the member go. */
uint32_t ls_march_detour(const ls_stage *stage, uint32_t slot, const ls_members *members);

/* Once a turn for a group with a path. */
void ls_march_review(const ls_stage *stage, ls_group *group, ls_fix least_to_go);

#endif
