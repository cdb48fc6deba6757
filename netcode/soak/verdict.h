/* Who must win when one player's world is corrupted: the larger side, and in a tie the side with a
 * spectator, or else with the senior player. This restates the rule, and shares no code with the
 * protocol.
 *
 * Sets of seats have a bit for each, in the order of rank with the senior lowest. */
#ifndef LS_SOAK_VERDICT_H
#define LS_SOAK_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ls_dispute {
    uint64_t culprit; /* its seat; none if it had no seat */
    bool sticky;      /* a rerun gives the wrong world again */
    bool is_steady;   /* the culprit was seated, level and undisturbed throughout */
    /* The other players. */
    uint64_t heard;       /* they voted, and nothing kept their reports from the leader */
    uint64_t hindered;    /* they voted, but their reports may have come too late */
    uint64_t unsteady;    /* they were coming, going or behind, and may have had no vote */
    bool is_watched;      /* a spectator was there */
    bool has_tie_breaker; /* one that was level, and that nothing kept from the culprit */
} ls_dispute;

typedef enum ls_verdict_due {
    LS_CULPRIT_LOSES,
    LS_CULPRIT_IS_ALONE,
    LS_CULPRIT_WINS_TIE,
    LS_CULPRIT_MAY_WIN /* if enough of the others were not counted */
} ls_verdict_due;

/* Over half, or half with the senior. */
bool ls_verdict_is_quorum(uint64_t some, uint64_t all);
ls_verdict_due ls_verdict_for(const ls_dispute *dispute);
/* No other outcome is right. */
bool ls_verdict_must_win(const ls_dispute *dispute);

#endif
