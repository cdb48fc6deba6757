/* Times, and the arithmetic that every part of the network code repeats. */
#ifndef LS_LINK_SCALARS_H
#define LS_LINK_SCALARS_H

#include <stdbool.h>
#include <stdint.h>

/* Microseconds, on a clock that the caller supplies. */
typedef int64_t ls_time;

#define LS_MILLISECOND INT64_C(1000)
#define LS_SECOND INT64_C(1000000)
#define LS_LONG_AGO (INT64_MIN / 4)
#define LS_NEVER INT64_MAX
#define LS_MILLION INT64_C(1000000)

enum {
    LS_MAX_SEATS = 64,
    LS_NO_SEAT = -1
};

static inline int64_t ls_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t ls_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t ls_clamp(int64_t value, int64_t low, int64_t high) {
    return ls_min(ls_max(value, low), high);
}

/* True once `condition` has held for `duration`. `since` is LS_NEVER while it does not hold. */
static inline bool ls_has_lasted(bool condition, ls_time *since, ls_time now, ls_time duration) {
    *since = condition ? ls_min(*since, now) : LS_NEVER;
    return condition && now - *since >= duration;
}

#endif
