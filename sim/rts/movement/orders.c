/* Giving units bodies and orders. Nothing is searched here: that waits for the move. */
#include "base/bits.h"
#include "rts/movement/errand.h"
#include "rts/movement/movement.h"

enum {
    MOST_KINDS = 16 /* of class and team in one order; units of further kinds search alone */
};

static void begin_order(const ls_stage *stage, uint32_t slot, const ls_gait *gait,
                        const ls_errand *errand) {
    const ls_vec2 at = stage->positions[slot];
    ls_gait *own = &stage->state.gaits[slot];
    const ls_stride stride = own->stride;
    *own = *gait;
    own->stride = stride;
    own->pace = ls_speed_of(&stage->state.bodies[slot]);
    if (own->pace == 0 && (own->flags & LS_WALKING)) {
        own->progress = LS_PROGRESS_UNREACHABLE;
        own->flags = own->want = 0;
    }
    stage->state.journeys[slot] =
        (ls_journey){.errand = *errand, .place = errand->point, .mark = at};
}

/* The place of the highest bit, and the two bits after it. */
static uint8_t weight_of(uint32_t mass) {
    const int32_t highest = ls_highest_bit(mass);
    return (uint8_t)((uint32_t)highest << 2 | ((mass << 2 >> highest) & 3));
}

ls_result ls_body_set(ls_movement *movement, uint32_t slot, const ls_body *body) {
    const ls_stage *stage = &movement->stage;
    if (slot >= stage->capacity || stage->ids[slot].bits == 0) {
        return LS_ERROR_NOT_FOUND;
    }
    const ls_fix radius = body->radius != 0 ? body->radius : LS_FIX_ONE / 4;
    if (radius < LS_MIN_BODY_RADIUS || radius > LS_MAX_BODY_RADIUS || body->speed < 0 ||
        body->speed > LS_MAX_BODY_SPEED || body->team >= LS_MAX_TEAMS ||
        body->layer >= LS_MAX_LAYERS) {
        return LS_ERROR_ARGUMENT;
    }
    ls_gait *gait = &stage->state.gaits[slot];
    if (!ls_has_body(stage, slot)) {
        *gait = (ls_gait){0};
        stage->state.journeys[slot] = (ls_journey){0};
    }
    ls_body_record *record = ls_body_record_edit(stage->world, slot);
    const ls_body_record old = *record;
    *record = (ls_body_record){.unit = stage->ids[slot],
                               .radius = radius,
                               .speed = (uint16_t)body->speed,
                               .mass = body->mass != 0 ? body->mass
                                                       : (uint16_t)((int64_t)radius * radius >> 24),
                               .team = body->team,
                               .move_class = body->move_class,
                               .layer = (int8_t)(body->ghost ? ~body->layer : body->layer)};
    record->weight = weight_of(record->mass);
    gait->pace = ls_speed_of(record);
    if ((gait->flags & LS_WALKING) && (old.radius != radius || old.team != body->team ||
                                       old.move_class != body->move_class || old.speed == 0)) {
        gait->group = 0;
        gait->want = LS_WANT_PATH;
    }
    if (movement->begun) {
        movement->widest = ls_fix_max(movement->widest, radius);
    }
    return LS_OK;
}

static ls_result read_order(const ls_stage *stage, const ls_order *order, ls_errand *errand) {
    const ls_rect tiles = order->footprint;
    *errand = (ls_errand){.changes = stage->changes};
    switch (order->kind) {
    case LS_ORDER_STOP:
    case LS_ORDER_HOLD:
        return LS_OK;
    case LS_ORDER_POINT:
        errand->point = errand->end = order->point;
        errand->extent.x = order->frontage;
        return LS_OK;
    case LS_ORDER_FOOTPRINT:
        errand->point = (ls_vec2){ls_fix_from_int(tiles.x), ls_fix_from_int(tiles.y)};
        errand->extent = (ls_vec2){ls_fix_from_int(tiles.width), ls_fix_from_int(tiles.height)};
        errand->end = ls_vec2_add(errand->point, ls_vec2_scale(errand->extent, LS_FIX_HALF));
        errand->range = order->range;
        return tiles.width > 0 && tiles.height > 0 ? LS_OK : LS_ERROR_ARGUMENT;
    case LS_ORDER_UNIT:
        errand->target = order->target;
        errand->range = order->range;
        if (ls_target_of(stage, errand) == LS_NO_UNIT_SLOT) {
            return LS_ERROR_NOT_FOUND;
        }
        errand->point = errand->end = stage->positions[ls_target_of(stage, errand)];
        return LS_OK;
    }
    return LS_ERROR_ARGUMENT;
}

static ls_gait first_gait(ls_order_kind kind, const ls_errand *errand) {
    ls_gait gait = {.bumped = LS_NO_UNIT_SLOT,
                    .order = (uint8_t)kind,
                    .progress = kind == LS_ORDER_HOLD ? LS_PROGRESS_HOLDING : LS_PROGRESS_IDLE};
    if (kind >= LS_ORDER_POINT) {
        uint32_t goal = kind == LS_ORDER_UNIT
                            ? errand->target.bits
                            : ls_shake((uint32_t)errand->point.x) + (uint32_t)errand->point.y;
        gait.tag = (uint16_t)(ls_shake(goal + kind) % UINT16_MAX + 1);
        gait.aim = errand->end;
        gait.progress = LS_PROGRESS_WAITING;
        gait.flags = LS_WALKING;
        gait.want = LS_WANT_PATH;
    }
    return gait;
}

static bool is_carrying_out(const ls_stage *stage, uint32_t slot, ls_order_kind kind,
                            const ls_errand *errand) {
    const ls_gait *gait = &stage->state.gaits[slot];
    const ls_journey *journey = &stage->state.journeys[slot];
    const ls_errand *own = &journey->errand;
    if (gait->order != kind || gait->group != 0 || own->range != errand->range) {
        return false;
    }
    if (kind == LS_ORDER_UNIT) {
        return own->target.bits == errand->target.bits;
    }
    bool active = (gait->flags & LS_WALKING) || gait->progress == LS_PROGRESS_STUCK ||
                  (kind == LS_ORDER_FOOTPRINT && gait->progress == LS_PROGRESS_ARRIVED);
    return active && ls_same_point(journey->place, errand->point) &&
           ls_same_point(own->extent, errand->extent);
}

/* Returns the index + 1, or 0 if the table is full. */
static uint16_t found_group(const ls_stage *stage, const ls_order *order, const ls_errand *errand) {
    for (uint32_t index = 0; index < stage->state.group_count; index++) {
        if (stage->state.groups[index].order == LS_ORDER_STOP) {
            stage->state.groups[index] = (ls_group){.errand = *errand,
                                                    .order = (uint8_t)order->kind,
                                                    .want = LS_WANT_PATH,
                                                    .own_pace = order->own_pace};
            return (uint16_t)(index + 1);
        }
    }
    return 0;
}

typedef struct {
    uint32_t count;
    uint16_t keys[MOST_KINDS], groups[MOST_KINDS];
} kinds;

static uint16_t group_for(const ls_stage *stage, kinds *seen, const ls_body_record *body,
                          const ls_order *order, const ls_errand *errand) {
    const uint16_t key =
        (uint16_t)(body->team << 8 | (body->move_class != 0 ? body->move_class : LS_CLASS_LAND));
    uint32_t kind = 0;
    while (kind < seen->count && seen->keys[kind] != key) {
        kind++;
    }
    if (kind == seen->count && kind < MOST_KINDS) {
        seen->keys[kind] = key;
        seen->groups[seen->count++] = found_group(stage, order, errand);
    }
    return kind < MOST_KINDS ? seen->groups[kind] : 0;
}

ls_result ls_movement_order(ls_movement *movement, const uint32_t *slots, uint32_t count,
                            const ls_order *order) {
    const ls_stage *stage = &movement->stage;
    ls_errand errand;
    ls_result result = read_order(stage, order, &errand);
    if (result != LS_OK) {
        return result;
    }
    const ls_gait gait = first_gait(order->kind, &errand);
    kinds seen = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = slots[i];
        if (!ls_has_body(stage, slot) ||
            (count == 1 && is_carrying_out(stage, slot, order->kind, &errand))) {
            continue;
        }
        begin_order(stage, slot, &gait, &errand);
        ls_gait *own = &stage->state.gaits[slot];
        if (count > 1 && (own->flags & LS_WALKING)) {
            own->group = group_for(stage, &seen, &stage->state.bodies[slot], order, &errand);
            own->want = own->group != 0 ? LS_WANT_NOTHING : LS_WANT_PATH;
        }
    }
    return LS_OK;
}
