/* Running the turns that are due from the streams, on real inputs or on a guess. */
#ifndef LS_PROTOCOL_NODE_RUNNER_H
#define LS_PROTOCOL_NODE_RUNNER_H

#include "protocol/node/state.h"

void ls_run_due_turns(ls_node *node);
/* Ends the match once its last turn is agreed. */
void ls_check_finish(ls_node *node);
/* A player who has held the next turn up for so long that it must go, or LS_NO_SEAT. */
int32_t ls_stuck_player(const ls_node *node);

#endif
