/* Replays a target's corpus, and seeded changes to it, as a cmocka test. */
#ifndef TESTS_FUZZ_CORPUS_H
#define TESTS_FUZZ_CORPUS_H

#include "fuzz/targets.h"
#include "support/test.h"

typedef struct corpus {
    const char *name;
    fuzz_target *target;
    size_t changes;       /* for each file */
    size_t least_changed; /* changed inputs that are accepted; fewer would test only first checks */
    size_t refused;       /* files */
} corpus;

void replay_corpus(void **state);

#define CORPUS_TEST(target_name, ...)                                                              \
    {                                                                                              \
        .name = "the_corpus_of_" #target_name "_breaks_no_promise", .test_func = replay_corpus,    \
        .initial_state = &(corpus) {                                                               \
            .name = #target_name, .target = fuzz_##target_name, __VA_ARGS__                        \
        }                                                                                          \
    }

#endif
