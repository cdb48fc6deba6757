#include "sim/rts/sandbox.h"

enum {
    COLUMNS = 135,
    ROWS = 40,
    TEAMS = 3,
    VIEWERS = 60
};

typedef struct {
    ls_vec2 positions[VIEWERS];
    uint8_t teams[VIEWERS], ranges[VIEWERS];
} viewers;

static bool sees(const viewers *all, int32_t team, int32_t x, int32_t y) {
    for (int i = 0; i < VIEWERS; i++) {
        int32_t column = all->positions[i].x >> 17;
        int32_t row = all->positions[i].y >> 17;
        int32_t range = ls_fix_min(all->ranges[i], LS_MAX_SIGHT);
        if (all->teams[i] == team && column >= 0 && column < COLUMNS && row >= 0 && row < ROWS &&
            (column - x) * (column - x) + (row - y) * (row - y) <= range * range) {
            return true;
        }
    }
    return false;
}

static void scatter(viewers *all, ls_rng *rng) {
    for (int i = 0; i < VIEWERS; i++) {
        all->positions[i].x = ls_rng_between(rng, TILES(-9), TILES(2 * COLUMNS + 9));
        all->positions[i].y = ls_rng_between(rng, TILES(-9), TILES(2 * ROWS + 9));
        all->positions[i] = all->positions[i & ~1]; /* pairs share a cell */
        all->teams[i] = (uint8_t)ls_rng_below(rng, TEAMS + 1);
        all->ranges[i] = (uint8_t)ls_rng_below(rng, i < 4 ? 256 : 7);
    }
    all->positions[VIEWERS - 1].x = LS_NOWHERE;
}

WORLD_TEST(teams_see_discs_and_remember_them) {
    ls_vision_add(world, 2 * COLUMNS - 1, 2 * ROWS, 2, TEAMS);
    bool explored[TEAMS][ROWS * COLUMNS] = {{0}};
    ls_vision vision = ls_vision_read(world);
    for (int round = 0; round < 6; round++) {
        viewers all;
        scatter(&all, ls_world_rng(world));
        ls_vision_update(world, all.positions, all.teams, all.ranges, VIEWERS);
        for (int32_t team = 0; team < TEAMS; team++) {
            for (int32_t cell = 0; cell < ROWS * COLUMNS; cell++) {
                int32_t x = cell % COLUMNS;
                int32_t y = cell / COLUMNS;
                bool visible = sees(&all, team, x, y);
                explored[team][cell] |= visible;
                assert_int_equal(ls_vision_at(&vision, team, AT(2 * x, 2 * y)),
                                 visible + explored[team][cell]);
            }
        }
    }
    assert_int_equal(ls_vision_at(&vision, TEAMS, AT(1, 1)), LS_SIGHT_UNSEEN);
    assert_int_equal(ls_vision_at(&vision, 0, AT(-1, 1)), LS_SIGHT_UNSEEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(teams_see_discs_and_remember_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
