#include "scene.h"

#include "paint.h"

#include <stdlib.h>
#include <string.h>

SDL_FPoint scene_point(ls_vec2 position) {
    return (SDL_FPoint){ls_fix_to_float(position.x), ls_fix_to_float(position.y)};
}

SDL_FPoint scene_position(const window_scene *scene, uint32_t slot) {
    const scene_unit *unit = &scene->units[slot];
    return (SDL_FPoint){unit->from.x + (unit->to.x - unit->from.x) * scene->fraction,
                        unit->from.y + (unit->to.y - unit->from.y) * scene->fraction};
}

ls_sight scene_sight(const window_scene *scene, ls_vec2 position) {
    return scene->team < 0 ? LS_SIGHT_VISIBLE : ls_vision_at(&scene->vision, scene->team, position);
}

bool scene_can_command(const window_scene *scene, uint32_t slot) {
    const skirmish_unit *unit = &scene->view.units[slot];
    return scene->units[slot].id.bits != 0 && unit->owner == scene->player &&
           unit->kind != KIND_BASE;
}

bool scene_is_enemy(const window_scene *scene, uint32_t slot) {
    int32_t owner = scene->view.units[slot].owner;
    return owner >= scene->view.rules->armies || scene->view.armies[owner].team != scene->team;
}

void scene_add_ring(window_scene *scene, SDL_FPoint at, SDL_Color colour, float tiles) {
    scene->rings[scene->ring_count++ % SCENE_RINGS] =
        (scene_ring){at, colour, tiles, SDL_GetTicks()};
}

static bool make_room(window_scene *scene, uint32_t slots) {
    if (slots > scene->capacity) {
        uint32_t capacity = slots + slots / 2;
        scene_unit *units = realloc(scene->units, capacity * sizeof *units);
        if (units == NULL) {
            return false;
        }
        memset(units + scene->capacity, 0, (capacity - scene->capacity) * sizeof *units);
        scene->units = units;
        scene->capacity = capacity;
    }
    return true;
}

/* Units glide from the last turn seen to this one. After several at once, only the last is shown.
 */
static void follow_units(window_scene *scene, int64_t turns_passed) {
    const ls_units *table = &scene->view.table;
    float share = turns_passed > 0 ? 1 / (float)turns_passed : 0;
    for (uint32_t slot = 0; slot < table->slots; slot++) {
        scene_unit *unit = &scene->units[slot];
        SDL_FPoint now = scene_point(table->positions[slot]);
        if (unit->id.bits != table->ids[slot].bits) {
            *unit = (scene_unit){.id = table->ids[slot], .to = now};
        }
        unit->from = (SDL_FPoint){now.x + (unit->to.x - now.x) * share,
                                  now.y + (unit->to.y - now.y) * share};
        unit->to = now;
        unit->in_sight =
            unit->id.bits != 0 &&
            (!scene_is_enemy(scene, slot) || scene->view.units[slot].kind == KIND_BASE ||
             scene_sight(scene, table->positions[slot]) == LS_SIGHT_VISIBLE);
    }
}

void scene_add_effect(window_scene *scene, const ls_effect *effect) {
    ls_vec2 at;
    memcpy(&at, effect->data, sizeof at);
    if (effect->kind == SKIRMISH_EFFECT_DEATH && !effect->cancelled &&
        scene_sight(scene, at) == LS_SIGHT_VISIBLE) {
        scene_add_ring(scene, scene_point(at), faded(INK, 0.7F), 0.9F);
    }
}

bool scene_update(window_scene *scene, const ls_world *world, int32_t player, float fraction,
                  bool over) {
    scene->world = NULL;
    if (world == NULL) {
        return true;
    }
    scene->view = skirmish_read(world);
    scene->vision = ls_vision_read(world);
    if (!make_room(scene, scene->view.table.slots)) {
        return false;
    }
    scene->world = world;
    scene->fraction = fraction;
    scene->player = player < scene->view.rules->seats ? player : -1;
    const skirmish_army *army = scene->player >= 0 ? &scene->view.armies[scene->player] : NULL;
    int32_t team = army == NULL || army->standing == ARMY_DEFEATED || over ? -1 : army->team;
    int64_t turns_passed = ls_world_turns(world) + scene->turns_missed - scene->turn;
    if (turns_passed != 0 || team != scene->team) {
        scene->team = team;
        scene->turn += turns_passed;
        follow_units(scene, turns_passed);
    }
    return true;
}

void scene_free(window_scene *scene) {
    free(scene->units);
    *scene = (window_scene){0};
}
