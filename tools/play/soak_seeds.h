/* Running a range of seeds on several cores. */
#ifndef PLAY_SOAK_SEEDS_H
#define PLAY_SOAK_SEEDS_H

#include "cli/command.h"
#include "play/soak_worker.h"

#define SOAK_COMMAND_SIZE 4096
#define SOAK_LIST_SIZE 2048
#define MOST_JOBS 256
#define MOST_FAILURES 1000

typedef struct soak_failure {
    int64_t seed;
    ls_error error;
    int32_t invariant; /* 0 for a crash or a hang, which has no peer or time either */
    int32_t peer;
    int64_t time_us;
} soak_failure;

/* Sums over the seeds, so they do not depend on which core ran which. */
typedef struct soak_totals {
    int64_t seeds;
    int64_t duration_us;
    int64_t beats;
    int64_t stalls;
    int64_t bytes_per_s;
    int64_t desyncs;
    int64_t repairs;
    int64_t repair_bytes;
    int64_t absences;
    int64_t quorums_lost;
    int32_t players;
    int64_t input_delay[LS_MAX_MATCH_PLAYERS];
    int64_t faults[LS_MAX_FAULT_KINDS]; /* seeds in which each struck */
    uint64_t faults_left_out;
    int64_t excused[LS_MAX_EXCUSES]; /* seeds that needed each */
    int64_t failure_count;
    /* In the order of their seeds. Those under way when the campaign stops may fail too. */
    soak_failure failures[MOST_FAILURES + MOST_JOBS];
    ls_error error; /* the soak could not be run at all */
} soak_totals;

typedef struct soak_plan {
    ls_soak_def def;
    cli_range seeds;
    int64_t jobs; /* 0: in this process, where a debugger sees a crash */
    unsigned timeout_s;
    const char *command; /* that lacks only the seed */
    soak_trace *trace;   /* optional, for a single seed */
} soak_plan;

/* Stops early once MOST_FAILURES seeds have failed. Shows progress on stderr, and each failure
 * as it comes, with the command that repeats it. */
void soak_run_seeds(const soak_plan *plan, soak_totals *totals);

/* "Invariant 3 is that ...", as a whole sentence; "" for a number that is none. */
const char *soak_invariant_text(int32_t invariant);
/* "crash 12, leave 3", for the counts that are not zero; else "none". */
void soak_list_counts(const char *(*name_of)(int32_t), const int64_t *counts, char *text,
                      size_t capacity);
/* The faults that were left out, or "". */
void soak_list_left_out(const soak_totals *totals, char *text, size_t capacity);
double soak_stall_share(const soak_totals *totals);
double soak_input_delay(const soak_totals *totals, int32_t player);

#endif
