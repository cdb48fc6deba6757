#include <lockstep/akashic.h>

enum {
    DOUBLE_BITS = 53,
    FRACTION_BITS = 52
};

#define LOW_WORD UINT64_C(0xffffffff)

/* A signed number of up to 95 bits: high * 2^32 + low, with `low` from 0 to 2^32 - 1. */
typedef struct wide {
    int64_t high;
    uint64_t low;
} wide;

static int64_t floor_shift(int64_t value, int bits) {
    return value >= 0 ? value >> bits : ~(~value >> bits);
}

static wide widen(int64_t high, int64_t low) {
    return (wide){high + floor_shift(low, 32), (uint64_t)low & LOW_WORD};
}

/* To the nearest double, ties to even. No number here has more than 85 bits, so all that is
 * rounded away lies in `low`. */
static wide round_as_double(wide value) {
    int dropped = 32 - DOUBLE_BITS;
    for (int64_t rest = value.high < 0 ? ~value.high : value.high; rest != 0; rest >>= 1) {
        dropped++;
    }
    if (dropped <= 0) {
        return value;
    }
    uint64_t unit = UINT64_C(1) << dropped;
    uint64_t is_odd = (((uint64_t)value.high << 32 | value.low) >> dropped) & 1;
    return widen(value.high, (int64_t)((value.low + unit / 2 - 1 + is_odd) & ~(unit - 1)));
}

void ls_xorshift_seed(ls_xorshift *generator, uint64_t seed) {
    uint64_t word = seed & LOW_WORD;
    *generator = (ls_xorshift){0};
    for (int i = 0; i < 4; i++) {
        int64_t x = (int64_t)(word ^ 0x80000000U) - INT64_C(0x80000000);
        wide product = round_as_double(widen(0, 1812433253 * (x ^ floor_shift(x, 30))));
        word = round_as_double(widen(product.high, (int64_t)product.low + i + 1)).low;
        generator->state[i / 2] = generator->state[i / 2] << 32 | word;
    }
}

uint64_t ls_xorshift_next(ls_xorshift *generator) {
    uint64_t first = generator->state[0];
    uint64_t second = generator->state[1];
    uint64_t mixed = first ^ (first << 23);
    generator->state[0] = second;
    generator->state[1] = mixed ^ second ^ (mixed >> 18) ^ (second >> 5);
    return first + second;
}

/* floor(low + generate() * width), in units of 2^-52 until the last step. */
static int64_t draw(ls_xorshift *generator, int64_t low, uint64_t width) {
    uint64_t fraction = ls_xorshift_next(generator) >> (64 - FRACTION_BITS);
    uint64_t bottom = (fraction & LOW_WORD) * width;
    wide value = round_as_double(
        (wide){(int64_t)((fraction >> 32) * width + (bottom >> 32)), bottom & LOW_WORD});
    value.high += low * (INT64_C(1) << (FRACTION_BITS - 32));
    return floor_shift(round_as_double(value).high, FRACTION_BITS - 32);
}

int64_t ls_xorshift_between(ls_xorshift *generator, int32_t low, int32_t high) {
    return draw(generator, low, low <= high ? (uint64_t)((int64_t)high + 1 - low) : 0);
}

uint32_t ls_xorshift_below(ls_xorshift *generator, uint32_t bound) {
    return (uint32_t)draw(generator, 0, bound);
}
