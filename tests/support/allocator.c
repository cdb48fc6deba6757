#include "support/allocator.h"

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate(void *context, size_t size) {
    test_heap *heap = context;
    size_t room = (heap->most_bytes != 0 ? heap->most_bytes : SIZE_MAX / 2) - heap->live_bytes;
    bool refused = ++heap->allocations == heap->fail_at || size > room;
    block_header *header = refused ? NULL : malloc(sizeof *header + size);
    if (header == NULL) {
        heap->failures++;
        return NULL;
    }
    header->size = size;
    heap->live_blocks++;
    heap->live_bytes += size;
    if (heap->live_bytes > heap->peak_bytes) {
        heap->peak_bytes = heap->live_bytes;
    }
    return memset(header + 1, 0xa5, size);
}

static void release(void *context, void *memory, size_t size) {
    test_heap *heap = context;
    block_header *header = (block_header *)memory - 1;
    if (header->size != size) {
        fprintf(stderr, "A block of %zu bytes was released as %zu\n", header->size, size);
        abort();
    }
    heap->live_blocks--;
    heap->live_bytes -= size;
    free(header);
}

ls_allocator test_allocator(test_heap *heap) {
    return (ls_allocator){.allocate = allocate, .release = release, .context = heap};
}

void fail_each_allocation(ls_result (*attempt)(ls_allocator allocator, void *context),
                          void *context) {
    for (size_t at = 1;; at++) {
        test_heap heap = {.fail_at = at};
        ls_result result = attempt(test_allocator(&heap), context);
        bool expected = result == LS_OK || (result == LS_ERROR_MEMORY && heap.failures > 0);
        if (!expected || heap.live_blocks != 0) {
            fail_msg("With allocation %zu failing: %s, and %zu blocks left", at,
                     ls_result_name(result), heap.live_blocks);
        }
        if (heap.failures == 0) {
            assert_true(at > 1);
            return;
        }
    }
}
