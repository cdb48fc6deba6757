/* The map is drawn from the seed: homes, rocks and marshes. */
#include "battle.h"

enum {
    PLOT = 11,    /* each feature stays inside a plot, so rocks never cut the map in two */
    CLEARING = 9, /* tiles round a home with no feature's middle in them */
    MARSH_COST = 1,
    GOLDEN_ANGLE = 25033
};

static ls_vec2 home_of(const skirmish_rules *rules, int32_t army) {
    ls_fix size = ls_fix_from_int(rules->map_size);
    ls_vec2 home;
    if (rules->armies <= 8) {
        ls_angle angle = (ls_angle)(LS_ANGLE_HALF + 8192 + army * 65536 / rules->armies);
        home = ls_vec2_add((ls_vec2){size / 2, size / 2},
                           ls_vec2_scale(ls_vec2_from_angle(angle), size / 100 * 36));
    } else {
        int32_t columns = ls_fix_ceil(ls_fix_sqrt(ls_fix_from_int(rules->armies)));
        int32_t rows = (rules->armies + columns - 1) / columns;
        home = (ls_vec2){size / (2 * columns) * (2 * (army % columns) + 1),
                         size / (2 * rows) * (2 * (army / columns) + 1)};
    }
    return (ls_vec2){(home.x & ~0xffff) + LS_FIX_HALF, (home.y & ~0xffff) + LS_FIX_HALF};
}

static bool is_near_a_home(const skirmish_battle *battle, int32_t x, int32_t y) {
    ls_vec2 point = {ls_fix_from_int(x), ls_fix_from_int(y)};
    for (int32_t army = 0; army < battle->rules->armies; army++) {
        if (ls_vec2_distance(point, battle->armies[army].home) < ls_fix_from_int(CLEARING)) {
            return true;
        }
    }
    return false;
}

/* A rectangle with its corners cut. */
static void draw_feature(const skirmish_battle *battle, int32_t left, int32_t top, uint8_t cost) {
    ls_rng *rng = ls_world_rng(battle->world);
    int32_t width = ls_rng_between(rng, 3, PLOT - 3);
    int32_t height = ls_rng_between(rng, 3, PLOT - 3);
    int32_t x = left + ls_rng_between(rng, 1, PLOT - 2 - width);
    int32_t y = top + ls_rng_between(rng, 1, PLOT - 2 - height);
    if (!is_near_a_home(battle, x + width / 2, y + height / 2)) {
        ls_terrain_fill(battle->world, x + 1, y, width - 2, height, cost);
        ls_terrain_fill(battle->world, x, y + 1, width, height - 2, cost);
    }
}

void skirmish_draw_map(const skirmish_battle *battle) {
    const skirmish_rules *rules = battle->rules;
    for (int32_t army = 0; army < rules->armies; army++) {
        battle->armies[army].home = home_of(rules, army);
    }
    for (int32_t top = 1; top + PLOT <= rules->map_size; top += PLOT) {
        for (int32_t left = 1; left + PLOT <= rules->map_size; left += PLOT) {
            uint32_t roll = ls_rng_below(ls_world_rng(battle->world), 10);
            if (roll < 6) {
                draw_feature(battle, left, top, roll < 4 ? LS_TILE_WALL : MARSH_COST);
            }
        }
    }
}

ls_vec2 skirmish_camp_place(ls_vec2 home, int32_t n) {
    /* About three to a tile, starting clear of the base. */
    ls_fix radius = ls_wide_sqrt((ls_wide){((int64_t)(n + 70) << 32) / 10});
    ls_vec2 direction = ls_vec2_from_angle((ls_angle)((uint32_t)n * GOLDEN_ANGLE));
    return ls_vec2_add(home, ls_vec2_scale(direction, radius));
}
