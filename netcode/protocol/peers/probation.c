#include "protocol/peers/probation.h"

#define FIRST_PROBATION (6 * LS_SECOND)
#define LONGEST_HITCH (500 * LS_MILLISECOND)
#define CLEAN_SLATE (120 * LS_SECOND) /* in its seat */

enum {
    FREE_ABSENCES = 2,
    MOST_DOUBLINGS = 4
};

void ls_probation_watch(ls_probation *probation, bool in_touch, ls_time now) {
    if (!in_touch || now - probation->watched_at > LONGEST_HITCH) {
        probation->steady_since = now;
    }
    probation->watched_at = now;
}

void ls_probation_take_seat(ls_probation *probation, ls_time now) {
    probation->seated_at = now;
}

void ls_probation_lose_seat(ls_probation *probation, ls_time now) {
    probation->absences = now - probation->seated_at > CLEAN_SLATE ? 1 : probation->absences + 1;
}

bool ls_probation_is_over(const ls_probation *probation, ls_time now) {
    int32_t excess = probation->absences - FREE_ABSENCES;
    return excess <= 0 ||
           now - probation->steady_since >= FIRST_PROBATION << ls_min(excess - 1, MOST_DOUBLINGS);
}
