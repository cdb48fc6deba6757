#include "harness/bench.h"

#include <math.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_cpu_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double bench_wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double bench_best_of(int repeats, void (*work)(void *context), void *context) {
    double best = INFINITY;
    for (int i = 0; i < repeats; i++) {
        double start = bench_cpu_seconds();
        work(context);
        best = fmin(best, bench_cpu_seconds() - start);
    }
    return best;
}
