#include "base/text.h"
#include "fixture.h"
#include "save/resume.h"
#include "support/allocator.h"
#include "support/test.h"
#include "timeline/bundle.h"
#include "timeline/setup_codec.h"

static void assert_at(const ls_replay *replay, const recording *peer, int64_t turns) {
    assert_int_equal(ls_replay_status(replay).turn, turns);
    assert_int_equal(ls_replay_status(replay).checksum, peer->checksums[turns]);
}

static ls_replay *open_with(const recording *peer, const ls_game *game, ledger_rules *rules) {
    ls_replay *replay = ls_replay_open(
        &(ls_replay_def){
            .game = game, .data = peer->file.data, .size = peer->file.size, .context = rules},
        NULL);
    assert_non_null(replay);
    return replay;
}

static void finish(ls_replay *replay, recording *peer) {
    ls_replay_close(replay);
    ls_buffer_free(&peer->file);
}

static uint64_t constant_checksum(const ls_world *world) {
    (void)world;
    return 1;
}

static void any_walk_gives_the_recorded_worlds(void **state) {
    (void)state;
    ls_game unrestorable = ledger_game;
    unrestorable.checksum = constant_checksum;
    const int64_t intervals[] = {-1, 1, 37, 0, 37};
    for (size_t i = 0; i < 5; i++) {
        const ls_game *game = i < 4 ? &ledger_game : &unrestorable;
        recording peer;
        recording_start(&peer, game, NULL, intervals[i]);
        assert_int_equal(recording_play_to(&peer, 950, NULL), LS_OK);
        recording_stop(&peer);
        ls_replay *replay = open_with(&peer, game, NULL);
        const size_t snapshots[] = {0, 950, 25, 1, 0};
        assert_int_equal(ls_replay_status(replay).snapshot_count, snapshots[i]);
        ls_rng rng;
        ls_rng_seed(&rng, i);
        int64_t at = 0;
        for (int move = 0; move < 150; move++) {
            int32_t amount =
                move % 3 == 0 ? ls_rng_between(&rng, -50, 1000) : ls_rng_between(&rng, -40, 40);
            ls_result result = move % 3 == 0 ? ls_replay_seek(replay, amount, NULL)
                                             : ls_replay_step(replay, amount, NULL);
            at = amount + (move % 3 == 0 ? 0 : at);
            at = at < 0 ? 0 : at > 950 ? 950 : at;
            assert_int_equal(result, at == 950 ? LS_FINISHED : LS_OK);
            assert_at(replay, &peer, at);
        }
        assert_int_equal(ls_replay_seek(replay, 0, NULL), LS_OK);
        assert_int_equal(ls_replay_verify(replay, NULL), LS_OK);
        assert_at(replay, &peer, 950);
        finish(replay, &peer);
    }
}

static void a_seek_runs_only_the_turns_after_a_snapshot(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 500, 100);
    ledger_rules rules = {0};
    ls_replay *replay = open_with(&peer, &ledger_game, &rules);
    ls_replay_seek(replay, 420, NULL);
    assert_int_equal(rules.steps, 20);
    ls_replay_step(replay, -5, NULL);
    ls_replay_seek(replay, 107, NULL);
    assert_int_equal(rules.steps, 27);
    ls_effect effect;
    assert_false(ls_timeline_poll_effect(ls_replay_timeline(replay), &effect));
    ls_replay_step(replay, 1, NULL);
    assert_true(ls_timeline_poll_effect(ls_replay_timeline(replay), &effect));
    assert_int_equal(effect.turn, 107);
    finish(replay, &peer);
}

static void the_clock_follows_speed_and_pause(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 300, 100);
    ls_replay *replay = open_recording(&peer);
    ls_replay_update(replay, 50000, NULL);
    assert_at(replay, &peer, 1);
    assert_int_equal(ls_replay_status(replay).fraction, LS_FIX_ONE / 2);
    ls_replay_set_paused(replay, true);
    ls_replay_update(replay, 200000, NULL);
    assert_at(replay, &peer, 1);
    ls_replay_set_paused(replay, false);
    ls_replay_set_speed(replay, 400);
    ls_replay_update(replay, INT64_MAX, NULL);
    assert_at(replay, &peer, 31);
    ls_replay_set_speed(replay, INT32_MIN);
    assert_int_equal(ls_replay_status(replay).speed_percent, -LS_MAX_REPLAY_SPEED);
    ls_replay_set_speed(replay, -100);
    ls_replay_update(replay, 100000, NULL);
    assert_at(replay, &peer, 28);

    ls_replay_seek_time(replay, 2000, NULL);
    assert_at(replay, &peer, 60);
    ls_replay_step(replay, 1, NULL);
    assert_int_equal(ls_replay_status(replay).time_ms, 2033);
    ls_replay_seek_time(replay, ls_replay_status(replay).time_ms, NULL);
    assert_at(replay, &peer, 61);
    assert_int_equal(ls_replay_seek_time(replay, INT64_MAX, NULL), LS_FINISHED);
    assert_int_equal(ls_replay_step(replay, INT64_MIN, NULL), LS_OK);
    assert_at(replay, &peer, 0);
    finish(replay, &peer);
}

static void a_late_joiner_records_across_its_transfers(void **state) {
    (void)state;
    recording host, late;
    recording_start(&host, &ledger_game, NULL, NOT_RECORDED);
    recording_start(&late, &ledger_game, NULL, 50);
    recording_play_to(&host, 70, NULL);
    recording_take_world(&late, &host);
    recording_play_to(&host, 80, NULL);
    recording_take_world(&late, &host); /* replaces the first */
    assert_int_equal(recording_play_to(&late, 160, NULL), LS_OK);
    recording_play_to(&host, 150, NULL);
    recording_take_world(&late, &host); /* behind what is recorded */
    assert_int_equal(recording_play_to(&late, 170, NULL), LS_OK);
    recording_play_to(&host, 230, NULL);
    recording_take_world(&late, &host);
    assert_int_equal(recording_play_to(&late, 260, NULL), LS_OK);
    recording_play_to(&host, 300, NULL);
    recording_take_world(&late, &host); /* nothing follows it */
    recording_stop(&host);
    recording_stop(&late);

    ls_replay *replay = open_recording(&late);
    assert_at(replay, &host, 80);
    assert_int_equal(ls_replay_status(replay).first_turn, 80);
    assert_int_equal(ls_replay_verify(replay, NULL), LS_OK);
    assert_at(replay, &host, 300);
    ls_replay_seek(replay, 200, NULL);
    assert_at(replay, &host, 230);
    ls_replay_step(replay, -1, NULL);
    assert_at(replay, &host, 170);
    ls_replay_step(replay, 1, NULL);
    assert_at(replay, &host, 230);
    ls_replay_seek(replay, 0, NULL);
    assert_at(replay, &host, 80);
    finish(replay, &late);
}

static void a_world_replaced_at_one_turn_still_verifies(void **state) {
    (void)state;
    for (int64_t end = 50; end <= 60; end += 10) {
        recording host, wrong;
        recording_start(&host, &ledger_game, NULL, NOT_RECORDED);
        recording_start(&wrong, &ledger_game, NULL, 25);
        wrong.odd_turn = 45;
        recording_play_to(&wrong, 50, NULL);
        recording_play_to(&host, 50, NULL);
        recording_take_world(&wrong, &host);
        recording_play_to(&wrong, end, NULL);
        recording_play_to(&host, end, NULL);
        recording_stop(&host);
        recording_stop(&wrong);
        ls_replay *replay = open_recording(&wrong);
        assert_int_equal(ls_replay_verify(replay, NULL), LS_OK);
        assert_at(replay, &host, end);
        finish(replay, &wrong);
    }
}

static void a_changed_game_is_caught_at_its_turn(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 300, 100);
    ls_replay *replay = open_with(&peer, &ledger_game, &(ledger_rules){.slip_at = 141});
    ls_error error;
    assert_int_equal(ls_replay_verify(replay, &error), LS_ERROR_DESYNC);
    assert_contains(error.text, "Turn 141 ");
    assert_true(ls_replay_status(replay).paused);
    assert_int_equal(ls_replay_step(replay, 1, NULL), LS_ERROR_DESYNC);
    assert_int_equal(ls_replay_step(replay, -1, NULL), LS_OK);
    assert_at(replay, &peer, 141);
    assert_int_equal(ls_replay_seek(replay, 150, NULL), LS_ERROR_DESYNC);
    assert_int_equal(ls_replay_seek(replay, 250, NULL), LS_OK);
    assert_at(replay, &peer, 250);
    finish(replay, &peer);
}

static void verify_finds_state_that_snapshots_miss(void **state) {
    (void)state;
    recording peer;
    recording_start(&peer, &ledger_game, &(ledger_rules){.keeps_cache = true}, 40);
    recording_play_to(&peer, 100, NULL);
    recording_stop(&peer);
    ls_replay *replay = open_with(&peer, &ledger_game, &(ledger_rules){.keeps_cache = true});
    ls_error error;
    assert_int_equal(ls_replay_verify(replay, &error), LS_ERROR_DESYNC);
    assert_contains(error.text, "from the snapshot at turn 40");
    finish(replay, &peer);
}

static void asides_come_at_their_turn_unless_skipped(void **state) {
    (void)state;
    recording peer;
    recording_start(&peer, &ledger_game, NULL, 0);
    recording_play_to(&peer, 10, NULL);
    ls_event chat = {.kind = LS_EVENT_MESSAGE, .player = 1, .data = "hi", .size = 2};
    chat.flags = LS_EVENT_FLAG_TRANSIENT;
    ls_recorder_add_aside(peer.recorder, &chat, NULL);
    chat.flags = LS_EVENT_FLAG_IGNORABLE;
    ls_recorder_add_aside(peer.recorder, &chat, NULL);
    recording_play_to(&peer, 20, NULL);
    recording_stop(&peer);

    ls_replay *replay = open_recording(&peer);
    ls_event event;
    ls_replay_seek(replay, 15, NULL);
    assert_false(ls_replay_poll_aside(replay, &event));
    ls_replay_seek(replay, 9, NULL);
    assert_false(ls_replay_poll_aside(replay, &event));
    ls_replay_step(replay, 3, NULL);
    assert_true(ls_replay_poll_aside(replay, &event));
    assert_int_equal(event.flags, LS_EVENT_FLAG_IGNORABLE);
    assert_memory_equal(event.data, "hi", 2);
    assert_false(ls_replay_poll_aside(replay, &event));
    finish(replay, &peer);
}

static void a_match_plays_on_from_any_turn(void **state) {
    (void)state;
    recording peer, resumed;
    recording_start(&peer, &ledger_game, NULL, 50);
    ls_recorder_add_roster(peer.recorder, 0, (ls_bytes){(const uint8_t *)"ab", 2}, NULL);
    recording_play_to(&peer, 90, NULL);
    ls_recorder_add_roster(peer.recorder, 90, (ls_bytes){(const uint8_t *)"abc", 3}, NULL);
    recording_play_to(&peer, 200, NULL);
    recording_stop(&peer);

    const ls_replay_def def = {
        .game = &ledger_game, .data = peer.file.data, .size = peer.file.size};
    const int64_t asked[] = {0, 89, 90, LS_SAVE_AT_END};
    ls_save save;
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(ls_save_read(&def, asked[i], NULL, &save, NULL), LS_OK);
        assert_int_equal(save.turns, i < 3 ? asked[i] : 200);
        assert_int_equal(save.checksum, peer.checksums[save.turns]);
        assert_int_equal(save.roster.size, i < 2 ? 2 : 3);
        assert_string_equal(save.setup->seats[1].name, "Bo");
        recording_start(&resumed, &ledger_game, NULL, NOT_RECORDED);
        assert_int_equal(ls_timeline_load(resumed.timeline, ls_buffer_bytes(&save.snapshot), NULL),
                         LS_OK);
        recording_play_to(&resumed, 200, NULL);
        assert_int_equal(ls_timeline_checksum(resumed.timeline), peer.checksums[200]);
        recording_stop(&resumed);
        ls_save_free(&save);
    }
    assert_int_equal(ls_save_read(&def, 201, NULL, &save, NULL), LS_ERROR_NOT_FOUND);
    ls_buffer_free(&peer.file);
}

static ls_result play_and_save(ls_allocator allocator, void *context) {
    const recording *peer = context;
    const ls_replay_def def = {.game = &ledger_game,
                               .data = peer->file.data,
                               .size = peer->file.size,
                               .allocator = allocator};
    ls_error error;
    ls_replay *replay = ls_replay_open(&def, &error);
    ls_result result = replay != NULL ? ls_replay_verify(replay, NULL) : error.code;
    ls_replay_close(replay);
    ls_save save;
    if (result == LS_OK && (result = ls_save_read(&def, 15, &allocator, &save, NULL)) == LS_OK) {
        ls_save_free(&save);
    }
    return result;
}

/* A move that finds no memory is made again, and must then arrive. */
static ls_result seek_about(ls_allocator allocator, void *context) {
    const recording *peer = context;
    ls_error error = {0};
    ls_replay *replay = ls_replay_open(&(ls_replay_def){.game = &ledger_game,
                                                        .data = peer->file.data,
                                                        .size = peer->file.size,
                                                        .allocator = allocator},
                                       &error);
    const int64_t stops[] = {5, 22, 21, 13, 2, 23};
    for (size_t i = 0; replay != NULL && i < sizeof stops / sizeof *stops; i++) {
        if (ls_replay_seek(replay, stops[i], &error) != LS_OK) {
            assert_int_equal(ls_replay_seek(replay, stops[i], NULL), LS_OK);
        }
        assert_int_equal(ls_replay_status(replay).checksum, peer->checksums[stops[i]]);
    }
    ls_replay_close(replay);
    return error.code;
}

static void running_out_of_memory_is_an_error_and_leaks_nothing(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 24, 10);
    fail_each_allocation(play_and_save, &peer);
    fail_each_allocation(seek_about, &peer);
    ls_buffer_free(&peer.file);
}

static void a_mismatch_names_both_builds_if_they_differ(void **state) {
    (void)state;
    ls_game game = ledger_game;
    strcpy(game.build, "1.0");
    recording peer;
    recording_start(&peer, &game, NULL, -1);
    assert_int_equal(recording_play_to(&peer, 50, NULL), LS_OK);
    ls_buffer bytes = {0};
    ls_bundle bundle;
    assert_int_equal(ls_bundle_write(peer.timeline, 49, (ls_bytes){0}, &bytes, NULL), LS_OK);
    assert_int_equal(ls_bundle_read(ls_buffer_bytes(&bytes), NULL, &bundle, NULL), LS_OK);
    assert_string_equal(bundle.build, "1.0");
    ls_setup_free(NULL, bundle.setup);
    ls_buffer_free(&bytes);
    recording_stop(&peer);

    ledger_rules rules = {.slip_at = 20};
    ls_replay_def def = {
        .game = &game, .data = peer.file.data, .size = peer.file.size, .context = &rules};
    static const char *const BUILDS[] = {"1.0", "1.1"};
    static const char *const TEXTS[] = {
        "checksum: the game has changed, or is not deterministic.",
        "checksum. The builds differ: the replay was recorded by build \"1.0\", and this is build "
        "\"1.1\"."};
    ls_error error;
    for (int i = 0; i < 2; i++) {
        ls_text_format(game.build, sizeof game.build, "%s", BUILDS[i]);
        ls_replay *replay = ls_replay_open(&def, NULL);
        assert_string_equal(ls_replay_status(replay).build, "1.0");
        assert_int_equal(ls_replay_verify(replay, &error), LS_ERROR_DESYNC);
        assert_contains(error.text, TEXTS[i]);
        ls_replay_close(replay);
    }
    game.version++;
    assert_null(ls_replay_open(&def, &error));
    assert_contains(error.text, "The builds differ");
    memset(game.build, 'x', sizeof game.build);
    assert_null(ls_replay_open(&def, &error));
    assert_contains(error.text, "The `build` of");
    ls_buffer_free(&peer.file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mismatch_names_both_builds_if_they_differ),
        cmocka_unit_test(any_walk_gives_the_recorded_worlds),
        cmocka_unit_test(a_seek_runs_only_the_turns_after_a_snapshot),
        cmocka_unit_test(the_clock_follows_speed_and_pause),
        cmocka_unit_test(a_late_joiner_records_across_its_transfers),
        cmocka_unit_test(a_world_replaced_at_one_turn_still_verifies),
        cmocka_unit_test(a_changed_game_is_caught_at_its_turn),
        cmocka_unit_test(verify_finds_state_that_snapshots_miss),
        cmocka_unit_test(asides_come_at_their_turn_unless_skipped),
        cmocka_unit_test(a_match_plays_on_from_any_turn),
        cmocka_unit_test(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
