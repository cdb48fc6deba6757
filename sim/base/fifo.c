#include "base/fifo.h"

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
    if (size <= queue->capacity - (size_t)(queue->start - queue->origin)) {
        return true;
    }
    if (size > SIZE_MAX / 8) {
        return false;
    }
    /* Sliding only when half is free keeps the cost per byte constant. */
    size_t capacity = queue->capacity;
    uint8_t *data = queue->data;
    if (size > capacity / 2) {
        capacity = capacity == 0 ? SMALLEST_CAPACITY : capacity * 2;
        while (capacity < size) {
            capacity *= 2;
        }
        data = ls_allocate_raw(queue->allocator, capacity);
        if (data == NULL) {
            return false;
        }
    }
    if (queue->reach > queue->start) {
        memmove(data, ls_fifo_at(queue, queue->start), (size_t)(queue->reach - queue->start));
    }
    if (data != queue->data) {
        ls_release(queue->allocator, queue->data, queue->capacity);
    }
    queue->data = data;
    queue->capacity = capacity;
    queue->origin = queue->start;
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
    memcpy(ls_fifo_at(queue, offset), bytes.data, bytes.size);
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
    if (offset >= queue->reach) {
        if (queue->capacity > LARGEST_IDLE_CAPACITY) {
            ls_fifo_free(queue);
        }
        queue->origin = queue->reach = offset;
    }
    queue->start = offset;
    if (queue->end < offset) {
        queue->end = offset;
    }
}
