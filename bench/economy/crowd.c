/* Solid movement of mixed sizes beside DetourCrowd: the same map, bodies and goals. */
#include "economy/detour_crowd.h"
#include "harness/bench.h"

#include <lockstep/movement.h>
#include <lockstep/timeline.h>

enum {
    SIDE = 192,
    AGENTS = 1000,
    WARM_TURNS = 60,
    ROUND_TURNS = 30,
    ROUNDS = 25, /* by the last, the streams have crossed and the first have arrived */
    SETTLING_TURNS = 6000
};

enum {
    OURS,
    PORTABLE,
    DETOUR,
    HASTY_DETOUR,
    RUNNERS
};

typedef struct {
    const tile_map *map;
    const crowd_agent *agents;
    ls_simd simd;
    ls_timeline *timeline;
    ls_paths *paths;
    ls_movement *movement;
    detour_crowd *peer;
    double seconds; /* in the movement, so far */
    double rounds[ROUNDS];
} runner;

/* A town of scattered buildings, between two open ends. */
static void draw_map(tile_map *map) {
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            bool built = x > 60 && x < 132 && x % 16 < 4 && (y + x / 16 * 7) % 18 < 4;
            map->tiles[y * SIDE + x] = built ? LS_TILE_WALL : 0;
        }
    }
}

/* They start a tile apart. With `streams`, every other one starts at the far end and comes back. */
static void draw_agents(crowd_agent *agents, bool streams) {
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int32_t i = 0; i < AGENTS; i++) {
        const bool back = streams && i % 2 == 1;
        const int32_t place = streams ? i / 2 : i;
        const int32_t x = 58 - place / 32;
        const uint32_t kind = ls_rng_below(&rng, 50);
        agents[i] = (crowd_agent){
            .from = tile_middle(back ? SIDE - x : x, 80 + place % 32),
            .to = tile_middle(back ? 40 : SIDE - 40, 96),
            .radius = kind == 0 ? LS_FIX_ONE * 9 / 10
                                : ls_rng_between(&rng, LS_FIX_ONE / 4, LS_FIX_ONE * 9 / 20),
            .speed = ls_rng_between(&rng, LS_FIX_ONE / 10, LS_FIX_ONE / 8)};
    }
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    runner *r = ls_world_context(world);
    ls_units_add(world, AGENTS);
    ls_terrain_add(world, SIDE, SIDE);
    r->paths = ls_paths_create(world);
    r->movement = ls_movement_create(world, &(ls_movement_def){.paths = r->paths, .simd = r->simd});
    if (r->movement == NULL) {
        return LS_ERROR_GAME;
    }
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        ls_terrain_fill(world, i % SIDE, i / SIDE, 1, 1, r->map->tiles[i]);
    }
    for (const crowd_agent *agent = r->agents; agent < r->agents + AGENTS; agent++) {
        uint32_t slot = ls_unit_create(world, agent->from);
        ls_body_set(r->movement, slot, &(ls_body){.radius = agent->radius, .speed = agent->speed});
        ls_movement_order(r->movement, &slot, 1,
                          &(ls_order){.kind = LS_ORDER_POINT, .point = agent->to});
    }
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    runner *r = ls_world_context(world);
    double begin = bench_cpu_seconds();
    ls_movement_begin(r->movement, world);
    ls_movement_move(r->movement);
    r->seconds += bench_cpu_seconds() - begin;
}

/* Returns the seconds for one unit and turn. */
static double run_turns(runner *r, int turns) {
    const double begin = bench_cpu_seconds();
    r->seconds = 0;
    for (int turn = 0; turn < turns; turn++) {
        if (r->peer != NULL) {
            detour_crowd_turn(r->peer);
        } else {
            ls_timeline_advance(r->timeline, NULL, 0, NULL);
        }
    }
    return (r->peer != NULL ? bench_cpu_seconds() - begin : r->seconds) / turns / AGENTS;
}

static int count_moving(const runner *r, ls_fix least_part) {
    int moving = 0;
    for (uint32_t slot = 0; slot < AGENTS; slot++) {
        ls_body_status status = ls_body_read(ls_timeline_world(r->timeline), slot);
        moving += ls_vec2_length(status.velocity) > ls_fix_mul(status.body.speed, least_part);
    }
    return moving;
}

/* Plays on until all stand still. */
static void report_settled(bench_run *run, runner *r, const char *name) {
    for (int turn = 0; count_moving(r, 0) > 0; turn += ROUND_TURNS) {
        if (turn > SETTLING_TURNS) {
            bench_fail(run, "The crowd did not settle.");
            return;
        }
        run_turns(r, ROUND_TURNS);
    }
    const ls_vec2 *positions = ls_units_read(ls_timeline_world(r->timeline)).positions;
    double closest = 1;
    for (int a = 0; a < AGENTS; a++) {
        for (int b = 0; b < a; b++) {
            double part = (double)ls_vec2_distance(positions[a], positions[b]) /
                          (r->agents[a].radius + r->agents[b].radius);
            closest = part < closest ? part : closest;
        }
    }
    bench_report(run, (bench_row){closest, "of their radii", BENCH_AT_LEAST, 0.75},
                 "%s, closest pair once settled", name);
}

static bench_spread speedup(const runner *ours, const runner *theirs) {
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        ratios[round] = theirs->rounds[round] / ours->rounds[round];
    }
    return bench_spread_of(ratios, ROUNDS);
}

static void race(bench_run *run, runner *all, const char *name) {
    static const char *const runners[RUNNERS] = {"ours", "ours without SIMD", "DetourCrowd",
                                                 "DetourCrowd at its coarsest"};
    double ours_moving = 0;
    double theirs_moving = 0;
    for (int round = -1; round < ROUNDS; round++) {
        for (runner *r = all; r < all + RUNNERS; r++) {
            r->rounds[round < 0 ? 0 : round] = run_turns(r, round < 0 ? WARM_TURNS : ROUND_TURNS);
        }
        ours_moving += count_moving(&all[OURS], LS_FIX_ONE / 10);
        theirs_moving += detour_crowd_moving(all[DETOUR].peer);
    }
    if (ls_timeline_checksum(all[OURS].timeline) != ls_timeline_checksum(all[PORTABLE].timeline)) {
        bench_fail(run, "SIMD changed the world.");
    }
    bench_report_spread(run, speedup(&all[OURS], &all[DETOUR]),
                        (bench_row){0, "times", BENCH_AT_LEAST, 20},
                        "%s, speed against DetourCrowd", name);
    bench_report_spread(run, speedup(&all[OURS], &all[HASTY_DETOUR]), (bench_row){.unit = "times"},
                        "%s, speed against DetourCrowd at its coarsest", name);
    for (int i = 0; i < RUNNERS; i++) {
        bench_report_spread(run, bench_scaled(bench_spread_of(all[i].rounds, ROUNDS), 1e9),
                            (bench_row){.unit = "ns/unit"}, "%s, %s", name, runners[i]);
    }
    const double to_percent = 100.0 / AGENTS / (ROUNDS + 1);
    bench_report(run, (bench_row){.value = ours_moving * to_percent, .unit = "%"},
                 "%s, on the move in ours", name);
    bench_report(run, (bench_row){.value = theirs_moving * to_percent, .unit = "%"},
                 "%s, on the move in DetourCrowd", name);
    report_settled(run, &all[OURS], name);
}

static void compare(bench_run *run, const tile_map *map, detour *mesh, bool streams) {
    static const ls_game game = {.name = "crowd", .init = init, .step = step};
    crowd_agent agents[AGENTS];
    draw_agents(agents, streams);
    runner all[RUNNERS] = {[PORTABLE] = {.simd = LS_SIMD_PORTABLE}};
    bool sound = true;
    for (int i = 0; i < RUNNERS; i++) {
        runner *r = &all[i];
        r->map = map;
        r->agents = agents;
        if (i < DETOUR) {
            r->timeline = ls_timeline_create(&(ls_timeline_def){.game = &game, .context = r}, NULL);
        } else {
            r->peer = detour_crowd_create(mesh, agents, AGENTS, i == HASTY_DETOUR);
        }
        sound = sound && (r->timeline != NULL || r->peer != NULL);
    }
    if (sound) {
        race(run, all, streams ? "two streams" : "one goal");
    } else {
        bench_fail(run, "A crowd could not be made.");
    }
    for (runner *r = all; r < all + RUNNERS; r++) {
        ls_movement_destroy(r->movement);
        ls_paths_destroy(r->paths);
        ls_timeline_destroy(r->timeline);
        detour_crowd_destroy(r->peer);
    }
}

BENCHMARK(economy_crowd) {
    uint8_t tiles[SIDE * SIDE];
    tile_map map = {SIDE, SIDE, tiles};
    draw_map(&map);
    detour *mesh = detour_build(&map);
    if (mesh == NULL) {
        bench_fail(run, "Recast could not build a mesh.");
        return;
    }
    compare(run, &map, mesh, false);
    compare(run, &map, mesh, true);
    detour_destroy(mesh);
}
