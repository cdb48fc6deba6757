#include "link/fifo.h"

#include "base/memory.h"

enum {
    SMALLEST_CAPACITY = 2048,
    LARGEST_IDLE_CAPACITY = 128 * 1024
};

void ls_fifo_free(ls_fifo *queue) {
    ls_release(queue->allocator, queue->data, queue->capacity);
    *queue = (ls_fifo){.allocator = queue->allocator};
}

bool ls_fifo_reserve(ls_fifo *queue, size_t size) {
    if (queue->head + size <= queue->capacity) {
        return true;
    }
    size_t held = (size_t)(queue->reach - queue->start);
    /* Sliding only when half is free keeps the cost per byte constant. */
    if (size <= queue->capacity / 2) {
        memmove(queue->data, queue->data + queue->head, held);
        queue->head = 0;
        return true;
    }
    size_t capacity = queue->capacity == 0 ? SMALLEST_CAPACITY : queue->capacity * 2;
    while (capacity < size) {
        capacity *= 2;
    }
    uint8_t *data = ls_allocate_raw(queue->allocator, capacity);
    if (data == NULL) {
        return false;
    }
    if (held > 0) {
        memcpy(data, queue->data + queue->head, held);
    }
    ls_release(queue->allocator, queue->data, queue->capacity);
    queue->data = data;
    queue->capacity = capacity;
    queue->head = 0;
    return true;
}

bool ls_fifo_store(ls_fifo *queue, uint64_t offset, ls_bytes bytes) {
    size_t at = (size_t)(offset - queue->start);
    if (bytes.size == 0) {
        return true;
    }
    if (offset + bytes.size > queue->reach) {
        if (!ls_fifo_reserve(queue, at + bytes.size)) {
            return false;
        }
        queue->reach = offset + bytes.size;
    }
    memcpy(queue->data + queue->head + at, bytes.data, bytes.size);
    return true;
}

bool ls_fifo_append(ls_fifo *queue, ls_bytes bytes) {
    if (!ls_fifo_store(queue, queue->end, bytes)) {
        return false;
    }
    queue->end += bytes.size;
    return true;
}

bool ls_fifo_append_record(ls_fifo *queue, ls_bytes first, ls_bytes second) {
    uint32_t length = (uint32_t)(first.size + second.size);
    return ls_fifo_reserve(queue, ls_fifo_size(queue) + sizeof length + length) &&
           ls_fifo_append(queue, (ls_bytes){(const uint8_t *)&length, sizeof length}) &&
           ls_fifo_append(queue, first) && ls_fifo_append(queue, second);
}

bool ls_fifo_record_at(const ls_fifo *queue, uint64_t *offset, ls_bytes *record) {
    if (*offset == queue->end) {
        return false;
    }
    ls_reader reader = ls_reader_over(ls_fifo_span(queue, *offset, queue->end));
    *record = ls_read_span(&reader, ls_read_u32(&reader));
    if (!reader.failed) {
        *offset += sizeof(uint32_t) + record->size;
    }
    return !reader.failed;
}

void ls_fifo_drop(ls_fifo *queue, uint64_t offset) {
    if (offset <= queue->start) {
        return;
    }
    if (offset < queue->reach) {
        queue->head += (size_t)(offset - queue->start);
    } else {
        if (queue->capacity > LARGEST_IDLE_CAPACITY) {
            ls_fifo_free(queue);
        }
        queue->head = 0;
        queue->reach = offset;
    }
    queue->start = offset;
    if (queue->end < offset) {
        queue->end = offset;
    }
}
