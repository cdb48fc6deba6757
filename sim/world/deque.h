/* Bytes that are added at the back and taken from either end, and always lie in one piece. Adding
 * may move them. Once it has grown to fit, a queue allocates nothing. */
#ifndef LS_WORLD_DEQUE_H
#define LS_WORLD_DEQUE_H

#include <lockstep/base.h>

/* A queue takes up to this many times the most that it has held. */
#define LS_DEQUE_SLACK 4

/* Starts as `{.allocator = allocator}`. A position counts every byte ever added before it. */
typedef struct ls_deque {
    uint8_t *data;
    size_t capacity;
    uint64_t origin; /* the position of data[0] */
    uint64_t front;
    uint64_t back;
    const ls_allocator *allocator;
} ls_deque;

static inline size_t ls_deque_size(const ls_deque *queue) {
    return (size_t)(queue->back - queue->front);
}

/* Only for a position that holds a byte. */
static inline void *ls_deque_at(const ls_deque *queue, uint64_t position) {
    return queue->data + (size_t)(position - queue->origin);
}

bool ls_deque_make_room(ls_deque *queue, size_t size);

/* Adds `size` bytes, above zero, for the caller to fill; NULL without memory. */
static inline void *ls_deque_push(ls_deque *queue, size_t size) {
    if (size > queue->capacity - (size_t)(queue->back - queue->origin) &&
        !ls_deque_make_room(queue, size)) {
        return NULL;
    }
    queue->back += size;
    return ls_deque_at(queue, queue->back - size);
}

/* Both give the bytes that they took, which last until the next push. */
static inline void *ls_deque_pop_front(ls_deque *queue, size_t size) {
    queue->front += size;
    return ls_deque_at(queue, queue->front - size);
}

static inline void *ls_deque_pop_back(ls_deque *queue, size_t size) {
    queue->back -= size;
    return ls_deque_at(queue, queue->back);
}

static inline void ls_deque_clear(ls_deque *queue) {
    queue->origin = queue->front = queue->back;
}

void ls_deque_free(ls_deque *queue);

#endif
