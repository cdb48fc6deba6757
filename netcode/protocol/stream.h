/* One player's events, as bytes that are only ever appended:
 *
 *     varint size | events | varint turns since the batch before      (repeated)
 *
 * The turn comes last, so a large batch can travel before it is given one and never holds a turn
 * up. A stream is sealed at N when no batch for a turn before N is still to come. */
#ifndef LS_PROTOCOL_STREAM_H
#define LS_PROTOCOL_STREAM_H

#include "link/flow.h"

#define LS_LARGEST_TURN (INT64_C(1) << 40)

enum {
    LS_LARGEST_BATCH = 600 * 1024, /* one event at its largest */
    LS_LARGEST_STREAM = 4 * 1024 * 1024
};

static inline int64_t ls_read_turn(ls_reader *reader) {
    return (int64_t)ls_read_bounded(reader, LS_LARGEST_TURN);
}

/* A place between two batches. */
typedef struct ls_cursor {
    uint64_t offset;
    int64_t next_turn; /* one past the turn of the batch before */
} ls_cursor;

typedef struct ls_stream {
    uint64_t tenure;
    ls_flow_in in;
    ls_cursor base;     /* what lies before has been dropped */
    ls_cursor parsed;   /* after the last whole batch */
    int64_t valid_from; /* batches for earlier turns may be missing */
    int64_t sealed;
    int64_t promised_seal; /* holds once the bytes reach `promised_offset` */
    uint64_t promised_offset;
} ls_stream;

/* The unagreed end of a stream, as a ballot carries it. */
typedef struct ls_tail {
    int64_t valid_from;
    int64_t sealed;
    int64_t next_turn;
    ls_bytes batches;
} ls_tail;

void ls_stream_start(ls_stream *stream, const ls_allocator *allocator, uint64_t tenure,
                     int64_t first_turn);
void ls_stream_free(ls_stream *stream);

/* The receiver's side. */
void ls_stream_take(ls_stream *stream, uint64_t offset, ls_bytes bytes);
void ls_stream_take_seal(ls_stream *stream, int64_t sealed, uint64_t offset);
/* The owner has dropped what lies before `base`. */
void ls_stream_skip(ls_stream *stream, ls_cursor base, int64_t valid_from);

/* The owner's side: a batch is begun, then given its turn, at or after the seal. */
bool ls_stream_begin_batch(ls_stream *stream, ls_bytes events);
void ls_stream_end_batch(ls_stream *stream, int64_t turn);
static inline bool ls_stream_has_open_batch(const ls_stream *stream) {
    return stream->in.queue.end > stream->parsed.offset;
}

/* The events of one turn, or none. Valid until the stream changes. */
ls_bytes ls_stream_events(const ls_stream *stream, int64_t turn);
/* Drops the batches of turns before this one. */
void ls_stream_trim(ls_stream *stream, int64_t turn);

ls_tail ls_stream_tail(const ls_stream *stream);
bool ls_stream_replace(ls_stream *stream, const ls_tail *tail);
void ls_tail_write(ls_buffer *to, const ls_tail *tail);
ls_tail ls_tail_read(ls_reader *reader);

#endif
