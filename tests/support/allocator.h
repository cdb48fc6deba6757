/* An allocator that counts, and fails on request. It fills new memory with a pattern, and aborts
 * when a release names the wrong size. */
#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include <lockstep/base.h>

/* Starts as {0}. */
typedef struct test_heap {
    size_t fail_at;    /* which allocation fails, counting from 1; 0 for none */
    size_t most_bytes; /* an allocation fails if more than this would be live; 0 for no limit */
    size_t allocations, failures;
    size_t live_blocks, live_bytes, peak_bytes;
} test_heap;

ls_allocator test_allocator(test_heap *heap);

/* Calls `attempt` with the first allocation failing, then the second, and so on until none does.
 * Each call must release all it took and return LS_OK or LS_ERROR_MEMORY; the last, LS_OK. */
void fail_each_allocation(ls_result (*attempt)(ls_allocator allocator, void *context),
                          void *context);

#endif
