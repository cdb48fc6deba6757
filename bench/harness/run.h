/* One run of the benchmark program. */
#ifndef BENCH_HARNESS_RUN_H
#define BENCH_HARNESS_RUN_H

#include "base/bytes.h"
#include "harness/bench.h"

#include <stdio.h>

struct bench_run {
    FILE *table;
    const char *game;        /* may be NULL */
    const char *map;         /* may be NULL */
    const char *plot_folder; /* may be NULL */
    ls_buffer results;
    size_t targets, missed;
    bool failed;
};

void bench_write_json(const bench_run *run, FILE *file);

#endif
