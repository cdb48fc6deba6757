/* A game gets coordinates in fixed point, but an export must give back the doubles. Those that
 * rounding changed are kept once each in a sorted table, and a use of one costs only its rank among
 * the few that round alike: 0 for a number that rounding left alone. */
#ifndef TOOLS_PLAYLOG_NUMBERS_H
#define TOOLS_PLAYLOG_NUMBERS_H

#include "base/bytes.h"

#include <lockstep/math.h>

/* Starts as {0}. */
typedef struct number_table {
    ls_buffer doubles;
} number_table;

/* Add every number, sort once, and then ask for ranks. */
void numbers_add(number_table *table, double number);
void numbers_sort(number_table *table);
uint64_t numbers_rank(const number_table *table, double number);
/* False if the table has no such number. */
bool numbers_find(const number_table *table, ls_fix rounded, uint64_t rank, double *number);

#endif
