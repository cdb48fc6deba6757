#include "playlog/numbers.h"

#include <math.h>
#include <stdlib.h>

static bool is_exact(double number) {
    return ls_fix_to_double(ls_fix_from_double(number)) == number;
}

static size_t count_of(const number_table *table) {
    return table->doubles.size / sizeof(double);
}

static double *numbers_of(const number_table *table) {
    return (double *)table->doubles.data;
}

void numbers_add(number_table *table, double number) {
    if (!is_exact(number)) {
        ls_write_bytes(&table->doubles, &number, sizeof number);
    }
}

static int compare(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void numbers_sort(number_table *table) {
    double *numbers = numbers_of(table);
    if (count_of(table) == 0) {
        return;
    }
    qsort(numbers, count_of(table), sizeof *numbers, compare);
    size_t kept = 1;
    for (size_t i = 1; i < count_of(table); i++) {
        if (numbers[i] != numbers[kept - 1]) {
            numbers[kept++] = numbers[i];
        }
    }
    table->doubles.size = kept * sizeof *numbers;
}

/* The first that rounds to at least `rounded`, and is itself at least `least`. */
static size_t lower_bound(const number_table *table, ls_fix rounded, double least) {
    size_t low = 0, high = count_of(table);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        double number = numbers_of(table)[middle];
        if (number < least || ls_fix_from_double(number) < rounded) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint64_t numbers_rank(const number_table *table, double number) {
    if (is_exact(number)) {
        return 0;
    }
    ls_fix rounded = ls_fix_from_double(number);
    return 1 + lower_bound(table, rounded, number) - lower_bound(table, rounded, -INFINITY);
}

bool numbers_find(const number_table *table, ls_fix rounded, uint64_t rank, double *number) {
    *number = ls_fix_to_double(rounded);
    if (rank == 0) {
        return true;
    }
    size_t first = lower_bound(table, rounded, -INFINITY);
    if (rank > count_of(table) - first || !isfinite(numbers_of(table)[first + rank - 1])) {
        return false;
    }
    *number = numbers_of(table)[first + rank - 1];
    return true;
}
