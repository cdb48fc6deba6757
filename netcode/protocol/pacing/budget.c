#include "protocol/pacing/budget.h"

/* Even owed turns wait after this long, so that the application gets to draw. */
#define LONGEST_UPDATE (100 * LS_MILLISECOND)

enum {
    ALWAYS_ALLOWED = 2,
    MOST_PER_UPDATE = 2000
};

void ls_budget_begin(ls_budget *budget, int64_t ticks, ls_time allowance, ls_time now) {
    *budget = (ls_budget){.allowance = allowance, .began_at = now, .owed = ticks};
}

bool ls_budget_take(ls_budget *budget, ls_time now) {
    if (budget->taken <= budget->owed) {
        budget->extra_began_at = now;
    }
    bool has_time = now - budget->extra_began_at <= budget->allowance &&
                    now - budget->began_at <= ls_max(LONGEST_UPDATE, budget->allowance);
    bool allowed = (has_time || budget->taken < ls_min(budget->owed + 1, ALWAYS_ALLOWED)) &&
                   budget->taken < MOST_PER_UPDATE;
    budget->taken += allowed;
    budget->ran_out |= !allowed;
    return allowed;
}
