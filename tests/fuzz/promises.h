/* What targets check. Each aborts with a message, which libFuzzer takes as a finding. */
#ifndef TESTS_FUZZ_PROMISES_H
#define TESTS_FUZZ_PROMISES_H

#include "support/allocator.h"

#include <lockstep/base.h>

_Noreturn void break_promise(const char *promise);

static inline void require(bool holds, const char *promise) {
    if (!holds) {
        break_promise(promise);
    }
}

void require_clean(const char *text);
/* A failure has a negative code and a sentence. */
void require_explained(const ls_error *error);
/* Everything has been released, and no more than this was ever held. */
void require_returned(const test_heap *heap, size_t most_bytes);
/* An ls_logger's `write`. */
void require_clean_log(void *context, ls_log_level level, const char *text);

#endif
