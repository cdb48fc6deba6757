/* Looking round once a pass: who is in reach, whom to call, and whether this peer has a place. */
#ifndef LS_PROTOCOL_NODE_SURVEY_H
#define LS_PROTOCOL_NODE_SURVEY_H

#include "protocol/node/state.h"

void ls_survey(ls_node *node);
/* Fails the node if it can have no place in the match. */
void ls_check_own_place(ls_node *node);
/* Or -1 while it has company. */
int64_t ls_ms_until_alone(const ls_node *node);

#endif
