/* Bringing a saved world into the regions of another build. */
#ifndef LS_SAVE_MIGRATE_H
#define LS_SAVE_MIGRATE_H

#include "timeline/driver.h"

/* Whether both have the same regions, fields and capacities. If not, `difference` has a sentence on
 * the first that differs. */
bool ls_layouts_match(const ls_world *world, const ls_world *saved, ls_error *difference);

/* `world` is the timeline's, open for rewriting. `version` is that of the game that saved. */
ls_result ls_migrate(ls_timeline *timeline, ls_world *world, const ls_world *saved,
                     uint32_t version, ls_error *error);

#endif
