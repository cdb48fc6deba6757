/* DetourCrowd, as the peer to measure movement against. */
#ifndef BENCH_ECONOMY_DETOUR_CROWD_H
#define BENCH_ECONOMY_DETOUR_CROWD_H

#include "paths/detour.h"

LS_BEGIN_DECLS

typedef struct detour_crowd detour_crowd;

typedef struct crowd_agent {
    ls_vec2 from, to;
    ls_fix radius, speed;
} crowd_agent;

/* With avoidance and separation. `hasty` takes the coarsest avoidance of Recast's own demo in place
 * of the library's default. NULL on failure. */
detour_crowd *detour_crowd_create(detour *mesh, const crowd_agent *agents, int count, bool hasty);
/* Accepts NULL. */
void detour_crowd_destroy(detour_crowd *crowd);
void detour_crowd_turn(detour_crowd *crowd);
/* How many agents are going at a tenth of their speed or more. */
int detour_crowd_moving(detour_crowd *crowd);

LS_END_DECLS

#endif
