/* The pieces of a replay file, which docs/replay-format.md gives byte by byte. */
#ifndef LS_REPLAY_FORMAT_H
#define LS_REPLAY_FORMAT_H

#include "base/bytes.h"

#include <lockstep/game.h>

#define LS_REPLAY_MAGIC "\x89LSR"
#define LS_REPLAY_MAX_TURNS (INT64_C(1) << 40)

enum {
    LS_REPLAY_VERSION = 2, /* version 1 differs only in its setup, which says so itself */
    LS_REPLAY_MAGIC_SIZE = 4,
    LS_REPLAY_PREAMBLE_SIZE = 8,
    LS_CHUNK_HEADER_SIZE = 33,
    LS_MAX_CHUNK_SIZE = 256 * 1024 * 1024 /* unpacked; snapshots are stored as they come */
};

typedef enum ls_chunk_kind {
    LS_CHUNK_HEAD = 'H',
    LS_CHUNK_TURNS = 'T',
    LS_CHUNK_SNAPSHOT = 'S',
    LS_CHUNK_JUMP = 'J',
    LS_CHUNK_VERDICT = 'V', /* a world that won a tie, which the game may not make again */
    LS_CHUNK_ROSTER = 'R',
    LS_CHUNK_ASIDE = 'A',
    LS_CHUNK_NOTE = 'N',
    LS_CHUNK_CONTENT = 'C',     /* a piece of the item whose index is in `turns` */
    LS_CHUNK_START_POINT = 'P', /* another engine's snapshot, kept for export */
    LS_CHUNK_ANNEX = 'X',       /* whatever else an export needs to be exact */
    LS_CHUNK_END = 'E'
} ls_chunk_kind;

typedef struct ls_chunk {
    ls_chunk_kind kind;
    uint32_t stored_size;
    uint32_t size; /* above `stored_size` if the payload is compressed */
    uint32_t count;
    int64_t turns;
    uint64_t hash;
    int64_t offset; /* of the header in the file; not stored */
} ls_chunk;

uint64_t ls_chunk_hash(ls_bytes stored);
void ls_chunk_write_header(ls_buffer *buffer, const ls_chunk *chunk);
/* Reads LS_CHUNK_HEADER_SIZE bytes. False if they fail their check or make no sense. */
bool ls_chunk_read_header(const uint8_t *bytes, ls_chunk *chunk);
/* NULL, or the limit that a header which was read goes past. */
const char *ls_chunk_excess(const ls_chunk *chunk);

/* Which game a replay belongs to. */
typedef struct ls_replay_head {
    bool imported; /* then the rest is zero, and turns have no checksums */
    char game[LS_NAME_SIZE];
    uint32_t game_version;
    uint64_t content_hash;
    uint64_t schema_hash;
    uint64_t initial_checksum; /* 0: not known */
    char build[LS_NAME_SIZE];
} ls_replay_head;

void ls_replay_head_write(ls_buffer *buffer, const ls_replay_head *head, const ls_setup *setup);
ls_result ls_replay_head_read(ls_bytes payload, const ls_allocator *allocator, ls_replay_head *head,
                              ls_setup **setup, ls_error *error);

/* Builds the payload of a run of turns. Starts as zero, apart from the buffers' allocators. */
typedef struct ls_run_builder {
    int64_t first;
    int64_t listed; /* the count of turns up to and including the last with events */
    ls_buffer events;
    ls_buffer checks; /* left empty in an imported replay */
} ls_run_builder;

void ls_run_restart(ls_run_builder *run, int64_t first);
void ls_run_add_events(ls_run_builder *run, int64_t turn, ls_bytes events);
/* For every turn, in order. Checksums are chained, so 16 bits of each are enough to find the first
 * turn that differs; only the run's last is kept whole. */
void ls_run_add_checksum(ls_run_builder *run, uint64_t checksum, bool is_last);

/* Reads that payload. */
typedef struct ls_run {
    int64_t first, end;
    ls_bytes checks;
    ls_reader rest;
    int64_t listed;  /* the turn that `events` belong to, or `end` when none is left */
    ls_bytes events; /* never empty before the end */
} ls_run;

/* False if the payload is malformed anywhere. Otherwise `listed` is the first turn with events. */
bool ls_run_open(ls_run *run, const ls_chunk *chunk, ls_bytes payload, bool has_checks);
void ls_run_next(ls_run *run);
/* Whether this can be the checksum after `turn`. */
bool ls_run_agrees(const ls_run *run, int64_t turn, uint64_t checksum);

#endif
