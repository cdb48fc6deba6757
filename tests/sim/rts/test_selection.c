#include "sim/rts/sandbox.h"

enum {
    UNITS = 20000
};

static bool is_marked(void *marks, uint32_t slot) {
    return ((const bool *)marks)[slot];
}

static void mark(void *marks, uint32_t slot) {
    assert_false(((bool *)marks)[slot]);
    ((bool *)marks)[slot] = true;
}

static void fill(ls_world *world) {
    ls_units_add(world, UNITS);
    while (ls_unit_create(world, AT(0, 0)) != LS_NO_UNIT_SLOT) {
    }
}

static size_t round_trip(const ls_world *world, bool *chosen) {
    uint8_t bytes[UNITS / 4];
    bool found[UNITS] = {0};
    size_t size = ls_selection_write(world, is_marked, chosen, bytes, sizeof bytes);
    assert_int_equal(ls_selection_read(world, bytes, size, mark, found), LS_OK);
    assert_memory_equal(found, chosen, sizeof found);
    assert_int_equal(ls_selection_write(world, is_marked, chosen, bytes, size - 1), 0);
    return size;
}

WORLD_TEST(any_set_comes_back_and_is_small) {
    fill(world);
    bool chosen[UNITS] = {0};
    assert_in_range(round_trip(world, chosen), 1, 4);
    memset(chosen + 5000, true, 10000);
    assert_in_range(round_trip(world, chosen), 1, 12);
    for (uint32_t percent = 1; percent <= 100; percent += 9) {
        for (size_t slot = 0; slot < UNITS; slot++) {
            chosen[slot] = ls_rng_below(ls_world_rng(world), 100) < percent;
        }
        assert_in_range(round_trip(world, chosen), 1, UNITS / 8 * 6 / 5);
    }
    for (size_t slot = 0; slot < UNITS; slot++) {
        chosen[slot] = slot & 2; /* the worst case */
    }
    assert_in_range(round_trip(world, chosen), 1, UNITS / 8 * 3 / 2 + 5);
}

WORLD_TEST(an_order_on_its_way_skips_the_dead_and_their_successors) {
    fill(world);
    bool chosen[UNITS] = {[3] = true, [4] = true, [5] = true};
    uint8_t bytes[16];
    size_t size = ls_selection_write(world, is_marked, chosen, bytes, sizeof bytes);
    ls_unit_destroy(world, ls_units_read(world).ids[3]);
    ls_unit_destroy(world, ls_units_read(world).ids[5]);
    assert_int_equal(ls_unit_create(world, AT(0, 0)), 3);
    bool found[UNITS] = {0};
    const bool expected[UNITS] = {[4] = true};
    assert_int_equal(ls_selection_read(world, bytes, size, mark, found), LS_OK);
    assert_memory_equal(found, expected, sizeof found);
}

WORLD_TEST(bytes_that_are_refused_visit_nobody) {
    fill(world);
    assert_int_equal(ls_selection_read(world, NULL, 0, mark, NULL), LS_ERROR_DAMAGED);
    assert_int_equal(ls_selection_read(world, "\2\1", 2, mark, NULL), LS_ERROR_VERSION);
    int refused = 0;
    for (int trial = 0; trial < 3000; trial++) {
        uint8_t bytes[12] = {1, 0x7f};
        for (size_t i = 2; i < sizeof bytes; i++) {
            uint64_t bits = ls_rng_next(ls_world_rng(world));
            bytes[i] = (uint8_t)(bits & (bits >> 8));
        }
        bool found[UNITS] = {0};
        if (ls_selection_read(world, bytes, 1 + (size_t)trial % sizeof bytes, mark, found) < 0) {
            assert_null(memchr(found, true, sizeof found));
            refused++;
        }
    }
    assert_in_range(refused, 300, 2900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_set_comes_back_and_is_small),
        cmocka_unit_test(an_order_on_its_way_skips_the_dead_and_their_successors),
        cmocka_unit_test(bytes_that_are_refused_visit_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
