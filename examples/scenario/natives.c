/* The raiders get their orders as a player's army does, by commands. */
#include "natives.h"

#include "skirmish/battle.h"

enum {
    HURT_PRIORITY = 5
};

typedef struct {
    ls_actor actor;
    ls_unit_id unit;
    int32_t hp; /* as last reported */
} possession;

static const ls_field possession_fields[] = {
    LS_ID_FIELD(possession, actor, ls_actor),
    LS_ID_FIELD(possession, unit, ls_unit_id),
    LS_FIELD(possession, hp, LS_TYPE_I32),
    {0},
};
static const ls_region POSSESSION = {
    .name = "possession", .item_size = sizeof(possession), .fields = possession_fields};

ls_result scenario_add_regions(ls_world *world) {
    return ls_world_add(world, &POSSESSION, 1);
}

typedef struct {
    skirmish_view view;
    int32_t army;
    uint32_t possessed; /* a slot, or LS_NO_UNIT_SLOT */
    uint32_t end;       /* the slot after that wave's last unit */
} raiders;

static raiders find_raiders(const ls_world *world) {
    raiders found = {.view = skirmish_read(world)};
    const possession *held = ls_world_read(world, &POSSESSION);
    found.army = found.view.rules->seats;
    found.possessed = ls_unit_slot(&found.view.table, held->unit);
    return found;
}

void scenario_report_harm(const ls_script *script, ls_world *world) {
    possession *held = ls_world_edit(world, &POSSESSION);
    raiders band = find_raiders(world);
    if (band.possessed == LS_NO_UNIT_SLOT) {
        ls_script_restart(script, world, held->actor); /* nothing happens if it is Nil */
        *held = (possession){0};
        return;
    }
    int32_t hp = band.view.units[band.possessed].hp;
    int32_t damage = ls_fix_sub(held->hp, hp);
    held->hp = hp;
    if (damage > 0) {
        ls_script_request(script, world,
                          &(ls_script_request_def){.target = held->actor,
                                                   .action = "hurt",
                                                   .priority = HURT_PRIORITY,
                                                   .arguments = &damage,
                                                   .argument_count = 1});
    }
}

static bool is_idle(const raiders *band, uint32_t slot) {
    const skirmish_unit *unit = &band->view.units[slot];
    return band->view.table.ids[slot].bits != 0 && unit->owner == band->army &&
           unit->kind != KIND_BASE && unit->order == ORDER_NONE && !unit->fighting &&
           slot != band->possessed;
}

static bool is_in_wave(void *context, uint32_t slot) {
    const raiders *band = context;
    return slot < band->end && is_idle(band, slot);
}

static bool is_possessed(void *context, uint32_t slot) {
    return slot == ((const raiders *)context)->possessed;
}

static void give_order(ls_world *world, raiders *band, skirmish_order order, const int32_t *goal,
                       bool (*chosen)(void *context, uint32_t slot)) {
    const skirmish_instance *instance = ls_world_context(world);
    skirmish_battle battle = skirmish_open(world);
    size_t size = skirmish_write_order(world, order, (ls_vec2){goal[0], goal[1]}, chosen, band,
                                       instance->scratch, instance->scratch_size);
    skirmish_obey(&battle, band->army, instance->scratch, size);
}

static void give_point(ls_script_call *call, ls_vec2 point) {
    call->result[0] = point.x;
    call->result[1] = point.y;
}

static void camp(ls_script_call *call) {
    raiders band = find_raiders(call->world);
    give_point(call, band.view.armies[band.army].home);
}

static void enemy_home(ls_script_call *call) {
    raiders band = find_raiders(call->world);
    uint32_t seats = (uint32_t)band.army;
    uint32_t first = (uint32_t)call->arguments[0] % seats;
    uint32_t seat = first;
    for (uint32_t i = 1; i <= seats && band.view.armies[seat].standing != ARMY_PLAYING; i++) {
        seat = (first + i) % seats;
    }
    give_point(call, band.view.armies[seat].home);
}

static void build(ls_script_call *call) {
    if (call->arguments[0] < 0 || call->arguments[0] >= KIND_BASE) {
        call->failure = "there is no such kind of unit";
        return;
    }
    uint8_t command[8];
    skirmish_battle battle = skirmish_open(call->world);
    size_t size = skirmish_write_build((skirmish_kind)call->arguments[0], command, sizeof command);
    skirmish_obey(&battle, find_raiders(call->world).army, command, size);
}

static void launch(ls_script_call *call) {
    raiders band = find_raiders(call->world);
    for (; band.end < band.view.table.slots && call->result[0] < call->arguments[0]; band.end++) {
        call->result[0] += is_idle(&band, band.end);
    }
    give_order(call->world, &band, ORDER_ATTACK, call->arguments + 1, is_in_wave);
}

static void possess(ls_script_call *call) {
    raiders band = find_raiders(call->world);
    for (uint32_t slot = 0; slot < band.view.table.slots; slot++) {
        const skirmish_unit *unit = &band.view.units[slot];
        if (is_idle(&band, slot) && unit->kind == call->arguments[0]) {
            possession *held = ls_world_edit(call->world, &POSSESSION);
            *held = (possession){call->self, band.view.table.ids[slot], unit->hp};
            call->result[0] = true;
            return;
        }
    }
}

static void order(ls_script_call *call) {
    raiders band = find_raiders(call->world);
    give_order(call->world, &band, call->arguments[0] == ORDER_ATTACK ? ORDER_ATTACK : ORDER_MOVE,
               call->arguments + 1, is_possessed);
}

static void is_under_way(ls_script_call *call) {
    raiders band = find_raiders(call->world);
    call->result[0] =
        band.possessed != LS_NO_UNIT_SLOT && band.view.units[band.possessed].order != ORDER_NONE;
}

static void position(ls_script_call *call) {
    raiders band = find_raiders(call->world);
    give_point(call, band.possessed == LS_NO_UNIT_SLOT ? band.view.armies[band.army].home
                                                       : band.view.table.positions[band.possessed]);
}

#define VEC2 "{float, float}"

const ls_script_native scenario_natives[] = {
    {.name = "camp", .signature = VEC2 "()", .function = camp},
    {.name = "enemyHome", .signature = VEC2 "(int)", .function = enemy_home},
    {.name = "build", .signature = "void(int)", .function = build},
    {.name = "launch", .signature = "int(int, " VEC2 ")", .function = launch},
    {.name = "possess", .signature = "bool(int)", .function = possess},
    {.name = "order", .signature = "void(int, " VEC2 ")", .function = order},
    {.name = "isUnderWay", .signature = "bool()", .function = is_under_way},
    {.name = "position", .signature = VEC2 "()", .function = position},
    {0},
};
