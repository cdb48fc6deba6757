/* Reading the world that a player was looking at. */
#include "smooth/instant.h"

#include <lockstep/past.h>

#include <string.h>

ls_instant ls_lag_clamp(const ls_world *world, ls_instant claimed, int32_t limit_turns,
                        uint32_t *clamps) {
    ls_instant now = ls_instant_of(ls_world_turns(world));
    ls_instant oldest = ls_instant_within(now - ls_instant_of(limit_turns),
                                          ls_instant_of(ls_world_oldest(world)), now);
    ls_instant allowed = ls_instant_within(claimed, oldest, now);
    if (allowed != claimed && clamps != NULL) {
        ++*clamps;
    }
    return allowed;
}

static size_t item_size_in(const ls_world *world, const char *name) {
    const ls_region *own = NULL;
    for (size_t i = 0; (own = ls_world_region(world, i)) != NULL; i++) {
        if (strcmp(own->name, name) == 0) {
            return own->item_size;
        }
    }
    return 0;
}

static ls_result copy_item(const ls_world *world, int64_t turns, const ls_region *region,
                           size_t item, void *to) {
    const ls_world *then = ls_world_past(world, turns);
    if (then == NULL) {
        return LS_ERROR_TOO_OLD;
    }
    if (item >= ls_world_count(then, region)) {
        return LS_ERROR_NOT_FOUND;
    }
    if (item_size_in(world, region->name) != region->item_size) {
        return LS_ERROR_ARGUMENT;
    }
    const uint8_t *items = ls_world_read(then, region);
    memcpy(to, items + item * region->item_size, region->item_size);
    return LS_OK;
}

ls_result ls_lag_read(const ls_world *world, ls_instant instant, const ls_region *region,
                      size_t item, void *before, void *after, ls_fix *fraction) {
    instant = ls_instant_within(instant, 0, LS_LAST_INSTANT);
    int64_t turns = instant / LS_FIX_ONE;
    *fraction = (ls_fix)(instant % LS_FIX_ONE);
    /* The later one first, since going backwards is cheaper. */
    ls_result result = copy_item(world, turns + (*fraction != 0), region, item, after);
    return result != LS_OK ? result : copy_item(world, turns, region, item, before);
}
