#ifndef LS_BASE_BITS_H
#define LS_BASE_BITS_H

#include <stdint.h>

/* The index of the lowest set bit. `bits` must not be zero. */
static inline int32_t ls_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int32_t index = 0;
    for (; (bits & 1) == 0; bits >>= 1) {
        index++;
    }
    return index;
#endif
}

#endif
