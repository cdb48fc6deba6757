/* What a turn waits for, repeated in every datagram until it is acknowledged or outdated: seals,
 * stream bytes and votes. A loss costs one send interval, never a timeout. */
#ifndef LS_PROTOCOL_NODE_DATAGRAMS_H
#define LS_PROTOCOL_NODE_DATAGRAMS_H

#include "protocol/node/state.h"

void ls_read_frame(ls_node *node, ls_link *from, uint8_t first, ls_reader *reader);
/* Returns when a link next needs attention. */
ls_time ls_send_datagrams(ls_node *node);

#endif
