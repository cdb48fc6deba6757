/* An allocator that counts the bytes that it holds. For one thread at a time. */
#ifndef BENCH_HARNESS_METER_H
#define BENCH_HARNESS_METER_H

#include <lockstep/base.h>

#include <stdlib.h>

/* Starts as zero. */
typedef struct bench_meter {
    size_t live;
    size_t peak;
} bench_meter;

static inline void *bench_meter_allocate(void *context, size_t size) {
    bench_meter *meter = context;
    meter->live += size;
    meter->peak = meter->live > meter->peak ? meter->live : meter->peak;
    return malloc(size);
}

static inline void bench_meter_release(void *context, void *memory, size_t size) {
    ((bench_meter *)context)->live -= size;
    free(memory);
}

static inline ls_allocator bench_metered(bench_meter *meter) {
    return (ls_allocator){bench_meter_allocate, bench_meter_release, meter, NULL};
}

#endif
