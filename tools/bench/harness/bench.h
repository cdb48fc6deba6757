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

/* The median of some samples, and the quartiles between which half of them lie. */
typedef struct bench_spread {
    double median, low, high;
} bench_spread;

/* Adds a row, named by the format. */
void bench_report(bench_run *run, bench_row row, const char *format, ...) LS_PRINTF(3, 4);
/* The same for a noisy figure, whose median replaces `row.value`. A target that lies within the
 * spread is marked, since another run could judge it the other way. */
void bench_report_spread(bench_run *run, bench_spread figure, bench_row row, const char *format,
                         ...) LS_PRINTF(4, 5);
/* Adds a row that only the JSON has, since it is shown in another way. */
void bench_report_detail(bench_run *run, double value, const char *unit, const char *format, ...)
    LS_PRINTF(4, 5);
/* Shows how far a part has come, from 0 to 1, if the program wants that. */
void bench_progress(bench_run *run, const char *what, double share);
/* The benchmark could not run, or computed something wrong: the program will exit with 1. */
void bench_fail(bench_run *run, const char *format, ...) LS_PRINTF(2, 3);

/* The game given with --game, or else the example of this name. NULL after reporting a failure. */
const struct ls_game *bench_game(bench_run *run, const char *example);
/* The file given with --map, or NULL. */
const char *bench_map(const bench_run *run);
/* With --plots FOLDER, writes FOLDER/NAME.svg; see cli/plot.h. */
void bench_plot(bench_run *run, const char *name, const struct plot *chart);

/* Seconds of CPU used by this thread, and seconds on a steady clock. */
double bench_cpu_seconds(void);
double bench_wall_seconds(void);

/* Sorts the samples. With none, every member is NaN. */
bench_spread bench_spread_of(double *samples, size_t count);
/* The figure times a positive `factor`, and `amount` divided by the figure. */
bench_spread bench_scaled(bench_spread figure, double factor);
bench_spread bench_rate(double amount, bench_spread figure);
/* For figures that were not taken in pairs. Its spread is the widest that theirs allow. */
bench_spread bench_quotient(bench_spread above, bench_spread below);

enum {
    BENCH_MAX_ROUNDS = 101
};

typedef struct bench_work {
    void (*run)(void *context);
    void *context;
} bench_work;

typedef struct bench_comparison {
    bench_spread ours, theirs; /* CPU seconds of one call */
    bench_spread speedup;      /* theirs divided by ours, round by round */
} bench_comparison;

/* The CPU seconds of one call. */
double bench_time_once(bench_work work);
/* The same over several rounds, after one call that warms the caches. */
bench_spread bench_time(int rounds, bench_work work);
/* Alternates between the two, so that a busy spell slows both. Each timed call follows an untimed
 * one of the same work. */
bench_comparison bench_compare(int rounds, bench_work ours, bench_work theirs);

#endif
