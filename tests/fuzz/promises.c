#include "fuzz/promises.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void break_promise(const char *promise) {
    fprintf(stderr, "Broken promise: %s\n", promise);
    abort();
}

void require_clean(const char *text) {
    require(ls_text_is_clean(text, strlen(text)), "text for people is safe to show");
}

void require_explained(const ls_error *error) {
    require(error->code < LS_OK && error->text[0] != '\0', "a failure has a code and a sentence");
    require_clean(error->text);
}

void require_returned(const test_heap *heap, size_t most_bytes) {
    require(heap->live_blocks == 0, "all memory is returned");
    require(heap->peak_bytes <= most_bytes, "memory is bounded");
}

void require_clean_log(void *context, ls_log_level level, const char *text) {
    (void)context, (void)level;
    require_clean(text);
}
