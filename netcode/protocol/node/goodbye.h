/* Leaving without making the others wait. */
#ifndef LS_PROTOCOL_NODE_GOODBYE_H
#define LS_PROTOCOL_NODE_GOODBYE_H

#include "protocol/node/state.h"

/* Departs once nobody needs this peer, or it has waited long enough. */
void ls_continue_leaving(ls_node *node);

#endif
