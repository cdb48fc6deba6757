/* Economy: a match without a window or an end, which keeps paths and movement as busy as a large
 * RTS does. Workers carry ore to their camps, squads march and fight, and buildings rise and fall.
 * Whoever falls is made again at home, so the load is steady.
 *
 * Its one setting is "units=N". A fifth of them are workers, and the map grows with them up to
 * 512 tiles a side, which it is at 10,000. */
#ifndef ECONOMY_ECONOMY_H
#define ECONOMY_ECONOMY_H

#include <lockstep/game.h>
#include <lockstep/movement.h>

enum {
    ECONOMY_PLAYERS = 8, /* any more only watch */
    CAMP_WORKERS = 25,
    CAMP_MINES = 3,
    SQUAD_SOLDIERS = 100,
    STANDING_BUILDINGS = 64
};

extern const ls_game economy_game;

typedef struct economy_camp {
    ls_rect depot, mines[CAMP_MINES];
} economy_camp;

typedef struct economy_unit {
    uint8_t health;
    uint8_t digging; /* turns so far */
    uint8_t laden;
} economy_unit;

typedef struct economy_ledger {
    uint32_t orders, loads, kills, built;
    ls_rect buildings[STANDING_BUILDINGS]; /* the oldest falls for the newest */
} economy_ledger;

extern const ls_region ECONOMY_CAMPS, ECONOMY_UNITS, ECONOMY_LEDGER;

/* An instance's context. Workers have the first slots, camp by camp, and then come the squads. Camp
 * n and squad n belong to player n, modulo the number of players. */
typedef struct economy {
    uint32_t players, camps, squads;
    int32_t side;
    ls_paths *paths;
    ls_movement *movement;
} economy;

static inline uint32_t economy_workers(const economy *game) {
    return game->camps * CAMP_WORKERS;
}

/* land.c */
void economy_make_land(ls_world *world, const economy *game);
/* A random point in the player's part of the map. */
ls_vec2 economy_home_point(const economy *game, uint32_t player, ls_rng *rng);
/* Whether a building there would leave a way round it. */
bool economy_has_room(const ls_world *world, ls_rect site);

/* orders.c */
void economy_give(ls_world *world, const uint32_t *slots, uint32_t count, ls_order order);
void economy_obey(ls_world *world, const ls_event *event);
size_t economy_bot(const ls_world *world, int player, ls_rng *rng, void *bytes, size_t capacity);

#endif
