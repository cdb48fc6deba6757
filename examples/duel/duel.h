/* A duel in which one hit kills, and death turns time back.
 *
 * The first two deaths rewind to just before the attack, which the enemy then repeats exactly. The
 * third returns to the start of the fight, and the fourth to the start of the stage. Several
 * players share the one hero. */
#ifndef DUEL_H
#define DUEL_H

#include <lockstep/sim.h>

enum {
    DUEL_TURN_RATE = 60,
    DUEL_FOES_PER_STAGE = 3,
    DUEL_STAGES = 2,
    DUEL_DEATHS_IN_FIGHT = 3,
    DUEL_REWIND_TURNS = 50, /* for which play stands still, while the rewind is shown */
    DUEL_JUMP_TURNS = 36,
    DUEL_THRUST_TURNS = 18
};

/* Distances are in metres. */
#define DUEL_ARENA (16 * LS_FIX_ONE)
#define DUEL_HERO_REACH (2 * LS_FIX_ONE)
#define DUEL_FOE_REACH (3 * LS_FIX_ONE)

/* A command is one byte of these: the keys that its sender holds from now on. */
enum {
    DUEL_LEFT = 1,
    DUEL_RIGHT = 2,
    DUEL_JUMP = 4,
    DUEL_DUCK = 8,
    DUEL_THRUST = 16
};

/* enemy.mn has the same numbers. */
enum {
    DUEL_ON_GUARD,
    DUEL_WINDING_UP,
    DUEL_STRIKING,
    DUEL_OPEN /* only now can the foe be hit */
};
enum {
    DUEL_HIGH, /* duck under it */
    DUEL_LOW   /* jump over it */
};

/* Kinds of effect, without data. */
enum {
    DUEL_PARRIED = 1,
    DUEL_HERO_FELL,
    DUEL_FOE_FELL
};

/* All that a rewind takes back, beside the script and the generator. */
typedef struct duel_scene {
    ls_fix hero_x;
    int32_t jump_left; /* turns */
    int32_t thrust_left;
    int32_t ducking;
    ls_fix foe_x;
    int32_t stance;
    int32_t attack;
    int32_t stance_turns; /* so far */
    int32_t foes_slain;
} duel_scene;

/* What a rewind leaves alone. */
typedef struct duel_progress {
    int32_t deaths; /* since the last kill or the last return to the stage */
    int32_t all_deaths;
    int32_t rewind_left;
} duel_progress;

extern const ls_region DUEL_SCENE;
extern const ls_region DUEL_PROGRESS;
extern const ls_region DUEL_KEYS; /* one byte for each seat */

/* Its result is the number of deaths. */
extern const ls_game duel_game;

size_t duel_bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity);

#endif
