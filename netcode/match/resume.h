/* A lobby that is made from a save or a replay. */
#ifndef LS_MATCH_RESUME_H
#define LS_MATCH_RESUME_H

#include "protocol/node/node.h"

/* Hosts the node's drafted lobby, with the setup, the seats and the world of `def->resume_path`. */
ls_result ls_host_resumed(ls_node *node, ls_epoch *lobby, const ls_key *identity,
                          const ls_match_def *def, ls_error *error);

#endif
