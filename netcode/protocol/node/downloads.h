/* Deciding when to catch up from another peer, and applying what it sends. */
#ifndef LS_PROTOCOL_NODE_DOWNLOADS_H
#define LS_PROTOCOL_NODE_DOWNLOADS_H

#include "protocol/node/state.h"

/* `began` is the stopwatch at the start of this update. False if its budget ran out. */
bool ls_run_download(ls_node *node, ls_time began);

#endif
