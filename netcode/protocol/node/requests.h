/* What the application asks of a node. Each call checks that the node is in the right state for
 * it; the caller has checked the values. */
#ifndef LS_PROTOCOL_NODE_REQUESTS_H
#define LS_PROTOCOL_NODE_REQUESTS_H

#include "protocol/node/node.h"

ls_result ls_node_send_command(ls_node *node, const ls_event *event, uint64_t *id, ls_error *error);
ls_result ls_node_send_chat(ls_node *node, const char *text, bool team_only, ls_error *error);
ls_result ls_node_send_aside(ls_node *node, const ls_event *event, ls_error *error);

/* This peer's profile, for the caller to change now; or NULL, with LS_ERROR_STATE. */
ls_profile *ls_node_edit_profile(ls_node *node, ls_error *error);
ls_result ls_node_set_ready(ls_node *node, bool ready, ls_error *error);
void ls_node_set_loaded(ls_node *node, int32_t percent);
void ls_node_set_prediction(ls_node *node, int32_t turns);

/* Checks the items too. Before ls_node_host, they become the lobby's. */
ls_result ls_node_set_content(ls_node *node, const ls_content *items, size_t count,
                              ls_error *error);

/* LS_OK for the host of a lobby that is not resumed, which the next one needs. */
ls_result ls_node_check_new_lobby(const ls_node *node, ls_error *error);
void ls_node_set_settings(ls_node *node, ls_bytes settings, uint64_t seed);
ls_result ls_node_add_bot(ls_node *node, const char *name, int32_t team, int32_t *seat,
                          ls_error *error);
/* Each pass, in play: asks a ballot for the next bot that the host has added. */
void ls_request_bots(ls_node *node);
ls_result ls_node_assign_seat(ls_node *node, int32_t seat, const char *name, ls_error *error);
ls_result ls_node_start(ls_node *node, ls_error *error);
ls_result ls_node_kick(ls_node *node, int32_t player, bool ban, ls_error *error);

/* LS_OK for a player in a running match, which the next three need. */
ls_result ls_node_check_player(const ls_node *node, ls_error *error);
void ls_node_set_paused(ls_node *node, bool paused);
void ls_node_set_speed(ls_node *node, int32_t percent);
void ls_node_surrender(ls_node *node);

ls_result ls_node_return_to_lobby(ls_node *node, ls_error *error);
/* Without a quorum: leaves the old match for good, and proposes a new one. */
ls_result ls_node_play_on(ls_node *node, ls_error *error);
ls_result ls_node_corrupt(ls_node *node, int64_t turn, const char *place, bool sticky,
                          ls_error *error);

#endif
