/* Moving to a new epoch. */
#ifndef LS_PROTOCOL_NODE_ADOPTION_H
#define LS_PROTOCOL_NODE_ADOPTION_H

#include "protocol/node/state.h"

/* Adopts one from another peer, if it is well formed and supersedes the present one. */
void ls_consider_epoch(ls_node *node, ls_bytes bytes);
/* The same for one that this peer has decided, and must tell the others of. */
void ls_commit_epoch(ls_node *node, ls_bytes bytes);

/* A lobby's host needs no ballot: it changes the draft, and commits it. */
ls_epoch *ls_begin_draft(ls_node *node);
void ls_commit_draft(ls_node *node);

#endif
