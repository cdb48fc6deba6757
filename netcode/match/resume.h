/* Rosters in replays and saves, and lobbies made from them. docs/replay-format.md has the bytes. */
#ifndef LS_MATCH_RESUME_H
#define LS_MATCH_RESUME_H

#include "protocol/node/node.h"

/* The seats as they stand from the agreed turn on. */
void ls_roster_write(ls_buffer *to, const ls_node *node);

/* Hosts the node's drafted lobby, with the setup, the seats and the world of `def->resume_path`. */
ls_result ls_host_resumed(ls_node *node, ls_epoch *lobby, const ls_key *identity,
                          const ls_match_def *def, ls_error *error);

#endif
