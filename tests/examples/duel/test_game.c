/* The duel example: its rules of death, and a late joiner in the middle of them. */
#include "sim/world/harness.h"

#include "duel/duel.h"
#include "replay/recorder.h"

#include <lockstep/replay.h>

enum {
    PATIENCE = 20000
};

static ls_timeline *start_duel(uint64_t seed) {
    return start_with(
        (ls_timeline_def){.game = &duel_game, .setup = &(ls_setup){.seed = seed, .players = 1}});
}

static const duel_scene *scene_of(const ls_timeline *timeline) {
    return ls_world_read(ls_timeline_world(timeline), &DUEL_SCENE);
}

static const duel_progress *progress_of(const ls_timeline *timeline) {
    return ls_world_read(ls_timeline_world(timeline), &DUEL_PROGRESS);
}

static void hold(ls_timeline *timeline, uint8_t keys) {
    assert_true(ls_timeline_turns(timeline) < PATIENCE);
    command(timeline, keys);
    ls_timeline_settle(timeline, INT64_MAX);
}

/* Stands still until struck, and returns how many turns of play that took. */
static int64_t wait_for_death(ls_timeline *timeline, int32_t *attack) {
    while (progress_of(timeline)->rewind_left > 0) {
        hold(timeline, 0);
    }
    int64_t start_turns = ls_timeline_turns(timeline);
    while (progress_of(timeline)->rewind_left == 0) {
        *attack = scene_of(timeline)->attack;
        hold(timeline, 0);
    }
    return ls_timeline_turns(timeline) - start_turns;
}

static uint8_t flawless_keys(const duel_scene *scene) {
    if (scene->stance == DUEL_OPEN) {
        return DUEL_RIGHT | DUEL_THRUST;
    }
    if (scene->stance == DUEL_STRIKING ||
        (scene->stance == DUEL_WINDING_UP && scene->stance_turns > 8)) {
        return scene->attack == DUEL_HIGH         ? DUEL_DUCK
               : scene->stance == DUEL_WINDING_UP ? DUEL_JUMP
                                                  : 0;
    }
    return 0;
}

static void slay(ls_timeline *timeline, int32_t foes) {
    while (scene_of(timeline)->foes_slain < foes) {
        hold(timeline, flawless_keys(scene_of(timeline)));
    }
}

static void deaths_go_back_to_the_attack_the_fight_and_the_stage(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        ls_timeline *timeline = start_duel(seed);
        const ls_world *world = ls_timeline_world(timeline);
        slay(timeline, DUEL_FOES_PER_STAGE);
        duel_scene stage = *scene_of(timeline);
        slay(timeline, DUEL_FOES_PER_STAGE + 1);
        duel_scene fight = *scene_of(timeline);

        int32_t attacks[4];
        int64_t whole_fight = wait_for_death(timeline, &attacks[0]);
        ls_rewind first = ls_world_last_rewind(world);
        const duel_scene *attacking =
            ls_world_read(ls_world_past(world, first.to + 1), &DUEL_SCENE);
        assert_int_equal(attacking->stance, DUEL_WINDING_UP);
        assert_int_equal(scene_of(timeline)->stance, DUEL_ON_GUARD);

        assert_int_equal(wait_for_death(timeline, &attacks[1]), first.from + 1 - first.to);
        assert_int_equal(wait_for_death(timeline, &attacks[2]), first.from + 1 - first.to);
        assert_memory_equal(scene_of(timeline), &fight, sizeof fight);
        assert_int_equal(wait_for_death(timeline, &attacks[3]), whole_fight);
        assert_memory_equal(scene_of(timeline), &stage, sizeof stage);
        assert_true(attacks[0] == attacks[1] && attacks[0] == attacks[2] &&
                    attacks[0] == attacks[3]);

        int64_t deaths = 0;
        slay(timeline, DUEL_STAGES * DUEL_FOES_PER_STAGE);
        assert_result(ls_timeline_outcome(timeline, &deaths, NULL), LS_FINISHED);
        assert_int_equal(deaths, 4);
        ls_timeline_destroy(timeline);
    }
}

static void a_joiner_rewinds_to_before_it_came(void **state) {
    (void)state;
    ls_timeline *host = start_duel(1);
    ls_timeline *joiner = start_duel(1);
    while (scene_of(host)->stance != DUEL_WINDING_UP || scene_of(host)->stance_turns < 10) {
        hold(host, 0);
    }
    int64_t joined = ls_timeline_turns(host);
    assert_result(transfer(host, joined, joiner, NULL, NULL), LS_OK);
    for (int death = 0; death < 5; death++) {
        int32_t attack = 0;
        wait_for_death(host, &attack);
        wait_for_death(joiner, &attack);
        assert_same_world(host, joiner);
        assert_true(death > 0 || ls_world_last_rewind(ls_timeline_world(joiner)).to < joined);
    }
    ls_timeline_destroy(host);
    ls_timeline_destroy(joiner);
}

static void a_replay_rewinds_from_any_snapshot(void **state) {
    (void)state;
    ls_timeline *timeline = start_duel(1);
    ls_recorder *recorder = NULL;
    ls_buffer file = {0};
    assert_result(ls_recorder_open_memory(&file, timeline, NULL, 25, &recorder, NULL), LS_OK);
    for (int64_t turn = 0; progress_of(timeline)->all_deaths < 4; turn++) {
        hold(timeline, 0);
        assert_result(ls_recorder_add_turn(recorder, turn, ls_timeline_events_of(timeline, turn),
                                           ls_timeline_checksum(timeline), NULL),
                      LS_OK);
    }
    assert_result(ls_recorder_close(recorder, NULL), LS_OK);
    ls_replay *replay = ls_replay_open(
        &(ls_replay_def){.game = &duel_game, .data = file.data, .size = file.size}, NULL);
    assert_non_null(replay);
    assert_int_equal(ls_replay_verify(replay, NULL), LS_OK);
    for (int64_t turns = ls_timeline_turns(timeline) - 1; turns > 0; turns -= 45) {
        assert_result(ls_replay_seek(replay, turns, NULL), LS_OK);
        while (ls_replay_step(replay, 1, NULL) == LS_OK) {
        }
        assert_same_world(timeline, ls_replay_timeline(replay));
    }
    ls_replay_close(replay);
    ls_buffer_free(&file);
    ls_timeline_destroy(timeline);
}

static void the_bot_both_dies_and_kills(void **state) {
    (void)state;
    ls_timeline *timeline = start_duel(1);
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    uint8_t keys = 0;
    while (scene_of(timeline)->foes_slain < 2 || progress_of(timeline)->all_deaths < 2) {
        duel_bot(ls_timeline_world(timeline), 0, &rng, &keys, 1);
        hold(timeline, keys);
    }
    assert_true(ls_timeline_turns(timeline) < 5000);
    ls_timeline_destroy(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deaths_go_back_to_the_attack_the_fight_and_the_stage),
        cmocka_unit_test(a_joiner_rewinds_to_before_it_came),
        cmocka_unit_test(a_replay_rewinds_from_any_snapshot),
        cmocka_unit_test(the_bot_both_dies_and_kills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
