/* The authority's side: what each player may know. */
#include "views.h"

#include <string.h>

typedef struct {
    const ls_world *whole;
    skirmish_view world;
    ls_vision vision;
    int32_t team;
} lookout;

static bool is_ally(const lookout *eyes, int32_t army) {
    return army < eyes->world.rules->armies && eyes->world.armies[army].standing != ARMY_ABSENT &&
           eyes->world.armies[army].team == eyes->team;
}

static bool sees(const lookout *eyes, uint32_t slot) {
    return slot != LS_NO_UNIT_SLOT &&
           (is_ally(eyes, eyes->world.units[slot].owner) ||
            ls_vision_at(&eyes->vision, eyes->team, eyes->world.table.positions[slot]) ==
                LS_SIGHT_VISIBLE);
}

/* Of an enemy's job, only what can be seen: a site, or a load. */
static void add_job(const lookout *eyes, uint32_t slot, ls_view_builder *builder) {
    town_job job = town_jobs(eyes->whole)[slot];
    if (!is_ally(eyes, eyes->world.units[slot].owner)) {
        job = (town_job){.unbuilt = job.unbuilt, .load = job.load, .cargo = job.cargo};
    }
    uint32_t id = slot * TOWN_MOST_TASKS;
    for (const town_task *task;
         (task = ls_list_next(eyes->whole, &TOWN_TASKS, &job.tasks)) != NULL;) {
        ls_view_add(builder, SKIRMISH_SHOWN_TASK, id++, task);
    }
    job.tasks = (ls_list){0};
    ls_view_add(builder, SKIRMISH_SHOWN_JOB, slot, &job);
}

/* An enemy's orders stay secret, and so does any target that is out of sight. Everyone knows where
 * the bases are, and a team where the deposits are that it has found, but not how unseen ones fare.
 */
static void add_unit(const lookout *eyes, uint32_t slot, ls_view_builder *builder) {
    const skirmish_unit *unit = &eyes->world.units[slot];
    bool seen = sees(eyes, slot);
    bool found = town_is_deposit(unit->kind) &&
                 ls_vision_at(&eyes->vision, eyes->team, eyes->world.table.positions[slot]) !=
                     LS_SIGHT_UNSEEN;
    if (!seen && !found && unit->kind != KIND_BASE) {
        return;
    }
    skirmish_shown_unit shown = {
        eyes->world.table.ids[slot],
        eyes->world.table.positions[slot],
        {.hp = skirmish_traits_of(unit->kind)->hp, .owner = unit->owner, .kind = unit->kind}};
    if (seen) {
        shown.unit.hp = unit->hp;
        shown.unit.reload = unit->reload;
        shown.unit.order = is_ally(eyes, unit->owner) ? unit->order : ORDER_NONE;
        if (sees(eyes, ls_unit_slot(&eyes->world.table, unit->target))) {
            shown.unit.target = unit->target;
        }
    }
    ls_view_add(builder, SKIRMISH_SHOWN_UNIT, slot, &shown);
    if (seen && eyes->world.rules->economy) {
        add_job(eyes, slot, builder);
    }
}

static void add_economy(const lookout *eyes, ls_view_builder *builder) {
    for (int32_t army = 0; army < eyes->world.rules->armies; army++) {
        if (is_ally(eyes, army)) {
            ls_view_add(builder, SKIRMISH_SHOWN_STOCK, (uint32_t)army,
                        &town_stocks(eyes->whole)[army]);
        }
    }
    const town_missile *missile;
    for (ls_pool_id id = {0}; (missile = ls_pool_next(eyes->whole, &TOWN_MISSILES, &id)) != NULL;) {
        town_missile shown = *missile;
        shown.shooter = (ls_unit_id){0};
        if (ls_vision_at(&eyes->vision, eyes->team, shown.position) == LS_SIGHT_VISIBLE) {
            ls_view_add(builder, SKIRMISH_SHOWN_MISSILE, id.bits, &shown);
        }
    }
    int64_t key = town_landmark_key(eyes->team, (ls_unit_id){0});
    for (const town_landmark *mark;
         (mark = town_next_landmark(eyes->whole, eyes->team, &key)) != NULL;) {
        ls_view_add(builder, SKIRMISH_SHOWN_LANDMARK, (uint32_t)key, mark);
    }
}

/* A spectator is on no team, and sees only the bases. */
static void filter(void *context, const ls_world *world, int32_t player, ls_view_builder *builder) {
    (void)context;
    lookout eyes = {world, skirmish_read(world), ls_vision_read(world), -1};
    const skirmish_army *armies = eyes.world.armies;
    if (player >= 0 && player < eyes.world.rules->seats && armies[player].standing != ARMY_ABSENT) {
        eyes.team = armies[player].team;
    }
    for (int32_t number = 0; number < eyes.world.rules->armies; number++) {
        const skirmish_army *army = &armies[number];
        skirmish_army known = {.home = army->home, .standing = army->standing, .team = army->team};
        ls_view_add(builder, SKIRMISH_SHOWN_ARMY, (uint32_t)number,
                    is_ally(&eyes, number) ? army : &known);
    }
    for (uint32_t slot = 0; slot < eyes.world.table.slots; slot++) {
        if (eyes.world.table.ids[slot].bits != 0) {
            add_unit(&eyes, slot, builder);
        }
    }
    if (eyes.world.rules->economy) {
        add_economy(&eyes, builder);
    }
}

/* The tiles travel, and not the seed, from which the computer's moves could be worked out. */
static size_t greet(void *context, const ls_world *world, int32_t player, void *bytes,
                    size_t capacity) {
    (void)context, (void)player;
    const skirmish_rules *rules = skirmish_read(world).rules;
    skirmish_greeting head = {rules->seats, rules->units, rules->computers, rules->shield,
                              rules->economy};
    size_t tiles = (size_t)rules->map_size * (size_t)rules->map_size;
    if (capacity >= sizeof head + tiles) {
        memcpy(bytes, &head, sizeof head);
        memcpy((uint8_t *)bytes + sizeof head, ls_terrain_read(world).tiles, tiles);
        town_erase_structures(world, (uint8_t *)bytes + sizeof head);
    }
    return sizeof head + tiles;
}

/* Whose units an order names is checked in `step`, as it is between peers. */
static bool validate(void *context, const ls_world *world, const ls_event *event) {
    (void)context;
    skirmish_view view = skirmish_read(world);
    return event->kind == LS_EVENT_MESSAGE && event->player < view.rules->seats &&
           view.armies[event->player].standing == ARMY_PLAYING;
}

const ls_view_rules SKIRMISH_VIEW_RULES = {
    .name = "skirmish",
    .version = 2,
    .kinds = {[SKIRMISH_SHOWN_UNIT] = {.item_size = sizeof(skirmish_shown_unit)},
              [SKIRMISH_SHOWN_ARMY] = {.item_size = sizeof(skirmish_army)},
              [SKIRMISH_SHOWN_JOB] = {.item_size = sizeof(town_job)},
              [SKIRMISH_SHOWN_TASK] = {.item_size = sizeof(town_task)},
              [SKIRMISH_SHOWN_STOCK] = {.item_size = sizeof(town_stock)},
              [SKIRMISH_SHOWN_MISSILE] = {.item_size = sizeof(town_missile)},
              [SKIRMISH_SHOWN_LANDMARK] = {.item_size = sizeof(town_landmark)}},
    .filter = filter,
    .validate = validate,
    .greet = greet};
