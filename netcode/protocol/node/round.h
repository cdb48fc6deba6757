/* The life of a round: one lobby and its match. */
#ifndef LS_PROTOCOL_NODE_ROUND_H
#define LS_PROTOCOL_NODE_ROUND_H

#include "protocol/node/state.h"

void ls_round_init(ls_node *node);
void ls_round_free(ls_node *node);
/* Stages only go forward. */
void ls_round_enter(ls_round *round, ls_stage stage);
/* Forgets every promise and ballot, for a new epoch or a fork. */
void ls_round_reset_ballot(ls_round *round);

#endif
