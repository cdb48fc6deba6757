/* What a benchmark reports its figures to.
 *
 * Each entry ENTRY of the build's bench_names defines BENCHMARK(ENTRY). An entry such as
 * "desync_network" adds its rows to the benchmark "desync". */
#ifndef BENCH_HARNESS_BENCH_H
#define BENCH_HARNESS_BENCH_H

#include "base/text.h"

typedef struct bench_run bench_run;
struct ls_game;
struct plot;

#define BENCHMARK(entry)                                                                           \
    void entry##_benchmark(bench_run *run);                                                        \
    void entry##_benchmark(bench_run *run)

typedef enum bench_goal {
    BENCH_NO_TARGET,
    BENCH_AT_MOST,
    BENCH_AT_LEAST
} bench_goal;

typedef struct bench_row {
    double value;
    const char *unit;
    bench_goal goal;
    double target;
} bench_row;

/* Adds a row, named by the format. */
void bench_report(bench_run *run, bench_row row, const char *format, ...) LS_PRINTF(3, 4);
/* The benchmark could not run, or computed something wrong: the program will exit with 1. */
void bench_fail(bench_run *run, const char *format, ...) LS_PRINTF(2, 3);

/* The game given with --game, or else the example of this name. NULL after reporting a failure. */
const struct ls_game *bench_game(bench_run *run, const char *example);
/* With --plots FOLDER, writes FOLDER/NAME.svg; see cli/plot.h. */
void bench_plot(bench_run *run, const char *name, const struct plot *chart);

/* Seconds of CPU used by this thread, and seconds on a steady clock. */
double bench_cpu_seconds(void);
double bench_wall_seconds(void);
/* The fewest CPU seconds that one call took. */
double bench_best_of(int repeats, void (*work)(void *context), void *context);

#endif
