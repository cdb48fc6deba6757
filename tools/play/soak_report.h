/* A soak as one self-contained HTML page: the totals, the failures, and one seed in detail. */
#ifndef PLAY_SOAK_REPORT_H
#define PLAY_SOAK_REPORT_H

#include "base/bytes.h"
#include "play/soak_seeds.h"

#include <stdio.h>

/* What one seed did over time. Starts as {0}. */
typedef struct soak_trace {
    int64_t seed;
    ls_buffer samples;
    ls_buffer faults;
} soak_trace;

/* Makes the definition's callbacks fill the trace. */
void soak_trace_attach(soak_trace *trace, ls_soak_def *def);
void soak_trace_free(soak_trace *trace);

/* `command` lacks only the seed. */
void soak_write_report(FILE *file, const char *command, const soak_totals *totals,
                       const soak_trace *trace);

#endif
