/* What makes movement fit for lockstep: the same bits however it is run, no state outside the
 * world, and no harm from damage. */
#include "sim/movement/fingerprint.h"
#include "sim/movement/play.h"
#include "sim/rts/sandbox.h"
#include "support/allocator.h"
#include "timeline/driver.h"

static void start(arena *field) {
    ls_error error;
    assert_int_equal(arena_open(field, &error), LS_OK);
}

static uint64_t advance(arena *field, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        assert_int_equal(ls_timeline_advance(field->timeline, NULL, 0, NULL), LS_OK);
    }
    return ls_timeline_checksum(field->timeline);
}

static void every_kernel_gives_the_pinned_bits(void **state) {
    (void)state;
    for (ls_simd simd = LS_SIMD_PORTABLE; simd <= LS_SIMD_NEON; simd++) {
        if (ls_simd_available(simd)) {
            assert_int_equal(movement_fingerprint(simd), MOVEMENT_FINGERPRINT);
        }
    }
}

static void run_backwards(void *context, void (*job)(void *data, uint32_t index), void *data,
                          uint32_t count) {
    ++*(int *)context;
    while (count-- > 0) {
        job(data, count);
    }
}

static void kernels_and_the_order_of_jobs_make_no_difference(void **state) {
    (void)state;
    int calls = 0;
    arena plain = {.plot = &great_bedlam, .def.simd = LS_SIMD_PORTABLE};
    arena pooled = {.plot = &great_bedlam, .def.parallel = {run_backwards, &calls, NULL}};
    start(&plain);
    start(&pooled);
    assert_int_equal(advance(&plain, 60), advance(&pooled, 60));
    assert_int_equal(calls, 3 * 60);
    arena_close(&plain);
    arena_close(&pooled);
}

/* The joiner has played another match, so its scratch memory is full of the wrong things. */
static void a_joiner_and_a_rollback_agree_with_the_original(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        arena original = {.plot = &bedlam, .seed = seed};
        arena joiner = original;
        start(&original);
        start(&joiner);
        advance(&joiner, 37);
        advance(&original, 150);
        ls_buffer snapshot = {0};
        assert_int_equal(ls_timeline_save(original.timeline, 150, false, &snapshot, NULL), LS_OK);
        assert_int_equal(ls_timeline_load(joiner.timeline, ls_buffer_bytes(&snapshot), NULL),
                         LS_OK);
        const uint64_t expected = advance(&original, 100);
        assert_int_equal(advance(&joiner, 100), expected);
        assert_int_equal(ls_timeline_load(original.timeline, ls_buffer_bytes(&snapshot), NULL),
                         LS_OK);
        assert_int_equal(advance(&original, 100), expected);
        ls_buffer_free(&snapshot);
        arena_close(&original);
        arena_close(&joiner);
    }
}

static void scribble(arena *field) {
    static const char *const names[] = {"rts.body",     "rts.gait",       "rts.journey",
                                        "rts.group",    "rts.group_gate", "rts.schedule",
                                        "rts.position", "rts.id"};
    static const uint8_t bytes[] = {0, 1, 2, 0x7f, 0x80, 0xff};
    const ls_region region = {.name = names[(field->seed + (uint64_t)field->turn / 40) % 8]};
    const ls_region *known = NULL;
    for (size_t i = 0; known == NULL || strcmp(known->name, region.name) != 0; i++) {
        known = ls_world_region(field->world, i);
    }
    assert_non_null(known->fields);
    const int32_t size = (int32_t)(ls_world_count(field->world, known) * known->item_size);
    uint8_t *data = ls_world_edit(field->world, known);
    for (int i = 0; i < 1 + size / 40; i++) {
        const int32_t at = arena_between(field, 0, size - 1);
        data[at] =
            (uint8_t)(i % 2 ? arena_between(field, 0, 255) : bytes[arena_between(field, 0, 5)]);
    }
}

/* The sanitizers judge the accesses. Two instances must also go wrong in the same way. */
SCENE_TEST(damaged_regions_do_no_harm, bedlam, 8) {
    arena twin = {.plot = &bedlam, .seed = field->seed, .def.simd = LS_SIMD_PORTABLE};
    start(&twin);
    for (int round = 0; round < 30; round++) {
        field->deed = twin.deed = scribble;
        assert_int_equal(advance(field, 4), advance(&twin, 4));
    }
    arena_close(&twin);
}

static ls_result play_briefly(ls_allocator allocator, void *context) {
    (void)context;
    arena field = {.plot = &siege, .allocator = allocator};
    ls_error error;
    ls_result result = arena_open(&field, &error);
    for (int turn = 0; result == LS_OK && turn < 3; turn++) {
        result = ls_timeline_advance(field.timeline, NULL, 0, NULL);
    }
    arena_close(&field);
    return result;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(play_briefly, NULL);
}

static void create_too_soon(ls_world *world) {
    ls_units_add(world, 4);
    assert_null(ls_movement_create(world, &(ls_movement_def){0}));
}

static void bad_definitions_are_refused(void **state) {
    (void)state;
    assert_refused(create_too_soon, "ls_paths_create first");
    ls_error error;
    arena field = {.plot = &siege, .def.groups = 65536};
    assert_int_equal(arena_open(&field, &error), LS_ERROR_ARGUMENT);
    assert_contains(error.text, "65,535 groups");
    arena_close(&field);
}

static void move_early(arena *field) {
    ls_movement_move(field->movement);
}

SCENE_TEST(moving_twice_in_a_turn_fails_the_world, siege, 1) {
    ls_error error;
    field->deed = move_early;
    assert_int_equal(ls_timeline_advance(field->timeline, NULL, 0, &error), LS_ERROR_GAME);
    assert_contains(error.text, "ls_movement_begin first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_the_pinned_bits),
        cmocka_unit_test(kernels_and_the_order_of_jobs_make_no_difference),
        cmocka_unit_test(a_joiner_and_a_rollback_agree_with_the_original),
        cmocka_unit_test(damaged_regions_do_no_harm),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(bad_definitions_are_refused),
        cmocka_unit_test(moving_twice_in_a_turn_fails_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
