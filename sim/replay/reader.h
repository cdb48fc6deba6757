/* A replay file without its game. Opening reads only the chunks' headers, which are its index;
 * a payload is checked when it is read. */
#ifndef LS_REPLAY_READER_H
#define LS_REPLAY_READER_H

#include "base/compress.h"
#include "replay/format.h"

#include <stdio.h>

typedef struct ls_replay_reader {
    const ls_allocator *allocator;
    FILE *file; /* or else */
    ls_bytes memory;
    int64_t size;

    ls_replay_head head;
    ls_setup *setup;
    const ls_chunk *chunks; /* all that are whole, in the file's order; the head is first */
    size_t chunk_count;
    const int64_t *snapshots; /* of snapshots and jumps, ascending */
    size_t snapshot_count;
    int64_t first_turns, last_turns;
    size_t last_move; /* the last chunk of turns or jump; 0 if there is none */
    bool truncated;

    ls_buffer chunk_store, snapshot_store, packed;
    ls_decompressor decompressor;
} ls_replay_reader;

/* Reads `path`, or `memory` if that is NULL. Close the reader even if this fails. */
ls_result ls_replay_reader_open(ls_replay_reader *reader, const char *path, ls_bytes memory,
                                const ls_allocator *allocator, ls_error *error);
void ls_replay_reader_close(ls_replay_reader *reader);

/* Replaces the contents of `payload`. */
ls_result ls_replay_read_chunk(ls_replay_reader *reader, const ls_chunk *chunk, ls_buffer *payload,
                               ls_error *error);
/* The same, opening it as a run of turns. */
ls_result ls_replay_read_run(ls_replay_reader *reader, const ls_chunk *chunk, ls_buffer *payload,
                             ls_run *run, ls_error *error);
/* Reads every payload, to find damage. */
ls_result ls_replay_read_all(ls_replay_reader *reader, ls_error *error);

/* Sets LS_ERROR_DAMAGED, saying where this chunk is and what is wrong with it. */
ls_result ls_replay_damaged(const ls_chunk *chunk, const char *fault, ls_error *error);

#endif
