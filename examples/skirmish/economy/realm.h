/* What the parts of the economy share. */
#ifndef SKIRMISH_ECONOMY_REALM_H
#define SKIRMISH_ECONOMY_REALM_H

#include "economy.h"
#include "skirmish/battle.h"

/* All that a computer player remembers, beside its team's landmarks. */
typedef struct {
    int32_t waves;           /* attacks that it has called off */
    int32_t attackers;       /* that set out on the present attack; 0 if there is none */
    int32_t changed_turn;    /* when it last set out or came back */
    int32_t seen[KIND_BASE]; /* the most enemies of each kind in sight at once, fading */
} town_mind;

/* The world, open for writing. Units come and go during a turn, but the table's arrays stay true.
 */
typedef struct {
    const skirmish_battle *battle;
    ls_world *world;
    const ls_unit_id *ids;
    const ls_vec2 *positions;
    skirmish_unit *units;
    town_job *jobs;
    town_stock *stocks;
    town_mind *minds;
    int64_t turn;
} town_realm;

/* state.c */
ls_result town_add_regions(ls_world *world, const skirmish_rules *rules);
town_realm town_open(const skirmish_battle *battle);
/* LS_NO_UNIT_SLOT if it is gone. */
uint32_t town_slot(const town_realm *realm, ls_unit_id id);

static inline const skirmish_traits *town_traits(const town_realm *realm, uint32_t slot) {
    return skirmish_traits_of(realm->units[slot].kind);
}

static inline int32_t town_owner(const town_realm *realm, uint32_t slot) {
    return realm->units[slot].owner % realm->battle->rules->armies;
}

static inline town_stock *town_stock_of(const town_realm *realm, uint32_t slot) {
    return &realm->stocks[town_owner(realm, slot)];
}

static inline bool town_is_enemy(const town_realm *realm, uint32_t slot, uint32_t other) {
    return !town_is_deposit(realm->units[other].kind) &&
           realm->battle->teams[other] != realm->battle->teams[slot];
}

static inline bool town_thinks(const town_realm *realm, uint32_t slot) {
    return (realm->turn + slot) % SKIRMISH_THINK_TURNS == 0;
}

/* land.c. Does nothing for a unit that moves. */
void town_fill_footprint(const skirmish_battle *battle, uint32_t slot, uint8_t cost);

/* tasks.c */
/* The task that sending the unit to this target, or else to this point, comes to. */
town_task town_task_for(const town_realm *realm, uint32_t slot, ls_vec2 point, ls_unit_id target);
/* True if that is now the task in hand. */
bool town_assign(const town_realm *realm, uint32_t slot, town_task task, bool queued);
/* Sends it towards the target, and says how that is going. */
ls_progress town_approach(const town_realm *realm, uint32_t slot, uint32_t target, ls_fix range);
void town_act(const town_realm *realm, uint32_t slot);

/* work.c. Each of the first three does a turn of a task, and is false once that is over. */
bool town_gather(const town_realm *realm, uint32_t slot, town_task *task);
bool town_build(const town_realm *realm, uint32_t slot, const town_task *task);
bool town_train(const town_realm *realm, uint32_t slot, const town_task *task);
/* Pays for that many, or takes their price back if it is negative. */
void town_pay(town_stock *stock, uint8_t kind, int32_t count);
/* Makes a unit beside a building, on the side of `towards`. LS_NO_UNIT_SLOT if there is no room. */
uint32_t town_turn_out(const town_realm *realm, uint32_t building, uint8_t kind, ls_vec2 towards);

/* fight.c */
/* An enemy that it can take on without orders, or LS_NO_UNIT_SLOT. */
uint32_t town_choose_enemy(const town_realm *realm, uint32_t slot, bool stays);
/* Strikes if it can, and closes in unless it `stays`. */
void town_engage(const town_realm *realm, uint32_t slot, uint32_t enemy, bool stays);
void town_harm(const town_realm *realm, uint32_t victim, uint8_t by_kind, ls_unit_id by);
/* From a point to a unit's edge. */
ls_fix town_distance_to(const town_realm *realm, ls_vec2 point, uint32_t slot);

/* missiles.c */
void town_shoot(const town_realm *realm, uint32_t slot, uint32_t enemy);
void town_fly_missiles(const town_realm *realm);

/* bot.c */
void town_play_computers(const town_realm *realm);

#endif
