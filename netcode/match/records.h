/* What a match writes to files: its replay, and the evidence of a desync. */
#ifndef LS_MATCH_RECORDS_H
#define LS_MATCH_RECORDS_H

#include "protocol/node/node.h"
#include "replay/recorder.h"

/* Starts zeroed, but for the first five. */
typedef struct ls_records {
    ls_node *node;
    const ls_allocator *allocator;
    const char *replay_path;
    ls_buffer *replay_buffer; /* a harness's, in place of the path */
    const char *bundle_path;

    ls_recorder *recorder;
    uint64_t recorded_epoch;
    ls_time flushed_at;
    int32_t replays;
    bool embeds_content;
    bool has_bundle;
} ls_records;

/* These follow the hooks in ls_node_hooks. */
void ls_records_start(ls_records *records);
void ls_records_add_jump(ls_records *records);
void ls_records_add_turn(ls_records *records, int64_t turn, ls_bytes events, uint64_t checksum);
void ls_records_add_aside(ls_records *records, const ls_event *event);
void ls_records_add_notice(ls_records *records, const ls_notice *notice);
void ls_records_keep_evidence(ls_records *records, int64_t turn, ls_receiver *right);
void ls_records_stop(ls_records *records);

/* Now and then, sends what has been recorded on its way to the file. */
void ls_records_flush(ls_records *records, ls_time now);

#endif
