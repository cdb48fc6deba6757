#include "world/deque.h"

#include "base/memory.h"

#include <string.h>

enum {
    SMALLEST_CAPACITY = 1024
};

bool ls_deque_make_room(ls_deque *queue, size_t size) {
    size_t held = ls_deque_size(queue);
    if (held > SIZE_MAX / 8 || size > SIZE_MAX / 8) {
        return false;
    }
    /* Half stays free after a move, so each byte is moved a bounded number of times. */
    size_t capacity = queue->capacity == 0 ? SMALLEST_CAPACITY : queue->capacity;
    while (capacity < 2 * (held + size)) {
        capacity *= 2;
    }
    uint8_t *data =
        capacity == queue->capacity ? queue->data : ls_allocate_raw(queue->allocator, capacity);
    if (data == NULL) {
        return false;
    }
    if (held > 0) {
        memmove(data, ls_deque_at(queue, queue->front), held);
    }
    if (data != queue->data) {
        ls_release(queue->allocator, queue->data, queue->capacity);
    }
    queue->data = data;
    queue->capacity = capacity;
    queue->origin = queue->front;
    return true;
}

void ls_deque_free(ls_deque *queue) {
    ls_release(queue->allocator, queue->data, queue->capacity);
    *queue = (ls_deque){.allocator = queue->allocator};
}
