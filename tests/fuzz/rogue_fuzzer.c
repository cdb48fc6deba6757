/* libFuzzer's entries. */
#include "rogue.h"

#include <lockstep/math.h>

enum {
    ACT_SIZE = 5
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rogue_play((ls_bytes){data, size});
    return 0;
}

/* Early places and small values are the likeliest to matter. */
static size_t change_an_act(uint8_t *data, size_t size, ls_rng *rng) {
    size_t at = 1 + ACT_SIZE * ls_rng_below(rng, (uint32_t)((size - 1) / ACT_SIZE + 1));
    if (ls_rng_below(rng, 4) != 0 || at + ACT_SIZE > size) {
        memmove(data + at + ACT_SIZE, data + at, size - at);
        size += ACT_SIZE;
        data[at] = (uint8_t)ls_rng_below(rng, ACT_SEND);
        data[at + 1] = (uint8_t)ls_rng_next(rng);
    }
    data[at + 2] = (uint8_t)ls_rng_next(rng);
    data[at + 3] = (uint8_t)ls_rng_below(rng, ls_rng_below(rng, 2) == 0 ? 28 : 256);
    data[at + 4] = (uint8_t)ls_rng_below(rng, ls_rng_below(rng, 3) == 0 ? 8 : 256);
    return size;
}

/* A run plays a whole match, so few can be wasted: most mutations add or redraw several acts. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    ls_rng rng;
    ls_rng_seed(&rng, seed);
    uint32_t changes = ls_rng_below(&rng, 8);
    if (changes == 0 || size == 0 || size + changes * ACT_SIZE > capacity) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    for (; changes > 0; changes--) {
        size = change_an_act(data, size, &rng);
    }
    return size;
}
