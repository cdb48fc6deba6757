#include "support/test.h"

#include <lockstep/akashic.h>
#include <lockstep/math.h>

#include <math.h>

static void matches_the_engine(void **state) {
    (void)state;
    const uint64_t cases[][5] = {
        {0, 0x000000016c078967, 0x714acc00b9b60600, 0x714acc0225bd8f67, 0xe3c165899cc34eb6},
        {1, 0x6c078966dd525400, 0xe78952807c246a00, 0x5390dbe75976be00, 0x2765620366a89404},
        {42, 0xb93c8a93b6efa900, 0x1af2400005d34000, 0xd42eca93bcc2e900, 0x05b4537ed216febb},
        {1U << 31, 0xa7f0ee0074850800, 0xcdcbb20082593d00, 0x75bca000f6de4500, 0x3a3b1ce6dc491ec9},
        {1646904999034, 0xeb697000366f4680, 0xf42150003f03e680, 0xdf8ac00075732d00,
         0x0d1378001880492f},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ls_xorshift generator;
        ls_xorshift_seed(&generator, cases[i][0]);
        assert_int_equal(generator.state[0], cases[i][1]);
        assert_int_equal(generator.state[1], cases[i][2]);
        assert_int_equal(ls_xorshift_next(&generator), cases[i][3]);
        assert_int_equal(ls_xorshift_next(&generator), cases[i][4]);
    }
}

/* In both references, `volatile` keeps the two roundings apart. */
static uint32_t seed_word(uint32_t word, int index) {
    int32_t x = (int32_t)word;
    volatile double product = 1812433253.0 * (x ^ (x >> 30));
    volatile double sum = product + index;
    return (uint32_t)(int64_t)sum;
}

static int64_t draw(uint64_t out, double low, double width) {
    volatile double product = (double)(out >> 12) * 0x1p-52 * width;
    volatile double sum = low + product;
    return (int64_t)floor(sum);
}

static void rounds_as_doubles_do(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int i = 0; i < 200000; i++) {
        uint32_t word = (uint32_t)ls_rng_next(&rng);
        ls_xorshift generator;
        ls_xorshift_seed(&generator, word);
        for (int part = 0; part < 4; part++) {
            word = seed_word(word, part + 1);
            assert_int_equal((uint32_t)(generator.state[part / 2] >> (part % 2 ? 0 : 32)), word);
        }

        /* Rounding matters only next to a whole result, so aim there. */
        uint32_t width = 1 + ls_rng_below(&rng, 1U << ls_rng_below(&rng, 32));
        int32_t low = ls_rng_between(&rng, INT32_MIN, 0) / (1 << ls_rng_below(&rng, 31));
        low = i % 2 ? low : (int32_t)((uint32_t)~low % ((1U << 31) - width + 1));
        uint64_t out = (uint64_t)((ls_rng_below(&rng, width) + 1.0) / width * 0x1p52);
        out = (out - (UINT64_C(1) << ls_rng_below(&rng, 30)) + 1) << 12;
        ls_xorshift first = {{out, 0}}, second = first;
        assert_int_equal(ls_xorshift_between(&first, low, (int32_t)((int64_t)low + width - 1)),
                         draw(out, low, width));
        assert_int_equal(ls_xorshift_below(&second, width), draw(out, 0, width));
    }
    ls_xorshift top = {{UINT64_MAX, 0}};
    assert_int_equal(ls_xorshift_between(&top, INT32_MIN, INT32_MAX),
                     draw(UINT64_MAX, INT32_MIN, 0x1p32));
    assert_int_equal(ls_xorshift_between(&top, 5, 1), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_engine),
        cmocka_unit_test(rounds_as_doubles_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
