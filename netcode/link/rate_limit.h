/* A rate limiter (the generic cell rate algorithm). Each use costs some time, and time that goes
 * unspent is saved, up to `burst`. */
#ifndef LS_LINK_RATE_LIMIT_H
#define LS_LINK_RATE_LIMIT_H

#include "link/scalars.h"

#include <stdbool.h>

/* All zero has a full burst saved, whatever the clock reads. */
typedef struct ls_rate_limit {
    ls_time spent; /* counted from LS_LONG_AGO */
} ls_rate_limit;

/* The time that is saved up; negative while a charge is still being paid off. */
static inline ls_time ls_rate_limit_balance(const ls_rate_limit *limit, ls_time now,
                                            ls_time burst) {
    return ls_min(now - LS_LONG_AGO - limit->spent, burst);
}

/* Spends `cost`, even if that is more than the balance. */
static inline void ls_rate_limit_charge(ls_rate_limit *limit, ls_time now, ls_time cost,
                                        ls_time burst) {
    limit->spent = now - LS_LONG_AGO - ls_rate_limit_balance(limit, now, burst) + cost;
}

/* Spends `cost` if the balance covers it. A refusal costs nothing. */
static inline bool ls_rate_limit_take(ls_rate_limit *limit, ls_time now, ls_time cost,
                                      ls_time burst) {
    if (ls_rate_limit_balance(limit, now, burst) < cost) {
        return false;
    }
    ls_rate_limit_charge(limit, now, cost, burst);
    return true;
}

#endif
