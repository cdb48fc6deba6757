/* What a match writes to files: its replay, and the evidence of a desync. */
#ifndef LS_MATCH_RECORDS_H
#define LS_MATCH_RECORDS_H

#include "protocol/node/node.h"
#include "replay/recorder.h"

/* Starts zeroed, but for the first six. */
typedef struct ls_records {
    ls_node *node;
    const ls_allocator *allocator;
    const char *replay_path;
    ls_buffer *replay_buffer; /* a harness's, in place of the path */
    const char *bundle_path;
    const char *resumed_path;

    ls_recorder *recorder;
    ls_recorder *ending; /* it has stopped recording, and the disk has yet to take the rest */
    uint64_t recorded_epoch;
    ls_time flushed_at;
    bool embeds_content;
    int32_t replays;       /* the number of the present one, from 1 */
    bool has_told_failure; /* of the present replay */
    bool has_bundle;
} ls_records;

/* These follow the hooks in ls_node_hooks. */
void ls_records_start(ls_records *records);
void ls_records_add_jump(ls_records *records);
void ls_records_add_turn(ls_records *records, int64_t turn, ls_bytes events, uint64_t checksum);
void ls_records_add_aside(ls_records *records, const ls_event *event);
void ls_records_add_notice(ls_records *records, const ls_notice *notice);
void ls_records_keep_evidence(ls_records *records, int64_t turn, ls_receiver *right);
void ls_records_end(ls_records *records);
/* After that: waits so long for the disk, and then either gives up or looks again at each flush. */
void ls_records_await(ls_records *records, int32_t wait_ms, bool gives_up);

/* Either may be NULL. Other spellings of a path count only if the file exists. */
bool ls_are_one_file(const char *a, const char *b);
/* The present match is recorded to this file. */
bool ls_records_use(const ls_records *records, const char *path);

/* Now and then, sends what has been recorded on its way to the file. */
void ls_records_flush(ls_records *records, ls_time now);

#endif
