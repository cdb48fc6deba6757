#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool is_hooked(const ls_allocator *allocator) {
    return allocator != NULL && allocator->allocate != NULL;
}

/* Never zero, so that NULL always means failure. */
static size_t real_size(size_t size) {
    return size == 0 ? 1 : size;
}

void *ls_allocate_raw(const ls_allocator *allocator, size_t size) {
    if (is_hooked(allocator)) {
        return allocator->allocate(allocator->context, real_size(size));
    }
    return malloc(real_size(size));
}

void *ls_allocate(const ls_allocator *allocator, size_t size) {
    if (!is_hooked(allocator)) {
        return calloc(1, real_size(size));
    }
    void *memory = ls_allocate_raw(allocator, size);
    if (memory != NULL) {
        memset(memory, 0, size);
    }
    return memory;
}

void *ls_allocate_array(const ls_allocator *allocator, size_t count, size_t item_size) {
    if (item_size != 0 && count > SIZE_MAX / item_size) {
        return NULL;
    }
    return ls_allocate(allocator, count * item_size);
}

void ls_release(const ls_allocator *allocator, void *memory, size_t size) {
    if (!is_hooked(allocator)) {
        free(memory);
    } else if (memory != NULL && allocator->release != NULL) {
        allocator->release(allocator->context, memory, real_size(size));
    }
}

void ls_copy_sized(void *to, size_t to_size, const void *from, size_t from_size) {
    size_t shared = to_size < from_size ? to_size : from_size;
    if (shared > 0) {
        memcpy(to, from, shared);
    }
    memset((uint8_t *)to + shared, 0, to_size - shared);
}
