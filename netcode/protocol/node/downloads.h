/* Deciding when to catch up from another peer, and applying what it sends. */
#ifndef LS_PROTOCOL_NODE_DOWNLOADS_H
#define LS_PROTOCOL_NODE_DOWNLOADS_H

#include "protocol/node/state.h"

void ls_run_download(ls_node *node);

#endif
