/* Feeding pacing/ with what it needs, and asking it what is due. */
#ifndef LS_PROTOCOL_NODE_TIMING_H
#define LS_PROTOCOL_NODE_TIMING_H

#include "protocol/node/state.h"

void ls_node_run_clock(ls_node *node);
void ls_node_hear_clock(ls_node *node, const ls_link *from, int64_t position);
/* For a new tenure. */
void ls_node_restart_delay(ls_node *node);

/* The others follow this peer's clock. */
bool ls_keeps_the_clock(const ls_node *node);
bool ls_is_too_slow(const ls_node *node, int32_t pace);
/* The count of turns that should have been run by now. */
int64_t ls_turns_due(const ls_node *node);
/* The turns that a command sent now would wait: the lead, the buffer, and any that this peer has
 * had no time to run. */
int32_t ls_input_delay(const ls_node *node);
ls_time ls_time_to_tick(const ls_node *node);

#endif
