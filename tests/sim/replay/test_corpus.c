/* Runs the fuzzers' corpus, and seeded changes to it, through their targets. */
#include "fuzz_targets.h"
#include "support/files.h"
#include "support/test.h"

#include <lockstep/math.h>

#include <glob.h>
#include <stdlib.h>

enum {
    CHANGES_PER_FILE = 150
};

static void run_corpus(const char *pattern, bool (*target)(ls_bytes input)) {
    glob_t found;
    assert_int_equal(glob(source_path(pattern), 0, NULL, &found), 0);
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    size_t refused = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size;
        uint8_t *input = (uint8_t *)read_file(found.gl_pathv[i], &size);
        assert_true(target((ls_bytes){input, size}));
        for (int change = 0; change < CHANGES_PER_FILE; change++) {
            uint8_t *byte = &input[ls_rng_below(&rng, (uint32_t)size)];
            uint8_t bit = (uint8_t)(1U << ls_rng_below(&rng, 8));
            *byte ^= bit;
            refused += !target((ls_bytes){input, size});
            *byte ^= bit;
        }
        free(input);
    }
    assert_in_range(refused, 1, found.gl_pathc * CHANGES_PER_FILE - 1);
    globfree(&found);
}

static void replays_are_played_or_refused(void **state) {
    (void)state;
    run_corpus("tests/sim/replay/corpus/replay/*", fuzz_replay);
}

static void playlogs_are_kept_or_refused(void **state) {
    (void)state;
    run_corpus("tests/sim/replay/corpus/playlog/*", fuzz_playlog);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replays_are_played_or_refused),
        cmocka_unit_test(playlogs_are_kept_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
