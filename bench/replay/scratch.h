/* A temporary folder with room for one replay, one dump and a note of peak memory. */
#ifndef BENCH_REPLAY_SCRATCH_H
#define BENCH_REPLAY_SCRATCH_H

#include "harness/bench.h"

typedef struct scratch {
    char folder[1024], replay[1040], dump[1040], peak[1040];
} scratch;

/* False after reporting a failure. */
bool scratch_open(bench_run *run, scratch *files);
void scratch_close(const scratch *files);

/* In bytes; NAN if there is no such file. */
double file_size(const char *path);

#endif
