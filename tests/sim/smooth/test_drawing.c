#include "support/test.h"

#include <lockstep/latency.h>

#define AT(turns) ((ls_instant)((turns)*LS_FIX_ONE))

static const ls_smoothing ALL = {.reckon_turns = 3 * LS_FIX_ONE,
                                 .half_life_turns = 2 * LS_FIX_ONE,
                                 .snap_distance = 50 * LS_FIX_ONE};

static ls_track track_of(int64_t turns, int32_t from, int32_t to) {
    return (ls_track){turns,
                      turns + 1,
                      {.position.x = ls_fix_from_int(from)},
                      {.position.x = ls_fix_from_int(to)}};
}

static ls_fix follow(ls_smoother *smoother, ls_track track, ls_instant instant) {
    return ls_smoother_follow(smoother, &track, instant, &ALL).position.x;
}

static void poses_are_interpolated_the_shorter_way(void **state) {
    (void)state;
    ls_track track = {10, 14, {.position = {0, 800, 0}, .angle = 65000}, {{400, 0, -40}, 464, 0}};
    ls_pose pose = ls_track_at(&track, AT(13), &ALL);
    assert_memory_equal(&pose, (&(ls_pose){{300, 200, -30}, 214, 0}), sizeof pose);
    assert_int_equal(ls_track_at(&track, AT(2), &ALL).angle, 65000);
    assert_int_equal(ls_instant_to_draw(5, LS_FIX_HALF), AT(4.5));
    assert_int_equal(ls_instant_to_draw(0, LS_FIX_HALF), 0);
}

static void reckoning_stops_at_its_limit(void **state) {
    (void)state;
    ls_track track = track_of(0, 0, 2);
    assert_int_equal(ls_track_at(&track, AT(2.5), &ALL).position.x, AT(5));
    assert_int_equal(ls_track_at(&track, INT64_MAX, &ALL).position.x, AT(8));
    assert_int_equal(ls_track_at(&track, AT(9), &(ls_smoothing){0}).position.x, AT(2));
}

static void a_teleport_is_neither_interpolated_nor_reckoned(void **state) {
    (void)state;
    ls_track track = track_of(0, 0, 51);
    assert_int_equal(ls_track_at(&track, AT(0.9), &ALL).position.x, 0);
    assert_int_equal(ls_track_at(&track, AT(3), &ALL).position.x, AT(51));
}

static void a_track_that_is_never_contradicted_is_drawn_exactly(void **state) {
    (void)state;
    ls_smoother smoother = {0};
    for (ls_instant instant = 0; instant < AT(40); instant += AT(0.37)) {
        int32_t turn = (int32_t)(instant / LS_FIX_ONE);
        ls_track track = track_of(turn, turn * turn % 23, (turn + 1) * (turn + 1) % 23);
        assert_int_equal(follow(&smoother, track, instant),
                         ls_track_at(&track, instant, &ALL).position.x);
    }
}

static void a_correction_halves_away_and_a_long_one_snaps(void **state) {
    (void)state;
    ls_smoother smoother = {0};
    assert_int_equal(follow(&smoother, track_of(5, 40, 40), AT(5)), AT(40));
    assert_int_equal(follow(&smoother, track_of(5, 0, 0), AT(5)), AT(40));
    assert_in_range(follow(&smoother, track_of(7, 0, 0), AT(7)), AT(19.99), AT(20.01));
    assert_in_range(follow(&smoother, track_of(9, 0, 0), AT(9)), AT(9.99), AT(10.01));
    for (int64_t turn = 10; turn < 60; turn++) {
        follow(&smoother, track_of(turn, 0, 0), AT(turn));
    }
    assert_int_equal(follow(&smoother, track_of(60, 0, 0), AT(60)), 0);
    assert_int_equal(follow(&smoother, track_of(60, 51, 51), AT(60)), AT(51));
}

static void a_wrong_reckoning_is_eased_out(void **state) {
    (void)state;
    ls_smoother smoother = {0};
    assert_int_equal(follow(&smoother, track_of(0, 0, 4), AT(3)), AT(12));
    assert_int_equal(follow(&smoother, track_of(3, 4, 4), AT(3)), AT(12));
    assert_in_range(follow(&smoother, track_of(5, 4, 4), AT(5)), AT(7.99), AT(8.01));
}

/* Its worth is under the sanitizers. */
static void any_values_are_safe(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    ls_smoother smoother = {0};
    for (int i = 0; i < 20000; i++) {
        int64_t words[11];
        for (size_t j = 0; j < 11; j++) {
            words[j] = (int64_t)ls_rng_next(&rng) >> (ls_rng_below(&rng, 3) * 30);
        }
        ls_track track;
        ls_smoothing smoothing;
        memcpy(&track, words, sizeof track);
        memcpy(&smoothing, words + 6, sizeof smoothing);
        ls_smoother_follow(&smoother, &track, words[10], &smoothing);
        assert_true(smoothing.snap_distance <= 0 ||
                    ls_vec3_length(smoother.offset.position) <= smoothing.snap_distance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_are_interpolated_the_shorter_way),
        cmocka_unit_test(reckoning_stops_at_its_limit),
        cmocka_unit_test(a_teleport_is_neither_interpolated_nor_reckoned),
        cmocka_unit_test(a_track_that_is_never_contradicted_is_drawn_exactly),
        cmocka_unit_test(a_correction_halves_away_and_a_long_one_snaps),
        cmocka_unit_test(a_wrong_reckoning_is_eased_out),
        cmocka_unit_test(any_values_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
