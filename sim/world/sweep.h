/* The sweep looks for writes to tracked regions that nobody declared, and reverts them. */
#ifndef LS_WORLD_SWEEP_H
#define LS_WORLD_SWEEP_H

#include "world/difference.h"
#include "world/state.h"

/* Every tracked page is looked at once in this many turns, or sooner. */
#define LS_SWEEP_TURNS 256

/* Both need a world with nothing declared and uncommitted. They show `visit` the first stray value
 * of each page (ours is the kept one, theirs the stray), and say whether they found any. */

/* The pages that are due at this count of turns: the same ones on every peer. */
bool ls_world_sweep_due(ls_world *world, ls_difference_visitor *visit, void *context);
bool ls_world_sweep_all(ls_world *world, ls_difference_visitor *visit, void *context);

#endif
