/* The sentences that tell the application what has happened. */
#ifndef LS_PROTOCOL_NODE_ANNOUNCE_H
#define LS_PROTOCOL_NODE_ANNOUNCE_H

#include "protocol/node/state.h"

void ls_node_fail_with(ls_node *node, ls_result code, const char *format, ...) LS_PRINTF(3, 4);
void ls_node_fail_memory(ls_node *node);

typedef struct ls_label {
    char text[LS_NAME_SIZE + 24];
} ls_label;

/* "Player 2", or "Ana (player 2)". */
ls_label ls_label_of(const ls_epoch *epoch, int32_t seat);

/* All that differs from the present epoch. */
void ls_announce_epoch(ls_node *node, const ls_epoch *next);
/* This peer is in a resumed lobby, where no seat goes by its name. */
void ls_announce_unseated(ls_node *node);
void ls_announce_spectator(ls_node *node, const ls_link *link, bool arrives);
/* `seat` is the one whose world was wrong: LS_NO_SEAT for this peer, if it has none. */
void ls_announce_desync(ls_node *node, int32_t seat, const ls_desync_report *report);
void ls_announce_lost_commands(ls_node *node, int64_t turn, ls_lost_commands lost);

/* A sentence, after a space, if one of the others runs another build than `seat` does; else "".
 * LS_NO_SEAT is this peer. */
typedef struct ls_build_note {
    char text[2 * LS_NAME_SIZE + 96];
} ls_build_note;
ls_build_note ls_note_builds(const ls_node *node, int32_t seat, ls_seats others);

#endif
