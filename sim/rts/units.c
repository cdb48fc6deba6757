/* The unit table. A desync can leave any bytes in a region, so here and in the rest of the kit an
 * index read from the world is checked before use. */
#include "rts/units.h"

#include "rts/arguments.h"

/* NOLINTNEXTLINE(misc-redundant-expression): that they are the same is the point. */
_Static_assert(LS_MAX_UNITS == LS_MAX_CONTAINER_ITEMS && LS_NO_UNIT_SLOT == LS_NO_ITEM,
               "units are slots");

static const ls_field position_fields[] = {LS_VALUE_FIELD(LS_TYPE_VEC2), {0}};
static const ls_region POSITIONS = {
    .name = "rts.position", .item_size = sizeof(ls_vec2), .fields = position_fields};

static ls_slots slots_of(const ls_world *world) {
    return ls_slots_find(world, &POSITIONS, LS_SLOTS_OF_UNITS);
}

ls_result ls_units_add(ls_world *world, uint32_t capacity) {
    if (capacity < 1 || capacity > LS_MAX_UNITS) {
        return ls_rts_refuse(world, "A unit table holds from 1 to 1,048,576 units.");
    }
    ls_result result = ls_slots_add(world, "rts", &POSITIONS, capacity);
    result = result == LS_OK ? ls_world_add(world, &POSITIONS, capacity) : result;
    if (result == LS_OK) {
        ls_slots_finish(world, &POSITIONS, LS_SLOTS_OF_UNITS);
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
    ls_slots slots = slots_of(world);
    return slots.capacity > 0 ? ls_slots_table(slots)->created : 0;
}

const ls_slot_record *ls_units_records(const ls_world *world) {
    ls_slots slots = slots_of(world);
    return slots.capacity > 0 ? ls_slots_read(slots, LS_SLOTS_RECORDS, 0) : NULL;
}

ls_units ls_units_read(const ls_world *world) {
    ls_slots slots = slots_of(world);
    if (slots.capacity == 0) {
        return (ls_units){0};
    }
    return (ls_units){.count = ls_slots_table(slots)->count,
                      .slots = ls_slots_end(slots),
                      .ids = ls_slots_read(slots, LS_SLOTS_IDS, 0),
                      .positions = ls_slots_read(slots, LS_SLOTS_ITEMS, 0)};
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
    uint32_t slot = ls_slots_take(slots_of(world));
    if (slot != LS_NO_ITEM) {
        position.x += position.x == LS_NOWHERE;
        ls_units_edit_positions(world)[slot] = position;
    }
    return slot;
}

bool ls_unit_destroy(ls_world *world, ls_unit_id id) {
    ls_units units = ls_units_read(world);
    uint32_t slot = ls_unit_slot(&units, id);
    if (slot == LS_NO_UNIT_SLOT) {
        return false;
    }
    ls_slots_release(slots_of(world), slot);
    ls_units_edit_positions(world)[slot].x = LS_NOWHERE;
    return true;
}

bool ls_unit_mirror(ls_world *world, uint32_t slot, ls_unit_id id, ls_vec2 position) {
    ls_slots slots = slots_of(world);
    if (slot >= slots.capacity) {
        return false;
    }
    ls_slot_table *table = ls_slots_edit(slots, LS_SLOTS_TABLE, 0);
    ls_unit_id *own = ls_slots_edit(slots, LS_SLOTS_IDS, slot);
    table->count += (uint32_t)((id.bits != 0) - (own->bits != 0));
    table->slots = slot < table->slots ? table->slots : slot + 1;
    table->created = UINT32_MAX;
    *own = id;
    ls_units_edit_positions(world)[slot] = id.bits != 0 ? position : (ls_vec2){LS_NOWHERE, 0};
    return true;
}
