/* Units take turns to think, in groups of neighbouring slots. */
#include "battle.h"

enum {
    ALERT_RANGE = 6 * LS_FIX_ONE,
    BASE_RADIUS = 9 * LS_FIX_ONE / 4, /* takes in the corners of its walls */
    SEARCH_EFFORT = 256,
    SEARCH_THINKS = 4 /* between searches by a unit that already has a target */
};

typedef struct {
    const skirmish_battle *battle;
    const ls_grid *grid;
    ls_units table;
    ls_terrain terrain;
    int64_t turn;
} battlefield;

static bool is_within(ls_vec2 a, ls_vec2 b, ls_fix range) {
    return ls_vec2_distance_squared(a, b).raw <= ls_wide_product(range, range).raw;
}

static bool can_engage(const battlefield *field, uint32_t slot, uint32_t target) {
    ls_vec2 from = field->table.positions[slot];
    ls_vec2 to = field->table.positions[target];
    ls_vec2 hit;
    return is_within(from, to, ALERT_RANGE) &&
           (ls_terrain_cast(&field->terrain, from, to, &hit) ||
            (field->battle->units[target].kind == KIND_BASE && is_within(hit, to, BASE_RADIUS)));
}

static bool can_strike(const battlefield *field, uint32_t slot, uint32_t target) {
    const skirmish_unit *units = field->battle->units;
    ls_fix range = skirmish_traits_of(units[slot].kind)->range;
    return is_within(field->table.positions[slot], field->table.positions[target],
                     range + (units[target].kind == KIND_BASE ? BASE_RADIUS : 0));
}

static uint32_t choose_target(const battlefield *field, uint32_t slot) {
    const skirmish_battle *battle = field->battle;
    uint32_t target = ls_unit_slot(&field->table, battle->units[slot].target);
    bool looks_round = (field->turn / SKIRMISH_THINK_TURNS + slot) % SEARCH_THINKS == 0;
    if (target != LS_NO_UNIT_SLOT && can_engage(field, slot, target) &&
        (!looks_round ||
         (can_strike(field, slot, target) && battle->units[target].kind != KIND_BASE))) {
        return target;
    }
    uint64_t enemies = ~(UINT64_C(1) << (battle->teams[slot] % LS_MAX_TEAMS));
    target = ls_grid_nearest(field->grid, field->table.positions[slot], ALERT_RANGE, enemies,
                             SEARCH_EFFORT);
    return target != LS_NO_UNIT_SLOT && can_engage(field, slot, target) ? target : LS_NO_UNIT_SLOT;
}

int32_t skirmish_damage(uint8_t kind, uint8_t victim) {
    bool beats = kind < KIND_BASE && victim == (kind + 1) % KIND_BASE;
    return skirmish_traits_of(kind)->damage * (beats ? 2 : 1);
}

static void strike(const battlefield *field, skirmish_unit *unit, uint32_t target) {
    skirmish_unit *victim = &field->battle->units[target];
    const skirmish_traits *traits = skirmish_traits_of(unit->kind);
    unit->reload = traits->reload;
    if (victim->kind == KIND_BASE && field->turn < field->battle->rules->shield) {
        return;
    }
    int damage = skirmish_damage(unit->kind, victim->kind);
    if (victim->hp > damage) {
        victim->hp = (int16_t)(victim->hp - damage);
    } else {
        skirmish_remove(field->battle, target);
    }
}

static void resume_order(const skirmish_battle *battle, uint32_t slot) {
    skirmish_unit *unit = &battle->units[slot];
    unit->fighting = false;
    unit->target = (ls_unit_id){0};
    if (unit->order == ORDER_NONE) {
        ls_crowd_stop(battle->crowd, slot);
    } else {
        ls_crowd_follow(battle->crowd, slot, skirmish_route_of(battle->rules, unit));
    }
}

static void think(const battlefield *field, uint32_t slot) {
    const skirmish_battle *battle = field->battle;
    skirmish_unit *unit = &battle->units[slot];
    unit->reload = (uint8_t)(unit->reload - (unit->reload > 0));
    if (!unit->fighting && ls_crowd_motion(battle->crowd, slot) == LS_MOTION_REST) {
        unit->order = ORDER_NONE;
    }
    uint32_t target = unit->order == ORDER_MOVE ? LS_NO_UNIT_SLOT : choose_target(field, slot);
    if (target == LS_NO_UNIT_SLOT) {
        if (unit->fighting) {
            resume_order(battle, slot);
        }
        return;
    }
    unit->fighting = true;
    unit->target = field->table.ids[target];
    if (!can_strike(field, slot, target)) {
        ls_vec2 way = ls_vec2_sub(field->table.positions[target], field->table.positions[slot]);
        ls_crowd_head(battle->crowd, slot, ls_atan2(way.y, way.x));
        return;
    }
    ls_crowd_stop(battle->crowd, slot);
    if (unit->reload == 0) {
        strike(field, unit, target);
    }
}

void skirmish_fight(const skirmish_battle *battle, ls_grid *grid) {
    ls_grid_set_teams(grid, battle->teams);
    battlefield field = {battle, grid, ls_units_read(battle->world), ls_terrain_read(battle->world),
                         ls_world_turns(battle->world)};
    for (uint32_t first = (uint32_t)(field.turn % SKIRMISH_THINK_TURNS) * SKIRMISH_THINK_GROUP;
         first < field.table.slots; first += SKIRMISH_THINK_TURNS * SKIRMISH_THINK_GROUP) {
        for (uint32_t slot = first; slot < first + SKIRMISH_THINK_GROUP && slot < field.table.slots;
             slot++) {
            if (field.table.ids[slot].bits != 0 && battle->units[slot].kind != KIND_BASE) {
                think(&field, slot);
            }
        }
    }
}
