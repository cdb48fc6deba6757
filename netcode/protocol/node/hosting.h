/* The host's work in a lobby. */
#ifndef LS_PROTOCOL_NODE_HOSTING_H
#define LS_PROTOCOL_NODE_HOSTING_H

#include "protocol/node/state.h"
#include "protocol/roster/claims.h"

/* Seats this peer in the draft as its host, and commits it. */
void ls_open_lobby(ls_node *node, ls_claim claim);
/* Commits the draft, with the seats brought up to date in the same epoch. */
void ls_update_lobby(ls_node *node);
void ls_serve_lobby(ls_node *node);
ls_result ls_start_match(ls_node *node, ls_error *error);

#endif
