/* The desyncs of all players. Each is counted once, whether its verdict or its report comes first,
 * and is told even if the report never comes. */
#ifndef LS_PROTOCOL_CATCH_UP_DESYNCS_H
#define LS_PROTOCOL_CATCH_UP_DESYNCS_H

#include "protocol/wire/control.h"

/* Starts zeroed. */
typedef struct ls_desyncs {
    ls_seats awaited; /* the outvoted who have yet to report */
    ls_verdict verdict;
    ls_time verdict_at;
    int64_t counted[LS_MAX_SEATS]; /* the last bad turn of each, plus one */
} ls_desyncs;

/* Each of these two returns how many desyncs were new. */
int32_t ls_desyncs_take_verdict(ls_desyncs *desyncs, const ls_epoch *epoch, ls_time now);
int32_t ls_desyncs_take_report(ls_desyncs *desyncs, int32_t seat, const ls_desync_report *report);

/* Gives up on one report that is overdue, or whose player is not in `present`, and makes up one
 * without fields in its place. Returns that player, or LS_NO_SEAT. */
int32_t ls_desyncs_expire(ls_desyncs *desyncs, ls_seats present, ls_time now,
                          ls_desync_report *report);

#endif
