/* The targets that run on mock_network.c, which cannot share a program with the others. */
#include "fuzz/corpus.h"

int main(void) {
    const struct CMUnitTest tests[] = {
        CORPUS_TEST(discovery, .changes = 200, .least_changed = 100),
        CORPUS_TEST(tunnel, .changes = 200, .least_changed = 100),
        CORPUS_TEST(small, .changes = 50, .least_changed = 50),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
