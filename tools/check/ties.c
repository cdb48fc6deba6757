/* C leaves open how qsort orders equal items, and C libraries do differ. This qsort takes the place
 * of the C library's for the whole program, so that a trial can give a game the other order. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for qsort_r */

#include "check/conditions.h"

#ifdef CHECK_CAN_REVERSE_TIES

/* qsort has no context to carry it. It is set before the trial's game starts, and never cleared. */
static bool reverses_ties;

void check_reverse_ties(void) {
    reverses_ties = true;
}

static void reverse(uint8_t *items, size_t count, size_t size) {
    for (size_t i = 0; i < count / 2; i++) {
        uint8_t *low = items + i * size;
        uint8_t *high = items + (count - 1 - i) * size;
        for (size_t at = 0; at < size; at++) {
            uint8_t byte = low[at];
            low[at] = high[at];
            high[at] = byte;
        }
    }
}

typedef int comparator(const void *a, const void *b);

static int call_comparator(const void *a, const void *b, void *context) {
    return (*(comparator **)context)(a, b);
}

/* The parameters have glibc's names. */
void qsort(void *base, size_t nmemb, size_t size, comparator *compar) {
    qsort_r(base, nmemb, size, call_comparator, &compar);
    uint8_t *bytes = base;
    for (size_t first = 0, end = 1; reverses_ties && first < nmemb; end++) {
        if (end == nmemb || compar(bytes + first * size, bytes + end * size) != 0) {
            reverse(bytes + first * size, end - first, size);
            first = end;
        }
    }
}

#endif
