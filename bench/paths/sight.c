/* What it costs to have walls and high ground block sight. */
#include "harness/bench.h"

#include "paths/made_maps.h"

#include <lockstep/timeline.h>

#include <stdlib.h>

enum {
    SIDE = 512,
    CELL_TILES = 2,
    RANGE = 5, /* cells */
    TEAMS = 8,
    VIEWERS = 10000,
    ROUNDS = 9
};

typedef struct {
    tile_map map;
    ls_world *world;
    bench_comparison times;
    ls_vec2 positions[VIEWERS];
    uint8_t teams[VIEWERS], ranges[VIEWERS];
} watch;

static void look_blocked(void *context) {
    watch *all = context;
    ls_vision_update_blocked(all->world, all->positions, all->teams, all->ranges, NULL, VIEWERS);
}

static void look_freely(void *context) {
    watch *all = context;
    ls_vision_update(all->world, all->positions, all->teams, all->ranges, VIEWERS);
}

/* The viewers are scattered, so that hardly any can reuse another's view. */
static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    watch *all = ls_world_context(world);
    all->world = world;
    ls_terrain_add(world, SIDE, SIDE);
    ls_heights_add(world);
    ls_vision_add(world, SIDE, SIDE, CELL_TILES, TEAMS);
    ls_heights_fill(world, (ls_rect){SIDE / 4, SIDE / 4, SIDE / 2, SIDE / 2}, 1);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        ls_terrain_fill(world, i % SIDE, i / SIDE, 1, 1, all->map.tiles[i]);
    }
    for (int32_t i = 0; i < VIEWERS; i++) {
        all->positions[i].x = ls_rng_between(ls_world_rng(world), 0, SIDE * LS_FIX_ONE - 1);
        all->positions[i].y = ls_rng_between(ls_world_rng(world), 0, SIDE * LS_FIX_ONE - 1);
        all->teams[i] = (uint8_t)(i % TEAMS);
        all->ranges[i] = RANGE;
    }
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    watch *all = ls_world_context(world);
    all->times =
        bench_compare(ROUNDS, (bench_work){look_blocked, all}, (bench_work){look_freely, all});
}

static void measure(bench_run *run, watch *all) {
    const ls_game game = {.name = "sight", .init = init, .step = step};
    ls_error error;
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &game, .context = all}, &error);
    if (timeline == NULL || ls_timeline_advance(timeline, NULL, 0, &error) != LS_OK) {
        bench_fail(run, "%s", error.text);
    } else {
        bench_report_spread(run, bench_scaled(all->times.ours, 1e9 / VIEWERS),
                            (bench_row){.unit = "ns"}, "towns: a viewer whose sight is blocked");
        bench_report_spread(run, bench_scaled(all->times.theirs, 1e9 / VIEWERS),
                            (bench_row){.unit = "ns"}, "towns: a viewer whose sight is not");
    }
    ls_timeline_destroy(timeline);
}

BENCHMARK(paths_sight) {
    if (bench_map(run) != NULL) {
        return;
    }
    tile_map map = make_map(MAP_TOWNS, SIDE);
    watch *all = calloc(1, sizeof *all);
    if (all == NULL || map.tiles == NULL) {
        bench_fail(run, "Out of memory.");
    } else {
        all->map = map;
        measure(run, all);
    }
    free(all);
    free(map.tiles);
}
