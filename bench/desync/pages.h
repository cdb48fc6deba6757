/* A world of random bytes, in which each turn changes one word in some of the pages. */
#ifndef BENCH_DESYNC_PAGES_H
#define BENCH_DESYNC_PAGES_H

#include "harness/bench.h"
#include "timeline/driver.h"

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

typedef struct page_load {
    size_t size;  /* a power of two, in bytes */
    double share; /* of the pages, on average over the turns */
    bool tracked;
} page_load;

/* `load` must outlast the timeline, and `def` needs no game or context. NULL after reporting a
 * failure. */
ls_timeline *page_world_start(bench_run *run, const page_load *load, ls_timeline_def def);
/* Runs and settles one turn. */
bool page_world_advance(ls_timeline *timeline);

/* The same work on plain memory, for the baselines. */
void page_load_fill(const page_load *load, uint64_t *words);
void page_load_step(const page_load *load, uint64_t *words, int64_t turn);

/* The parts of the benchmark. */
void measure_turn_cost(bench_run *run);
void measure_memory(bench_run *run);
void measure_faults_and_repairs(bench_run *run);

#endif
