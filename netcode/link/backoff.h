/* Whatever goes unanswered is repeated ever more slowly, but never given up. */
#ifndef LS_LINK_BACKOFF_H
#define LS_LINK_BACKOFF_H

#include "link/scalars.h"

/* So a network that returns is found within this time. */
#define LS_LONGEST_BACKOFF LS_SECOND

/* The time between two tries, when none has been answered for so long. */
static inline ls_time ls_backoff(ls_time unanswered, ls_time shortest) {
    return ls_max(ls_min(unanswered / 8, LS_LONGEST_BACKOFF), shortest);
}

#endif
