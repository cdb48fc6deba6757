/* This peer's world against the agreed one. Where they differ on the same events, the turn is run
 * again; if that does not heal it, the pages that differ are fetched. */
#ifndef LS_PROTOCOL_NODE_REPAIRS_H
#define LS_PROTOCOL_NODE_REPAIRS_H

#include "protocol/node/state.h"

/* Holds the timeline against a new epoch's floor, and runs the turns that the epoch carries. */
void ls_reconcile(ls_node *node);
/* Takes the next agreed turn, whatever has been run. */
void ls_apply_agreed(ls_node *node, ls_bytes events, uint64_t checksum);
/* False if it fails verification; the world is then as it was. */
bool ls_apply_world(ls_node *node, ls_receiver *world);

void ls_take_desync_report(ls_node *node, int32_t seat, const ls_desync_report *report);
/* Tells of the verdicts whose reports will not come. */
void ls_expire_desyncs(ls_node *node);

#endif
