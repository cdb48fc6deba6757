/* Random maps and questions, with every answer checked by the judge. */
#include "sim/nav/field.h"

#include "rts/nav/nav.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* What the judge makes of one question. */
typedef struct {
    const ls_path_query *query;
    tile_map map;
    int32_t size;
    double *times;
} hearing;

typedef struct {
    int32_t reached, nearest, displaced, timed;
    double ratios, worst;
    double most_ratio, most_extra; /* what one path may take over the grid's time */
} tally;

static double gap(double value, double low, double high) {
    return fmax(fmax(low - value, value - high), 0);
}

/* How far from its goal a body of that half-side is. */
static double distance_left(const ls_path_query *query, double x, double y, double half) {
    ls_rect tiles = query->footprint;
    if (tiles.width == 0) {
        return hypot(x - ls_fix_to_double(query->to.x), y - ls_fix_to_double(query->to.y));
    }
    return hypot(gap(x, tiles.x - half, tiles.x + tiles.width + half),
                 gap(y, tiles.y - half, tiles.y + tiles.height + half));
}

static int32_t cell_along(const hearing *trial, ls_fix position) {
    return (int32_t)floor(ls_fix_to_double(position) - trial->size / 2.0 + 0.5);
}

/* The least distance left, and the least time, over the cells within `range` that can be reached.
 */
static void survey(const hearing *trial, double range, double *nearest, double *quickest) {
    *nearest = *quickest = INFINITY;
    double half = trial->size / 2.0;
    for (int32_t y = 0; y < trial->map.height; y++) {
        for (int32_t x = 0; x < trial->map.width; x++) {
            double time = trial->times[y * trial->map.width + x];
            if (isfinite(time)) {
                double left = distance_left(trial->query, x + half, y + half, half);
                *nearest = fmin(*nearest, left);
                *quickest = left <= range + 1e-9 ? fmin(*quickest, time) : *quickest;
            }
        }
    }
}

/* Checks the end and the status, and returns the grid's time to as good an end. */
static double check_end(const hearing *trial, const ls_path_info *path) {
    const ls_path_query *query = trial->query;
    double range = ls_fix_to_double(query->range);
    double left = distance_left(query, ls_fix_to_double(path->end.x), ls_fix_to_double(path->end.y),
                                ls_fix_to_double(ls_fix_max(query->mover.radius, 1)));
    double nearest;
    double quickest;
    survey(trial, range, &nearest, &quickest);
    if (query->footprint.width == 0 && range < 1 &&
        judge_leg(&trial->map, query->to, query->to, query->mover.radius)) {
        quickest = trial->times[cell_along(trial, query->to.y) * trial->map.width +
                                cell_along(trial, query->to.x)];
    }
    if (path->status == LS_PATH_REACHES) {
        assert_true(left <= range + 1e-9);
        return quickest;
    }
    assert_int_equal(path->status, LS_PATH_NEAREST);
    assert_true(isinf(quickest) && nearest > range);
    assert_true(fabs(left - nearest) < 1e-9);
    survey(trial, nearest, &nearest, &quickest);
    return quickest;
}

/* A body of even size pays for the tile that is half a tile right of and below its centre. */
static ls_vec2 paying_point(const hearing *trial, ls_vec2 centre) {
    ls_fix offset = trial->size % 2 == 0 ? LS_FIX_HALF : 0;
    return (ls_vec2){centre.x + offset, centre.y + offset};
}

static void check_path(hearing *trial, const found_path *found, tally *seen) {
    const ls_path_query *query = trial->query;
    ls_fix radius = query->mover.radius;
    bool displaced = !judge_leg(&trial->map, query->from, query->from, radius);
    ls_vec2 last = displaced ? found->points[0] : query->from;
    trial->times = judge_grid_times(&trial->map, trial->size, cell_along(trial, last.x),
                                    cell_along(trial, last.y));
    double length = ls_fix_to_double(ls_vec2_distance(query->from, last));
    double time = 0;
    for (uint32_t i = 0; i < found->path.count; last = found->points[i++]) {
        assert_true(judge_leg(&trial->map, last, found->points[i], radius));
        length += ls_fix_to_double(ls_vec2_distance(last, found->points[i]));
        time += judge_leg_time(&trial->map, paying_point(trial, last),
                               paying_point(trial, found->points[i]));
    }
    assert_memory_equal(&last, &found->path.end, sizeof last);
    assert_true(fabs(length - ls_fix_to_double(found->path.length)) < 0.01);
    double grid_time = check_end(trial, &found->path);
    if (time > seen->most_ratio * grid_time + seen->most_extra) {
        fail_msg("A path takes %.1f, and %.1f on the grid.", time, grid_time);
    }
    if (grid_time >= 20 && isfinite(grid_time)) {
        seen->timed++;
        seen->ratios += time / grid_time;
        seen->worst = fmax(seen->worst, time / grid_time);
    }
    seen->displaced += displaced;
    seen->reached += found->path.status == LS_PATH_REACHES;
    seen->nearest += found->path.status == LS_PATH_NEAREST;
    free(trial->times);
}

static void check_no_room(const hearing *trial) {
    const tile_map *map = &trial->map;
    int32_t from_x = ls_fix_clamp(trial->query->from.x >> 16, 0, map->width - 1);
    int32_t from_y = ls_fix_clamp(trial->query->from.y >> 16, 0, map->height - 1);
    ls_fix odd = trial->size % 2 * LS_FIX_HALF;
    for (int32_t y = from_y - 32; y <= from_y + 32; y++) {
        for (int32_t x = from_x - 32; x <= from_x + 32; x++) {
            ls_vec2 point = {TILES(x) + odd, TILES(y) + odd};
            assert_false(judge_leg(map, point, point, trial->size * LS_FIX_HALF));
        }
    }
}

static void ask_at_random(field *at) {
    for (int32_t i = 0; i < 20; i++) {
        ls_rect avoid[LS_MAX_AVOIDED];
        ls_path_query query = random_query(at, avoid);
        hearing trial = {.query = &query,
                         .map = map_for(at, &query),
                         .size = ls_fix_max(ls_fix_ceil(2 * query.mover.radius), 1)};
        found_path found;
        find_path(at, &query, &found);
        assert_int_equal(ls_paths_reach(at->paths, &query), found.path.status);
        if (found.path.status == LS_PATH_NONE) {
            check_no_room(&trial);
        } else {
            check_path(&trial, &found, at->context);
        }
        free(trial.map.tiles);
    }
}

/* LS_MORE_SEEDS=N multiplies every count of seeds, for a longer hunt. */
static int32_t seed_count(int32_t usual) {
    const char *times = getenv("LS_MORE_SEEDS");
    return usual * (times == NULL ? 1 : (int32_t)strtol(times, NULL, 10));
}

/* Sides fall on and beside the edges of sectors. */
static void open_at_random(field *at, int32_t seed) {
    const int32_t sides[] = {1, 7, 31, 32, 33, 34, 64, 65, 70, 97, 100, 130};
    const int32_t count = sizeof sides / sizeof *sides;
    field_open(at, sides[seed % count], sides[count - 1 - seed / count % count], (uint64_t)seed);
}

static void try_maps(int32_t seeds, field_work *first, field_work *second, tally *seen) {
    for (int32_t seed = 0; seed < seed_count(seeds); seed++) {
        field at;
        open_at_random(&at, seed);
        at.context = seen;
        field_turn(&at, first);
        field_turn(&at, second);
        field_turn(&at, ask_at_random);
        field_close(&at);
    }
    print_message("%d reached, %d nearest, %d displaced; over the grid: mean %.3f, worst %.3f\n",
                  seen->reached, seen->nearest, seen->displaced, seen->ratios / seen->timed,
                  seen->worst);
    assert_true(seen->reached > seeds && seen->nearest > seeds && seen->displaced > seeds);
}

static void paths_are_clear_short_and_end_as_near_as_they_can(void **state) {
    (void)state;
    tally seen = {.most_ratio = 1.1, .most_extra = 1.5};
    try_maps(36, scatter_walls, scatter_grounds, &seen);
    assert_true(seen.ratios / seen.timed < 0.98);
}

static void paths_over_costs_are_quick(void **state) {
    (void)state;
    tally seen = {.most_ratio = 1.3, .most_extra = 10};
    try_maps(24, scatter_costs, scatter_walls, &seen);
    assert_true(seen.ratios / seen.timed < 1);
}

/* Every short walk from a point beside a sector's border, where the portals mislead most. */
static void walk_about_town(field *at) {
    for (int32_t i = 0; i < 60; i++) {
        ls_vec2 site = random_point(at);
        build_wall(at, site.x >> 16, site.y >> 16, 2 + i % 5, 2 + i / 5 % 5);
    }
    ls_path_query query = {.mover = {.radius = LS_FIX_HALF}, .from = AT(29.5, 34.5)};
    ls_terrain_fill(at->world, 29, 34, 1, 1, 0);
    tile_map map = map_for(at, &query);
    double *times = judge_grid_times(&map, 1, 29, 34);
    for (int32_t tile = 0; tile < map.width * map.height; tile++) {
        ls_path_info path;
        query.to = tile_middle(tile % map.width, tile / map.width);
        if (times[tile] < 30) {
            assert_int_equal(ls_paths_find(at->paths, &query, NULL, 0, &path), LS_OK);
            assert_true(ls_fix_to_double(path.length) <= 1.05 * times[tile]);
        }
    }
    free(times);
    free(map.tiles);
}

static void short_paths_take_the_right_side_of_buildings(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < seed_count(10); seed++) {
        field at;
        field_open(&at, 64, 64, (uint64_t)seed);
        field_turn(&at, walk_about_town);
        field_close(&at);
    }
}

static void compare_lines(field *at) {
    int32_t *clear = at->context;
    ls_path_query query = {.mover = random_mover(at)};
    tile_map map = map_for(at, &query);
    const ls_layer *layer = ls_paths_layer(at->paths, query.mover);
    for (int32_t i = 0; i < 1000; i++) {
        ls_vec2 from = random_point(at);
        ls_vec2 far = random_point(at);
        int32_t shift = i % 5;
        ls_vec2 to = {from.x + ((far.x - from.x) >> shift & (i % 7 == 0 ? 0 : -LS_FIX_HALF / 2)),
                      from.y + ((far.y - from.y) >> shift & (i % 2 == 0 ? -1 : -LS_FIX_HALF))};
        bool expected = judge_leg(&map, from, to, query.mover.radius);
        assert_int_equal(ls_paths_is_clear(at->paths, query.mover, from, to), expected);
        *clear += expected;
        ls_cell a = ls_nearest_cell(layer, from);
        ls_cell b = ls_nearest_cell(layer, to);
        if (ls_cell_is_open(layer, a) && ls_cell_is_open(layer, b)) {
            assert_int_equal(ls_cells_see(layer, a, b),
                             judge_leg(&map, ls_cell_centre(layer, a), ls_cell_centre(layer, b),
                                       layer->size * LS_FIX_HALF));
        }
    }
    free(map.tiles);
}

static void straight_lines_are_judged_exactly(void **state) {
    (void)state;
    int32_t clear = 0;
    for (int32_t seed = 0; seed < seed_count(72); seed++) {
        field at;
        open_at_random(&at, seed);
        at.context = &clear;
        field_turn(&at, scatter_walls);
        field_turn(&at, compare_lines);
        field_close(&at);
    }
    assert_true(clear > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_lines_are_judged_exactly),
        cmocka_unit_test(paths_are_clear_short_and_end_as_near_as_they_can),
        cmocka_unit_test(short_paths_take_the_right_side_of_buildings),
        cmocka_unit_test(paths_over_costs_are_quick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
