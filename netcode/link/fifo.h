/* A first-in, first-out run of bytes, addressed by their offset in an endless stream. What it
 * holds is contiguous in memory. */
#ifndef LS_LINK_FIFO_H
#define LS_LINK_FIFO_H

#include "base/bytes.h"

/* Starts as `{.allocator = allocator}`. */
typedef struct ls_fifo {
    const ls_allocator *allocator;
    uint8_t *data;
    size_t capacity;
    size_t head;    /* where `start` lies in `data` */
    uint64_t start; /* the offset of the first byte held */
    uint64_t end;   /* of the first byte missing */
    uint64_t reach; /* past the last byte stored, perhaps beyond a gap */
} ls_fifo;

void ls_fifo_free(ls_fifo *queue);
/* Allocates now what steady use will need. */
bool ls_fifo_reserve(ls_fifo *queue, size_t size);
/* Stores bytes at or after `start`, and leaves `end` alone. False if there is no memory. */
bool ls_fifo_store(ls_fifo *queue, uint64_t offset, ls_bytes bytes);
bool ls_fifo_append(ls_fifo *queue, ls_bytes bytes);
/* Appends a 32-bit length, then both parts; all or nothing. */
bool ls_fifo_append_record(ls_fifo *queue, ls_bytes first, ls_bytes second);
/* The whole record at `*offset`, if there is one; then moves `*offset` past it. */
bool ls_fifo_record_at(const ls_fifo *queue, uint64_t *offset, ls_bytes *record);
/* Forgets all before `offset`, which may lie past the end. */
void ls_fifo_drop(ls_fifo *queue, uint64_t offset);

static inline size_t ls_fifo_size(const ls_fifo *queue) {
    return (size_t)(queue->end - queue->start);
}

/* Valid until the next store or drop. */
static inline ls_bytes ls_fifo_span(const ls_fifo *queue, uint64_t from, uint64_t to) {
    if (from == to) {
        return (ls_bytes){0};
    }
    return (ls_bytes){queue->data + queue->head + (size_t)(from - queue->start),
                      (size_t)(to - from)};
}

#endif
