/* Appends a replay's chunks to a buffer. Failure is sticky: see ls_replay_writer_check. */
#ifndef LS_REPLAY_WRITER_H
#define LS_REPLAY_WRITER_H

#include "base/compress.h"
#include "replay/format.h"

typedef struct ls_replay_writer {
    ls_buffer *to;
    ls_run_builder run; /* the turns that are not yet written */
    ls_compressor compressor;
    ls_buffer payload, packed;
    size_t content_item, content_offset; /* how far the content has been written */
    bool too_large;
} ls_replay_writer;

/* Writes the preamble. `level` is zstd's. */
void ls_replay_writer_start(ls_replay_writer *writer, ls_buffer *to, const ls_allocator *allocator,
                            int level);
void ls_replay_writer_free(ls_replay_writer *writer);
ls_result ls_replay_writer_check(const ls_replay_writer *writer, ls_error *error);

void ls_replay_write_head(ls_replay_writer *writer, const ls_replay_head *head,
                          const ls_setup *setup);
/* Writes `run` as the turns before `end`, if there are any, and restarts it there. */
void ls_replay_write_run(ls_replay_writer *writer, int64_t end);
/* Writes the next piece of the setup's content. False if none was left. */
bool ls_replay_write_content(ls_replay_writer *writer, const ls_setup *setup);
/* Any other kind of chunk. */
void ls_replay_write_chunk(ls_replay_writer *writer, ls_chunk_kind kind, int64_t turns,
                           ls_bytes payload);

#endif
