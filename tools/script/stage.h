/* A game that is nothing but a script, with one tick in each turn. */
#ifndef TOOLS_SCRIPT_STAGE_H
#define TOOLS_SCRIPT_STAGE_H

#include <lockstep/script.h>
#include <lockstep/timeline.h>

typedef struct script_stage {
    ls_script *script; /* the caller's */
    int64_t step;
    /* Optional: plays the turn instead of the one tick. */
    void (*direct)(struct script_stage *stage, ls_world *world);
    void *context;
    ls_result result; /* of the newest tick */
} script_stage;

/* Starts the script. The stage must outlast the timeline. NULL on failure. */
ls_timeline *script_stage_open(script_stage *stage, uint64_t seed, ls_error *error);

#endif
