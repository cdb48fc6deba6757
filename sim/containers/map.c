/* A treap: a search tree by key, and a heap by the key's hash, which keeps it shallow. No item
 * moves and an edit touches few pages. Every walk is bounded, since damaged links can form a ring.
 */
#include "containers/container.h"

#include "world/hash.h"

/* A place that holds a link, and the steps that the walk to it has left. */
typedef struct {
    ls_slots slots;
    uint32_t owner; /* a slot, or LS_NO_ITEM for the root */
    int side;
    uint32_t steps;
} cursor;

static cursor at_root(const ls_world *world, const ls_region *map) {
    ls_slots slots = ls_slots_find(world, map, LS_CONTAINER_MAP);
    return (cursor){slots, LS_NO_ITEM, 0, slots.capacity};
}

static const ls_map_node *node_in(ls_slots slots, uint32_t slot) {
    return ls_slots_read(slots, LS_CONTAINER_LINKS, slot);
}

/* The slot that the link leads to, or LS_NO_ITEM. */
static uint32_t follow(const cursor *at) {
    if (at->steps == 0) {
        return LS_NO_ITEM;
    }
    uint32_t link = at->owner == LS_NO_ITEM
                        ? *(const uint32_t *)ls_slots_read(at->slots, LS_CONTAINER_ROOT, 0)
                        : node_in(at->slots, at->owner)->below[at->side];
    return link - 1 < at->slots.capacity ? link - 1 : LS_NO_ITEM;
}

static void descend(cursor *at, uint32_t slot, int side) {
    *at = (cursor){at->slots, slot, side, at->steps - 1};
}

static void attach(const cursor *at, uint32_t slot) {
    if (at->owner == LS_NO_ITEM) {
        *(uint32_t *)ls_slots_edit(at->slots, LS_CONTAINER_ROOT, 0) = slot + 1;
    } else {
        ls_map_node *owner = ls_slots_edit(at->slots, LS_CONTAINER_LINKS, at->owner);
        owner->below[at->side] = slot + 1;
    }
}

static uint64_t priority_of(int64_t key) {
    return ls_scramble((uint64_t)key);
}

/* Goes down to where the key is, or would be put, and returns the slot that is there now. */
static uint32_t descend_to(cursor *at, int64_t key) {
    uint64_t priority = priority_of(key);
    uint32_t slot;
    while ((slot = follow(at)) != LS_NO_ITEM &&
           priority_of(node_in(at->slots, slot)->key) > priority) {
        descend(at, slot, key > node_in(at->slots, slot)->key);
    }
    return slot;
}

static bool holds(ls_slots slots, uint32_t slot, int64_t key) {
    return slot != LS_NO_ITEM && node_in(slots, slot)->key == key;
}

void *ls_map_put(ls_world *world, const ls_region *map, int64_t key) {
    cursor at = at_root(world, map);
    uint32_t below = descend_to(&at, key);
    if (holds(at.slots, below, key)) {
        return ls_item_edit(at.slots, below);
    }
    uint32_t slot = ls_slots_take(at.slots);
    if (slot == LS_NO_ITEM) {
        return NULL;
    }
    ((ls_map_node *)ls_slots_edit(at.slots, LS_CONTAINER_LINKS, slot))->key = key;
    attach(&at, slot);
    /* The tree that was here is split between the new node's two sides. */
    cursor ends[2] = {{at.slots, slot, 0, 0}, {at.slots, slot, 1, 0}};
    for (; below != LS_NO_ITEM; below = follow(&at)) {
        int side = node_in(at.slots, below)->key > key;
        attach(&ends[side], below);
        descend(&at, below, !side);
        ends[side] = at;
    }
    attach(&ends[0], LS_NO_ITEM);
    attach(&ends[1], LS_NO_ITEM);
    return ls_item_edit(at.slots, slot);
}

bool ls_map_remove(ls_world *world, const ls_region *map, int64_t key) {
    cursor at = at_root(world, map);
    uint32_t slot = descend_to(&at, key);
    if (!holds(at.slots, slot, key)) {
        return false;
    }
    /* Its two sides are merged in its place. */
    uint32_t tops[2];
    for (int side = 0; side < 2; side++) {
        tops[side] = follow(&(cursor){at.slots, slot, side, at.steps});
    }
    while (tops[0] != LS_NO_ITEM && tops[1] != LS_NO_ITEM) {
        int side = priority_of(node_in(at.slots, tops[1])->key) >
                   priority_of(node_in(at.slots, tops[0])->key);
        attach(&at, tops[side]);
        descend(&at, tops[side], !side);
        tops[side] = follow(&at);
    }
    attach(&at, tops[tops[0] == LS_NO_ITEM]);
    *(ls_map_node *)ls_slots_edit(at.slots, LS_CONTAINER_LINKS, slot) = (ls_map_node){0};
    ls_slots_release(at.slots, slot);
    return true;
}

const void *ls_map_read(const ls_world *world, const ls_region *map, int64_t key) {
    cursor at = at_root(world, map);
    uint32_t slot = descend_to(&at, key);
    return holds(at.slots, slot, key) ? ls_item_read(at.slots, slot) : NULL;
}

const void *ls_map_seek(const ls_world *world, const ls_region *map, int64_t *key) {
    cursor at = at_root(world, map);
    uint32_t found = LS_NO_ITEM;
    for (uint32_t slot; (slot = follow(&at)) != LS_NO_ITEM;) {
        bool lesser = node_in(at.slots, slot)->key < *key;
        found = lesser ? found : slot;
        descend(&at, slot, lesser);
    }
    if (found != LS_NO_ITEM) {
        *key = node_in(at.slots, found)->key;
    }
    return ls_item_read(at.slots, found);
}

const void *ls_map_next(const ls_world *world, const ls_region *map, int64_t *key) {
    if (*key == INT64_MAX) {
        return NULL;
    }
    int64_t above = *key + 1;
    const void *item = ls_map_seek(world, map, &above);
    *key = item != NULL ? above : *key;
    return item;
}
