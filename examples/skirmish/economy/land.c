/* Where deposits lie, and where buildings may stand. */
#include "realm.h"

enum {
    CLEARING = 11, /* tiles from a home that are free of rock */
    RESERVED = 6,  /* tiles from a home that is kept for a late joiner */
    LANE = 2,      /* tiles round a deposit in the wild, so that none plugs a pass */
    WILD_TRIES = 40
};

ls_rect town_footprint(uint8_t kind, ls_vec2 middle) {
    int32_t tiles = skirmish_traits_of(kind)->tiles;
    ls_fix half = tiles * LS_FIX_HALF;
    return (ls_rect){ls_fix_round(ls_fix_sub(middle.x, half)),
                     ls_fix_round(ls_fix_sub(middle.y, half)), tiles, tiles};
}

ls_vec2 town_middle(ls_rect footprint) {
    return (ls_vec2){ls_fix_ratio(2 * footprint.x + footprint.width, 2),
                     ls_fix_ratio(2 * footprint.y + footprint.height, 2)};
}

void town_fill_footprint(const skirmish_battle *battle, uint32_t slot, uint8_t cost) {
    if (skirmish_is_structure(battle->units[slot].kind)) {
        ls_rect tiles =
            town_footprint(battle->units[slot].kind, ls_units_read(battle->world).positions[slot]);
        ls_terrain_fill(battle->world, tiles.x, tiles.y, tiles.width, tiles.height, cost);
    }
}

void town_erase_structures(const ls_world *world, uint8_t *tiles) {
    skirmish_view view = skirmish_read(world);
    int32_t size = view.rules->map_size;
    for (uint32_t slot = 0; slot < view.table.slots; slot++) {
        ls_rect under = town_footprint(view.units[slot].kind, view.table.positions[slot]);
        for (int32_t y = ls_fix_max(under.y, 0); y < ls_fix_min(under.y + under.height, size);
             y++) {
            for (int32_t x = ls_fix_max(under.x, 0); x < ls_fix_min(under.x + under.width, size);
                 x++) {
                tiles[y * size + x] = 0;
            }
        }
    }
}

static bool is_near(ls_vec2 a, ls_vec2 b, int32_t tiles) {
    return ls_vec2_distance(a, b) < ls_fix_from_int(tiles);
}

static bool is_dry(const ls_world *world, ls_rect tiles) {
    ls_terrain terrain = ls_terrain_read(world);
    bool dry = true;
    for (int32_t i = 0; i < tiles.width * tiles.height; i++) {
        ls_vec2 tile = {ls_fix_from_int(tiles.x + i % tiles.width),
                        ls_fix_from_int(tiles.y + i / tiles.width)};
        dry = dry && ls_terrain_at(&terrain, tile) == 0;
    }
    return dry;
}

const char *town_can_place(const ls_world *world, int32_t army, uint8_t kind, ls_vec2 middle) {
    skirmish_view view = skirmish_read(world);
    ls_vision vision = ls_vision_read(world);
    if (town_stocks(world)[army].buildings >= TOWN_MOST_BUILDINGS) {
        return "You have as many buildings as you can.";
    }
    if (ls_vision_at(&vision, view.armies[army].team, middle) == LS_SIGHT_UNSEEN) {
        return "Explore that ground first.";
    }
    for (int32_t other = 0; other < view.rules->armies; other++) {
        if (view.armies[other].standing == ARMY_ABSENT &&
            is_near(middle, view.armies[other].home, RESERVED)) {
            return "That ground is kept for a player who may join.";
        }
    }
    ls_rect tiles = town_footprint(kind, middle);
    if (!ls_footprint_is_clear(world, tiles, LS_CLASS_LAND)) {
        return "Something is in the way.";
    }
    return is_dry(world, tiles) ? NULL : "Nothing can stand in a marsh.";
}

static bool lay_deposit(const skirmish_battle *battle, uint8_t kind, ls_vec2 near, int32_t lane) {
    ls_rect tiles = town_footprint(kind, near);
    ls_rect room = {tiles.x - lane, tiles.y - lane, tiles.width + 2 * lane,
                    tiles.height + 2 * lane};
    uint32_t slot =
        ls_footprint_is_clear(battle->world, room, LS_CLASS_LAND) && is_dry(battle->world, tiles)
            ? ls_unit_create(battle->world, town_middle(tiles))
            : LS_NO_UNIT_SLOT;
    if (slot != LS_NO_UNIT_SLOT) {
        battle->units[slot] =
            (skirmish_unit){.hp = skirmish_traits_of(kind)->hp, .owner = TOWN_NOBODY, .kind = kind};
        battle->teams[slot] = TOWN_NOBODY;
        town_fill_footprint(battle, slot, LS_TILE_WALL);
    }
    return slot != LS_NO_UNIT_SLOT;
}

/* Every home has the same, on the side away from the middle of the map. In half tiles. */
static const struct {
    uint8_t kind;
    int8_t x, y;
} AT_HOME[] = {{KIND_MINE, 14, -2},  {KIND_MINE, 14, 10},  {KIND_GROVE, -9, 13},
               {KIND_GROVE, -5, 13}, {KIND_GROVE, -1, 13}, {KIND_GROVE, 3, 13},
               {KIND_GROVE, -7, 17}, {KIND_GROVE, -3, 17}, {KIND_GROVE, 1, 17},
               {KIND_GROVE, 5, 17}};

enum {
    HOME_DEPOSITS = sizeof AT_HOME / sizeof AT_HOME[0]
};

static void clear_round(const skirmish_battle *battle, ls_vec2 home) {
    for (int32_t down = -CLEARING; down <= CLEARING; down++) {
        int32_t across = ls_wide_sqrt((ls_wide){CLEARING * (CLEARING + 1) - down * down});
        ls_terrain_fill(battle->world, ls_fix_floor(home.x) - across, ls_fix_floor(home.y) + down,
                        2 * across + 1, 1, 0);
    }
}

static void lay_in_the_wild(const skirmish_battle *battle, uint8_t kind) {
    ls_rng *rng = ls_world_rng(battle->world);
    for (int tries = 0; tries < WILD_TRIES; tries++) {
        ls_vec2 place;
        place.x = ls_rng_between(rng, 0, ls_fix_from_int(battle->rules->map_size));
        place.y = ls_rng_between(rng, 0, ls_fix_from_int(battle->rules->map_size));
        bool wild = true;
        for (int32_t army = 0; army < battle->rules->armies; army++) {
            wild = wild && !is_near(place, battle->armies[army].home, CLEARING + 3);
        }
        if (wild && lay_deposit(battle, kind, place, LANE)) {
            return;
        }
    }
}

void town_lay_deposits(const skirmish_battle *battle) {
    const skirmish_rules *rules = battle->rules;
    for (int32_t army = 0; army < rules->armies; army++) {
        clear_round(battle, battle->armies[army].home);
    }
    ls_fix middle = rules->map_size * LS_FIX_HALF;
    for (int32_t army = 0; army < rules->armies; army++) {
        ls_vec2 home = battle->armies[army].home;
        ls_vec2 out = {home.x < middle ? -LS_FIX_HALF : LS_FIX_HALF,
                       home.y < middle ? -LS_FIX_HALF : LS_FIX_HALF};
        for (int i = 0; i < HOME_DEPOSITS; i++) {
            ls_vec2 place = {home.x + AT_HOME[i].x * out.x, home.y + AT_HOME[i].y * out.y};
            lay_deposit(battle, AT_HOME[i].kind, place, 0);
        }
    }
    for (int32_t i = 0; i < rules->armies * (TOWN_DEPOSITS - HOME_DEPOSITS); i++) {
        lay_in_the_wild(battle, i % 5 == 0 ? KIND_MINE : KIND_GROVE);
    }
}
