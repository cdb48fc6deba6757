/* A player who knows what to do, but is often slow to do it. */
#include "duel.h"

enum {
    JUMP_AFTER_TURNS = 10,
    TURNS_PER_GLANCE = 24 /* on average, over all the bots of a match */
};

static uint8_t best_keys(const duel_scene *scene) {
    bool attacked = scene->stance == DUEL_WINDING_UP || scene->stance == DUEL_STRIKING;
    if (attacked && scene->attack == DUEL_HIGH) {
        return DUEL_DUCK;
    }
    if (attacked) {
        return scene->stance_turns >= JUMP_AFTER_TURNS ? DUEL_JUMP : 0;
    }
    if (scene->stance != DUEL_OPEN) {
        return 0;
    }
    return ls_fix_sub(scene->foe_x, scene->hero_x) > DUEL_HERO_REACH ? DUEL_RIGHT | DUEL_THRUST
                                                                     : DUEL_THRUST;
}

size_t duel_bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity) {
    const uint8_t *held = ls_world_read(world, &DUEL_KEYS);
    uint32_t seats = (uint32_t)ls_world_count(world, &DUEL_KEYS);
    uint8_t keys = best_keys(ls_world_read(world, &DUEL_SCENE));
    if (capacity == 0 || player < 0 || (uint32_t)player >= seats || keys == held[player]) {
        return 0;
    }
    /* Letting go takes no thought. */
    if (keys != 0 && ls_rng_below(rng, TURNS_PER_GLANCE * seats) != 0) {
        keys = held[player] & keys;
    }
    *(uint8_t *)command = keys;
    return keys == held[player] ? 0 : 1;
}
