/* A game that keeps state in every part of the library that has any, in sizes that its context
 * chooses, so that any two contexts are two versions of it. */
#ifndef TESTS_SIM_SAVE_REALM_H
#define TESTS_SIM_SAVE_REALM_H

#include <lockstep/sim.h>

/* Zero leaves a part out. */
typedef struct realm {
    uint32_t units; /* room for; `init` fills half of it */
    int32_t side, teams, cell_tiles;
    uint32_t routes; /* with a crowd */
    uint32_t groups; /* with movement instead */
    uint32_t items;  /* in each of a pool, a store of lists and a map */
    bool wide_items;
    const char *pool_name;
    const char *script;
    int32_t max_created;
    int32_t checkpoint_levels; /* with a past */
    const char *rewind_to;     /* the checkpoint that `step` goes back to */
    ls_result (*upgrade)(ls_world *world, ls_upgrade *old);
} realm;

/* It loads every earlier version, so `version` is all that a test needs to change. */
extern const ls_game realm_game;

/* Two versions of a script, and two of the game with every part. The fuzzer's corpus holds saves of
 * the first, which must go on loading, so never change that one. */
extern const char REALM_OLD_SCRIPT[], REALM_NEW_SCRIPT[];
extern const realm REALM_FIRST, REALM_PATCHED;

/* Mixes all that the game can see of its units, fog and containers, whatever room they have. */
uint64_t realm_digest(const ls_timeline *timeline);
const ls_script *realm_script(const ls_world *world);

#endif
