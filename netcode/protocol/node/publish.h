/* Posting on the control lanes whatever a peer has not been told. */
#ifndef LS_PROTOCOL_NODE_PUBLISH_H
#define LS_PROTOCOL_NODE_PUBLISH_H

#include "protocol/node/state.h"

void ls_publish(ls_node *node);

#endif
