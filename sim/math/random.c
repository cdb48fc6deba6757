/* Chris Doty-Humphrey's SFC64, with ranges by Lemire's multiply-and-reject method. */
#include <lockstep/math.h>

uint64_t ls_rng_next(ls_rng *rng) {
    uint64_t *state = rng->state;
    uint64_t result = state[0] + state[1] + state[3]++;
    state[0] = state[1] ^ (state[1] >> 11);
    state[1] = state[2] * 9;
    state[2] = ((state[2] << 24) | (state[2] >> 40)) + result;
    return result;
}

void ls_rng_seed(ls_rng *rng, uint64_t seed) {
    *rng = (ls_rng){{seed, seed, seed, 1}};
    for (int round = 0; round < 12; round++) {
        ls_rng_next(rng);
    }
}

uint32_t ls_rng_below(ls_rng *rng, uint32_t bound) {
    for (;;) {
        uint64_t scaled = (ls_rng_next(rng) >> 32) * bound;
        uint32_t fraction = (uint32_t)scaled;
        if (fraction >= bound || fraction >= (0U - bound) % bound) {
            return (uint32_t)(scaled >> 32);
        }
    }
}

int32_t ls_rng_between(ls_rng *rng, int32_t low, int32_t high) {
    uint32_t span = high < low ? 0 : (uint32_t)high - (uint32_t)low;
    uint32_t offset =
        span == UINT32_MAX ? (uint32_t)(ls_rng_next(rng) >> 32) : ls_rng_below(rng, span + 1);
    return (int32_t)(low + (int64_t)offset);
}
