#include "replay/allowance.h"

#define MOST_CREDIT (INT64_MAX / 2)

ls_allowance ls_allowance_of(int64_t budget, int32_t turn_rate) {
    budget = budget != 0 ? budget : LS_DEFAULT_SNAPSHOT_BUDGET;
    return (ls_allowance){.hourly_bytes = budget < MOST_CREDIT ? budget : MOST_CREDIT,
                          .hourly_turns = INT64_C(3600) * turn_rate};
}

void ls_allowance_add_turn(ls_allowance *allowance) {
    allowance->credit += allowance->credit < MOST_CREDIT ? allowance->hourly_bytes : 0;
}

bool ls_allowance_may_begin(const ls_allowance *allowance) {
    return allowance->credit / allowance->hourly_turns >= allowance->expected;
}

bool ls_allowance_spend(ls_allowance *allowance, size_t size) {
    int64_t bytes = (int64_t)size;
    /* The margin lets a world grow without every snapshot being made in vain. */
    allowance->expected = bytes + bytes / 8;
    if (bytes > allowance->credit / allowance->hourly_turns) {
        return false;
    }
    allowance->credit -= bytes * allowance->hourly_turns;
    return true;
}
