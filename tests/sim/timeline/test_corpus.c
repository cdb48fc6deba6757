/* Samples of each stored format, which every later version must open. They also seed the fuzzer. */
#include "sim/timeline/fuzz_target.h"

#include "base/text.h"
#include "support/files.h"
#include "support/test.h"

#include <stdlib.h>

static const char *const samples[FUZZ_READERS] = {"snapshot", "transfer", "reply", "bundle",
                                                  "events",   "setup",    "past"};

static void each_sample_opens_and_survives_damage(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (size_t i = 0; i < FUZZ_READERS; i++) {
        char name[64];
        size_t size = 0;
        ls_text_format(name, sizeof name, "tests/sim/timeline/corpus/%s", samples[i]);
        uint8_t *bytes = (uint8_t *)read_file(source_path(name), &size);
        assert_int_equal(bytes[0], i);
        assert_int_equal(fuzz_read((ls_bytes){bytes, size}), LS_OK);
        for (int round = 0; round < 200; round++) {
            size_t at = 1 + ls_rng_below(&rng, (uint32_t)size - 1);
            uint8_t old = bytes[at];
            bytes[at] = (uint8_t)ls_rng_next(&rng);
            assert_true(fuzz_read((ls_bytes){bytes, size}) <= LS_OK);
            bytes[at] = old;
        }
        free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_sample_opens_and_survives_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
