#include "realm.h"

enum {
    TASKS_FOR_A_UNIT = 4, /* on average */
    LANDMARKS_FOR_A_TEAM = 4 * TOWN_MOST_BUILDINGS
};

static const ls_field task_fields[] = {
    LS_FIELD(town_task, point, LS_TYPE_VEC2),
    LS_ID_FIELD(town_task, target, ls_unit_id),
    LS_FIELD(town_task, kind, LS_TYPE_U16),
    LS_FIELD(town_task, product, LS_TYPE_U16),
    {0},
};
static const ls_field job_fields[] = {
    LS_STRUCT_FIELD(town_job, tasks, ls_list, ls_list_fields),
    LS_STRUCT_FIELD(town_job, rally, town_task, task_fields),
    LS_FIELD(town_job, station, LS_TYPE_VEC2),
    LS_FIELD(town_job, progress, LS_TYPE_I16),
    LS_FIELD(town_job, unbuilt, LS_TYPE_I16),
    LS_FIELD(town_job, load, LS_TYPE_U8),
    LS_FIELD(town_job, cargo, LS_TYPE_U8),
    LS_FIELD(town_job, started, LS_TYPE_U8),
    LS_FIELD(town_job, in_formation, LS_TYPE_U8),
    {0},
};
static const ls_field stock_fields[] = {
    LS_FIELD(town_stock, amounts, LS_TYPE_I32),    LS_FIELD(town_stock, housing, LS_TYPE_I32),
    LS_FIELD(town_stock, buildings, LS_TYPE_I32),  LS_FIELD(town_stock, alarm_place, LS_TYPE_VEC2),
    LS_FIELD(town_stock, alarm_turn, LS_TYPE_I32), {0},
};
static const ls_field missile_fields[] = {
    LS_FIELD(town_missile, position, LS_TYPE_VEC2), LS_FIELD(town_missile, velocity, LS_TYPE_VEC2),
    LS_ID_FIELD(town_missile, shooter, ls_unit_id), LS_FIELD(town_missile, kind, LS_TYPE_U8),
    LS_FIELD(town_missile, team, LS_TYPE_U8),       LS_FIELD(town_missile, turns_left, LS_TYPE_U8),
    LS_FIELD(town_missile, turns, LS_TYPE_U8),      {0},
};
static const ls_field landmark_fields[] = {
    LS_FIELD(town_landmark, position, LS_TYPE_VEC2),
    LS_FIELD(town_landmark, kind, LS_TYPE_U16),
    LS_FIELD(town_landmark, owner, LS_TYPE_U16),
    {0},
};
static const ls_field mind_fields[] = {
    LS_FIELD(town_mind, waves, LS_TYPE_I32),
    LS_FIELD(town_mind, attackers, LS_TYPE_I32),
    LS_FIELD(town_mind, changed_turn, LS_TYPE_I32),
    LS_FIELD(town_mind, seen, LS_TYPE_I32),
    {0},
};

const ls_region TOWN_TASKS = {
    .name = "tasks", .item_size = sizeof(town_task), .fields = task_fields, .tracked = true};
const ls_region TOWN_MISSILES = {.name = "missiles",
                                 .item_size = sizeof(town_missile),
                                 .fields = missile_fields,
                                 .tracked = true};
const ls_region TOWN_LANDMARKS = {.name = "landmarks",
                                  .item_size = sizeof(town_landmark),
                                  .fields = landmark_fields,
                                  .tracked = true};
static const ls_region JOBS = {.name = "jobs", .item_size = sizeof(town_job), .fields = job_fields};
static const ls_region STOCKS = {
    .name = "stocks", .item_size = sizeof(town_stock), .fields = stock_fields};
static const ls_region MINDS = {
    .name = "minds", .item_size = sizeof(town_mind), .fields = mind_fields};

ls_result town_add_regions(ls_world *world, const skirmish_rules *rules) {
    uint32_t slots = skirmish_capacity(rules);
    uint32_t armies = (uint32_t)rules->armies;
    bool added = ls_world_add(world, &JOBS, slots) == LS_OK &&
                 ls_world_add(world, &STOCKS, armies) == LS_OK &&
                 ls_world_add(world, &MINDS, armies) == LS_OK &&
                 ls_container_add(world, LS_CONTAINER_LISTS, &TOWN_TASKS,
                                  slots * TASKS_FOR_A_UNIT) == LS_OK &&
                 ls_container_add(world, LS_CONTAINER_POOL, &TOWN_MISSILES, slots) == LS_OK &&
                 ls_container_add(world, LS_CONTAINER_MAP, &TOWN_LANDMARKS,
                                  armies * LANDMARKS_FOR_A_TEAM) == LS_OK;
    return added ? LS_OK : LS_ERROR_GAME; /* the world has kept the cause */
}

town_realm town_open(const skirmish_battle *battle) {
    ls_world *world = battle->world;
    ls_units table = ls_units_read(world);
    return (town_realm){.battle = battle,
                        .world = world,
                        .ids = table.ids,
                        .positions = table.positions,
                        .units = battle->units,
                        .jobs = ls_world_edit(world, &JOBS),
                        .stocks = ls_world_edit(world, &STOCKS),
                        .minds = ls_world_edit(world, &MINDS),
                        .turn = ls_world_turns(world)};
}

uint32_t town_slot(const town_realm *realm, ls_unit_id id) {
    ls_units table = ls_units_read(realm->world);
    return ls_unit_slot(&table, id);
}

const town_job *town_jobs(const ls_world *world) {
    return ls_world_read(world, &JOBS);
}

const town_stock *town_stocks(const ls_world *world) {
    return ls_world_read(world, &STOCKS);
}

const town_landmark *town_next_landmark(const ls_world *world, int32_t team, int64_t *key) {
    const town_landmark *found = ls_map_next(world, &TOWN_LANDMARKS, key);
    return *key >> 32 == team ? found : NULL;
}
