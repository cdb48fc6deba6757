/* The bytes that a recording may spend on snapshots. Each turn adds its share of an hour's budget,
 * so the budget holds for a recording of any length. */
#ifndef LS_REPLAY_ALLOWANCE_H
#define LS_REPLAY_ALLOWANCE_H

#include <lockstep/game.h>

typedef struct ls_allowance {
    int64_t hourly_bytes;
    int64_t hourly_turns;
    int64_t credit;   /* bytes, times `hourly_turns` */
    int64_t expected; /* the size of the next snapshot */
} ls_allowance;

/* `budget` is as in ls_game, and not negative. */
ls_allowance ls_allowance_of(int64_t budget, int32_t turn_rate);
void ls_allowance_add_turn(ls_allowance *allowance);
/* Whether a snapshot is worth beginning. Its size is known only once it has been made. */
bool ls_allowance_may_begin(const ls_allowance *allowance);
/* Pays for one; false if it is too large, and must be dropped. */
bool ls_allowance_spend(ls_allowance *allowance, size_t size);

#endif
