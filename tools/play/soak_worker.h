/* One seed in a process of its own, so that a game that crashes or hangs fails only that seed, and
 * a game's globals do not carry over from one seed to the next. */
#ifndef PLAY_SOAK_WORKER_H
#define PLAY_SOAK_WORKER_H

#include "base/bytes.h"

#include <lockstep/soak.h>

#include <sys/types.h>

typedef struct soak_traced_fault {
    ls_soak_fault fault;
    char text[128];
} soak_traced_fault;

/* A desync or a repair, as the peer that went wrong told it. */
typedef struct soak_traced_notice {
    int64_t time_us;
    int32_t peer;
    bool is_repair;
    char text[LS_TEXT_SIZE];
} soak_traced_notice;

/* What one seed did over time. Starts as {0}. */
typedef struct soak_trace {
    int64_t seed;
    ls_buffer samples; /* ls_soak_sample */
    ls_buffer faults;  /* soak_traced_fault */
    ls_buffer notices; /* soak_traced_notice */
} soak_trace;

typedef struct soak_outcome {
    ls_error error; /* as from ls_soak_run; a crash is LS_ERROR_DESYNC too */
    ls_soak_result result;
} soak_outcome;

typedef struct soak_worker {
    pid_t id;
    int output; /* call soak_worker_read when this is readable */
    int64_t seed;
    unsigned timeout_s;
    soak_trace *trace;
    bool has_outcome;
    soak_outcome outcome;
} soak_worker;

/* The seed fails if a quarter of a second of its match takes longer than the timeout. `trace` may
 * be NULL. False, with `errno` set, if there is no process to be had. */
bool soak_worker_start(soak_worker *worker, const ls_soak_def *def, unsigned timeout_s,
                       soak_trace *trace);
/* Waits for the next thing that it tells. False once it has ended, and `outcome` is final. */
bool soak_worker_read(soak_worker *worker);

void soak_trace_free(soak_trace *trace);

#endif
