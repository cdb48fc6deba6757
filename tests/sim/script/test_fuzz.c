/* Replays the fuzzers' corpus, and a few thousand seeded mutations of it. */
#include "fuzz/targets.h"
#include "rig.h"

#include "support/files.h"

#include <glob.h>
#include <stdlib.h>

#define MUTATIONS 600

typedef bool target(const uint8_t *data, size_t size);

typedef struct tally {
    size_t ran, mutants_ran;
} tally;

static void replay(target *fuzz, const uint8_t *data, size_t size, tally *count) {
    uint8_t *mutant = malloc(size);
    ls_rng rng;
    ls_rng_seed(&rng, size);
    count->ran += fuzz(data, size);
    for (int i = 0; i < MUTATIONS; i++) {
        memcpy(mutant, data, size);
        for (int n = 0; n <= i % 3; n++) {
            uint8_t *byte = &mutant[ls_rng_below(&rng, (uint32_t)size)];
            *byte = i % 2 == 0 ? data[ls_rng_below(&rng, (uint32_t)size)] : (uint8_t)(*byte + 2);
        }
        count->mutants_ran += fuzz(mutant, size);
    }
    free(mutant);
}

static void the_corpus_and_its_mutants_break_no_promise(void **state) {
    (void)state;
    glob_t found;
    tally sources = {0};
    tally images = {0};
    assert_int_equal(glob(source_path("tests/sim/script/fuzz/corpus/*.mn"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        char *text = read_file(found.gl_pathv[i], &size);
        replay(fuzz_source, (const uint8_t *)text, size, &sources);
        free(text);
        rig test = {.path = found.gl_pathv[i]};
        ls_compilation *compilation = rig_compile(&test);
        const uint8_t *image = ls_compilation_image(compilation, &size);
        if (image != NULL) {
            replay(fuzz_image, image, size, &images);
        }
        ls_compilation_destroy(compilation);
    }
    globfree(&found);
    /* Otherwise the targets would be testing only their own first checks. */
    assert_int_equal(sources.ran, 3);
    assert_in_range(sources.mutants_ran, 30, SIZE_MAX);
    assert_int_equal(images.ran, 3);
    assert_in_range(images.mutants_ran, 100, SIZE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_and_its_mutants_break_no_promise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
