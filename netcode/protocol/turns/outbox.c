#include "protocol/turns/outbox.h"

#include "timeline/event_codec.h"

#include <assert.h>

enum {
    LARGEST_WAITING = 1024 * 1024,
    LARGEST_UNAGREED = 1024 * 1024,
    LARGE_BATCH = 32 * 1024,
    BATCH_FRAMING = 12
};

typedef struct batch_note {
    int64_t turn;
    uint64_t last_id;
} batch_note;

void ls_outbox_init(ls_outbox *outbox, const ls_allocator *allocator) {
    *outbox = (ls_outbox){.waiting.allocator = allocator,
                          .batches.allocator = allocator,
                          .scratch.allocator = allocator};
}

void ls_outbox_free(ls_outbox *outbox) {
    ls_fifo_free(&outbox->waiting);
    ls_fifo_free(&outbox->batches);
    ls_buffer_free(&outbox->scratch);
}

bool ls_outbox_is_full(const ls_outbox *outbox) {
    return ls_fifo_size(&outbox->waiting) >= LARGEST_WAITING;
}

bool ls_outbox_add(ls_outbox *outbox, const ls_event *event, bool gets_id) {
    ls_buffer *record = &outbox->scratch;
    ls_buffer_clear(record);
    ls_write_u64(record, gets_id ? outbox->last_accepted + 1 : 0);
    ls_event_write(record, event);
    if (record->failed ||
        !ls_fifo_append_record(&outbox->waiting, ls_buffer_bytes(record), (ls_bytes){0})) {
        return false;
    }
    outbox->last_accepted += gets_id;
    return true;
}

bool ls_stream_is_full(const ls_stream *own) {
    return ls_fifo_size(&own->in.queue) >= LARGEST_UNAGREED;
}

bool ls_outbox_open_batch(ls_outbox *outbox, ls_stream *own) {
    if (ls_fifo_size(&outbox->waiting) == 0 || ls_stream_has_open_batch(own) ||
        ls_stream_is_full(own)) {
        return true;
    }
    ls_buffer *batch = &outbox->scratch;
    ls_buffer_clear(batch);
    uint64_t taken = outbox->waiting.start;
    uint64_t last_id = outbox->last_batched;
    ls_bytes record;
    for (uint64_t next = taken; ls_fifo_record_at(&outbox->waiting, &next, &record); taken = next) {
        if (batch->size > 0 && batch->size + record.size > LARGE_BATCH) {
            break;
        }
        ls_reader reader = ls_reader_over(record);
        uint64_t id = ls_read_u64(&reader);
        last_id = id != 0 ? id : last_id;
        ls_write_bytes(batch, reader.data, reader.left);
    }
    /* Room for the note now, so that closing the batch cannot fail. */
    if (batch->failed ||
        !ls_fifo_reserve(&outbox->batches, ls_fifo_size(&outbox->batches) + sizeof(batch_note)) ||
        !ls_stream_begin_batch(own, ls_buffer_bytes(batch))) {
        return false;
    }
    ls_fifo_drop(&outbox->waiting, taken);
    outbox->last_batched = last_id;
    return true;
}

bool ls_outbox_batch_fits(const ls_stream *own, uint64_t acked, size_t room) {
    const ls_fifo *queue = &own->in.queue;
    uint64_t from = acked < queue->start ? queue->start : acked < queue->end ? acked : queue->end;
    return queue->end - from + BATCH_FRAMING <= room;
}

void ls_outbox_close_batch(ls_outbox *outbox, ls_stream *own) {
    batch_note note = {own->sealed, outbox->last_batched};
    ls_stream_end_batch(own, note.turn);
    (void)ls_fifo_append(&outbox->batches, (ls_bytes){(const uint8_t *)&note, sizeof note});
}

void ls_outbox_account(ls_outbox *outbox, int64_t turn) {
    ls_fifo *batches = &outbox->batches;
    while (ls_fifo_size(batches) > 0) {
        batch_note note;
        memcpy(&note, ls_fifo_span(batches, batches->start, batches->end).data, sizeof note);
        if (note.turn >= turn) {
            return;
        }
        assert(note.last_id >= outbox->last_accounted && note.last_id <= outbox->last_batched);
        outbox->last_accounted = note.last_id;
        ls_fifo_drop(batches, batches->start + sizeof note);
    }
}

ls_lost_commands ls_outbox_abandon(ls_outbox *outbox, int64_t turn) {
    ls_outbox_account(outbox, turn);
    ls_lost_commands lost = {outbox->last_accounted + 1,
                             outbox->last_accepted - outbox->last_accounted};
    outbox->last_accounted = outbox->last_batched = outbox->last_accepted;
    ls_fifo_drop(&outbox->waiting, outbox->waiting.end);
    ls_fifo_drop(&outbox->batches, outbox->batches.end);
    return lost;
}
