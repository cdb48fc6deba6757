#ifndef LS_SMOOTH_INSTANT_H
#define LS_SMOOTH_INSTANT_H

#include <lockstep/latency.h>

#define LS_LAST_INSTANT (INT64_C(1) << 60)

static inline ls_instant ls_instant_within(ls_instant instant, ls_instant low, ls_instant high) {
    return instant < low ? low : instant > high ? high : instant;
}

static inline ls_instant ls_instant_of(int64_t turns) {
    return ls_instant_within(turns, 0, LS_LAST_INSTANT / LS_FIX_ONE) * LS_FIX_ONE;
}

#endif
