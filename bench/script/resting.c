/* What actors cost while they do nothing. */
#include "harness/bench.h"
#include "script/stage.h"
#include "world/state.h"

#include <string.h>

#define ACTORS 10000
#define TURNS 2000
#define REPEATS 21

static const char SOURCE[] = "native void delay(float seconds);"
                             "phantom Idler { int mMood; action poke() { mMood++; } }"
                             "phantom Sleeper { action main() { delay(30000.0); } }";

typedef struct crowd {
    script_stage stage;
    ls_timeline *timeline;
    size_t dirty_pages;
} crowd;

static size_t count_dirty_pages(const ls_world *world, const char *region) {
    const ls_store *store = ls_world_find(world, region);
    size_t dirty = 0;
    for (size_t page = 0; page < store->page_count; page++) {
        dirty += store->declared[page / 64] >> page % 64 & 1;
    }
    return dirty;
}

static void gather(script_stage *stage, ls_world *world) {
    for (int i = 0; i < ACTORS; i++) {
        ls_script_spawn(stage->script, world, i % 2 == 0 ? "Idler" : "Sleeper", NULL);
    }
    stage->result = ls_script_tick(stage->script, world, stage->step);
}

static void tick_many(script_stage *stage, ls_world *world) {
    for (int i = 0; i < TURNS; i++) {
        stage->result = ls_script_tick(stage->script, world, stage->step);
    }
    ((crowd *)stage->context)->dirty_pages +=
        count_dirty_pages(world, "script.actors") + count_dirty_pages(world, "script.schedule");
}

static void one_turn(void *context) {
    ls_timeline_advance(((crowd *)context)->timeline, NULL, 0, NULL);
}

static void many_turns(void *context) {
    for (int i = 0; i < TURNS; i++) {
        one_turn(context);
    }
}

static void measure(bench_run *run, crowd *all) {
    const ls_world *world = ls_timeline_world(all->timeline);
    one_turn(all);
    all->stage.direct = tick_many;
    bench_spread ticks = bench_time(REPEATS, (bench_work){one_turn, all});
    all->stage.direct = NULL;
    bench_spread turns = bench_time(REPEATS, (bench_work){many_turns, all});
    if (ls_script_actor_count(all->stage.script, world) != ACTORS || all->stage.result != LS_OK) {
        bench_fail(run, "The actors are not all there and at rest.");
        return;
    }
    size_t size = ls_world_find(world, "script.actors")->region.item_size +
                  ls_world_find(world, "script.schedule")->region.item_size / 64;
    bench_report(run, (bench_row){(double)size, "bytes", BENCH_AT_MOST, 1024}, "one actor");
    bench_report(run, (bench_row){(double)all->dirty_pages, "pages", BENCH_AT_MOST, 0},
                 "10,000 resting actors: dirtied, beside the clock");
    bench_report_spread(run, bench_scaled(ticks, 1e6 / TURNS), (bench_row){.unit = "us"},
                        "10,000 resting actors: a tick");
    bench_report_spread(run, bench_scaled(turns, 1e6 / TURNS), (bench_row){.unit = "us"},
                        "10,000 resting actors: a whole turn");
}

BENCHMARK(script_resting) {
    ls_error error;
    ls_script_source source = {.path = "resting.mn", .text = SOURCE, .size = strlen(SOURCE)};
    crowd all = {.stage = {.step = LS_SCRIPT_SECOND / 60, .direct = gather, .context = &all}};
    all.stage.script =
        ls_script_create_from_source(&(ls_script_def){.max_created = ACTORS}, &source, &error);
    all.timeline = all.stage.script == NULL ? NULL : script_stage_open(&all.stage, 0, &error);
    if (all.timeline == NULL) {
        bench_fail(run, "%s", error.text);
    } else {
        measure(run, &all);
    }
    ls_timeline_destroy(all.timeline);
    ls_script_destroy(all.stage.script);
}
