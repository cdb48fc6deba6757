/* Grid, separation and movement alone, on each path. */
#include "harness/bench.h"

#include <lockstep/rts.h>
#include <lockstep/timeline.h>

enum {
    ROUTES = 4,
    WARM_TURNS = 10,
    TIMED_TURNS = 8,
    ROUNDS = 15
};

typedef struct {
    uint32_t units;
    ls_simd simd;
    bool piled; /* everyone is put back on one point before each turn */
    ls_timeline *timeline;
    ls_crowd *crowd;
    double seconds;         /* in the crowd, so far */
    double samples[ROUNDS]; /* for one unit and turn */
} march;

/* A square of three units to the tile, with slots in no order, as after a long game. Each unit
 * makes for one of four corners, so streams cross everywhere. */
static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    march *m = ls_world_context(world);
    int32_t side = ls_wide_sqrt((ls_wide){m->units / 3});
    int32_t size = side * 5 / 3;
    ls_units_add(world, m->units);
    ls_terrain_add(world, size, size);
    ls_routes_add(world, ROUTES);
    m->crowd = ls_crowd_create(world, &(ls_crowd_def){.simd = m->simd});
    if (m->crowd == NULL) {
        return LS_ERROR_MEMORY;
    }
    for (uint32_t route = 0; route < ROUTES; route++) {
        ls_route_request(world, route,
                         (ls_vec2){route & 1 ? LS_FIX_MAX : 0, route & 2 ? LS_FIX_MAX : 0});
    }
    ls_routes_work(world, UINT32_MAX);
    ls_rng *rng = ls_world_rng(world);
    for (uint32_t i = 0; i < m->units; i++) {
        ls_vec2 at;
        at.x = ls_fix_from_int(side / 3) + ls_rng_between(rng, 0, ls_fix_from_int(side));
        at.y = ls_fix_from_int(side / 3) + ls_rng_between(rng, 0, ls_fix_from_int(side));
        uint32_t slot = ls_unit_create(world, at);
        ls_crowd_enter(m->crowd, slot, LS_FIX_ONE / 12);
        ls_crowd_follow(m->crowd, slot, ls_rng_below(rng, ROUTES));
    }
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    march *m = ls_world_context(world);
    ls_vec2 *positions = ls_units_edit_positions(world);
    ls_fix middle = ls_fix_from_int(ls_terrain_read(world).width / 2) + LS_FIX_ONE / 4;
    for (uint32_t slot = 0; m->piled && slot < m->units; slot++) {
        positions[slot] = (ls_vec2){middle, middle};
    }
    double start = bench_cpu_seconds();
    ls_crowd_begin(m->crowd, world);
    ls_crowd_move(m->crowd);
    m->seconds += bench_cpu_seconds() - start;
}

static double time_turns(march *m, int turns) {
    m->seconds = 0;
    for (int turn = 0; turn < turns; turn++) {
        ls_timeline_advance(m->timeline, NULL, 0, NULL);
    }
    return m->seconds / turns / m->units;
}

enum {
    REFERENCE,
    PORTABLE,
    BEST,
    SMALL,
    PILED,
    SMALL_PILED,
    MARCHES
};

/* Round by round, since the marches take turns and so share any busy spell. */
static bench_spread ratio(const march *above, const march *below) {
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        ratios[round] = above->samples[round] / below->samples[round];
    }
    return bench_spread_of(ratios, ROUNDS);
}

static void report(bench_run *run, const march *all) {
    const char *names[MARCHES] = {"100,000, reference",  "100,000, portable", "100,000", "10,000",
                                  "100,000 on one spot", "10,000 on one spot"};
    for (int i = 0; i < MARCHES; i++) {
        march sorted = all[i];
        bench_report_spread(run, bench_scaled(bench_spread_of(sorted.samples, ROUNDS), 1e9),
                            (bench_row){.unit = "ns/unit"}, "crowd of %s", names[i]);
    }
    bench_report_spread(run, ratio(&all[REFERENCE], &all[BEST]),
                        (bench_row){0, "times", BENCH_AT_LEAST, 3},
                        "crowd, speed against the reference");
    bench_report_spread(run, ratio(&all[BEST], &all[SMALL]),
                        (bench_row){0, "times", BENCH_AT_MOST, 1.5},
                        "crowd, cost per unit from 10,000 to 100,000");
    bench_report_spread(run, ratio(&all[PILED], &all[SMALL_PILED]),
                        (bench_row){0, "times", BENCH_AT_MOST, 3}, "crowd, the same on one spot");
    uint64_t expected = ls_timeline_checksum(all[REFERENCE].timeline);
    if (ls_timeline_checksum(all[PORTABLE].timeline) != expected ||
        ls_timeline_checksum(all[BEST].timeline) != expected) {
        bench_fail(run, "The paths did not compute the same world.");
    }
}

BENCHMARK(rts_crowd) {
    static const ls_game game = {.name = "march", .init = init, .step = step};
    march all[MARCHES] = {[REFERENCE] = {.units = 100000, .simd = LS_SIMD_REFERENCE},
                          [PORTABLE] = {.units = 100000, .simd = LS_SIMD_PORTABLE},
                          [BEST] = {.units = 100000},
                          [SMALL] = {.units = 10000},
                          [PILED] = {.units = 100000, .piled = true},
                          [SMALL_PILED] = {.units = 10000, .piled = true}};
    ls_error error;
    int made = 0;
    for (; made < MARCHES; made++) {
        ls_timeline_def def = {.game = &game, .context = &all[made]};
        all[made].timeline = ls_timeline_create(&def, &error);
        if (all[made].timeline == NULL) {
            bench_fail(run, "%s", error.text);
            break;
        }
        time_turns(&all[made], WARM_TURNS);
    }
    if (made == MARCHES) {
        for (int turn = 0; turn < ROUNDS * MARCHES; turn++) {
            march *m = &all[turn % MARCHES];
            time_turns(m, 1); /* the others have had the caches */
            m->samples[turn / MARCHES] = time_turns(m, TIMED_TURNS);
        }
        report(run, all);
    }
    for (int i = 0; i < MARCHES; i++) {
        ls_crowd_destroy(all[i].crowd);
        ls_timeline_destroy(all[i].timeline);
    }
}
