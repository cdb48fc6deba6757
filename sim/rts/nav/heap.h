/* A binary heap of keys, least first, in memory that the caller has made large enough. */
#ifndef LS_RTS_NAV_HEAP_H
#define LS_RTS_NAV_HEAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct ls_heap {
    uint64_t *keys; /* from index 1 */
    size_t count;
} ls_heap;

static inline void ls_heap_place(uint64_t *keys, size_t hole, uint64_t key) {
    for (; hole > 1 && key < keys[hole / 2]; hole /= 2) {
        keys[hole] = keys[hole / 2];
    }
    keys[hole] = key;
}

static inline void ls_heap_push(ls_heap *heap, uint32_t priority, uint32_t item) {
    ls_heap_place(heap->keys, ++heap->count, (uint64_t)priority << 32 | item);
}

/* The priority is the key's upper half. The hole sinks to a leaf before the last key fills it,
 * which needs no branch that is hard to predict. */
static inline uint64_t ls_heap_pop(ls_heap *heap) {
    uint64_t *keys = heap->keys;
    uint64_t least = keys[1];
    uint64_t last = keys[heap->count];
    keys[heap->count] = UINT64_MAX;
    size_t count = --heap->count;
    size_t hole = 1;
    for (size_t child = 2; child <= count; child = 2 * hole) {
        child += keys[child + 1] < keys[child];
        keys[hole] = keys[child];
        hole = child;
    }
    ls_heap_place(keys, hole, last);
    return least;
}

#endif
