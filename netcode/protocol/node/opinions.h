/* Spectators run only agreed turns, so they have no checksum for a disputed one. A ballot's
 * proposer sends them that turn, and their answers break a tie. */
#ifndef LS_PROTOCOL_NODE_OPINIONS_H
#define LS_PROTOCOL_NODE_OPINIONS_H

#include "protocol/node/state.h"

void ls_ask_spectators(ls_node *node);
void ls_answer_disputes(ls_node *node);

#endif
