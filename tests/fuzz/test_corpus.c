/* The files of `snapshot`, `replay`, `save`, `trace` and `image` are also samples of stored
 * formats, which every later version must open. */
#include "fuzz/corpus.h"

#include "base/text.h"
#include "support/files.h"

#include <stdlib.h>

static void each_reader_of_a_timeline_has_a_sample(void **state) {
    (void)state;
    static const char *const SAMPLES[] = {"snapshot", "transfer", "reply", "bundle",
                                          "events",   "setup",    "past"};
    for (size_t i = 0; i < sizeof SAMPLES / sizeof *SAMPLES; i++) {
        char name[64];
        ls_text_format(name, sizeof name, "tests/fuzz/corpus/snapshot/%s", SAMPLES[i]);
        char *bytes = read_file(source_path(name), NULL);
        assert_int_equal(bytes[0], i);
        free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reader_of_a_timeline_has_a_sample),
        CORPUS_TEST(snapshot, .changes = 200, .least_changed = 100),
        CORPUS_TEST(replay, .changes = 150, .least_changed = 30),
        CORPUS_TEST(trace, .changes = 300, .least_changed = 30),
        CORPUS_TEST(save, .changes = 200, .least_changed = 8),
        CORPUS_TEST(playlog, .changes = 150, .least_changed = 30),
        CORPUS_TEST(source, .changes = 600, .least_changed = 30, .refused = 1),
        CORPUS_TEST(image, .changes = 600, .least_changed = 100),
        CORPUS_TEST(map, .changes = 2000, .least_changed = 50),
        CORPUS_TEST(roster, .changes = 1500, .least_changed = 1000),
        CORPUS_TEST(selector, .changes = 300, .least_changed = 20),
        CORPUS_TEST(transport, .changes = 40, .least_changed = 10),
        CORPUS_TEST(handshake, .changes = 30, .least_changed = 30),
        CORPUS_TEST(content, .changes = 1000, .least_changed = 500),
        CORPUS_TEST(switchboard, .changes = 200, .least_changed = 100),
        CORPUS_TEST(delta, .changes = 200, .least_changed = 30),
        CORPUS_TEST(viewer, .changes = 60, .least_changed = 20),
        CORPUS_TEST(authority, .changes = 40, .least_changed = 20),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
