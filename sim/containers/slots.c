#include "containers/slots.h"

#include "base/text.h"

#include <string.h>

enum {
    GENERATIONS = 4095
};

static const ls_field table_fields[] = {
    LS_FIELD(ls_slot_table, count, LS_TYPE_U32),
    LS_FIELD(ls_slot_table, slots, LS_TYPE_U32),
    LS_FIELD(ls_slot_table, created, LS_TYPE_U32),
    LS_FIELD(ls_slot_table, first_empty, LS_TYPE_U32),
    LS_FIELD(ls_slot_table, last_empty, LS_TYPE_U32),
    {0},
};
static const ls_field record_fields[] = {
    LS_FIELD(ls_slot_record, generation, LS_TYPE_U32),
    LS_FIELD(ls_slot_record, serial, LS_TYPE_U32),
    {0},
};
static const ls_field id_fields[] = {LS_FIELD(ls_pool_id, bits, LS_TYPE_U32), {0}};

ls_result ls_slots_add_beside(ls_world *world, const char *prefix, const ls_region *like,
                              ls_region region, uint32_t count) {
    char name[LS_NAME_SIZE];
    ls_text_format(name, sizeof name, "%s.%s", prefix, region.name);
    region.name = name;
    region.tracked = true;
    region.survives_rewind = like->survives_rewind;
    return ls_world_add(world, &region, count);
}

ls_result ls_slots_add(ls_world *world, const char *prefix, const ls_region *like,
                       uint32_t capacity) {
    const ls_region parts[LS_SLOTS_ITEMS] = {
        {.name = "table", .item_size = sizeof(ls_slot_table), .fields = table_fields},
        {.name = "record", .item_size = sizeof(ls_slot_record), .fields = record_fields},
        {.name = "id", .item_size = sizeof(ls_pool_id), .fields = id_fields}};
    ls_result result = LS_OK;
    for (int part = 0; part < LS_SLOTS_ITEMS && result == LS_OK; part++) {
        result = ls_slots_add_beside(world, prefix, like, parts[part],
                                     part == LS_SLOTS_TABLE ? 1 : capacity);
    }
    return result;
}

void ls_slots_finish(ls_world *world, const ls_region *items, int kind) {
    ls_store *store = ls_world_find(world, items->name);
    store->container = (uint8_t)kind;
    for (store -= LS_SLOTS_ITEMS; store < world->stores + world->store_count; store++) {
        store->fixed = true;
    }
}

ls_slots ls_slots_find(const ls_world *world, const ls_region *items, int kind) {
    ls_store *store = items != NULL ? ls_world_find(world, items->name) : NULL;
    if (store == NULL || store->container == 0 ||
        (kind != LS_SLOTS_OF_ANY_KIND && store->container != kind)) {
        return (ls_slots){0};
    }
    return (ls_slots){store - LS_SLOTS_ITEMS, (uint32_t)store->count};
}

uint32_t ls_slots_end(ls_slots slots) {
    if (slots.capacity == 0) {
        return 0;
    }
    const ls_slot_table *table = ls_slots_table(slots);
    return table->slots < slots.capacity ? table->slots : slots.capacity;
}

uint32_t ls_slots_take(ls_slots slots) {
    if (slots.capacity == 0) {
        return LS_NO_ITEM;
    }
    ls_slot_table *table = ls_slots_edit(slots, LS_SLOTS_TABLE, 0);
    uint32_t slot = table->first_empty != 0 ? table->first_empty - 1 : table->slots;
    if (slot >= slots.capacity) {
        return LS_NO_ITEM;
    }
    ls_slot_record *record = ls_slots_edit(slots, LS_SLOTS_RECORDS, slot);
    if (table->first_empty != 0) {
        table->first_empty = record->serial;
    } else {
        table->slots++;
    }
    table->count++;
    record->generation = record->generation % GENERATIONS + 1;
    record->serial = table->created++;
    uint32_t *id = ls_slots_edit(slots, LS_SLOTS_IDS, slot);
    *id = record->generation * LS_MAX_CONTAINER_ITEMS + slot;
    return slot;
}

void ls_slots_release(ls_slots slots, uint32_t slot) {
    *(uint32_t *)ls_slots_edit(slots, LS_SLOTS_IDS, slot) = 0;
    ((ls_slot_record *)ls_slots_edit(slots, LS_SLOTS_RECORDS, slot))->serial = 0;
    memset(ls_slots_edit(slots, LS_SLOTS_ITEMS, slot), 0,
           slots.stores[LS_SLOTS_ITEMS].region.item_size);

    ls_slot_table *table = ls_slots_edit(slots, LS_SLOTS_TABLE, 0);
    if (table->first_empty != 0 && table->last_empty - 1 < ls_slots_end(slots)) {
        ls_slot_record *last = ls_slots_edit(slots, LS_SLOTS_RECORDS, table->last_empty - 1);
        last->serial = slot + 1;
    } else {
        table->first_empty = slot + 1;
    }
    table->last_empty = slot + 1;
    table->count--;
}
