/* Each kernel against the reference, on inputs wilder than a game gives them. */
#include "rts/grid.h"
#include "sim/rts/sandbox.h"

enum {
    UNITS = 1003,
    SIZE = 12
};

static void for_each_path(void (*check)(const ls_kernels *kernels, ls_rng *rng)) {
    assert_true(ls_simd_available(LS_SIMD_PORTABLE));
    for (ls_simd simd = LS_SIMD_PORTABLE; simd <= LS_SIMD_NEON; simd++) {
        for (uint64_t seed = 0; seed < 60 && ls_simd_available(simd); seed++) {
            ls_rng rng;
            ls_rng_seed(&rng, seed);
            check(ls_kernels_for(simd), &rng);
        }
    }
}

static void fill_with_noise(void *bytes, size_t size, ls_rng *rng) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)ls_rng_next(rng);
    }
}

/* Anything from one point to well over the map's edges. */
static void scatter(ls_vec2 *points, ls_rng *rng) {
    ls_fix spread = TILES(2 * SIZE) >> ls_rng_below(rng, ls_rng_below(rng, 3) ? 5 : 24);
    for (size_t i = 0; i < UNITS; i++) {
        points[i].x = TILES(6) + ls_rng_between(rng, -spread, spread);
        points[i].y = TILES(6) + ls_rng_between(rng, -spread, spread);
    }
    fill_with_noise(points, 8 * sizeof *points, rng);
    points[9] = (ls_vec2){LS_FIX_MAX, LS_FIX_MIN};
    points[10].x = LS_NOWHERE;
}

static void check_grid_and_separation(const ls_kernels *kernels, ls_rng *rng) {
    ls_vec2 points[UNITS];
    scatter(points, rng);
    uint32_t salt = (uint32_t)ls_rng_next(rng);
    ls_fix cell_size = 1 << ls_rng_between(rng, 14, 16);
    uint32_t pushes[2][UNITS] = {{0}};
    uint32_t order[2][UNITS];
    for (int run = 0; run < 2; run++) {
        ls_grid_def def = {
            .width = SIZE, .height = SIZE, .cell_size = cell_size, .capacity = UNITS};
        ls_grid *grid = ls_grid_create(&def, NULL);
        grid->kernels = run == 0 ? &ls_reference_kernels : kernels;
        ls_grid_build(grid, points, UNITS);
        uint32_t cells[UNITS];
        uint16_t x[UNITS + LS_WINDOW] = {0};
        uint16_t y[UNITS + LS_WINDOW] = {0};
        ls_neighbours all = {grid->starts, grid->cells.stride, salt, grid->order, cells, x, y,
                             pushes[run]};
        grid->kernels->line_up(&grid->cells, points, &all, 0, grid->count);
        grid->kernels->separate(&all, 0, grid->count);
        memcpy(order[run], grid->order, sizeof order[run]);
        ls_grid_destroy(grid);
    }
    assert_memory_equal(order[0], order[1], sizeof order[0]);
    assert_memory_equal(pushes[0], pushes[1], sizeof pushes[0]);
}

static void check_walking(const ls_kernels *kernels, ls_rng *rng) {
    ls_vec2 positions[2][UNITS];
    ls_stride strides[UNITS];
    uint8_t motions[UNITS];
    uint32_t pushes[UNITS];
    scatter(positions[0], rng);
    memcpy(positions[1], positions[0], sizeof positions[0]);
    fill_with_noise(strides, sizeof strides, rng);
    fill_with_noise(pushes, sizeof pushes, rng);
    for (size_t i = 0; i < UNITS; i++) {
        motions[i] = (uint8_t)ls_rng_below(rng, 7);
        strides[i] = ls_rng_below(rng, 2) ? strides[i] : (ls_stride){0, 0};
        pushes[i] &= ls_rng_below(rng, 2) ? 0xffffff : 0x03f03f;
        pushes[i] |= ls_rng_below(rng, LS_FULL_DRIVE + 1) << 24;
    }
    uint32_t listed[2][UNITS];
    ls_walkers all = {positions[0], strides, motions, pushes, ls_rng_between(rng, 2, 4)};
    uint32_t count = ls_reference_kernels.walk(&all, 0, UNITS, listed[0]);
    all.positions = positions[1];
    assert_int_equal(kernels->walk(&all, 0, UNITS, listed[1]), count);
    assert_memory_equal(listed[0], listed[1], count * sizeof(uint32_t));
    assert_memory_equal(positions[0], positions[1], sizeof positions[0]);
}

static void grids_and_pushes_are_equal(void **state) {
    (void)state;
    for_each_path(check_grid_and_separation);
}

static void steps_are_equal(void **state) {
    (void)state;
    for_each_path(check_walking);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_and_pushes_are_equal),
        cmocka_unit_test(steps_are_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
