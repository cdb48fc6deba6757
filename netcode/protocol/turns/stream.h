/* One player's events, as bytes that are only ever appended:
 *
 *     varint size | events | varint turns since the batch before      (repeated)
 *
 * The turn comes last, so a large batch can travel before it is given one and never holds a turn
 * up. A stream is sealed at N when no batch for a turn before N is still to come. */
#ifndef LS_PROTOCOL_TURNS_STREAM_H
#define LS_PROTOCOL_TURNS_STREAM_H

#include "link/flow.h"
#include "protocol/wire/frames.h"

enum {
    LS_LARGEST_BATCH = 600 * 1024 /* one event at its largest */
};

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

void ls_stream_start(ls_stream *stream, const ls_allocator *allocator, uint64_t tenure,
                     int64_t first_turn);
void ls_stream_free(ls_stream *stream);

/* The receiver's side. Frames may be lost, repeated or reordered. */
void ls_stream_take_frame(ls_stream *stream, const ls_turn_frame *frame);

/* The owner's side: a batch is begun, then given its turn, at or after the seal. */
bool ls_stream_begin_batch(ls_stream *stream, ls_bytes events);
void ls_stream_end_batch(ls_stream *stream, int64_t turn);
void ls_stream_seal(ls_stream *stream, int64_t turns);
static inline bool ls_stream_has_open_batch(const ls_stream *stream) {
    return stream->in.queue.end > stream->parsed.offset;
}

/* The seal for a receiver that has acknowledged so many bytes, with the whole batches that it
 * lacks if they fit in `room`. */
ls_turn_frame ls_stream_frame_for(const ls_stream *stream, uint64_t acked, size_t room);
/* Where that frame's bytes end. The rest of the stream must go as segments. */
uint64_t ls_stream_urgent_end(const ls_stream *stream, uint64_t acked, size_t room);

/* The events of one turn, or none. Valid until the stream changes. */
ls_bytes ls_stream_events(const ls_stream *stream, int64_t turn);
/* Drops the batches of turns before this one. */
void ls_stream_trim(ls_stream *stream, int64_t turn);

ls_tail ls_stream_tail(const ls_stream *stream);
ls_bytes ls_tail_events(const ls_tail *tail, int64_t turn);
/* Makes the stream exactly this tail. False if there is no memory. */
bool ls_stream_replace(ls_stream *stream, const ls_tail *tail);

#endif
