#include "support/test.h"

#include <lockstep/latency.h>
#include <lockstep/sim.h>

#define AT(turns) ((ls_instant)((turns)*LS_FIX_ONE))

static const ls_region COUNTER = {.name = "counter", .item_size = sizeof(int32_t)};

/* What `step` found when it looked back from turn 30. */
typedef struct {
    ls_instant claimed, allowed;
    int32_t limit, past_turns;
    uint32_t clamps;
    int32_t before, after;
    ls_fix fraction;
    ls_result result;
} look;

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    const look *seen = ls_world_context(world);
    ls_result result = ls_world_add(world, &COUNTER, 1);
    return seen->past_turns == 0
               ? result
               : ls_world_keep_past(world, &(ls_past_def){.turns = seen->past_turns});
}

static void step(ls_world *world, const ls_turn *turn) {
    look *seen = ls_world_context(world);
    *(int32_t *)ls_world_edit(world, &COUNTER) += 10;
    if (turn->number < 30) {
        return;
    }
    seen->allowed = ls_lag_clamp(world, seen->claimed, seen->limit, &seen->clamps);
    seen->result = ls_lag_read(world, seen->allowed, &COUNTER, 0, &seen->before, &seen->after,
                               &seen->fraction);
    int64_t spare;
    ls_fix fraction;
    if (seen->result == LS_OK) {
        const ls_region wide = {.name = "counter", .item_size = sizeof spare};
        assert_int_equal(ls_lag_read(world, AT(30), &wide, 0, &spare, &spare, &fraction),
                         LS_ERROR_ARGUMENT);
        assert_int_equal(ls_lag_read(world, AT(30), &COUNTER, 1, &spare, &spare, &fraction),
                         LS_ERROR_NOT_FOUND);
        assert_int_equal(ls_lag_read(world, AT(1), &COUNTER, 0, &spare, &spare, &fraction),
                         LS_ERROR_TOO_OLD);
    }
}

static look look_back(ls_instant claimed, int32_t limit, int32_t past_turns) {
    static const ls_game game = {.name = "counter", .init = init, .step = step};
    look seen = {.claimed = claimed, .limit = limit, .past_turns = past_turns};
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &game, .context = &seen}, NULL);
    for (int turn = 0; turn <= 30; turn++) {
        assert_int_equal(ls_timeline_advance(timeline, NULL, 0, NULL), LS_OK);
    }
    ls_timeline_destroy(timeline);
    return seen;
}

static void a_fair_claim_reads_both_worlds(void **state) {
    (void)state;
    look seen = look_back(AT(24.25), 8, 16);
    assert_int_equal(seen.result, LS_OK);
    assert_int_equal(seen.clamps, 0);
    assert_int_equal(seen.before, 240);
    assert_int_equal(seen.after, 250);
    assert_int_equal(seen.fraction, LS_FIX_ONE / 4);
}

static void impossible_claims_are_clamped_and_counted(void **state) {
    (void)state;
    const struct {
        ls_instant claimed;
        int32_t limit, turns;
    } cases[] = {{AT(22) - 1, 8, 22}, {INT64_MIN, 8, 22}, {AT(30) + 1, 8, 30},
                 {INT64_MAX, 8, 30},  {0, INT32_MAX, 14}, {AT(29), -5, 30}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        look seen = look_back(cases[i].claimed, cases[i].limit, 16);
        assert_int_equal(seen.allowed, AT(cases[i].turns));
        assert_int_equal(seen.clamps, 1);
        assert_int_equal(seen.before, cases[i].turns * 10);
        assert_int_equal(seen.after, seen.before);
    }
}

static void a_game_without_a_past_is_told_so(void **state) {
    (void)state;
    assert_int_equal(look_back(AT(28), 8, 0).result, LS_ERROR_TOO_OLD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fair_claim_reads_both_worlds),
        cmocka_unit_test(impossible_claims_are_clamped_and_counted),
        cmocka_unit_test(a_game_without_a_past_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
