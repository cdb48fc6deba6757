/* Running a range of seeds on several threads. */
#ifndef PLAY_SOAK_SEEDS_H
#define PLAY_SOAK_SEEDS_H

#include "cli/command.h"

#include <lockstep/soak.h>

#define SOAK_COMMAND_SIZE 4096
#define MOST_FAILURES_KEPT 1000

typedef struct soak_failure {
    int64_t seed;
    ls_error error;
} soak_failure;

/* Sums over the seeds, so they do not depend on which thread ran which. */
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
    int64_t failure_count;
    soak_failure failures[MOST_FAILURES_KEPT]; /* in the order of their seeds */
    ls_error error;                            /* the soak could not be run at all */
} soak_totals;

/* Stops early once MOST_FAILURES_KEPT seeds have failed. Shows progress on stderr, and each failure
 * as it comes, with `command` and its seed. */
void soak_run_seeds(const ls_soak_def *def, cli_range seeds, int64_t threads, const char *command,
                    soak_totals *totals);

double soak_stall_share(const soak_totals *totals);
double soak_input_delay(const soak_totals *totals, int32_t player);

#endif
