#include "fixture.h"

#include "support/test.h"
#include "timeline/event_codec.h"

void recording_start(recording *peer, const ls_game *game, ledger_rules *rules,
                     int64_t snapshot_interval) {
    const ls_seat seats[] = {{.filled = true, .name = "Ada"}, {.filled = true, .name = "Bo"}};
    const ls_setup setup = {.seed = UINT64_MAX - 4, .players = 2, .turn_rate = 30, .seats = seats};
    *peer =
        (recording){.timeline = ls_timeline_create(
                        &(ls_timeline_def){.game = game, .setup = &setup, .context = rules}, NULL)};
    assert_non_null(peer->timeline);
    peer->checksums[0] = ls_timeline_checksum(peer->timeline);
    if (snapshot_interval != NOT_RECORDED) {
        assert_int_equal(ls_recorder_open_memory(&peer->file, peer->timeline, NULL,
                                                 snapshot_interval, &peer->recorder, NULL),
                         LS_OK);
    }
}

static void write_event(ls_buffer *to, ls_rng *rng) {
    static const ls_event_kind kinds[] = {
        LS_EVENT_JOIN,        LS_EVENT_LEAVE,    LS_EVENT_TIMESTAMP,
        LS_EVENT_PLAYER_INFO, LS_EVENT_MESSAGE,  LS_EVENT_POINT_DOWN,
        LS_EVENT_POINT_MOVE,  LS_EVENT_POINT_UP, LS_EVENT_OPERATION};
    uint64_t bytes = ls_rng_next(rng);
    ls_event event = {.kind = kinds[ls_rng_below(rng, 9)], .data = &bytes, .extra = &bytes};
    event.player = ls_rng_between(rng, LS_NO_PLAYER, 1);
    event.priority = ls_rng_below(rng, 4);
    event.size = ls_rng_below(rng, 2) * 3;
    event.extra_size = ls_rng_below(rng, 8) == 0;
    if (event.kind == LS_EVENT_TIMESTAMP) {
        event.time_ms = (int64_t)(bytes >> (1 + ls_rng_below(rng, 24)));
    } else if (event.kind == LS_EVENT_OPERATION) {
        event.operation = (int32_t)(bytes >> 33);
    } else if (event.kind >= LS_EVENT_POINT_DOWN) {
        event.point = (ls_vec2){(ls_fix)(bytes >> 33), INT32_MIN};
        event.start_delta.y = event.kind == LS_EVENT_POINT_DOWN ? 0 : -1;
    }
    event.flags = ls_rng_below(rng, 4) == 0 ? LS_EVENT_FLAG_HAS_BUTTON : 0;
    event.button = event.flags != 0 ? -1 : 0;
    ls_event_write(to, &event);
}

ls_result recording_play_to(recording *peer, int64_t turns, ls_error *error) {
    ls_result result = LS_OK;
    for (int64_t turn = ls_timeline_turns(peer->timeline); turn < turns && result == LS_OK;
         turn++) {
        uint8_t storage[512];
        ls_buffer events = ls_buffer_over(storage, sizeof storage);
        ls_rng rng;
        ls_rng_seed(&rng, (uint64_t)turn);
        while (ls_rng_below(&rng, 4) == 0 && events.size < 256) {
            write_event(&events, &rng);
        }
        if (turn > 0 && turn == peer->odd_turn) {
            ls_event_write(&events,
                           &(ls_event){.kind = LS_EVENT_MESSAGE, .data = "odd", .size = 3});
        }
        assert_int_equal(ls_timeline_run(peer->timeline, ls_buffer_bytes(&events), 0, NULL), LS_OK);
        uint64_t checksum = ls_timeline_checksum(peer->timeline);
        if (turn < MOST_TURNS) {
            peer->checksums[turn + 1] = checksum;
        }
        if (peer->recorder != NULL) {
            result = ls_recorder_add_turn(peer->recorder, turn, ls_buffer_bytes(&events), checksum,
                                          error);
        }
        ls_timeline_settle(peer->timeline, turn + 1);
    }
    return result;
}

void recording_take_world(recording *peer, recording *from) {
    ls_buffer world = {0};
    int64_t turns = ls_timeline_turns(from->timeline);
    assert_int_equal(ls_timeline_save(from->timeline, turns, false, &world, NULL), LS_OK);
    assert_int_equal(ls_timeline_load(peer->timeline, ls_buffer_bytes(&world), NULL), LS_OK);
    peer->checksums[turns] = from->checksums[turns];
    if (peer->recorder != NULL) {
        assert_int_equal(ls_recorder_add_jump(peer->recorder, NULL), LS_OK);
    }
    ls_buffer_free(&world);
}

void recording_stop(recording *peer) {
    assert_int_equal(ls_recorder_close(peer->recorder, NULL), LS_OK);
    ls_timeline_destroy(peer->timeline);
    peer->recorder = NULL;
    peer->timeline = NULL;
}

void record_match(recording *peer, int64_t turns, int64_t snapshot_interval) {
    recording_start(peer, &ledger_game, NULL, snapshot_interval);
    assert_int_equal(recording_play_to(peer, turns, NULL), LS_OK);
    recording_stop(peer);
}

ls_replay *open_recording(const recording *peer) {
    ls_error error;
    ls_replay *replay = ls_replay_open(
        &(ls_replay_def){.game = &ledger_game, .data = peer->file.data, .size = peer->file.size},
        &error);
    if (replay == NULL) {
        fail_msg("%s", error.text);
    }
    return replay;
}
