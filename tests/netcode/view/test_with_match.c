/* A match's peer as the authority, and lag compensation and held controls among peers. */
#include "fixture.h"
#include "soak/arena.h"
#include "support/allocator.h"

#include <lockstep/lobby.h>

typedef struct {
    ls_arena arena;
    ls_smoother smoother;
    ls_held held;
    int64_t shots;
} table;

static const ls_match_def MATCH = {
    .turn_rate = RANGE_TURN_RATE, .max_players = 3, .late_join = true, .turns = 900};

static void open_table(table *t, bool witnessed, void (*on_update)(void *, ls_arena_peer *)) {
    memset(t, 0, sizeof *t);
    ls_arena_def def = {.game = &RANGE_GAME,
                        .machines = 3,
                        .frame_rate = RANGE_TURN_RATE,
                        .unwitnessed = !witnessed,
                        .records = true,
                        .context = t,
                        .on_update = on_update};
    assert_int_equal(ls_arena_init(&t->arena, &def, NULL), LS_OK);
    ls_arena_set_links(&t->arena, -1, &FAR);
}

static void close_table(table *t) {
    ls_error error;
    if (ls_arena_free(&t->arena, &error) != LS_OK) {
        fail_msg("%s", error.text);
    }
}

static void shoot(void *context, ls_arena_peer *peer) {
    table *t = context;
    if (peer->machine == 0 && peer->status.turn > 60 && peer->status.turn < 800) {
        range_shot shot = range_aim_in_match(peer->match, &t->smoother);
        t->shots += ls_arena_send(peer, &shot, sizeof shot) == LS_OK;
    }
}

static void late_joiners_repaired_peers_and_replays_judge_shots_alike(void **state) {
    (void)state;
    table t;
    open_table(&t, true, shoot);
    ls_arena_start(&t.arena, 0, &MATCH, -1, NULL);
    ls_arena_peer *second = ls_arena_start(&t.arena, 1, &MATCH, 0, NULL);
    ls_arena_run_until(&t.arena, 4 * LS_SECOND);
    ls_arena_start(&t.arena, 2, &MATCH, 0, NULL);
    assert_int_equal(ls_match_corrupt(second->match, 500, "walkers[4].x", true), LS_OK);
    ls_arena_run_until(&t.arena, 25 * LS_SECOND);
    assert_int_equal(second->status.repairs, 1);
    assert_true(t.shots > 700);
    for (int32_t machine = 0; machine < 3; machine++) {
        ls_arena_peer *peer = t.arena.on[machine];
        assert_int_equal(peer->result, LS_FINISHED);
        assert_int_equal(range_tally_of(ls_match_world(peer->match))->hits, t.shots);
        int64_t reached;
        assert_int_equal(ls_witness_replay(peer, &reached, NULL), LS_OK);
    }
    close_table(&t);
}

static void hold_a_key(void *context, ls_arena_peer *peer) {
    if (peer->machine == 1) {
        ls_match_hold(peer->match, &((table *)context)->held, &(int32_t){1}, 4);
    }
}

static void a_held_key_is_sent_once_and_again_after_an_absence(void **state) {
    (void)state;
    table t;
    open_table(&t, false, hold_a_key);
    ls_arena_start(&t.arena, 0, &MATCH, -1, NULL);
    ls_arena_peer *second = ls_arena_start(&t.arena, 1, &MATCH, 0, NULL);
    ls_arena_run_until(&t.arena, 4 * LS_SECOND);
    assert_int_equal(second->status.last_command, 1);
    ls_arena_set_links(&t.arena, 1, &DEAD);
    ls_arena_run_until(&t.arena, 8 * LS_SECOND);
    ls_arena_set_links(&t.arena, 1, &FAR);
    ls_arena_run_until(&t.arena, 13 * LS_SECOND);
    assert_int_equal(range_tally_of(ls_match_world(second->match))->joins, 3);
    assert_int_equal(second->status.last_command, 2);
    assert_int_equal(ls_match_hold(second->match, &t.held, &t, LS_MAX_HELD_SIZE + 1),
                     LS_ERROR_LIMIT);
    close_table(&t);
}

static void the_window_can_change_during_a_match(void **state) {
    (void)state;
    table t;
    open_table(&t, true, shoot);
    ls_arena_peer *host = ls_arena_start(&t.arena, 0, &MATCH, -1, NULL);
    ls_arena_start(&t.arena, 1, &MATCH, 0, NULL);
    for (int32_t spell = 0; spell < 3; spell++) {
        assert_int_equal(ls_match_set_prediction(host->match, spell == 1 ? 12 : 0), LS_OK);
        ls_arena_run_until(&t.arena, (spell + 1) * LS_SECOND * 5);
        assert_true(spell == 1 ? host->status.input_delay == 0 : host->status.input_delay >= 5);
    }
    assert_int_equal(ls_match_set_prediction(host->match, -1), LS_ERROR_ARGUMENT);
    close_table(&t);
}

static void a_viewer_plays_a_bot_s_seat_in_a_match(void **state) {
    (void)state;
    table t;
    open_table(&t, false, NULL);
    ls_match_def def = MATCH;
    def.players = 3;
    ls_match *host = ls_arena_start(&t.arena, 0, &def, -1, NULL)->match;
    int32_t seat;
    assert_int_equal(ls_match_add_bot(host, "viewer", 0, &seat), LS_OK);
    ls_arena_peer *second = ls_arena_start(&t.arena, 1, &def, 0, NULL);

    view_rig rig;
    assert_true(rig_open(&rig, (ls_authority_def){.rules = &RANGE_RULES, .match = host}, &FAR, 1));
    ls_viewer *viewer = rig_join(&rig, 0, PLAYER);
    ls_held held = {0};
    for (int frame = 0; frame < 1200; frame++) {
        ls_arena_run_until(&t.arena, rig.net.now);
        rig_run(&rig, 1);
        if (frame >= 400 && frame < 800) {
            assert_int_equal(ls_viewer_hold(viewer, &held, &(int32_t){frame / 20 % 2}, 4), LS_OK);
        }
    }
    ls_viewer_info status = ls_viewer_status(viewer);
    assert_int_equal(status.player, seat);
    assert_int_equal(status.phase, LS_PHASE_FINISHED);
    assert_int_equal(status.turn, 900);
    assert_int_equal(ls_authority_status(rig.authority).commands, 20);
    assert_int_equal(status.corrections, 0);
    const range_walker *truth = &range_walkers(ls_match_world(second->match))[seat];
    assert_true(truth->x > 0);
    assert_memory_equal(ls_view_find(ls_viewer_frame(viewer).newest, 0, (uint32_t)seat), truth,
                        sizeof *truth);
    close_table(&t);
    rig_close(&rig);
}

static ls_result serve_a_match(ls_allocator allocator, void *context) {
    table *t = context;
    ls_authority_def def = {
        .rules = &RANGE_RULES, .match = t->arena.on[0]->match, .allocator = allocator};
    view_rig rig;
    if (rig_open(&rig, def, &(ls_conditions){0}, 1)) {
        ls_viewer *viewer = rig_join(&rig, 0, PLAYER);
        for (int frame = 0; frame < 12; frame++) {
            ls_arena_run_until(&t->arena, ls_arena_now(&t->arena) + RIG_FRAME_US);
            rig_run(&rig, 1);
            ls_viewer_send(viewer, &(int32_t){1}, 4);
        }
    }
    ls_result result = rig.authority != NULL ? rig.results[0] : rig.errors[0].code;
    rig_close(&rig);
    return result;
}

static void an_authority_without_memory_leaves_its_match_playing(void **state) {
    (void)state;
    table t;
    open_table(&t, false, NULL);
    ls_arena_peer *host =
        ls_arena_start(&t.arena, 0, &(ls_match_def){.turn_rate = RANGE_TURN_RATE}, -1, NULL);
    assert_int_equal(ls_match_add_bot(host->match, "viewer", 0, NULL), LS_OK);
    ls_arena_run_until(&t.arena, LS_SECOND);
    fail_each_allocation(serve_a_match, &t);
    assert_int_equal(host->status.phase, LS_PHASE_PLAYING);
    assert_true(range_walkers(ls_match_world(host->match))[1].x > 0);
    close_table(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_joiners_repaired_peers_and_replays_judge_shots_alike),
        cmocka_unit_test(a_held_key_is_sent_once_and_again_after_an_absence),
        cmocka_unit_test(the_window_can_change_during_a_match),
        cmocka_unit_test(a_viewer_plays_a_bot_s_seat_in_a_match),
        cmocka_unit_test(an_authority_without_memory_leaves_its_match_playing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
