/* A queue of bytes, addressed by their offset in an endless stream. What it holds is contiguous in
 * memory, and adding may move it. Once it has grown to fit, it allocates nothing. */
#ifndef LS_BASE_FIFO_H
#define LS_BASE_FIFO_H

#include "base/bytes.h"

/* A queue takes up to this many times the most that it has held. */
#define LS_FIFO_SLACK 4

/* Starts as `{.allocator = allocator}`. */
typedef struct ls_fifo {
    const ls_allocator *allocator;
    uint8_t *data;
    size_t capacity;
    uint64_t origin; /* the offset of data[0] */
    uint64_t start;  /* the offset of the first byte held */
    uint64_t end;    /* of the first byte missing */
    uint64_t reach;  /* past the last byte stored, perhaps beyond a gap */
} ls_fifo;

void ls_fifo_free(ls_fifo *queue);
/* Makes room for `size` bytes from `start` on. False if there is no memory. */
bool ls_fifo_reserve(ls_fifo *queue, size_t size);
/* Stores bytes at or after `start`, and leaves `end` alone. False if there is no memory. */
bool ls_fifo_store(ls_fifo *queue, uint64_t offset, ls_bytes bytes);
bool ls_fifo_append(ls_fifo *queue, ls_bytes bytes);
/* Appends a 32-bit length, then both parts; all or nothing. */
bool ls_fifo_append_record(ls_fifo *queue, ls_bytes first, ls_bytes second);
/* The whole record at `*offset`, if there is one; then moves `*offset` past it. */
bool ls_fifo_record_at(const ls_fifo *queue, uint64_t *offset, ls_bytes *record);
/* Forgets all before `offset`, which may lie past the end. A large queue that this empties gives
 * its memory back. */
void ls_fifo_drop(ls_fifo *queue, uint64_t offset);

static inline size_t ls_fifo_size(const ls_fifo *queue) {
    return (size_t)(queue->end - queue->start);
}

/* Only for an offset that holds a byte. */
static inline void *ls_fifo_at(const ls_fifo *queue, uint64_t offset) {
    return queue->data + (size_t)(offset - queue->origin);
}

/* Valid until the next store or drop. */
static inline ls_bytes ls_fifo_span(const ls_fifo *queue, uint64_t from, uint64_t to) {
    return from == to ? (ls_bytes){0} : (ls_bytes){ls_fifo_at(queue, from), (size_t)(to - from)};
}

/* The rest is for a queue of structs, which has no gaps and always keeps its memory. */

/* Adds `size` bytes, above zero, for the caller to fill; NULL without memory. */
static inline void *ls_fifo_push(ls_fifo *queue, size_t size) {
    if (size > queue->capacity - (size_t)(queue->end - queue->origin) &&
        !ls_fifo_reserve(queue, ls_fifo_size(queue) + size)) {
        return NULL;
    }
    queue->reach = queue->end += size;
    return ls_fifo_at(queue, queue->end - size);
}

/* Takes back all from `offset` on. */
static inline void ls_fifo_truncate(ls_fifo *queue, uint64_t offset) {
    queue->reach = queue->end = offset;
}

/* Both give the bytes that they took, which last until the next push. */
static inline void *ls_fifo_pop_front(ls_fifo *queue, size_t size) {
    queue->start += size;
    return ls_fifo_at(queue, queue->start - size);
}

static inline void *ls_fifo_pop_back(ls_fifo *queue, size_t size) {
    ls_fifo_truncate(queue, queue->end - size);
    return ls_fifo_at(queue, queue->end);
}

static inline void ls_fifo_clear(ls_fifo *queue) {
    queue->origin = queue->start = queue->end;
}

#endif
