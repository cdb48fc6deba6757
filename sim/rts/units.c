/* The unit table. A desync can leave any bytes in a region, so here and in the rest of the kit an
 * index read from the world is checked before use. */
#include "rts/units.h"

#include "rts/arguments.h"

enum {
    SLOT_BITS = 20,
    GENERATIONS = 4095
};

typedef struct {
    uint32_t count, slots, created;
    uint32_t first_empty, last_empty; /* slot + 1 */
} unit_table;

static const ls_field table_fields[] = {
    LS_FIELD(unit_table, count, LS_TYPE_U32),      LS_FIELD(unit_table, slots, LS_TYPE_U32),
    LS_FIELD(unit_table, created, LS_TYPE_U32),    LS_FIELD(unit_table, first_empty, LS_TYPE_U32),
    LS_FIELD(unit_table, last_empty, LS_TYPE_U32), {0},
};
static const ls_field record_fields[] = {
    LS_FIELD(ls_unit_record, generation, LS_TYPE_U32),
    LS_FIELD(ls_unit_record, serial, LS_TYPE_U32),
    {0},
};
static const ls_field id_fields[] = {LS_FIELD(ls_unit_id, bits, LS_TYPE_U32), {0}};
static const ls_field position_fields[] = {LS_VALUE_FIELD(LS_TYPE_VEC2), {0}};

static const ls_region TABLE = {
    .name = "rts.table", .item_size = sizeof(unit_table), .fields = table_fields};
static const ls_region RECORDS = {.name = "rts.record",
                                  .item_size = sizeof(ls_unit_record),
                                  .fields = record_fields,
                                  .tracked = true};
static const ls_region IDS = {
    .name = "rts.id", .item_size = sizeof(ls_unit_id), .fields = id_fields, .tracked = true};
static const ls_region POSITIONS = {
    .name = "rts.position", .item_size = sizeof(ls_vec2), .fields = position_fields};

ls_result ls_units_add(ls_world *world, uint32_t capacity) {
    if (capacity < 1 || capacity > LS_MAX_UNITS) {
        return ls_rts_refuse(world, "A unit table holds from 1 to 1,048,576 units.");
    }
    ls_result result = ls_world_add(world, &TABLE, 1);
    result = result == LS_OK ? ls_world_add(world, &RECORDS, capacity) : result;
    result = result == LS_OK ? ls_world_add(world, &IDS, capacity) : result;
    result = result == LS_OK ? ls_world_add(world, &POSITIONS, capacity) : result;
    if (result == LS_OK) {
        ls_vec2 *positions = ls_units_edit_positions(world);
        for (uint32_t slot = 0; slot < capacity; slot++) {
            positions[slot].x = LS_NOWHERE;
        }
    }
    return result;
}

uint32_t ls_units_capacity(const ls_world *world) {
    return (uint32_t)ls_world_count(world, &POSITIONS);
}

uint32_t ls_units_created(const ls_world *world) {
    const unit_table *table = ls_world_read(world, &TABLE);
    return table != NULL ? table->created : 0;
}

const ls_unit_record *ls_units_records(const ls_world *world) {
    return ls_world_read(world, &RECORDS);
}

ls_units ls_units_read(const ls_world *world) {
    uint32_t capacity = ls_units_capacity(world);
    if (capacity == 0) {
        return (ls_units){0};
    }
    const unit_table *table = ls_world_read(world, &TABLE);
    return (ls_units){.count = table->count,
                      .slots = table->slots < capacity ? table->slots : capacity,
                      .ids = ls_world_read(world, &IDS),
                      .positions = ls_world_read(world, &POSITIONS)};
}

ls_vec2 *ls_units_edit_positions(ls_world *world) {
    return ls_world_edit(world, &POSITIONS);
}

uint32_t ls_unit_slot(const ls_units *units, ls_unit_id id) {
    uint32_t slot = id.bits & (LS_MAX_UNITS - 1);
    bool alive = id.bits != 0 && slot < units->slots && units->ids[slot].bits == id.bits;
    return alive ? slot : LS_NO_UNIT_SLOT;
}

uint32_t ls_unit_create(ls_world *world, ls_vec2 position) {
    unit_table *table = ls_world_edit(world, &TABLE);
    if (table == NULL) {
        return LS_NO_UNIT_SLOT;
    }
    uint32_t slot = table->first_empty != 0 ? table->first_empty - 1 : table->slots;
    if (slot >= ls_units_capacity(world)) {
        return LS_NO_UNIT_SLOT;
    }
    ls_unit_record *record = ls_world_edit_items(world, &RECORDS, slot, 1);
    if (table->first_empty != 0) {
        table->first_empty = record->serial;
    } else {
        table->slots++;
    }
    table->count++;
    record->generation = record->generation % GENERATIONS + 1;
    record->serial = table->created++;
    ls_unit_id *id = ls_world_edit_items(world, &IDS, slot, 1);
    id->bits = record->generation << SLOT_BITS | slot;
    position.x += position.x == LS_NOWHERE;
    ls_units_edit_positions(world)[slot] = position;
    return slot;
}

bool ls_unit_destroy(ls_world *world, ls_unit_id id) {
    ls_units units = ls_units_read(world);
    uint32_t slot = ls_unit_slot(&units, id);
    if (slot == LS_NO_UNIT_SLOT) {
        return false;
    }
    ((ls_unit_id *)ls_world_edit_items(world, &IDS, slot, 1))->bits = 0;
    ((ls_unit_record *)ls_world_edit_items(world, &RECORDS, slot, 1))->serial = 0;
    ls_units_edit_positions(world)[slot] = (ls_vec2){LS_NOWHERE, 0};

    unit_table *table = ls_world_edit(world, &TABLE);
    if (table->first_empty != 0 && table->last_empty - 1 < units.slots) {
        ls_unit_record *last = ls_world_edit_items(world, &RECORDS, table->last_empty - 1, 1);
        last->serial = slot + 1;
    } else {
        table->first_empty = slot + 1;
    }
    table->last_empty = slot + 1;
    table->count--;
    return true;
}

bool ls_unit_mirror(ls_world *world, uint32_t slot, ls_unit_id id, ls_vec2 position) {
    if (slot >= ls_units_capacity(world)) {
        return false;
    }
    unit_table *table = ls_world_edit(world, &TABLE);
    ls_unit_id *own = ls_world_edit_items(world, &IDS, slot, 1);
    table->count += (uint32_t)((id.bits != 0) - (own->bits != 0));
    table->slots = slot < table->slots ? table->slots : slot + 1;
    table->created = UINT32_MAX;
    *own = id;
    ls_units_edit_positions(world)[slot] = id.bits != 0 ? position : (ls_vec2){LS_NOWHERE, 0};
    return true;
}
