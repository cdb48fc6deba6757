#include "script/image/arithmetic.h"

const char *ls_mana_power(int32_t base, int32_t exponent, int32_t *result) {
    if (exponent < 0 && base == 0) {
        return MANA_DIVISION_BY_ZERO;
    }
    /* A negative power truncates to zero, except of 1 and -1, where only its parity counts. */
    uint32_t product = exponent >= 0 || base == 1 || base == -1;
    uint32_t square = (uint32_t)base;
    for (uint32_t bits = (uint32_t)exponent; bits != 0; bits >>= 1) {
        product *= (bits & 1) != 0 ? square : 1;
        square *= square;
    }
    *result = (int32_t)product;
    return NULL;
}

/* mantissa * 2^exponent, with the mantissa in [2^29, 2^30]. Intermediate powers need more range
 * and precision than an ls_fix has, or exp(y * log(x)) would do. */
typedef struct scaled {
    uint64_t mantissa;
    int32_t exponent;
} scaled;

#define MANTISSA_BITS 30

static scaled normalise(uint64_t mantissa, int32_t exponent) {
    while (mantissa >> (MANTISSA_BITS - 1) == 0) {
        mantissa <<= 1;
        exponent--;
    }
    int32_t excess = 0;
    while (mantissa >> excess >> MANTISSA_BITS != 0) {
        excess++;
    }
    uint64_t half = (UINT64_C(1) << excess) >> 1;
    return (scaled){(mantissa + half) >> excess, exponent + excess};
}

static scaled multiply(scaled a, scaled b) {
    return normalise(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

static scaled square_root(scaled a) {
    int32_t shift = MANTISSA_BITS + (a.exponent & 1);
    ls_fix root = ls_wide_sqrt((ls_wide){(int64_t)(a.mantissa << shift)});
    return normalise((uint64_t)root, (a.exponent - shift) / 2);
}

static int64_t to_raw(scaled a) {
    int32_t shift = -(a.exponent + 16);
    if (shift <= 0) {
        return (int64_t)(a.mantissa << (shift < -4 ? 4 : -shift));
    }
    return shift > 32 ? 0 : (int64_t)((a.mantissa + (UINT64_C(1) << (shift - 1))) >> shift);
}

const char *ls_mana_fix_power(ls_fix base, ls_fix exponent, ls_fix *result) {
    if (base == 0) {
        *result = exponent == 0 ? LS_FIX_ONE : 0;
        return exponent < 0 ? MANA_DIVISION_BY_ZERO : NULL;
    }
    if (base < 0 && exponent % LS_FIX_ONE != 0) {
        return "a negative number has no fractional power";
    }
    uint32_t bits = exponent < 0 ? 0U - (uint32_t)exponent : (uint32_t)exponent;
    scaled magnitude = normalise((uint64_t)(base < 0 ? -(int64_t)base : base), -16);
    scaled product = normalise(1, 0);
    scaled factor = magnitude;
    for (uint32_t whole = bits >> 16; whole != 0; whole >>= 1) {
        product = (whole & 1) != 0 ? multiply(product, factor) : product;
        factor = multiply(factor, factor);
    }
    factor = magnitude;
    for (uint32_t fraction = bits << 16; fraction != 0; fraction <<= 1) {
        factor = square_root(factor);
        product = fraction >> 31 != 0 ? multiply(product, factor) : product;
    }
    if (exponent < 0) {
        product = normalise((UINT64_C(1) << 62) / product.mantissa, -62 - product.exponent);
    }
    bool negative = base < 0 && (bits & LS_FIX_ONE) != 0;
    *result = ls_fix_saturate(negative ? -to_raw(product) : to_raw(product));
    return NULL;
}
