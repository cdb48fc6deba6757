/* Arrows fly straight and hit whichever enemy is in the way. Stones arc, and harm all the enemies
 * where they land. Both are aimed at where the target is going, so one that turns can dodge. */
#include "realm.h"

enum {
    ARROW_SPEED = LS_FIX_ONE / 2,
    STONE_SPEED = LS_FIX_ONE / 4,
    ARROW_RADIUS = LS_FIX_ONE / 16,
    OVERSHOOT_TURNS = 3, /* that an arrow flies on after a miss */
    LONGEST_FLIGHT = 100,
    BLAST_RADIUS = LS_FIX_ONE * 3 / 4,
    MOST_VICTIMS = 32
};

void town_shoot(const town_realm *realm, uint32_t slot, uint32_t enemy) {
    town_missile *missile = ls_pool_insert(realm->world, &TOWN_MISSILES, NULL);
    if (missile == NULL) {
        return;
    }
    uint8_t kind = realm->units[slot].kind;
    ls_vec2 way = ls_vec2_sub(realm->positions[enemy], realm->positions[slot]);
    int32_t turns =
        ls_fix_clamp(ls_vec2_length(way) / (kind == KIND_CATAPULT ? STONE_SPEED : ARROW_SPEED), 1,
                     LONGEST_FLIGHT);
    ls_vec2 velocity = ls_vec2_add((ls_vec2){way.x / turns, way.y / turns},
                                   ls_body_read(realm->world, enemy).velocity);
    turns += kind == KIND_CATAPULT ? 0 : OVERSHOOT_TURNS;
    *missile = (town_missile){.position = realm->positions[slot],
                              .velocity = velocity,
                              .shooter = realm->ids[slot],
                              .kind = kind,
                              .team = realm->battle->teams[slot],
                              .turns_left = (uint8_t)turns,
                              .turns = (uint8_t)turns};
}

static ls_body_filter enemies_of(const town_missile *missile) {
    return (ls_body_filter){.skip_teams = UINT64_C(1) << (missile->team % LS_MAX_TEAMS)};
}

/* A building's body is a disc, so the search reaches a little further, for its corners. */
static void harm_round(const town_realm *realm, const town_missile *missile, ls_fix radius,
                       bool only_buildings) {
    uint32_t found[MOST_VICTIMS];
    ls_body_filter enemies = enemies_of(missile);
    uint32_t count = ls_bodies_in_radius(realm->battle->movement, missile->position,
                                         radius + LS_FIX_ONE, &enemies, found, MOST_VICTIMS);
    for (uint32_t i = 0; i < count && i < MOST_VICTIMS; i++) {
        if ((!only_buildings || skirmish_is_structure(realm->units[found[i]].kind)) &&
            town_distance_to(realm, missile->position, found[i]) <= radius) {
            town_harm(realm, found[i], missile->kind, missile->shooter);
        }
    }
}

/* Each of these two is false once the flight is over. */

static bool fly_stone(const town_realm *realm, town_missile *stone) {
    stone->position = ls_vec2_add(stone->position, stone->velocity);
    if (--stone->turns_left == 0) {
        harm_round(realm, stone, BLAST_RADIUS, false);
        ls_world_emit(realm->world, SKIRMISH_EFFECT_IMPACT, &stone->position,
                      sizeof stone->position);
    }
    return stone->turns_left != 0;
}

static bool fly_arrow(const town_realm *realm, town_missile *arrow) {
    ls_body_filter enemies = enemies_of(arrow);
    ls_sweep flight = {.from = arrow->position,
                       .to = ls_vec2_add(arrow->position, arrow->velocity),
                       .radius = ARROW_RADIUS,
                       .over_walls = arrow->kind == KIND_TOWER};
    ls_hit hit = ls_movement_sweep(realm->battle->movement, &flight, &enemies);
    arrow->position = hit.kind == LS_HIT_NOTHING ? flight.to : hit.point;
    if (hit.kind == LS_HIT_BODY) {
        town_harm(realm, hit.slot, arrow->kind, arrow->shooter);
    } else if (hit.kind == LS_HIT_WALL) {
        harm_round(realm, arrow, ARROW_RADIUS, true);
    }
    return hit.kind == LS_HIT_NOTHING && --arrow->turns_left != 0;
}

void town_fly_missiles(const town_realm *realm) {
    for (ls_pool_id id = {0}; ls_pool_next(realm->world, &TOWN_MISSILES, &id) != NULL;) {
        town_missile *missile = ls_pool_edit(realm->world, &TOWN_MISSILES, id);
        if (!(missile->kind == KIND_CATAPULT ? fly_stone : fly_arrow)(realm, missile)) {
            ls_pool_remove(realm->world, &TOWN_MISSILES, id);
        }
    }
}
