#include "sim/rts/sandbox.h"
#include "support/allocator.h"

enum {
    POINTS = 600,
    WIDTH = 37,
    HEIGHT = 21
};

typedef struct {
    ls_grid *grid;
    ls_fix cell_size;
    ls_vec2 points[POINTS];
    uint8_t teams[POINTS];
} scene;

/* Mostly on the map, often on whole tiles so that distances tie, and sometimes far off it. */
static ls_vec2 any_point(ls_rng *rng) {
    uint32_t kind = ls_rng_below(rng, 20);
    ls_fix x = ls_rng_between(rng, kind ? TILES(-3) : LS_FIX_MIN, kind ? TILES(40) : LS_FIX_MAX);
    ls_fix y = ls_rng_between(rng, kind ? TILES(-3) : LS_FIX_MIN, kind ? TILES(24) : LS_FIX_MAX);
    return kind > 10 ? (ls_vec2){x & ~0xffff, y & ~0xffff} : (ls_vec2){x, y};
}

static int64_t place_in_order(const scene *s, uint32_t index) {
    int64_t row = ls_fix_clamp(s->points[index].y, 0, TILES(HEIGHT) - 1) / s->cell_size;
    int64_t column = ls_fix_clamp(s->points[index].x, 0, TILES(WIDTH) - 1) / s->cell_size;
    return (row * 1000 + column) * POINTS + index;
}

static void check_found(const scene *s, const uint32_t *found, uint32_t count, const bool *wanted) {
    uint32_t expected = 0;
    for (uint32_t i = 0; i < POINTS; i++) {
        expected += wanted[i];
    }
    assert_int_equal(count, expected);
    for (uint32_t i = 0; i < count; i++) {
        assert_true(wanted[found[i]]);
        assert_true(i == 0 || place_in_order(s, found[i - 1]) < place_in_order(s, found[i]));
    }
}

static void check_queries(const scene *s, ls_rng *rng) {
    ls_vec2 centre = any_point(rng);
    ls_vec2 corner = any_point(rng);
    ls_fix radius = ls_rng_below(rng, 9) ? TILES(ls_rng_between(rng, 0, 12)) : LS_FIX_MAX;
    uint64_t teams = ls_rng_below(rng, 2) ? ls_rng_next(rng) : UINT64_C(1) << ls_rng_below(rng, 64);
    bool in_box[POINTS];
    bool in_radius[POINTS];
    uint32_t nearest = LS_NO_UNIT_SLOT;
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < POINTS; i++) {
        ls_vec2 p = s->points[i];
        int64_t distance = ls_vec2_distance_squared(p, centre).raw;
        in_box[i] = p.x != LS_NOWHERE && p.x >= centre.x && p.y >= centre.y && p.x <= corner.x &&
                    p.y <= corner.y;
        in_radius[i] = p.x != LS_NOWHERE && distance <= (int64_t)radius * radius;
        if (in_radius[i] && ((teams >> (s->teams[i] % 64)) & 1) && distance < least) {
            least = distance;
            nearest = i;
        }
    }
    uint32_t found[POINTS];
    check_found(s, found, ls_grid_in_box(s->grid, centre, corner, found, POINTS), in_box);
    uint32_t count = ls_grid_in_radius(s->grid, centre, radius, found, POINTS);
    check_found(s, found, count, in_radius);
    assert_int_equal(ls_grid_in_radius(s->grid, centre, radius, NULL, 0), count);
    assert_int_equal(ls_grid_nearest(s->grid, centre, radius, teams, 0), nearest);
}

static void queries_match_a_search_of_every_point(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int shift = 14; shift <= 22; shift++) {
        scene s = {.cell_size = 1 << shift};
        for (uint32_t i = 0; i < POINTS; i++) {
            s.points[i] = any_point(&rng);
            s.points[i].x = i % 13 == 0 ? LS_NOWHERE : s.points[i].x;
            s.teams[i] = (uint8_t)ls_rng_next(&rng);
        }
        ls_grid_def def = {
            .width = WIDTH, .height = HEIGHT, .cell_size = s.cell_size, .capacity = POINTS};
        s.grid = ls_grid_create(&def, NULL);
        assert_int_equal(ls_grid_build(s.grid, s.points, POINTS), LS_OK);
        ls_grid_set_teams(s.grid, s.teams);
        for (int query = 0; query < 400; query++) {
            check_queries(&s, &rng);
        }
        ls_grid_destroy(s.grid);
    }
}

static void limits_have_their_results(void **state) {
    (void)state;
    ls_error error;
    assert_null(ls_grid_create(&(ls_grid_def){.width = 8, .height = 8}, &error));
    assert_int_equal(error.code, LS_ERROR_ARGUMENT);
    ls_grid_def def = {.width = 8, .height = 8, .capacity = 3, .simd = (ls_simd)99};
    assert_null(ls_grid_create(&def, &error));
    assert_int_equal(error.code, LS_ERROR_UNSUPPORTED);

    def.simd = LS_SIMD_BEST;
    ls_grid *grid = ls_grid_create(&def, NULL);
    assert_int_equal(ls_grid_nearest(grid, AT(1, 1), TILES(9), 1, 0), LS_NO_UNIT_SLOT);
    const ls_vec2 points[] = {AT(1.1, 1), AT(1.2, 1), AT(1.3, 1), AT(1.4, 1)};
    ls_grid_build(grid, points, 3);
    assert_int_equal(ls_grid_nearest(grid, AT(1.9, 1), TILES(9), 1, 0), 2);
    assert_int_equal(ls_grid_nearest(grid, AT(1.9, 1), TILES(9), 1, 2), 1);
    assert_int_equal(ls_grid_nearest(grid, AT(1.9, 1), TILES(9), 2, 0), LS_NO_UNIT_SLOT);
    assert_int_equal(ls_grid_in_radius(grid, points[0], -1, NULL, 0), 0);
    assert_int_equal(ls_grid_build(grid, points, 4), LS_ERROR_LIMIT);
    assert_int_equal(ls_grid_in_radius(grid, AT(1, 1), TILES(9), NULL, 0), 0);
    ls_grid_destroy(grid);
}

static ls_result make_a_grid(ls_allocator allocator, void *context) {
    (void)context;
    ls_error error = {0};
    ls_grid_def def = {.width = 8, .height = 8, .capacity = 3, .allocator = allocator};
    ls_grid_destroy(ls_grid_create(&def, &error));
    return error.code;
}

static void no_memory_is_an_error(void **state) {
    (void)state;
    fail_each_allocation(make_a_grid, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_match_a_search_of_every_point),
        cmocka_unit_test(limits_have_their_results),
        cmocka_unit_test(no_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
