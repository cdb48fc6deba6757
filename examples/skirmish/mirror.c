/* The client's side: Skirmish's regions, under a `step` that only copies a view into them. */
#include "economy/realm.h"
#include "views.h"

#include <string.h>

static void forget_units(const skirmish_battle *battle) {
    for (uint32_t slot = ls_units_read(battle->world).slots; slot-- > 0;) {
        town_fill_footprint(battle, slot, 0);
        ls_unit_mirror(battle->world, slot, (ls_unit_id){0}, (ls_vec2){0});
        battle->units[slot] = (skirmish_unit){0};
    }
}

static void lay_tiles(const skirmish_battle *battle, const uint8_t *tiles) {
    forget_units(battle); /* those of `init`, on a map of its own */
    int32_t size = battle->rules->map_size;
    for (int32_t i = 0; i < size * size; i++) {
        ls_terrain_fill(battle->world, i % size, i / size, 1, 1, tiles[i]);
    }
}

static void copy_jobs(const town_realm *realm, const ls_view *view) {
    uint32_t slots = ls_units_read(realm->world).slots;
    for (uint32_t slot = 0; slot < slots; slot++) {
        const town_job *job = ls_view_find(view, SKIRMISH_SHOWN_JOB, slot);
        ls_list_clear(realm->world, &TOWN_TASKS, &realm->jobs[slot].tasks);
        realm->jobs[slot] = job != NULL ? *job : (town_job){0};
        realm->jobs[slot].tasks = (ls_list){0};
        if (realm->jobs[slot].unbuilt != 0) {
            realm->battle->sights[slot] = TOWN_SITE_SIGHT;
        }
    }
    ls_view_list list = ls_view_items(view, SKIRMISH_SHOWN_TASK);
    for (size_t i = 0; i < list.count && list.ids[i] / TOWN_MOST_TASKS < slots; i++) {
        ls_list *tasks = &realm->jobs[list.ids[i] / TOWN_MOST_TASKS].tasks;
        town_task *task = ls_list_insert(realm->world, &TOWN_TASKS, tasks, tasks->count);
        if (task != NULL) {
            *task = ((const town_task *)list.items)[i];
        }
    }
}

static void copy_missiles(ls_world *world, const ls_view *view) {
    for (ls_pool_id id = {0}; ls_pool_next(world, &TOWN_MISSILES, &id) != NULL;) {
        ls_pool_remove(world, &TOWN_MISSILES, id);
    }
    ls_view_list list = ls_view_items(view, SKIRMISH_SHOWN_MISSILE);
    town_missile *missile;
    for (size_t i = 0;
         i < list.count && (missile = ls_pool_insert(world, &TOWN_MISSILES, NULL)) != NULL; i++) {
        *missile = ((const town_missile *)list.items)[i];
    }
}

static void copy_landmarks(ls_world *world, const ls_view *view, int32_t team) {
    for (int64_t key = INT64_MIN; ls_map_seek(world, &TOWN_LANDMARKS, &key) != NULL;) {
        ls_map_remove(world, &TOWN_LANDMARKS, key);
    }
    ls_view_list list = ls_view_items(view, SKIRMISH_SHOWN_LANDMARK);
    for (size_t i = 0; i < list.count; i++) {
        town_landmark *mark =
            ls_map_put(world, &TOWN_LANDMARKS, town_landmark_key(team, (ls_unit_id){list.ids[i]}));
        if (mark != NULL) {
            *mark = ((const town_landmark *)list.items)[i];
        }
    }
}

/* The stocks that are shown are those of the client's own team. */
static void copy_economy(const skirmish_battle *battle, const ls_view *view) {
    town_realm realm = town_open(battle);
    int32_t team = 0;
    for (int32_t army = 0; army < battle->rules->armies; army++) {
        const town_stock *stock = ls_view_find(view, SKIRMISH_SHOWN_STOCK, (uint32_t)army);
        realm.stocks[army] = stock != NULL ? *stock : (town_stock){0};
        team = stock != NULL ? battle->armies[army].team : team;
    }
    copy_jobs(&realm, view);
    copy_missiles(battle->world, view);
    copy_landmarks(battle->world, view, team);
}

static void copy_view(const skirmish_battle *battle, const ls_view *view) {
    forget_units(battle);
    for (int32_t number = 0; number < battle->rules->armies; number++) {
        const skirmish_army *army = ls_view_find(view, SKIRMISH_SHOWN_ARMY, (uint32_t)number);
        battle->armies[number] = army != NULL ? *army : (skirmish_army){0};
    }
    ls_view_list list = ls_view_items(view, SKIRMISH_SHOWN_UNIT);
    for (size_t i = 0; i < list.count; i++) {
        const skirmish_shown_unit *shown = (const skirmish_shown_unit *)list.items + i;
        uint32_t slot = list.ids[i];
        bool owned = shown->unit.owner < battle->rules->armies;
        if ((owned || town_is_deposit(shown->unit.kind)) &&
            ls_unit_mirror(battle->world, slot, shown->id, shown->position)) {
            battle->units[slot] = shown->unit;
            battle->teams[slot] = owned ? battle->armies[shown->unit.owner].team : TOWN_NOBODY;
            battle->sights[slot] = skirmish_traits_of(shown->unit.kind)->sight;
            town_fill_footprint(battle, slot, LS_TILE_WALL);
        }
    }
    if (battle->rules->economy) {
        copy_economy(battle, view);
    }
    ls_units table = ls_units_read(battle->world);
    ls_vision_update(battle->world, table.positions, battle->teams, battle->sights, table.slots);
}

typedef struct {
    const uint8_t *tiles;
    const ls_view *view;
} reflection;

/* This timeline never leaves the process, so its one event can hold pointers. */
static void step(ls_world *world, const ls_turn *turn) {
    const reflection *what = turn->events[0].data;
    skirmish_battle battle = skirmish_open(world);
    if (what->tiles != NULL) {
        lay_tiles(&battle, what->tiles);
    } else {
        copy_view(&battle, what->view);
    }
}

static ls_result reflect(ls_timeline *mirror, reflection what, ls_error *error) {
    ls_event event = {.kind = LS_EVENT_MESSAGE, .data = &what, .size = sizeof what};
    return ls_timeline_advance(mirror, &event, 1, error);
}

ls_timeline *skirmish_mirror_create(const void *greeting, size_t size, ls_error *error) {
    skirmish_greeting head = {0};
    if (size >= sizeof head) {
        memcpy(&head, greeting, sizeof head);
    }
    char settings[SKIRMISH_SETTINGS_SIZE];
    skirmish_rules rules = {.units = head.units,
                            .computers = head.computers,
                            .shield = head.shield,
                            .economy = head.economy};
    ls_setup setup = {.players = head.seats,
                      .settings = settings,
                      .settings_size = skirmish_write_settings(&rules, settings)};
    if (skirmish_rules_from(&setup, &rules) != NULL ||
        size != sizeof head + (size_t)rules.map_size * (size_t)rules.map_size) {
        if (error != NULL) {
            *error = (ls_error){.code = LS_ERROR_DAMAGED,
                                .text = "The host's greeting is not a map of Skirmish."};
        }
        return NULL;
    }
    ls_game game = skirmish_game;
    game.step = step;
    ls_timeline *mirror = ls_timeline_create(
        &(ls_timeline_def){.game = &game, .setup = &setup, .history_turns = -1}, error);
    reflection map = {.tiles = (const uint8_t *)greeting + sizeof head};
    if (mirror != NULL && reflect(mirror, map, error) != LS_OK) {
        ls_timeline_destroy(mirror);
        return NULL;
    }
    return mirror;
}

ls_result skirmish_mirror_show(ls_timeline *mirror, const ls_view *view, ls_error *error) {
    return reflect(mirror, (reflection){.view = view}, error);
}
