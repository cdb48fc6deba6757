/* One unit's progress with its order: what it walks at, when it has arrived, and when it is stuck.
 */
#ifndef LS_RTS_MOVEMENT_JOURNEY_H
#define LS_RTS_MOVEMENT_JOURNEY_H

#include "rts/movement/stage.h"

/* Once a turn for each slot. It writes only each unit's own state, and reads of others only
 * what it never writes, so units may be taken on any threads. */
void ls_journeys_advance(const ls_stage *stage, uint32_t first, uint32_t end);

/* The rest are for the calling thread. */

/* The search that a walking unit wants, unless it is its group's. Returns the work. */
uint32_t ls_journey_search(const ls_stage *stage, uint32_t slot);
/* Once a turn for a unit that is stuck and at rest. */
void ls_journey_review_stuck(const ls_stage *stage, uint32_t slot);
/* For a walker that faces one who has finished the same order: they may swap places, or it may
 * finish there too. */
void ls_journey_meet_mate(const ls_stage *stage, uint32_t slot);

#endif
