#include "containers/container.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

static const ls_field next_fields[] = {LS_FIELD(ls_pool_id, bits, LS_TYPE_U32), {0}};
static const ls_field node_fields[] = {
    LS_FIELD(ls_map_node, key, LS_TYPE_I64),
    LS_FIELD(ls_map_node, below, LS_TYPE_U32),
    {0},
};
static const ls_field root_fields[] = {LS_VALUE_FIELD(LS_TYPE_U32), {0}};

/* Each kind's region of links, if it has one. */
static const ls_region LINKS[] = {
    [LS_CONTAINER_LISTS] = {.name = "next", .item_size = sizeof(ls_pool_id), .fields = next_fields},
    [LS_CONTAINER_MAP] = {.name = "node", .item_size = sizeof(ls_map_node), .fields = node_fields}};
static const ls_region ROOT = {
    .name = "root", .item_size = sizeof(uint32_t), .fields = root_fields};

static ls_result check(ls_container_kind kind, const char *name, uint32_t capacity,
                       ls_error *error) {
    const size_t longest = LS_NAME_SIZE - sizeof ".record";
    if (name == NULL || name[0] == '\0' || strlen(name) > longest) {
        return LS_FAIL(error, LS_ERROR_SCHEMA,
                       "The container \"%.80s\" needs a name of 1 to %zu bytes.",
                       name == NULL ? "" : name, longest);
    }
    if (kind < LS_CONTAINER_POOL || kind > LS_CONTAINER_MAP) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "The container %s is of an unknown kind, %d.",
                       name, (int)kind);
    }
    if (capacity < 1 || capacity > LS_MAX_CONTAINER_ITEMS) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "The container %s must hold from 1 to 1,048,576 items.", name);
    }
    return LS_OK;
}

ls_result ls_container_add_sized(ls_world *world, ls_container_kind kind, const ls_region *region,
                                 uint32_t capacity, size_t region_size, size_t field_size) {
    if (world->phase != LS_PHASE_INIT) {
        return LS_ERROR_STATE;
    }
    ls_region items;
    ls_copy_sized(&items, sizeof items, region, region == NULL ? 0 : region_size);
    items.max_count = 0;
    ls_error error;
    if (check(kind, items.name, capacity, &error) != LS_OK) {
        return ls_world_refuse(world, &error);
    }
    ls_result result = ls_slots_add(world, items.name, &items, capacity);
    if (result == LS_OK) {
        result = ls_world_add_sized(world, &items, capacity, sizeof items, field_size);
    }
    if (result == LS_OK && kind != LS_CONTAINER_POOL) {
        result = ls_slots_add_beside(world, items.name, &items, LINKS[kind], capacity);
    }
    if (result == LS_OK && kind == LS_CONTAINER_MAP) {
        result = ls_slots_add_beside(world, items.name, &items, ROOT, 1);
    }
    if (result == LS_OK) {
        ls_slots_finish(world, &items, (int)kind);
    }
    return result;
}

uint32_t ls_container_count(const ls_world *world, const ls_region *region) {
    ls_slots slots = ls_slots_find(world, region, LS_SLOTS_OF_ANY_KIND);
    if (slots.capacity == 0) {
        return 0;
    }
    const ls_slot_table *table = ls_slots_table(slots);
    return table->count < slots.capacity ? table->count : slots.capacity;
}
