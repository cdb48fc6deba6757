/* The client's side: Skirmish's regions, under a `step` that only copies a view into them. */
#include "battle.h"
#include "views.h"

#include <stdio.h>
#include <string.h>

static void lay_tiles(const skirmish_battle *battle, const uint8_t *tiles) {
    int32_t size = battle->rules->map_size;
    for (int32_t i = 0; i < size * size; i++) {
        ls_terrain_fill(battle->world, i % size, i / size, 1, 1, tiles[i]);
    }
}

static void copy_view(const skirmish_battle *battle, const ls_view *view) {
    for (uint32_t slot = ls_units_read(battle->world).slots; slot-- > 0;) {
        ls_unit_mirror(battle->world, slot, (ls_unit_id){0}, (ls_vec2){0});
    }
    for (int32_t number = 0; number < battle->rules->armies; number++) {
        const skirmish_army *army = ls_view_find(view, SKIRMISH_SHOWN_ARMY, (uint32_t)number);
        battle->armies[number] = army != NULL ? *army : (skirmish_army){0};
    }
    ls_view_list list = ls_view_items(view, SKIRMISH_SHOWN_UNIT);
    for (size_t i = 0; i < list.count; i++) {
        const skirmish_shown_unit *shown = (const skirmish_shown_unit *)list.items + i;
        uint32_t slot = list.ids[i];
        if (shown->unit.owner < battle->rules->armies &&
            ls_unit_mirror(battle->world, slot, shown->id, shown->position)) {
            battle->units[slot] = shown->unit;
            battle->teams[slot] = battle->armies[shown->unit.owner].team;
            battle->sights[slot] = skirmish_traits_of(shown->unit.kind)->sight;
        }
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
    char settings[96];
    int length = snprintf(settings, sizeof settings, "units=%d computers=%d shield=%d", head.units,
                          head.computers, head.shield);
    ls_setup setup = {.players = head.seats, .settings = settings, .settings_size = (size_t)length};
    skirmish_rules rules;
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
