#include "protocol/turns/stream.h"

#include <assert.h>

enum {
    LONGEST_VARINT = 10
};

void ls_stream_free(ls_stream *stream) {
    ls_fifo_free(&stream->in.queue);
}

void ls_stream_start(ls_stream *stream, const ls_allocator *allocator, uint64_t tenure,
                     int64_t first_turn) {
    ls_stream_free(stream);
    *stream = (ls_stream){
        .tenure = tenure,
        .in.queue.allocator = allocator,
        .base.next_turn = first_turn,
        .parsed.next_turn = first_turn,
        .sealed = first_turn,
    };
    /* Reserve now, so that the first command allocates nothing. If this fails, that command
     * tries again. */
    (void)ls_fifo_reserve(&stream->in.queue, 1);
}

/* Moves the cursor past one whole batch. */
static bool next_batch(const ls_stream *stream, ls_cursor *cursor, ls_bytes *events) {
    const ls_fifo *queue = &stream->in.queue;
    if (cursor->offset == queue->end) {
        return false;
    }
    ls_reader reader = ls_reader_over(ls_fifo_span(queue, cursor->offset, queue->end));
    *events = ls_read_blob(&reader, LS_LARGEST_BATCH);
    int64_t turn = cursor->next_turn + ls_read_turn(&reader);
    if (reader.failed || turn >= LS_LARGEST_TURN) {
        return false;
    }
    *cursor = (ls_cursor){queue->end - reader.left, turn + 1};
    return true;
}

static void parse(ls_stream *stream) {
    for (ls_bytes events; next_batch(stream, &stream->parsed, &events);) {
        stream->sealed = ls_max(stream->sealed, stream->parsed.next_turn);
    }
    if (stream->parsed.offset >= stream->promised_offset) {
        stream->sealed = ls_max(stream->sealed, stream->promised_seal);
    }
}

static void take_seal(ls_stream *stream, int64_t sealed, uint64_t offset) {
    if (offset <= stream->parsed.offset) {
        stream->sealed = ls_max(stream->sealed, sealed);
    } else if (sealed > stream->promised_seal) {
        stream->promised_seal = sealed;
        stream->promised_offset = offset;
    }
}

static void skip(ls_stream *stream, ls_cursor base, int64_t valid_from) {
    stream->in.owes_ack = true;
    if (base.offset > stream->in.queue.end) {
        ls_flow_skip(&stream->in, base.offset);
        stream->base = stream->parsed = base;
        stream->valid_from = ls_max(stream->valid_from, valid_from);
        stream->sealed = ls_max(stream->sealed, valid_from);
        parse(stream);
    }
}

static void append_varint(ls_fifo *queue, uint64_t value) {
    uint8_t storage[LONGEST_VARINT];
    ls_buffer varint = ls_buffer_over(storage, sizeof storage);
    ls_write_varint(&varint, value);
    (void)ls_fifo_append(queue, ls_buffer_bytes(&varint));
}

bool ls_stream_begin_batch(ls_stream *stream, ls_bytes events) {
    ls_fifo *queue = &stream->in.queue;
    assert(!ls_stream_has_open_batch(stream));
    /* Room for the turn too, so that ending the batch cannot fail. */
    if (!ls_fifo_reserve(queue, ls_fifo_size(queue) + events.size + 2 * (size_t)LONGEST_VARINT)) {
        return false;
    }
    append_varint(queue, events.size);
    return ls_fifo_append(queue, events);
}

void ls_stream_end_batch(ls_stream *stream, int64_t turn) {
    assert(ls_stream_has_open_batch(stream) && turn >= stream->sealed);
    append_varint(&stream->in.queue, (uint64_t)(turn - stream->parsed.next_turn));
    parse(stream);
}

void ls_stream_seal(ls_stream *stream, int64_t turns) {
    assert(turns >= stream->sealed);
    stream->sealed = turns;
}

ls_bytes ls_stream_events(const ls_stream *stream, int64_t turn) {
    if (stream->parsed.next_turn <= turn) {
        return (ls_bytes){0};
    }
    ls_cursor cursor = stream->base;
    ls_bytes events = {0};
    while (cursor.next_turn <= turn && next_batch(stream, &cursor, &events)) {
        if (cursor.next_turn == turn + 1) {
            return events;
        }
    }
    return (ls_bytes){0};
}

void ls_stream_trim(ls_stream *stream, int64_t turn) {
    ls_cursor cursor = stream->base;
    ls_bytes events;
    while (cursor.offset < stream->parsed.offset && next_batch(stream, &cursor, &events) &&
           cursor.next_turn <= turn) {
        stream->base = cursor;
        ls_fifo_drop(&stream->in.queue, cursor.offset);
    }
    stream->valid_from = ls_max(stream->valid_from, turn);
}

ls_tail ls_stream_tail(const ls_stream *stream) {
    return (ls_tail){
        .valid_from = stream->valid_from,
        .sealed = stream->sealed,
        .next_turn = stream->base.next_turn,
        .batches = ls_fifo_span(&stream->in.queue, stream->base.offset, stream->parsed.offset),
    };
}

ls_bytes ls_tail_events(const ls_tail *tail, int64_t turn) {
    ls_reader reader = ls_reader_over(tail->batches);
    for (int64_t next_turn = tail->next_turn; next_turn <= turn && reader.left > 0;) {
        ls_bytes events = ls_read_blob(&reader, LS_LARGEST_BATCH);
        next_turn += ls_read_turn(&reader) + 1;
        if (next_turn == turn + 1 && !reader.failed) {
            return events;
        }
    }
    return (ls_bytes){0};
}

bool ls_stream_replace(ls_stream *stream, const ls_tail *tail) {
    ls_stream_start(stream, stream->in.queue.allocator, stream->tenure, tail->next_turn);
    if (!ls_fifo_append(&stream->in.queue, tail->batches)) {
        return false;
    }
    parse(stream);
    stream->valid_from = tail->valid_from;
    stream->sealed = tail->sealed;
    return true;
}

void ls_stream_take_frame(ls_stream *stream, const ls_turn_frame *frame) {
    if ((frame->parts & LS_HAS_SKIP) != 0) {
        skip(stream, frame->base, frame->valid_from);
    }
    if ((frame->parts & LS_HAS_DATA) != 0) {
        ls_flow_take(&stream->in, frame->offset, frame->data, LS_LARGEST_STREAM);
        parse(stream);
    }
    if ((frame->parts & LS_HAS_SEAL) != 0) {
        take_seal(stream, frame->seal, frame->seal_offset);
    }
}

uint64_t ls_stream_urgent_end(const ls_stream *stream, uint64_t acked, size_t room) {
    uint64_t from = acked > stream->base.offset ? acked : stream->base.offset;
    bool fits = from < stream->parsed.offset && stream->parsed.offset - from <= room;
    return fits ? stream->parsed.offset : from;
}

ls_turn_frame ls_stream_frame_for(const ls_stream *stream, uint64_t acked, size_t room) {
    ls_turn_frame frame = {.parts = LS_HAS_SEAL, .seal = stream->sealed};
    if (acked >= stream->parsed.offset) {
        return frame;
    }
    frame.offset = acked;
    if (acked < stream->base.offset) {
        frame.parts |= LS_HAS_SKIP;
        frame.base = stream->base;
        frame.valid_from = stream->valid_from;
        frame.offset = stream->base.offset;
    }
    frame.data =
        ls_fifo_span(&stream->in.queue, frame.offset, ls_stream_urgent_end(stream, acked, room));
    frame.parts |= frame.data.size > 0 ? LS_HAS_DATA | LS_SEAL_AFTER_DATA : LS_HAS_SEAL_OFFSET;
    frame.seal_offset = stream->parsed.offset;
    return frame;
}
