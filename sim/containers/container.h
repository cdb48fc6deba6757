/* What the kinds of container have in common. Each is slots, and some regions after the items. */
#ifndef LS_CONTAINERS_CONTAINER_H
#define LS_CONTAINERS_CONTAINER_H

#include "containers/slots.h"

enum {
    LS_CONTAINER_LINKS = LS_SLOTS_ITEMS + 1, /* lists: the next id; map: an ls_map_node */
    LS_CONTAINER_ROOT                        /* map: a link, as in a node */
};

typedef struct ls_map_node {
    int64_t key;
    uint32_t below[2]; /* the trees of lesser and of greater keys: slot + 1 */
} ls_map_node;

/* These two give NULL for LS_NO_ITEM. */

static inline const void *ls_item_read(ls_slots slots, uint32_t slot) {
    return slot != LS_NO_ITEM ? ls_slots_read(slots, LS_SLOTS_ITEMS, slot) : NULL;
}

static inline void *ls_item_edit(ls_slots slots, uint32_t slot) {
    return slot != LS_NO_ITEM ? ls_slots_edit(slots, LS_SLOTS_ITEMS, slot) : NULL;
}

#endif
