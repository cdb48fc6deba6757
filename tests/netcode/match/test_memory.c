/* Allocation: none in steady state, and every failure survived. */
#include "netcode/scene.h"
#include "support/allocator.h"

static void a_turn_in_steady_state_allocates_nothing(void **state) {
    (void)state;
    scene *stage = scene_start(
        &(scene_def){.match.players = 3, .round_trip_ms = 60, .loss_percent = 5, .idle = true});
    size_t allocations = 0;
    for (int turn = 0; turn < 7200; turn++) {
        allocations = turn == 3600 ? peer_on(stage, 1)->allocations : allocations;
        ls_arena_send(peer_on(stage, turn % 3), "order", 5);
        scene_run(stage, LS_SECOND / 60);
    }
    assert_int_equal(peer_on(stage, 1)->allocations, allocations);
    assert_true(account_on(stage, 1, 2)->commands > 2300);
    scene_close(stage);
}

/* One peer hosts or joins with the failing allocator, and goes through a repair. */
static ls_result play_with(ls_allocator allocator, void *context) {
    bool hosts = *(const bool *)context;
    ls_simnet net;
    assert_true(ls_simnet_init(&net, 2, 1));
    ls_match *matches[2] = {NULL, NULL};
    ls_error error = {0};
    for (int32_t machine = 0; machine < 2 && error.code == LS_OK; machine++) {
        ls_transport transport = ls_simnet_transport(&net, machine);
        ls_match_def def = {
            .game = &ledger_game, .turn_rate = 60, .turns = 40, .transport = &transport};
        def.allocator = hosts == (machine == 0) ? allocator : def.allocator;
        matches[machine] =
            machine == 0 ? ls_match_host(&def, &error) : ls_match_join(&def, "0", &error);
    }
    ls_result result = error.code;
    for (bool corrupted = false; result == LS_OK && net.now < 60 * LS_SECOND;
         net.now += LS_SECOND / 60) {
        ls_match_update(matches[hosts], 0);
        ls_match_send(matches[!hosts], "x", 1);
        corrupted = corrupted || ls_match_corrupt(matches[1], 10, NULL, true) == LS_OK;
        result = ls_match_update(matches[!hosts], 0);
    }
    ls_phase phase = ls_match_status(matches[!hosts]).phase;
    ls_match_close(matches[0]);
    ls_match_close(matches[1]);
    ls_simnet_free(&net);
    if (result == LS_OK) {
        fail_msg("The match hung, in phase %d.", (int)phase);
    }
    return result == LS_FINISHED ? LS_OK : result;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        bool hosts = i == 0;
        fail_each_allocation(play_with, &hosts);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turn_in_steady_state_allocates_nothing),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
