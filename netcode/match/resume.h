/* Rosters in replays, and lobbies made from them.
 *
 * A roster is a version byte, then for each seat that has had a tenure: its number, state,
 * identity, profile, and the turns of its join and its leave. */
#ifndef LS_MATCH_RESUME_H
#define LS_MATCH_RESUME_H

#include "protocol/node/node.h"

void ls_roster_write(ls_buffer *to, const ls_epoch *epoch);

/* Hosts the node's drafted lobby, with the setup, the seats and the world that the replay has after
 * so many turns; 0 for all of them. */
ls_result ls_host_resumed(ls_node *node, ls_epoch *lobby, const ls_key *identity, const char *path,
                          int64_t turns, ls_error *error);

#endif
