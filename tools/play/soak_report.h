/* A soak as one self-contained HTML page: the totals, the failures, and one seed in detail. */
#ifndef PLAY_SOAK_REPORT_H
#define PLAY_SOAK_REPORT_H

#include "play/soak_seeds.h"

#include <stdio.h>

void soak_write_report(FILE *file, const soak_plan *plan, const soak_totals *totals,
                       const soak_trace *trace);

#endif
