/* Singly linked, by id, so that a stale copy of a list cannot reach another list's items. */
#include "containers/container.h"

static ls_pool_id id_after(ls_slots slots, uint32_t slot) {
    return *(const ls_pool_id *)ls_slots_read(slots, LS_CONTAINER_LINKS, slot);
}

static ls_pool_id *edit_id_after(ls_slots slots, uint32_t slot) {
    return ls_slots_edit(slots, LS_CONTAINER_LINKS, slot);
}

/* The count bounds every walk, since damaged links can form a ring. */
static bool has_item(ls_slots slots, const ls_list *list, uint32_t index) {
    return index < list->count && list->count <= slots.capacity;
}

static uint32_t slot_at(ls_slots slots, const ls_list *list, uint32_t index) {
    if (!has_item(slots, list, index)) {
        return LS_NO_ITEM;
    }
    if (index == list->count - 1) {
        return ls_slots_index(slots, list->last.bits);
    }
    uint32_t slot = ls_slots_index(slots, list->first.bits);
    for (; index > 0 && slot != LS_NO_ITEM; index--) {
        slot = ls_slots_index(slots, id_after(slots, slot).bits);
    }
    return slot;
}

void *ls_list_insert(ls_world *world, const ls_region *store, ls_list *list, uint32_t index) {
    ls_slots slots = ls_slots_find(world, store, LS_CONTAINER_LISTS);
    uint32_t before = slot_at(slots, list, index - 1);
    uint32_t slot = index == 0 || before != LS_NO_ITEM ? ls_slots_take(slots) : LS_NO_ITEM;
    if (slot == LS_NO_ITEM) {
        return NULL;
    }
    ls_pool_id *link = index == 0 ? &list->first : edit_id_after(slots, before);
    *edit_id_after(slots, slot) = *link;
    link->bits = ls_slots_id(slots, slot);
    if (index == list->count++) {
        list->last = *link;
    }
    return ls_item_edit(slots, slot);
}

bool ls_list_remove(ls_world *world, const ls_region *store, ls_list *list, uint32_t index) {
    ls_slots slots = ls_slots_find(world, store, LS_CONTAINER_LISTS);
    uint32_t before = slot_at(slots, list, index - 1);
    if (!has_item(slots, list, index) || (index > 0 && before == LS_NO_ITEM)) {
        return false;
    }
    ls_pool_id *link = index == 0 ? &list->first : edit_id_after(slots, before);
    uint32_t slot = ls_slots_index(slots, link->bits);
    if (slot == LS_NO_ITEM) {
        return false;
    }
    *link = id_after(slots, slot);
    if (index == --list->count) {
        list->last.bits = index == 0 ? 0 : ls_slots_id(slots, before);
    }
    edit_id_after(slots, slot)->bits = 0;
    ls_slots_release(slots, slot);
    return true;
}

void ls_list_clear(ls_world *world, const ls_region *store, ls_list *list) {
    while (ls_list_remove(world, store, list, 0)) {
    }
    *list = (ls_list){0};
}

const void *ls_list_read(const ls_world *world, const ls_region *store, const ls_list *list,
                         uint32_t index) {
    ls_slots slots = ls_slots_find(world, store, LS_CONTAINER_LISTS);
    return ls_item_read(slots, slot_at(slots, list, index));
}

void *ls_list_edit(ls_world *world, const ls_region *store, const ls_list *list, uint32_t index) {
    ls_slots slots = ls_slots_find(world, store, LS_CONTAINER_LISTS);
    return ls_item_edit(slots, slot_at(slots, list, index));
}

const void *ls_list_next(const ls_world *world, const ls_region *store, ls_list *rest) {
    ls_slots slots = ls_slots_find(world, store, LS_CONTAINER_LISTS);
    uint32_t slot = slot_at(slots, rest, 0);
    if (slot != LS_NO_ITEM) {
        rest->first = id_after(slots, slot);
        rest->count--;
    }
    return ls_item_read(slots, slot);
}
