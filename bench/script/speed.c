/* Three programs, in Mana and in Lua. The two take turns, so that both meet the same machine. */
#include "harness/bench.h"
#include "lua.h"
#include "script/stage.h"

#include <math.h>
#include <stdlib.h>

#include "actors.lua.h"
#include "actors.mn.h"
#include "fib.lua.h"
#include "fib.mn.h"
#include "loop.lua.h"
#include "loop.mn.h"

#define REPEATS 11
#define BYTES(array)                                                                               \
    { (array), sizeof(array) }

typedef struct program {
    const char *name;
    ls_bytes mana, lua;
    int32_t extra_workers;
    long answer;
} program;

typedef struct trial {
    const program *program;
    bool tick_is_turn;
    long printed;
} trial;

static void on_print(void *context, ls_world *world, const char *text, size_t size) {
    (void)world;
    char number[32];
    ls_text_format(number, sizeof number, "%.*s", (int)size, text);
    ((trial *)context)->printed = strtol(number, NULL, 10);
}

static void play(script_stage *stage, ls_world *world) {
    const trial *attempt = stage->context;
    for (int32_t i = 0; ls_world_turns(world) == 0 && i < attempt->program->extra_workers; i++) {
        ls_script_spawn(stage->script, world, "Worker", NULL);
    }
    do {
        stage->result = ls_script_tick(stage->script, world, stage->step);
    } while (stage->result == LS_OK && !attempt->tick_is_turn);
}

/* With every limit at its default. NAN if the answer is wrong. */
static double time_mana(const program *which, bool tick_is_turn) {
    trial attempt = {.program = which, .tick_is_turn = tick_is_turn};
    ls_script_def def = {
        .max_created = which->extra_workers, .context = &attempt, .print = on_print};
    ls_script_source source = {
        .path = which->name, .text = which->mana.data, .size = which->mana.size};
    script_stage stage = {.script = ls_script_create_from_source(&def, &source, NULL),
                          .step = LS_SCRIPT_SECOND / 60,
                          .direct = play,
                          .context = &attempt};
    double start = bench_cpu_seconds();
    ls_timeline *timeline = stage.script == NULL ? NULL : script_stage_open(&stage, 0, NULL);
    for (bool going = timeline != NULL; going && stage.result == LS_OK;) {
        going = ls_timeline_advance(timeline, NULL, 0, NULL) == LS_OK;
    }
    double seconds = bench_cpu_seconds() - start;
    ls_timeline_destroy(timeline);
    ls_script_destroy(stage.script);
    return attempt.printed == which->answer ? seconds : NAN;
}

static bench_spread milliseconds(double seconds[REPEATS]) {
    return bench_scaled(bench_spread_of(seconds, REPEATS), 1e3);
}

static void compare(bench_run *run, const program *which) {
    double lua[REPEATS], mana[REPEATS], in_turns[REPEATS], speedups[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        long printed = 0;
        if (!run_lua(which->lua, &printed, &lua[i]) || printed != which->answer) {
            bench_fail(run, "Lua 5.4 is not installed, or gave no right answer to %s.",
                       which->name);
            return;
        }
        mana[i] = time_mana(which, false);
        in_turns[i] = time_mana(which, true);
        if (isnan(mana[i]) || isnan(in_turns[i])) {
            bench_fail(run, "Mana gave no right answer to %s.", which->name);
            return;
        }
        speedups[i] = lua[i] / mana[i];
    }
    const bench_row time = {.unit = "ms"};
    bench_report_spread(run, milliseconds(lua), time, "%s: Lua 5.4", which->name);
    bench_report_spread(run, milliseconds(mana), time, "%s: Mana", which->name);
    bench_report_spread(run, bench_spread_of(speedups, REPEATS),
                        (bench_row){0, "x Lua", BENCH_AT_LEAST, 1}, "%s: Mana's speed",
                        which->name);
    bench_report_spread(run, milliseconds(in_turns), time,
                        "%s: Mana, checksummed and kept every tick", which->name);
}

BENCHMARK(script) {
    const program programs[] = {
        {"fib", BYTES(fib_mn), BYTES(fib_lua), 0, 2178309},
        {"loop", BYTES(loop_mn), BYTES(loop_lua), 0, 8520480},
        {"actors", BYTES(actors_mn), BYTES(actors_lua), 999, 1000000},
    };
    for (size_t i = 0; i < sizeof programs / sizeof programs[0]; i++) {
        compare(run, &programs[i]);
    }
}
