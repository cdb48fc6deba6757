/* One run of the benchmark program. */
#ifndef BENCH_HARNESS_RUN_H
#define BENCH_HARNESS_RUN_H

#include "base/bytes.h"
#include "harness/bench.h"

#include <stdio.h>

typedef struct bench_result {
    char name[192];
    char unit[32];
    double value, target;
    double low, high; /* NaN for a figure without a spread */
    bool met;
    bool is_detail;
} bench_result;

struct bench_run {
    FILE *table;
    FILE *progress;          /* may be NULL */
    bool on_terminal;        /* that is */
    const char *game;        /* may be NULL */
    const char *map;         /* may be NULL */
    const char *plot_folder; /* may be NULL */
    ls_buffer results;       /* of bench_result */
    size_t targets, missed;
    bool failed;
    char failure[2 * LS_TEXT_SIZE]; /* the first */
    char shown[64];                 /* the progress that was shown last */
};

/* Takes the progress off a terminal, before anything else is printed there. */
void bench_end_progress(bench_run *run);
void bench_write_json(const bench_run *run, FILE *file);
/* Ends the table with the targets met, and then the JSON. */
void bench_finish(bench_run *run, bool as_json);

#endif
