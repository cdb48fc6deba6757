/* Inputs of every size, and exact results in 128 bits to hold the library to. */
#ifndef TESTS_SIM_MATH_SAMPLES_H
#define TESTS_SIM_MATH_SAMPLES_H

#include <lockstep/math.h>

__extension__ typedef __int128 exact;

/* One in eight is an edge; the rest are spread evenly over magnitudes. */
static inline ls_fix any_fix(ls_rng *rng) {
    static const ls_fix edges[] = {
        0,           1,           -1,           2,          -2,         LS_FIX_ONE,
        -LS_FIX_ONE, LS_FIX_HALF, -LS_FIX_HALF, LS_FIX_MAX, LS_FIX_MIN, LS_FIX_MIN + 1};
    uint64_t bits = ls_rng_next(rng);
    if ((bits & 7) == 0) {
        return edges[(bits >> 8) % (sizeof edges / sizeof edges[0])];
    }
    return (ls_fix)((int64_t)bits >> (32 + ((bits >> 3) & 31)));
}

static inline exact exact_abs(exact value) {
    return value < 0 ? -value : value;
}

static inline int64_t exact_clamp(exact value, int64_t most) {
    exact least = -(exact)most - 1;
    return (int64_t)(value > most ? most : value < least ? least : value);
}

/* Nearest, ties away from zero. */
static inline exact exact_quotient(exact numerator, exact denominator) {
    exact size = (2 * exact_abs(numerator) + exact_abs(denominator)) / (2 * exact_abs(denominator));
    return (numerator < 0) == (denominator < 0) ? size : -size;
}

static inline int64_t nearest_fix(exact numerator, exact denominator) {
    return exact_clamp(exact_quotient(numerator, denominator), INT32_MAX);
}

static inline bool is_nearest_root(exact root, exact square) {
    return (root == 0 || (2 * root - 1) * (2 * root - 1) < 4 * square) &&
           4 * square < (2 * root + 1) * (2 * root + 1);
}

#endif
