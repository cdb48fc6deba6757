/* Reading the control lanes. */
#ifndef LS_PROTOCOL_NODE_INBOX_H
#define LS_PROTOCOL_NODE_INBOX_H

#include "protocol/node/state.h"

void ls_read_messages(ls_node *node);

/* This peer's own chat and asides come this way too. */
void ls_deliver_chat(ls_node *node, int32_t sender, const ls_chat_line *line);
void ls_deliver_aside(ls_node *node, int32_t sender, const ls_event *event);

#endif
