/* What saving costs the game's thread, and how loading grows with a match's age and size. */
#include "harness/meter.h"
#include "scratch.h"

#include <lockstep/save.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MIB = 1024 * 1024,
    SMALL_MIB = 16,
    LARGE_MIB = 160,
    SAVES = 7,
    EARLY_TURN = 1000,
    LATE_TURN = 400000
};

/* Half of its bytes are noise, so that it packs about as badly as a busy world does. */
typedef struct unit {
    ls_vec2 position;
    uint32_t seed[2];
    int16_t hp, orders[7];
} unit;

typedef struct patched_unit {
    int32_t hp, armour;
    ls_vec2 position;
    uint32_t seed[2];
    int16_t orders[8];
} patched_unit;

static const ls_field unit_fields[] = {LS_FIELD(unit, position, LS_TYPE_VEC2),
                                       LS_FIELD(unit, seed, LS_TYPE_U32),
                                       LS_FIELD(unit, hp, LS_TYPE_I16),
                                       LS_FIELD(unit, orders, LS_TYPE_I16),
                                       {0}};
static const ls_field patched_fields[] = {
    LS_FIELD(patched_unit, hp, LS_TYPE_I32),        LS_FIELD(patched_unit, armour, LS_TYPE_I32),
    LS_FIELD(patched_unit, position, LS_TYPE_VEC2), LS_FIELD(patched_unit, seed, LS_TYPE_U32),
    LS_FIELD(patched_unit, orders, LS_TYPE_I16),    {0}};
static const ls_region UNITS = {
    .name = "units", .item_size = sizeof(unit), .fields = unit_fields, .tracked = true};
static const ls_region PATCHED_UNITS = {
    .name = "units", .item_size = sizeof(patched_unit), .fields = patched_fields, .tracked = true};

typedef struct trial {
    bench_run *run;
    const char *path;
    size_t mib;
    bool busy; /* every page changes in every turn, and not just one */
    bool patched;
    bench_meter memory;
} trial;

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    const trial *own = ls_world_context(world);
    return ls_world_add(world, own->patched ? &PATCHED_UNITS : &UNITS,
                        own->mib * MIB / sizeof(unit));
}

static void step(ls_world *world, const ls_turn *turn) {
    const trial *own = ls_world_context(world);
    size_t count = ls_world_count(world, &UNITS);
    ls_rng *rng = ls_world_rng(world);
    size_t first = own->busy || turn->number == 0 ? 0 : ls_rng_below(rng, (uint32_t)count);
    count = own->busy || turn->number == 0 ? count : 1;
    unit *units = ls_world_edit_items(world, &UNITS, first, count);
    for (size_t i = 0; i < count; i++) {
        if (turn->number == 0) {
            uint64_t noise[] = {ls_rng_next(rng), ls_rng_next(rng)};
            memcpy(&units[i], noise, sizeof noise);
            units[i].hp = 100;
        }
        units[i].position.x ^= (ls_fix)turn->number;
    }
}

static const ls_game GAME = {.name = "saves", .version = 1, .init = init, .step = step};
static const ls_game PATCHED_GAME = {
    .name = "saves", .version = 2, .init = init, .step = step, .oldest_save_version = 1};

static ls_timeline_def def_of(trial *own) {
    return (ls_timeline_def){.game = own->patched ? &PATCHED_GAME : &GAME,
                             .context = own,
                             .allocator = bench_metered(&own->memory)};
}

static void run_to(ls_timeline *timeline, int64_t turns) {
    while (ls_timeline_turns(timeline) < turns &&
           ls_timeline_advance(timeline, NULL, 0, NULL) == LS_OK) {
    }
}

static ls_timeline *start(trial *own, int64_t turns) {
    ls_error error;
    ls_timeline_def def = def_of(own);
    ls_timeline *timeline = ls_timeline_create(&def, &error);
    if (timeline == NULL) {
        bench_fail(own->run, "%s", error.text);
        return NULL;
    }
    run_to(timeline, turns);
    return timeline;
}

/* In seconds: the CPU of the game's thread in the writer's calls and in turns, and the clock. */
typedef struct cost {
    double calls, turns, until_report;
    int64_t turn_count;
} cost;

static void sleep_until(double wall_seconds) {
    double left = wall_seconds - bench_wall_seconds();
    if (left > 0) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(left * 1e9)}, NULL);
    }
}

/* With a new writer, so that starting its thread is counted. The game goes on meanwhile, at 60
 * turns a second, if it is busy. */
static cost save(trial *own, ls_timeline *timeline) {
    cost spent = {.calls = -bench_cpu_seconds()};
    double begun = bench_wall_seconds();
    ls_save_report report = {0};
    ls_save_writer *writer = ls_save_writer_create(timeline, NULL, &report.error);
    if (writer != NULL && ls_save_writer_begin(writer, own->path, NULL, &report.error) == LS_OK) {
        if (!own->busy) {
            ls_save_writer_wait(writer);
        }
        while (!ls_save_writer_poll(writer, &report)) {
            spent.turns -= bench_cpu_seconds();
            ls_timeline_advance(timeline, NULL, 0, NULL);
            spent.turns += bench_cpu_seconds();
            sleep_until(begun + (double)++spent.turn_count / LS_DEFAULT_TURN_RATE);
        }
    }
    spent.until_report = bench_wall_seconds() - begun;
    ls_save_writer_destroy(writer);
    spent.calls += bench_cpu_seconds() - spent.turns;
    if (report.error.code != LS_OK) {
        bench_fail(own->run, "%s", report.error.text);
    }
    return spent;
}

static void load(void *context) {
    trial *own = context;
    ls_error error;
    ls_timeline_def def = def_of(own);
    ls_save_file *file = ls_save_file_open(
        &(ls_save_file_def){.path = own->path, .allocator = def.allocator}, &error);
    ls_timeline *timeline = file != NULL ? ls_save_file_load(file, &def, &error) : NULL;
    if (timeline == NULL) {
        bench_fail(own->run, "%s", error.text);
    }
    ls_timeline_destroy(timeline);
    ls_save_file_close(file);
}

static void read_label(void *context) {
    const trial *own = context;
    ls_save_file_close(ls_save_file_open(&(ls_save_file_def){.path = own->path}, NULL));
}

static void run_one_turn(void *timeline) {
    ls_timeline_advance(timeline, NULL, 0, NULL);
}

/* While a save is pinned, a busy world needs fresh pages, and the first touch of those is the
 * turns' own cost. So each round starts a timeline that has never been saved. */
static void measure_busy_saving(trial own) {
    const double turn_ms = 1e3 / LS_DEFAULT_TURN_RATE;
    double calls[SAVES], added[2][SAVES], usual[SAVES];
    own.busy = true;
    for (int i = 0; i < SAVES; i++) {
        ls_timeline *timeline = start(&own, 12);
        if (timeline == NULL) {
            return;
        }
        usual[i] = bench_time(9, (bench_work){run_one_turn, timeline}).median;
        for (int later = 0; later < 2; later++) {
            cost spent = save(&own, timeline);
            calls[i] = later ? calls[i] : spent.calls;
            added[later][i] = spent.calls + spent.turns - (double)spent.turn_count * usual[i];
        }
        ls_timeline_destroy(timeline);
    }
    bench_report_spread(own.run, bench_scaled(bench_spread_of(usual, SAVES), 1e3),
                        (bench_row){.unit = "ms"}, "16 MiB, all changing: a turn without a save");
    bench_report_spread(own.run, bench_scaled(bench_spread_of(calls, SAVES), 1e3),
                        (bench_row){0, "ms", BENCH_AT_MOST, turn_ms},
                        "16 MiB, all changing: the game's thread in a save's calls");
    for (int later = 0; later < 2; later++) {
        bench_report_spread(own.run, bench_scaled(bench_spread_of(added[later], SAVES), 1e3),
                            (bench_row){0, "ms", BENCH_AT_MOST, turn_ms},
                            "16 MiB, all changing: with slower turns, %s save",
                            later ? "a later" : "the first");
    }
}

typedef struct figures {
    bench_spread calls, writing, loading;
    double memory;
} figures;

static figures measure_size(trial own, int rounds) {
    double calls[SAVES], writing[SAVES];
    ls_timeline *timeline = start(&own, EARLY_TURN);
    int made = 0;
    for (; timeline != NULL && made < rounds; made++) {
        cost spent = save(&own, timeline);
        calls[made] = spent.calls;
        writing[made] = spent.until_report;
    }
    ls_timeline_destroy(timeline);
    figures found = {.calls = bench_spread_of(calls, (size_t)made),
                     .writing = bench_spread_of(writing, (size_t)made)};
    own.memory.peak = 0;
    found.loading = bench_time(rounds, (bench_work){load, &own});
    found.memory = (double)own.memory.peak;
    const bench_row ms = {.unit = "ms"};
    bench_report_spread(own.run, bench_scaled(found.calls, 1e3), ms,
                        "%zu MiB: the game's thread in a save's calls", own.mib);
    bench_report_spread(own.run, bench_scaled(found.writing, 1e3), ms,
                        "%zu MiB: until the save is on the disk, by the clock", own.mib);
    bench_report(own.run, (bench_row){.value = file_size(own.path) / 1e6, .unit = "MB"},
                 "%zu MiB: the file", own.mib);
    bench_report_spread(own.run,
                        bench_scaled(bench_time(SAVES, (bench_work){read_label, &own}), 1e3), ms,
                        "%zu MiB: reading the label", own.mib);
    bench_report_spread(own.run, bench_scaled(found.loading, 1e3), ms, "%zu MiB: loading", own.mib);
    bench_report(own.run, (bench_row){.value = found.memory / MIB, .unit = "MiB"},
                 "%zu MiB: the most memory while loading", own.mib);
    own.patched = true;
    bench_report_spread(own.run, bench_scaled(bench_time(rounds, (bench_work){load, &own}), 1e3),
                        ms, "%zu MiB: loading after a patch that moves every field", own.mib);
    return found;
}

static void measure_growth(trial own) {
    figures small = measure_size(own, SAVES);
    own.mib = LARGE_MIB;
    figures large = measure_size(own, 3);
    /* Linear growth gives 10. The margin is for caches, which only the small world fits. */
    const bench_row linear = {large.memory / small.memory, "times", BENCH_AT_MOST, 15};
    bench_report_spread(own.run, bench_quotient(large.calls, small.calls), linear,
                        "ten times the size: the game's thread");
    bench_report_spread(own.run, bench_quotient(large.writing, small.writing), linear,
                        "ten times the size: writing");
    bench_report_spread(own.run, bench_quotient(large.loading, small.loading), linear,
                        "ten times the size: loading");
    bench_report(own.run, linear, "ten times the size: memory");
}

static void measure_age(trial early, const char *second_path) {
    trial late = early;
    late.path = second_path;
    ls_timeline *timeline = start(&early, EARLY_TURN);
    if (timeline == NULL) {
        return;
    }
    save(&early, timeline);
    run_to(timeline, LATE_TURN);
    save(&late, timeline);
    ls_timeline_destroy(timeline);
    bench_comparison loads =
        bench_compare(11, (bench_work){load, &early}, (bench_work){load, &late});
    bench_report_spread(early.run, loads.speedup, (bench_row){0, "times", BENCH_AT_MOST, 1.1},
                        "16 MiB: loading turn 400,000 against turn 1,000");
}

BENCHMARK(saves) {
    scratch folder;
    if (scratch_open(run, &folder)) {
        trial own = {.run = run, .path = folder.replay, .mib = SMALL_MIB};
        measure_busy_saving(own);
        measure_age(own, folder.dump);
        measure_growth(own);
        scratch_close(&folder);
    }
}
