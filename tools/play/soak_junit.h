/* A soak as JUnit XML, which CI servers read: one test case for each seed. */
#ifndef PLAY_SOAK_JUNIT_H
#define PLAY_SOAK_JUNIT_H

#include "play/soak_seeds.h"

#include <stdio.h>

void soak_write_junit(FILE *file, const soak_plan *plan, const soak_totals *totals);

#endif
