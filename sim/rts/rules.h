/* Where versions of the rules differ. Replays depend on the old results, faults included. */
#ifndef LS_RTS_RULES_H
#define LS_RTS_RULES_H

#include <lockstep/game.h>

/* In the first rules, opposing units can lock, idle ones plug a gap, new routes starve stale ones,
 * an unreachable goal is not approached, and a unit that is built over may cross a wall. */
static inline bool ls_has_first_rules(const ls_world *world) {
    return ls_world_setup(world)->rules_version == 1;
}

#endif
