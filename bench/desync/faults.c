/* Flipped bits and repairs, in games that are made for it and in a real one. */
#include "desync/pages.h"

#include "bench/desync.h"

#include <math.h>

enum {
    GAME_SECONDS = 8, /* a real game gets as many faults as fit */
    TIMED_REPAIRS = 7,
    UNIT_COUNT = 4000,
    CELL_COUNT = 16384
};

typedef struct unit {
    ls_vec2 position;
    int32_t hp;
    ls_angle facing;
    uint8_t ammo[2];
} unit;

static const ls_field unit_fields[] = {
    LS_FIELD(unit, position, LS_TYPE_VEC2),
    LS_FIELD(unit, hp, LS_TYPE_I32),
    LS_FIELD(unit, facing, LS_TYPE_ANGLE),
    LS_FIELD(unit, ammo, LS_TYPE_U8),
    {0},
};
static const ls_field cell_fields[] = {LS_VALUE_FIELD(LS_TYPE_U16), {0}};
static const ls_region UNITS = {.name = "units", .item_size = sizeof(unit), .fields = unit_fields};
static const ls_region CELLS = {
    .name = "cells", .item_size = sizeof(uint16_t), .fields = cell_fields, .tracked = true};

static ls_result sample_init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_result result = ls_world_add(world, &UNITS, UNIT_COUNT);
    return result == LS_OK ? ls_world_add(world, &CELLS, CELL_COUNT) : result;
}

static void sample_step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    ls_rng *rng = ls_world_rng(world);
    unit *moved = (unit *)ls_world_edit(world, &UNITS) + ls_rng_below(rng, UNIT_COUNT);
    moved->position.x = ls_fix_add(moved->position.x, (ls_fix)ls_rng_below(rng, LS_FIX_ONE));
    ++*(uint16_t *)ls_world_edit_items(world, &CELLS, ls_rng_below(rng, CELL_COUNT), 1);
}

static const ls_game sample = {.name = "sample", .init = sample_init, .step = sample_step};

static bool repair_random_bytes(bench_run *run, size_t *bytes, double *seconds) {
    page_load load = {.size = 16 * MIB, .share = 0.01};
    ls_timeline *good = page_world_start(run, &load, (ls_timeline_def){0});
    ls_timeline *bad = page_world_start(run, &load, (ls_timeline_def){0});
    ls_error error = {.text = "A turn did not run."};
    ls_corruption fault = {.turn = 3, .place = "words[1234567]", .sticky = true};
    bool going = good != NULL && bad != NULL && ls_timeline_corrupt(bad, &fault, &error) == LS_OK;
    for (int turn = 0; going && turn <= fault.turn; turn++) {
        going = page_world_advance(good) && page_world_advance(bad);
    }
    *bytes = 0;
    double start = bench_cpu_seconds();
    going = going && repair_by_page(good, bad, bytes, &error);
    *seconds = bench_cpu_seconds() - start;
    if (!going) {
        bench_fail(run, "%s", error.text);
    }
    ls_timeline_destroy(good);
    ls_timeline_destroy(bad);
    return going;
}

static void measure_random_repair(bench_run *run) {
    size_t bytes = 0;
    double seconds[TIMED_REPAIRS];
    for (int i = 0; i < TIMED_REPAIRS; i++) {
        if (!repair_random_bytes(run, &bytes, &seconds[i])) {
            return;
        }
    }
    bench_report(run, (bench_row){(double)bytes / 1000, "kB", BENCH_AT_MOST, 32},
                 "one bad field in 16 MiB of random bytes: repair messages");
    bench_report_spread(run, bench_scaled(bench_spread_of(seconds, TIMED_REPAIRS), 1000),
                        (bench_row){.unit = "ms"}, "the same: CPU time of both peers");
}

void measure_faults_and_repairs(bench_run *run) {
    const ls_setup setup = {.seed = 1, .players = 2, .turns = 3000};
    const ls_game *game = bench_game(run, "skirmish");
    measure_faults(run, &sample, &setup, INFINITY);
    measure_random_repair(run);
    if (game != NULL) {
        measure_faults(run, game, &setup, GAME_SECONDS);
        measure_repair_bytes(run, game, &setup);
    }
}
