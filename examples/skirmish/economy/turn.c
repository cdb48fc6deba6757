/* An economy's turn, and what it adds to the making and the end of a unit. */
#include "realm.h"

#include <stdlib.h>

enum {
    FIRST_WORKERS = 6
};

ls_result town_init(ls_world *world, skirmish_instance *instance) {
    ls_result result = town_add_regions(world, &instance->rules);
    instance->paths = result == LS_OK ? ls_paths_create(world) : NULL;
    if (instance->paths == NULL) {
        return LS_ERROR_GAME; /* the world has kept the cause */
    }
    ls_movement_def def = {.paths = instance->paths,
                           .simd = instance->options.simd,
                           .parallel = instance->options.parallel};
    instance->movement = ls_movement_create(world, &def);
    uint32_t slots = skirmish_capacity(&instance->rules);
    instance->slots = malloc(slots * sizeof *instance->slots);
    instance->scratch_size = (size_t)TOWN_MOST_COMMANDS * (slots / 4 + 64);
    instance->scratch = malloc(instance->scratch_size);
    bool made = instance->movement != NULL && instance->slots != NULL && instance->scratch != NULL;
    return made ? LS_OK : LS_ERROR_MEMORY;
}

/* A building blocks by its walls. Its body is a ghost, there for the queries to find. */
void town_equip(const skirmish_battle *battle, uint32_t slot) {
    const skirmish_traits *traits = skirmish_traits_of(battle->units[slot].kind);
    ls_body body = {.radius = traits->radius,
                    .speed = traits->speed,
                    .team = battle->teams[slot],
                    .ghost = traits->tiles != 0};
    ls_body_set(battle->movement, slot, &body);
    town_fill_footprint(battle, slot, LS_TILE_WALL);
}

void town_release(const skirmish_battle *battle, uint32_t slot) {
    town_realm realm = town_open(battle);
    town_fill_footprint(battle, slot, 0);
    ls_list_clear(realm.world, &TOWN_TASKS, &realm.jobs[slot].tasks);
    realm.jobs[slot] = (town_job){0};
}

void town_found(const skirmish_battle *battle, int32_t army) {
    town_realm realm = town_open(battle);
    const skirmish_rules *rules = battle->rules;
    ls_vec2 home = battle->armies[army].home;
    uint32_t base = town_slot(&realm, battle->armies[army].base);
    realm.stocks[army] = (town_stock){.amounts = {rules->stock, rules->stock}};
    realm.minds[army].changed_turn = (int32_t)realm.turn;
    for (int32_t i = 0; i < FIRST_WORKERS && base != LS_NO_UNIT_SLOT; i++) {
        ls_vec2 side = ls_vec2_from_angle((ls_angle)(i * 65536 / FIRST_WORKERS));
        uint32_t slot = town_turn_out(&realm, base, KIND_WORKER, ls_vec2_add(home, side));
        town_task task = {
            .kind = TASK_GATHER, .point = home, .product = i % 2 == 0 ? KIND_MINE : KIND_GROVE};
        if (slot != LS_NO_UNIT_SLOT) {
            town_assign(&realm, slot, task, false);
        }
    }
    for (int32_t n = 0; n < rules->units; n++) {
        /* Further out than in a swarm's camp, for bodies that do not overlap. */
        ls_vec2 place = ls_vec2_lerp(home, skirmish_camp_place(home, n), LS_FIX_ONE * 3 / 2);
        skirmish_raise(battle, army, (uint8_t)(n % KIND_BASE), place);
    }
}

static void count_buildings(const town_realm *realm, uint32_t slots) {
    const skirmish_rules *rules = realm->battle->rules;
    for (int32_t army = 0; army < rules->armies; army++) {
        realm->stocks[army].buildings = 0;
        realm->stocks[army].housing = rules->units;
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint8_t kind = realm->units[slot].kind;
        if (realm->ids[slot].bits != 0 && skirmish_is_structure(kind) && !town_is_deposit(kind)) {
            town_stock *stock = town_stock_of(realm, slot);
            bool houses =
                (kind == KIND_BASE || kind == KIND_HOUSE) && realm->jobs[slot].unbuilt == 0;
            stock->buildings++;
            stock->housing = ls_fix_min(stock->housing + houses * TOWN_HOUSING, rules->unit_limit);
        }
    }
}

/* The team forgets the buildings that it sees are gone, and notes those in sight. */
static void note_landmarks(const town_realm *realm, int32_t team, uint32_t slots) {
    ls_vision vision = ls_vision_read(realm->world);
    int64_t key = town_landmark_key(team, (ls_unit_id){0});
    for (const town_landmark *mark;
         (mark = town_next_landmark(realm->world, team, &key)) != NULL;) {
        bool known = ls_vision_at(&vision, team, mark->position) == LS_SIGHT_VISIBLE ||
                     realm->battle->armies[mark->owner % realm->battle->rules->armies].standing ==
                         ARMY_DEFEATED;
        if (known && town_slot(realm, (ls_unit_id){(uint32_t)key}) == LS_NO_UNIT_SLOT) {
            ls_map_remove(realm->world, &TOWN_LANDMARKS, key);
        }
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        const skirmish_unit *unit = &realm->units[slot];
        if (realm->ids[slot].bits != 0 && skirmish_is_structure(unit->kind) &&
            !town_is_deposit(unit->kind) && realm->battle->teams[slot] != team &&
            ls_vision_at(&vision, team, realm->positions[slot]) == LS_SIGHT_VISIBLE) {
            town_landmark *mark = ls_map_put(realm->world, &TOWN_LANDMARKS,
                                             town_landmark_key(team, realm->ids[slot]));
            if (mark != NULL) {
                *mark = (town_landmark){realm->positions[slot], unit->kind, unit->owner};
            }
        }
    }
}

void town_play(const skirmish_battle *battle) {
    town_realm realm = town_open(battle);
    uint32_t slots = ls_units_read(realm.world).slots;
    count_buildings(&realm, slots);
    for (int32_t team = (int32_t)(realm.turn % SKIRMISH_THINK_TURNS); team < battle->rules->armies;
         team += SKIRMISH_THINK_TURNS) {
        note_landmarks(&realm, team, slots);
    }
    town_play_computers(&realm);
    town_fly_missiles(&realm);
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (realm.ids[slot].bits != 0 && !town_is_deposit(realm.units[slot].kind)) {
            town_act(&realm, slot);
        }
    }
}
