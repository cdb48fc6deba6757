/* A shooting range. A target 0.8 m wide dodges at 5 m/s, and players walk about and shoot at it. */
#ifndef BENCH_VIEW_RANGE_H
#define BENCH_VIEW_RANGE_H

#include <lockstep/view.h>

enum {
    RANGE_TURN_RATE = 60,
    RANGE_LIMIT_TURNS = 30, /* of compensation */
    RANGE_PLAYERS = 4,
    RANGE_TARGET = RANGE_PLAYERS, /* the last walker */
    RANGE_RESULT = 7              /* what a one-byte command ends the game with */
};

typedef struct range_walker {
    ls_fix x;
    int32_t way; /* -1, 0 or 1; this is also the command to walk */
} range_walker;

typedef struct range_shot {
    ls_instant seen;
    ls_fix aim;
    int32_t compensated;
} range_shot;

typedef struct range_tally {
    uint32_t shots, hits, clamps;
    uint32_t joins, leaves, last_cause;
} range_tally;

extern const ls_game RANGE_GAME;
/* Kind 0 is the walkers. `validate` refuses a way outside -1 to 1. */
extern const ls_view_rules RANGE_RULES;

const range_walker *range_walkers(const ls_world *world);
const range_tally *range_tally_of(const ls_world *world);

/* A shot at the very middle of the target, as a viewer or a peer draws it now. */
range_shot range_aim_in_view(const ls_viewer *viewer, ls_smoother *smoother);
range_shot range_aim_in_match(ls_match *match, ls_smoother *smoother);

#endif
