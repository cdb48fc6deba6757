#include "rig.h"
#include "santa/views.h"
#include "support/test.h"

#include <lockstep/soak.h>

static const santa_score *scores_in(const ls_world *world) {
    return ls_world_read(world, &SANTA_SCORES);
}

/* The right Santa starts upwards so late that, on the left one's screen, the present gets there
 * first. Returns the left one's score. */
static santa_score throw_at_a_dodger(ls_instant seen) {
    ls_timeline *timeline = ls_timeline_create(&(ls_timeline_def){.game = &santa_game}, NULL);
    const santa_throw toss = {{ls_fix_from_int(880), ls_fix_from_int(325)}, seen};
    const santa_move up = {-1};
    const ls_event events[] = {
        {.kind = LS_EVENT_JOIN},
        {.kind = LS_EVENT_JOIN, .player = 1},
        {.kind = LS_EVENT_MESSAGE, .data = &toss, .size = sizeof toss},
        {.kind = LS_EVENT_MESSAGE, .player = 1, .data = &up, .size = sizeof up}};
    ls_timeline_advance(timeline, events, 2, NULL);
    for (int turn = 1; turn < 120; turn++) {
        ls_timeline_advance(timeline, &events[turn == 50 ? 2 : 3], turn == 50 || turn == 70, NULL);
    }
    santa_score score = scores_in(ls_timeline_world(timeline))[0];
    ls_timeline_destroy(timeline);
    return score;
}

static void a_present_hits_what_its_thrower_saw(void **state) {
    (void)state;
    assert_int_equal(throw_at_a_dodger(SANTA_NOW).points, 0);
    assert_int_equal(throw_at_a_dodger(INT64_C(40) * LS_FIX_ONE).points, 1);
    assert_int_equal(throw_at_a_dodger(INT64_C(40) * LS_FIX_ONE).clamps, 0);
    assert_int_equal(throw_at_a_dodger(INT64_MAX).points, 0);
    assert_int_equal(throw_at_a_dodger(INT64_MAX).clamps, 1);
    assert_int_equal(throw_at_a_dodger(INT64_MIN).clamps, 1);
}

static void a_viewer_predicts_its_moves_and_throws_exactly(void **state) {
    (void)state;
    view_rig rig;
    ls_authority_def def = {.rules = &SANTA_VIEW_RULES, .game = &santa_game};
    assert_true(rig_open(&rig, def, &(ls_conditions){.latency_us = 75000}, 1));
    ls_viewer *viewer = rig_join(&rig, 0, (ls_viewer_def){.rules = &SANTA_VIEW_RULES});
    rig_run(&rig, 300);
    ls_held held = {0};
    for (int frame = 0; frame < 600; frame++) {
        ls_viewer_hold(viewer, &held, &(santa_move){(int8_t)(frame / 25 % 3 - 1)}, 1);
        santa_throw toss = {{LS_FIX_MAX, ls_fix_from_int(frame)}, ls_viewer_frame(viewer).instant};
        if (frame % 20 == 0) {
            assert_int_equal(ls_viewer_send(viewer, &toss, sizeof toss), LS_OK);
        }
        rig_run(&rig, 1);
    }
    assert_int_equal(((const santa_body *)ls_viewer_frame(viewer).avatar_after)->thrown, 30);
    assert_int_equal(ls_viewer_status(viewer).corrections, 0);
    assert_int_equal(scores_in(ls_authority_world(rig.authority))[0].clamps, 0);
    rig_close(&rig);
}

static void it_survives_a_soak_with_viewers(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        ls_soak_def def = {.match = &(ls_match_def){.game = &santa_game, .players = 3},
                           .seed = seed,
                           .faults = LS_FAULTS_ALL};
        ls_soak_result result;
        ls_error error;
        if (ls_soak_run(&def, &result, &error) != LS_OK) {
            fail_msg("seed %d: %s", (int)seed, error.text);
        }
        assert_true(seed % 2 == 0 || result.views > 200);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_present_hits_what_its_thrower_saw),
        cmocka_unit_test(a_viewer_predicts_its_moves_and_throws_exactly),
        cmocka_unit_test(it_survives_a_soak_with_viewers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
