/* How many turns one update may run.
 *
 * The turns of the update's own ticks are owed. Beyond those it runs one more, and then more while
 * its budget lasts. So any CPU that can keep pace also catches up, whatever a step costs. */
#ifndef LS_PROTOCOL_PACING_BUDGET_H
#define LS_PROTOCOL_PACING_BUDGET_H

#include "link/scalars.h"

typedef struct ls_budget {
    ls_time allowance;
    ls_time began_at;
    ls_time extra_began_at; /* when the owed turns were done */
    int64_t owed;
    int64_t taken;
    bool ran_out;
} ls_budget;

/* Times are the stopwatch's. */
void ls_budget_begin(ls_budget *budget, int64_t ticks, ls_time allowance, ls_time now);
/* Asks for one more turn, or other piece of work. */
bool ls_budget_take(ls_budget *budget, ls_time now);

#endif
