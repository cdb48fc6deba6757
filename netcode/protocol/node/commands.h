/* This peer's own stream: its bots, and sealing turns. */
#ifndef LS_PROTOCOL_NODE_COMMANDS_H
#define LS_PROTOCOL_NODE_COMMANDS_H

#include "protocol/node/state.h"

/* `may_call_game`: the game's `input` may run. */
void ls_seal_turns(ls_node *node, bool may_call_game);
void ls_run_bots(ls_node *node);
bool ls_runs_bots(const ls_node *node);
/* A command that this player sends for the bot now will run after the bot's join. */
bool ls_bot_has_joined(const ls_node *node, int32_t seat);
/* For a new tenure, whose stream nobody holds anything of. */
void ls_open_own_stream(ls_node *node);
/* No command runs from this turn on; the application is told of those that are lost. */
void ls_abandon_commands(ls_node *node, int64_t turn);

#endif
