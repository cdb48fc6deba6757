/* The caps on memory and time under which input past a limit must be refused. */
#ifndef TESTS_LIMITS_CAPS_H
#define TESTS_LIMITS_CAPS_H

#include "support/allocator.h"
#include "support/test.h"

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

/* A group's setup. The program, and each child, is killed once it has computed for far longer than
 * it needs. */
int cap_processor_time(void **state);

/* Starts the heap afresh. */
ls_allocator capped_allocator(test_heap *heap, size_t most_bytes);
/* Nothing was asked for beyond the cap, and all is released. */
void assert_kept_to_cap(const test_heap *heap);

#define assert_error(error, expected, cause)                                                       \
    do {                                                                                           \
        assert_contains((error).text, (cause));                                                    \
        assert_int_equal((error).code, (expected));                                                \
    } while (0)

#endif
