#include "sim/rts/sandbox.h"

static void equal_keys_keep_their_order(void **state) {
    (void)state;
    enum {
        MOST = 1000
    };
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (size_t count = 0; count < MOST; count += 1 + count / 16) {
        ls_sort_item items[MOST];
        ls_sort_item scratch[MOST];
        int64_t keys[MOST];
        for (size_t i = 0; i < count; i++) {
            keys[i] = (int64_t)ls_rng_next(&rng) >> (count % 3 == 0 ? 61 : count % 64);
            keys[i] &= count % 2 == 0 ? -1 : 0xff00;
            items[i] = (ls_sort_item){keys[i], i};
        }
        ls_sort(items, scratch, count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(items[i].key, keys[items[i].value]);
            assert_true(i == 0 || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_keys_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
