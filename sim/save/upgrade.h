/* One world's migration: the regions by name, then the game's `upgrade`, then the verdict. */
#ifndef LS_SAVE_UPGRADE_H
#define LS_SAVE_UPGRADE_H

#include "save/losses.h"
#include "timeline/driver.h"

struct ls_upgrade {
    /* Given by the caller. The rest starts as zero. */
    ls_timeline *timeline;
    ls_world *world; /* the timeline's, open for rewriting and as `init` made it */
    const ls_world *saved;
    uint32_t version;
    ls_losses losses;

    bool objects_are_waived;
    ls_error failure; /* the first bad name that `upgrade` gave */
};

/* Whether the game's `upgrade` is to run. */
bool ls_upgrade_is_due(const ls_upgrade *upgrade);
/* Frees the losses. */
ls_result ls_upgrade_run(ls_upgrade *upgrade, ls_error *error);

#endif
