/* Feeding ballot/ with messages and with what this peer holds, and doing what it says. */
#ifndef LS_PROTOCOL_NODE_BALLOTS_H
#define LS_PROTOCOL_NODE_BALLOTS_H

#include "protocol/node/state.h"

/* As an acceptor. */
void ls_answer_ballots(ls_node *node);
/* Runs a disputed turn again, if a proposer has asked. */
void ls_rerun_for_ballot(ls_node *node);
/* As the proposer, if this peer is first in line. */
void ls_lead_ballot(ls_node *node);

#endif
