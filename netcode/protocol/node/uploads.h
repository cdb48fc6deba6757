/* Serving every peer that has asked to catch up. */
#ifndef LS_PROTOCOL_NODE_UPLOADS_H
#define LS_PROTOCOL_NODE_UPLOADS_H

#include "protocol/node/state.h"

/* CATCH_UP, CATCH_UP_STOP or PAGES_WANTED. */
void ls_read_upload_request(ls_node *node, ls_link *from, ls_message kind, ls_reader *reader);
void ls_serve_uploads(ls_node *node);
/* For a winner of the present epoch's verdict, once it has settled the disputed turn. */
void ls_keep_verdict_worlds(ls_node *node);

bool ls_is_uploading(const ls_node *node);
int32_t ls_worlds_being_sent(const ls_node *node);

#endif
