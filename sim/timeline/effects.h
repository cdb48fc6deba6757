/* Gives each effect to the application once, however often its turn runs. */
#ifndef LS_TIMELINE_EFFECTS_H
#define LS_TIMELINE_EFFECTS_H

#include "world/state.h"

/* Each queue holds ls_effect. */
typedef struct ls_effects {
    ls_fifo given;    /* of unsettled turns, in order */
    ls_fifo doubtful; /* given, then rolled back; the earliest is at the back */
    ls_fifo waiting;  /* for the application */
    uint64_t last_id;
    bool lost; /* one was dropped for want of memory */
} ls_effects;

ls_effects ls_effects_empty(const ls_allocator *allocator);
void ls_effects_free(ls_effects *effects);

/* Takes what one run of a turn emitted. Doubtful effects up to turn `decided` that it did not
 * repeat are cancelled. */
void ls_effects_take(ls_effects *effects, ls_fifo *emitted, bool skipping, int64_t decided);
/* The turns from this count on have been undone. */
void ls_effects_retract(ls_effects *effects, int64_t turns);
/* The turns below this count will not run again. */
void ls_effects_settle(ls_effects *effects, int64_t turns);
bool ls_effects_poll(ls_effects *effects, ls_effect *effect);

#endif
