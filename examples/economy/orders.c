/* The players' commands, and a bot that gives them. */
#include "economy.h"

#include <string.h>

enum {
    MARCH_TURNS = 600, /* between two orders to a squad */
    BUILD_TURNS = 10   /* between two buildings, among all players */
};

typedef struct {
    uint16_t x, y;
    uint16_t squad; /* of the player's own, from 1; 0 for a building */
} command;

void economy_give(ls_world *world, const uint32_t *slots, uint32_t count, ls_order order) {
    const economy *game = ls_world_context(world);
    ls_movement_order(game->movement, slots, count, &order);
    ((economy_ledger *)ls_world_edit(world, &ECONOMY_LEDGER))->orders++;
}

static ls_rect site_of(command wish) {
    return (ls_rect){wish.x, wish.y, 4, 4};
}

/* Its owner's units are moved out of the way, but an enemy's prevent it. */
static void build(ls_world *world, uint32_t player, ls_rect site) {
    const economy *game = ls_world_context(world);
    const ls_body_filter enemies = {.skip_teams = UINT64_C(1) << player};
    if (!economy_has_room(world, site) || ls_bodies_on_footprint(game->movement, site, &enemies)) {
        return;
    }
    economy_ledger *ledger = ls_world_edit(world, &ECONOMY_LEDGER);
    ls_rect *oldest = &ledger->buildings[ledger->built++ % STANDING_BUILDINGS];
    ls_terrain_fill(world, oldest->x, oldest->y, oldest->width, oldest->height, 0);
    ls_terrain_fill(world, site.x, site.y, site.width, site.height, LS_TILE_WALL);
    *oldest = site;
}

void economy_obey(ls_world *world, const ls_event *event) {
    const economy *game = ls_world_context(world);
    const uint32_t player = (uint32_t)event->player;
    command wish;
    if (event->kind != LS_EVENT_MESSAGE || event->size != sizeof wish || player >= game->players) {
        return;
    }
    memcpy(&wish, event->data, sizeof wish);
    const uint32_t squad = (wish.squad - 1U) * game->players + player;
    if (wish.squad == 0) {
        build(world, player, site_of(wish));
    } else if (squad < game->squads) {
        uint32_t slots[SQUAD_SOLDIERS];
        for (uint32_t i = 0; i < SQUAD_SOLDIERS; i++) {
            slots[i] = economy_workers(game) + squad * SQUAD_SOLDIERS + i;
        }
        ls_vec2 point = {ls_fix_from_int(wish.x), ls_fix_from_int(wish.y)};
        economy_give(world, slots, SQUAD_SOLDIERS,
                     (ls_order){.kind = LS_ORDER_POINT, .point = point});
    }
}

/* Among the workers' ways, where it is most of a nuisance. */
static command choose_site(const ls_world *world, uint32_t player, ls_rng *rng) {
    const economy *game = ls_world_context(world);
    const economy_camp *camps = ls_world_read(world, &ECONOMY_CAMPS);
    command wish = {0};
    for (int tries = 0; tries < 200 && !economy_has_room(world, site_of(wish)); tries++) {
        const ls_rect depot =
            camps[ls_rng_below(rng, game->camps / game->players) * game->players + player].depot;
        wish.x = (uint16_t)ls_fix_add(depot.x, ls_rng_between(rng, -12, 12));
        wish.y = (uint16_t)ls_fix_add(depot.y, ls_rng_between(rng, -12, 12));
    }
    return wish;
}

/* One squad in four roams a neighbour's land, and the others their own. */
size_t economy_bot(const ls_world *world, int player, ls_rng *rng, void *bytes, size_t capacity) {
    const economy *game = ls_world_context(world);
    const uint32_t seat = (uint32_t)player;
    const uint64_t turn = (uint64_t)ls_world_turns(world);
    if (seat >= game->players || capacity < sizeof(command)) {
        return 0;
    }
    const uint32_t squads = game->squads / game->players;
    const uint64_t period = squads < MARCH_TURNS ? MARCH_TURNS / squads : 1;
    command wish;
    if (turn % BUILD_TURNS == 1 && turn / BUILD_TURNS % game->players == seat) {
        wish = choose_site(world, seat, rng);
    } else if ((turn + seat * period / game->players) % period == 0) {
        const uint64_t squad = turn / period % squads;
        uint32_t land = squad % 4 == 0 ? (seat ^ 1) % game->players : seat;
        ls_vec2 point = economy_home_point(game, land, rng);
        wish = (command){(uint16_t)ls_fix_floor(point.x), (uint16_t)ls_fix_floor(point.y),
                         (uint16_t)(squad + 1)};
    } else {
        return 0;
    }
    memcpy(bytes, &wish, sizeof wish);
    return sizeof wish;
}
