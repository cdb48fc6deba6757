/* Slots with generation ids, under every container and the RTS kit's units. A desync can leave any
 * bytes in a region, so an index read from the world is checked before use. */
#ifndef LS_CONTAINERS_SLOTS_H
#define LS_CONTAINERS_SLOTS_H

#include "world/state.h"

#include <lockstep/containers.h>

#define LS_NO_ITEM UINT32_MAX

typedef struct ls_slot_table {
    uint32_t count, slots, created;
    uint32_t first_empty, last_empty; /* slot + 1 */
} ls_slot_table;

typedef struct ls_slot_record {
    uint32_t generation;
    uint32_t serial; /* in use: how many were taken before; empty: the next empty slot + 1 */
} ls_slot_record;

/* The regions are added in this order, so that finding the items finds them all. */
enum {
    LS_SLOTS_TABLE,
    LS_SLOTS_RECORDS,
    LS_SLOTS_IDS,
    LS_SLOTS_ITEMS
};

enum {
    LS_SLOTS_OF_ANY_KIND = 0,
    LS_SLOTS_OF_UNITS = 255
};

typedef struct ls_slots {
    ls_store *stores;
    uint32_t capacity; /* 0 if there are no such slots */
} ls_slots;

/* Adds PREFIX.table, PREFIX.record and PREFIX.id, which are treated as `like` is in a rewind. The
 * caller adds the items next, and then finishes. */
ls_result ls_slots_add(ls_world *world, const char *prefix, const ls_region *like,
                       uint32_t capacity);
/* Adds `region` likewise, with the prefix before its name. */
ls_result ls_slots_add_beside(ls_world *world, const char *prefix, const ls_region *like,
                              ls_region region, uint32_t count);
/* Once all their regions are there, makes the slots known by their items. */
void ls_slots_finish(ls_world *world, const ls_region *items, int kind);
/* `kind` is an ls_container_kind, or one of those above. */
ls_slots ls_slots_find(const ls_world *world, const ls_region *items, int kind);

/* Item `index` of one of the regions, counted from the table. */
static inline const void *ls_slots_read(ls_slots slots, int part, uint32_t index) {
    return slots.stores[part].live + index * slots.stores[part].region.item_size;
}

static inline void *ls_slots_edit(ls_slots slots, int part, uint32_t index) {
    size_t size = slots.stores[part].region.item_size;
    return ls_store_declare(&slots.stores[part], index * size, size);
}

static inline const ls_slot_table *ls_slots_table(ls_slots slots) {
    return ls_slots_read(slots, LS_SLOTS_TABLE, 0);
}

static inline uint32_t ls_slots_id(ls_slots slots, uint32_t slot) {
    return *(const uint32_t *)ls_slots_read(slots, LS_SLOTS_IDS, slot);
}

/* LS_NO_ITEM if the id is stale. */
static inline uint32_t ls_slots_index(ls_slots slots, uint32_t id) {
    uint32_t slot = id % LS_MAX_CONTAINER_ITEMS;
    return id != 0 && slot < slots.capacity && ls_slots_id(slots, slot) == id ? slot : LS_NO_ITEM;
}

/* Every slot in use is below this. */
uint32_t ls_slots_end(ls_slots slots);
/* The slot that has been empty longest, else a new one; LS_NO_ITEM if all are in use. */
uint32_t ls_slots_take(ls_slots slots);
/* Empties a slot that is in use, and zeroes its item. */
void ls_slots_release(ls_slots slots, uint32_t slot);

#endif
