/* Getting the match's content, and passing it on. */
#ifndef LS_PROTOCOL_NODE_CONTENT_H
#define LS_PROTOCOL_NODE_CONTENT_H

#include "protocol/node/state.h"

void ls_read_content_message(ls_node *node, ls_link *from, ls_message kind, ls_reader *reader);
/* Turns to the present epoch's manifest. */
void ls_node_follow_content(ls_node *node);
void ls_serve_content(ls_node *node);

/* The manifest of what the application has brought. */
ls_bytes ls_own_manifest(const ls_node *node, uint8_t storage[LS_LARGEST_MANIFEST]);

static inline bool ls_has_content(const ls_node *node) {
    return ls_stock_has_all(&node->stock, node->epoch.content);
}

#endif
