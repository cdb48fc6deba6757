/* The timeline and the frontier, which move together and only here. */
#ifndef LS_PROTOCOL_NODE_WORLD_H
#define LS_PROTOCOL_NODE_WORLD_H

#include "protocol/node/state.h"

/* `resumed` is a snapshot to load, or empty. */
void ls_make_world(ls_node *node, ls_bytes resumed);
/* The timeline has been given another world. */
void ls_take_new_world(ls_node *node);

/* Whether this update has time for another turn. If the last ones took long, it first serves the
 * network, so that this peer's seals are not held up. */
bool ls_has_time_for_turn(ls_node *node);

/* When either returns false the node has failed, unless the turn only found history full. */
bool ls_run_turn(ls_node *node, ls_bytes events, uint32_t flags);
bool ls_roll_back(ls_node *node, int64_t turns);
void ls_confirm_turn(ls_node *node);
/* The turns before this count are agreed: they are logged, recorded, and never undone. */
void ls_settle(ls_node *node, int64_t turns);

/* Tells the game and the application when many turns are about to run at once. */
void ls_note_backlog(ls_node *node, int64_t turns);

#endif
