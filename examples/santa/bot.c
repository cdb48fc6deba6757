/* Wanders up and down, and throws a little ahead of a foe. */
#include "santa.h"

#include <string.h>

enum {
    TURNS_PER_MOVE = 20,
    TURNS_PER_THROW = 45
};

static ls_vec2 lead(const santa_body *own, const santa_body *foe) {
    int32_t turns = ls_fix_floor(ls_vec2_distance(own->position, foe->position)) / PRESENT_SPEED;
    ls_fix y = ls_fix_add(foe->position.y, ls_fix_from_int(foe->way * SANTA_STRIDE * turns / 2));
    return (ls_vec2){foe->position.x,
                     ls_fix_clamp(y, ls_fix_from_int(SANTA_TOP), ls_fix_from_int(SANTA_BOTTOM))};
}

size_t santa_bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity) {
    if (player < 0 || player >= SANTA_MOST_PLAYERS || capacity < sizeof(santa_throw)) {
        return 0;
    }
    const santa_body *bodies = ls_world_read(world, &SANTA_BODIES);
    if (ls_rng_below(rng, TURNS_PER_MOVE) == 0) {
        santa_move move = {(int8_t)ls_rng_between(rng, -1, 1)};
        memcpy(command, &move, sizeof move);
        return move.way != bodies[player].way ? sizeof move : 0;
    }
    if (ls_rng_below(rng, TURNS_PER_THROW) != 0) {
        return 0;
    }
    for (int foe = 1 - player % 2; foe < SANTA_MOST_PLAYERS; foe += 2) {
        if (bodies[foe].present) {
            santa_throw toss = {lead(&bodies[player], &bodies[foe]),
                                ls_world_turns(world) * LS_FIX_ONE};
            memcpy(command, &toss, sizeof toss);
            return sizeof toss;
        }
    }
    return 0;
}
