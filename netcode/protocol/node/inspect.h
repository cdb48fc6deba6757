/* A read-only view of a node's parts, for the soak's traps and for tests. */
#ifndef LS_PROTOCOL_NODE_INSPECT_H
#define LS_PROTOCOL_NODE_INSPECT_H

#include "protocol/ballot/acceptor.h"
#include "protocol/ballot/proposer.h"
#include "protocol/catch_up/download.h"
#include "protocol/catch_up/turn_log.h"
#include "protocol/node/node.h"
#include "protocol/peers/routing.h"
#include "protocol/turns/inputs.h"
#include "protocol/turns/outbox.h"
#include "protocol/turns/votes.h"

typedef struct ls_node_parts {
    const ls_epoch *epoch;
    const ls_peer_table *peers;
    const ls_routing *routing;
    const ls_rate_limit *chat;
    const ls_frontier *frontier;
    const ls_inputs *inputs;
    const ls_outbox *outbox;
    const ls_votes *votes;
    const ls_acceptor *acceptor;
    const ls_proposer *proposer;
    const ls_turn_log *log;
    const ls_download *download;
    int32_t worlds_being_sent;
    bool has_just_committed; /* a ballot of its own, in the latest pass */
    bool has_finished;
} ls_node_parts;

ls_node_parts ls_node_inspect(const ls_node *node);

/* What must hold between the parts after every pass. Returns the first rule that is broken, or
 * NULL. The soak calls it in every build. */
const char *ls_node_audit(const ls_node *node);

#endif
