/* Which of a save's regions go where, and which only go together: those of a container, of the
 * RTS kit's map, and of a script. */
#ifndef LS_SAVE_REGIONS_H
#define LS_SAVE_REGIONS_H

#include "save/losses.h"
#include "world/state.h"

/* Replaces the items of every region that both worlds have, but for the past's. */
ls_result ls_carry_regions(ls_world *world, const ls_world *saved, ls_losses *losses,
                           ls_error *error);
/* One region, or the container whose items it holds, whatever the names. */
void ls_carry_region(ls_store *to, const ls_world *saved, const ls_store *from, ls_losses *losses);

/* False if the world has no single value of that name. */
bool ls_world_value(const ls_world *world, const char *region, size_t item, const char *field,
                    int64_t *value);

#endif
