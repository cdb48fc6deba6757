/* What this peer says of itself, put together from its parts. */
#ifndef LS_PROTOCOL_NODE_STATUS_H
#define LS_PROTOCOL_NODE_STATUS_H

#include "protocol/node/state.h"

/* Judges whether this peer has a quorum. */
void ls_assess_quorum(ls_node *node);
/* Judges whether it keeps up with the match, and so should vote or ask for a seat. */
void ls_assess_lag(ls_node *node);
void ls_assess_lost_seat(ls_node *node);
/* Brings its own entry in the table of peers up to date. */
void ls_refresh_status(ls_node *node);

/* Whether this peer takes that one's word on where the match stands. */
bool ls_heeds(const ls_node *node, const ls_link *link);

#endif
