/* A desync bundle: the last good world, the turns after it, and the worlds that came of them.
 * docs/snapshot-format.md gives the layout. */
#ifndef LS_TIMELINE_BUNDLE_H
#define LS_TIMELINE_BUNDLE_H

#include "timeline/driver.h"

/* Appends a bundle for the first bad `turn`, which must still be in history as it went wrong: call
 * this before rolling back. `theirs` is another peer's snapshot, or empty. */
ls_result ls_bundle_write(ls_timeline *timeline, int64_t turn, ls_bytes theirs, ls_buffer *to,
                          ls_error *error);

/* Points into the bytes that it was read from. */
typedef struct ls_bundle {
    char game[LS_NAME_SIZE];
    uint32_t game_version;
    uint64_t content_hash;
    char build[LS_NAME_SIZE]; /* the writer's */
    ls_setup *setup;          /* for ls_setup_free */
    int64_t bad_turn;
    ls_bytes start; /* snapshots, each at its count of turns */
    ls_bytes ours;
    ls_bytes theirs; /* may be empty */
    int64_t start_turns;
    int64_t our_turns;
    int64_t their_turns;
    ls_bytes turns; /* from `start_turns` to `our_turns`: a blob of events and our u64 checksum */
} ls_bundle;

/* Whether these first bytes, four or more, are those of a bundle of any version. */
bool ls_bundle_may_start(ls_bytes bytes);
ls_result ls_bundle_read(ls_bytes bytes, const ls_allocator *allocator, ls_bundle *bundle,
                         ls_error *error);

#endif
