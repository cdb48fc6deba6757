#include "containers/container.h"

void *ls_pool_insert(ls_world *world, const ls_region *pool, ls_pool_id *id) {
    ls_slots slots = ls_slots_find(world, pool, LS_CONTAINER_POOL);
    uint32_t slot = ls_slots_take(slots);
    if (id != NULL) {
        id->bits = slot != LS_NO_ITEM ? ls_slots_id(slots, slot) : 0;
    }
    return ls_item_edit(slots, slot);
}

bool ls_pool_remove(ls_world *world, const ls_region *pool, ls_pool_id id) {
    ls_slots slots = ls_slots_find(world, pool, LS_CONTAINER_POOL);
    uint32_t slot = ls_slots_index(slots, id.bits);
    if (slot != LS_NO_ITEM) {
        ls_slots_release(slots, slot);
    }
    return slot != LS_NO_ITEM;
}

const void *ls_pool_read(const ls_world *world, const ls_region *pool, ls_pool_id id) {
    ls_slots slots = ls_slots_find(world, pool, LS_CONTAINER_POOL);
    return ls_item_read(slots, ls_slots_index(slots, id.bits));
}

void *ls_pool_edit(ls_world *world, const ls_region *pool, ls_pool_id id) {
    ls_slots slots = ls_slots_find(world, pool, LS_CONTAINER_POOL);
    return ls_item_edit(slots, ls_slots_index(slots, id.bits));
}

const void *ls_pool_next(const ls_world *world, const ls_region *pool, ls_pool_id *id) {
    ls_slots slots = ls_slots_find(world, pool, LS_CONTAINER_POOL);
    uint32_t slot = id->bits == 0 ? 0 : id->bits % LS_MAX_CONTAINER_ITEMS + 1;
    for (uint32_t end = ls_slots_end(slots); slot < end; slot++) {
        /* A damaged id that names another slot would send the caller's loop back. */
        if (ls_slots_index(slots, ls_slots_id(slots, slot)) == slot) {
            id->bits = ls_slots_id(slots, slot);
            return ls_item_read(slots, slot);
        }
    }
    return NULL;
}
