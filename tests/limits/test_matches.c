/* Definitions, saves, messages and callers past the limits of a match and of its links. */
#include "limits/caps.h"
#include "limits/forge.h"

#include "base/memory.h"
#include "netcode/scene.h"
#include "protocol/wire/epoch_codec.h"
#include "support/files.h"

#define CAP (2 * MIB)
#define DAY_MS (24 * 60 * 60 * 1000)
#define MOST_TURNS (INT64_C(1) << 39)

static const uint8_t zeros[LS_MAX_COMMAND_SIZE];

static ls_error try_host(ls_match_def def) {
    test_heap heap;
    ls_error error = {0};
    def.game = &ledger_game;
    def.bind = "127.0.0.1";
    def.any_port = true;
    def.allocator = capped_allocator(&heap, CAP);
    ls_match_close(ls_match_host(&def, &error));
    assert_kept_to_cap(&heap);
    return error;
}

static void a_definition_can_reach_each_limit_and_not_pass_it(void **state) {
    (void)state;
    const ls_match_def at_most = {.players = 64,
                                  .max_spectators = 32,
                                  .turn_rate = 1000,
                                  .turns = MOST_TURNS,
                                  .agreement_window = 1024,
                                  .max_input_delay = 1024,
                                  .prediction = 1024,
                                  .settings = zeros,
                                  .settings_size = 16 * KIB,
                                  .silence_ms = DAY_MS,
                                  .alone_ms = DAY_MS,
                                  .spectator_delay_ms = 600000,
                                  .budget_us = 1000000};
    assert_int_equal(try_host(at_most).code, LS_OK);
    const struct {
        ls_match_def def;
        const char *cause;
    } cases[] = {
        {{.max_players = 65}, "max_players must be from 2 to 64,"},
        {{.max_spectators = 33}, "max_spectators must be from 0 to 32,"},
        {{.turn_rate = 1001}, "turn_rate must be from 1 to 1000,"},
        {{.turns = MOST_TURNS + 1}, "turns must be from 0 to 549755813888,"},
        {{.agreement_window = 1025}, "agreement_window must be from 1 to 1024,"},
        {{.max_input_delay = 1025}, "max_input_delay must be from -1 to 1024,"},
        {{.min_input_delay = 1025}, "min_input_delay must be from 0 to 1024,"},
        {{.prediction = 1025}, "prediction must be from 0 to 1024,"},
        {{.settings = zeros, .settings_size = 16 * KIB + 1}, "at most 16384 bytes"},
        {{.silence_ms = 99}, "silence_ms must be from 100 to 86400000,"},
        {{.silence_ms = DAY_MS + 1}, "silence_ms must be from 100 to 86400000,"},
        {{.alone_ms = DAY_MS + 1}, "alone_ms must be from 1 to 86400000,"},
        {{.spectator_delay_ms = 600001}, "spectator_delay_ms must be from 0 to 600000,"},
        {{.budget_us = 1000001}, "budget_us must be from 1 to 1000000,"},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        ls_error error = try_host(cases[i].def);
        assert_contains(error.text, cases[i].cause);
    }
}

static ls_error try_resume(const ls_setup *setup, uint8_t seat) {
    ls_buffer roster = {0}, file = {0};
    ls_write_u8(&roster, 1);
    ls_write_varint(&roster, seat);
    ls_write_u8(&roster, LS_SEAT_AWAY);
    ls_write_bytes(&roster, zeros, LS_KEY_SIZE);
    ls_profile_write(&roster, &(ls_profile){0});
    ls_write_bytes(&roster, zeros, 2);
    forge_replay(&file, setup);
    forge_chunk(&file, (ls_chunk){.kind = LS_CHUNK_ROSTER}, ls_buffer_bytes(&roster));
    const char *path = temporary_path("save.lsr");
    write_file(path, file.data, file.size);
    ls_buffer_free(&roster);
    ls_buffer_free(&file);
    return try_host((ls_match_def){.resume_path = path});
}

static void a_save_past_the_limits_of_a_match_is_not_resumed(void **state) {
    (void)state;
    assert_int_equal(try_resume(&(ls_setup){.players = 64}, 63).code, LS_OK);
    ls_error error = try_resume(&(ls_setup){.players = 64}, 64);
    assert_error(error, LS_ERROR_DAMAGED, "The seats in");
    const ls_setup setups[] = {
        {.players = 0},
        {.players = 65},
        {.players = 1, .turn_rate = 1001},
        {.players = 1, .turns = MOST_TURNS + 1},
        {.players = 1, .settings = zeros, .settings_size = 16 * KIB + 1},
    };
    for (size_t i = 0; i < LS_COUNT(setups); i++) {
        error = try_resume(&setups[i], 200);
        assert_error(error, LS_ERROR_LIMIT, "A match has 1 to 64 seats");
    }
}

static void assert_refused(ls_match *match, ls_result result, const char *cause) {
    assert_true(result < LS_OK);
    assert_contains(ls_match_error_text(match), cause);
}

static void a_call_past_a_limit_names_it(void **state) {
    (void)state;
    scene *stage = scene_open(&(scene_def){.match = {.players = 1, .manual_start = true}});
    ls_match *match = match_on(stage, 0);
    assert_int_equal(ls_match_set_info(match, zeros, 256), LS_OK);
    assert_refused(match, ls_match_set_info(match, zeros, 257), "at most 256 bytes");
    assert_int_equal(ls_match_set_team(match, 65535), LS_OK);
    assert_refused(match, ls_match_set_team(match, 65536), "65535");
    assert_refused(match, ls_match_set_settings(match, zeros, 16 * KIB + 1, 0), "at most 16384");
    ls_event aside = {
        .kind = LS_EVENT_MESSAGE, .flags = LS_EVENT_FLAG_TRANSIENT, .data = zeros, .size = 1024};
    assert_int_equal(ls_match_send_event(match, &aside, NULL), LS_OK);
    aside.size++;
    assert_refused(match, ls_match_send_event(match, &aside, NULL), "at most 1024 bytes");
    assert_int_equal(ls_match_start(match), LS_OK);
    scene_await(stage, status_on(stage, 0).turn > 0, MS(1000));
    assert_refused(match, ls_match_set_speed(match, 9), "10 to 800");
    assert_refused(match, ls_match_set_speed(match, 801), "10 to 800");
    scene_close(stage);
}

static void a_peer_that_ignores_the_rate_of_chat_is_held_to_it(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 2});
    scene_run(stage, MS(10000));
    for (int i = 0; i < 500; i++) {
        *(ls_rate_limit *)parts_on(stage, 1).chat = (ls_rate_limit){0};
        assert_int_equal(ls_match_chat(match_on(stage, 1), "spam", false), LS_OK);
    }
    assert_playing(stage, 0x3);
    assert_in_range(heard(stage, 0, LS_NOTICE_CHAT), 100, 110);
    assert_int_equal(ls_match_drops(match_on(stage, 0), LS_DROP_FLOOD),
                     500 - heard(stage, 0, LS_NOTICE_CHAT));
    scene_close(stage);
}

static void unread_notices_give_way(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 1});
    size_t before = peer_on(stage, 0)->live_bytes;
    for (int64_t i = 0; i < 10000; i++) {
        ls_node_notify(match_on(stage, 0)->node, (ls_notice){.kind = LS_NOTICE_CHAT, .value = i},
                       "%100s", "");
    }
    assert_in_range(peer_on(stage, 0)->live_bytes - before, 0, 256 * KIB);
    scene_run(stage, MS(50));
    assert_int_equal(last_heard(stage, 0, LS_NOTICE_CHAT)->value, 9999);
    assert_in_range(heard(stage, 0, LS_NOTICE_CHAT), 96 * KIB / 200, 96 * KIB / 100);
    assert_int_equal(last_heard(stage, 0, LS_NOTICE_OVERFLOW)->value,
                     10000 - heard(stage, 0, LS_NOTICE_CHAT));
    scene_close(stage);
}

static void the_oldest_ban_is_forgotten(void **state) {
    (void)state;
    static ls_epoch epoch;
    for (uint8_t who = 0; who <= 32; who++) {
        ls_epoch_ban(&epoch, &(ls_peer_id){.identity.bytes = {who}}, true);
    }
    for (uint8_t who = 0; who <= 32; who++) {
        assert_int_equal(ls_epoch_bans(&epoch, &(ls_peer_id){{{who}}, 1}), who > 0);
    }
}

static void old_turns_are_kept_within_a_time_and_a_size(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 1, .idle = true, .unwitnessed = true});
    const ls_turn_log *log = parts_on(stage, 0).log;
    scene_run(stage, MS(25000));
    assert_in_range(status_on(stage, 0).agreed_turn - log->first, 20 * 60, 20 * 60 + 2);
    while (account_on(stage, 0, 0)->bytes < (int64_t)(34 * MIB)) {
        ls_match_send(match_on(stage, 0), zeros, sizeof zeros);
        scene_run(stage, MS(17));
    }
    assert_in_range(ls_fifo_size(&log->records), 31 * MIB, 33 * MIB);
    scene_close(stage);
}

static void eight_spectators_get_the_world_four_at_a_time(void **state) {
    (void)state;
    const uint32_t ballast = 128 * KIB;
    scene *stage = scene_start(&(scene_def){
        .match = {.players = 1, .late_join = true, .settings = &ballast, .settings_size = 4},
        .round_trip_ms = 100,
        .unwitnessed = true});
    scene_run(stage, MS(6000));
    for (int32_t machine = 1; machine <= 8; machine++) {
        scene_join(stage, machine, 0, &(ls_match_def){.spectate = true});
    }
    int64_t most = 0;
    for (int step = 0; step < 500; step++) {
        scene_run(stage, MS(10));
        most = ls_max(most, parts_on(stage, 0).worlds_being_sent);
    }
    assert_int_equal(most, 4);
    assert_playing(stage, 0x1FF);
    ls_arena_peer *ninth = scene_join(stage, 9, 0, &(ls_match_def){.spectate = true});
    scene_await(stage, ninth->result != LS_OK, MS(2000));
    assert_error(ninth->failure, LS_ERROR_MATCH_FULL, "spectator");
    scene_close(stage);
}

/* Starts a message of this length to the host, and sends a part of it. Returns the host's drops. */
static int64_t drops_after_announcing(bool spectates, ls_lane_name lane, size_t length) {
    scene *stage = scene_start(&(scene_def){.match = {.players = 2, .late_join = true}});
    int32_t machine = spectates ? 2 : 1;
    if (spectates) {
        scene_join(stage, machine, 0, &(ls_match_def){.spectate = true});
        scene_await(stage, status_on(stage, machine).phase == LS_PHASE_PLAYING, MS(5000));
    }
    size_t before = peer_on(stage, 0)->live_bytes;
    ls_fifo *outbox = &match_on(stage, machine)->endpoint.mesh.seats[0]->lanes[lane].outbox;
    uint32_t prefix = (uint32_t)length;
    assert_true(ls_fifo_append(outbox, (ls_bytes){(const uint8_t *)&prefix, sizeof prefix}));
    assert_true(ls_fifo_append(outbox, (ls_bytes){zeros, sizeof zeros}));
    scene_run(stage, MS(3000));
    int64_t drops = ls_match_drops(match_on(stage, 0), LS_DROP_OVERSIZED);
    assert_in_range(peer_on(stage, 0)->live_bytes, 0, before + (drops > 0 ? 128 * KIB : MIB));
    assert_playing(stage, 0x3);
    scene_close(stage);
    return drops;
}

static void too_long_a_message_is_refused_at_its_first_bytes(void **state) {
    (void)state;
    assert_int_equal(drops_after_announcing(false, LS_BULK, 48 * MIB), 0);
    assert_int_equal(drops_after_announcing(false, LS_BULK, 48 * MIB + 1), 1);
    assert_int_equal(drops_after_announcing(false, LS_CONTROL, UINT32_MAX), 1);
    assert_int_equal(drops_after_announcing(true, LS_CONTROL, 4 * MIB), 0);
    assert_int_equal(drops_after_announcing(true, LS_CONTROL, 4 * MIB + 1), 1);
}

static void lanes_and_streams_hold_only_so_much(void **state) {
    (void)state;
    test_heap heap;
    ls_allocator allocator = capped_allocator(&heap, 8 * MIB);
    ls_link link;
    ls_stream stream = {0};
    ls_link_init(&link, &allocator, LS_LARGEST_DATAGRAM, 0);
    ls_stream_start(&stream, &allocator, 1, 0);
    for (uint64_t offset = 0; offset < 5 * MIB; offset += KIB) {
        ls_stream_take_frame(
            &stream,
            &(ls_turn_frame){.parts = LS_HAS_DATA, .offset = offset, .data = {zeros, KIB}});
    }
    assert_int_equal(ls_fifo_size(&stream.in.queue), 4 * MIB);
    ls_stream_free(&stream);
    for (uint64_t offset = 0; offset < 3 * MIB; offset += KIB) {
        uint8_t storage[LS_LARGEST_DATAGRAM];
        ls_buffer frame = ls_buffer_over(storage, sizeof storage);
        ls_write_varint(&frame, offset);
        ls_write_blob(&frame, zeros, KIB);
        ls_reader reader = ls_reader_over(ls_buffer_bytes(&frame));
        ls_link_read_data(&link, LS_BULK, &reader);
    }
    assert_int_equal(ls_fifo_size(&link.lanes[LS_BULK].in.queue), 2 * MIB);

    heap.most_bytes = 256 * MIB;
    ls_buffer message = {0};
    ls_write_bytes(&message, zeros, sizeof zeros);
    while (!link.closing) {
        ls_link_post(&link, LS_BULK, &message);
    }
    assert_in_range(ls_link_backlog(&link, LS_BULK), 64 * MIB, 65 * MIB);
    ls_buffer_free(&message);
    ls_link_free(&link);
    assert_kept_to_cap(&heap);
}

static ls_address stranger(int32_t number) {
    return (ls_address){2, {(uint8_t)(SCENE_MACHINES + number / 256), (uint8_t)number}};
}

/* Returns how many were answered. */
static int64_t send_hellos(ls_mesh *mesh, int32_t count) {
    int64_t dropped = mesh->drops[LS_DROP_FLOOD];
    ls_credentials credentials = {.entropy.draws = (uint64_t)mesh->now};
    for (int32_t i = 0; i < count; i++) {
        uint8_t storage[LS_LONGEST_HANDSHAKE];
        ls_buffer hello = ls_buffer_over(storage, sizeof storage);
        ls_handshake handshake;
        ls_handshake_write_hello(&handshake, &credentials, &hello);
        ls_address from = stranger(i);
        ls_mesh_receive(mesh, &from, ls_buffer_bytes(&hello));
    }
    return count - (mesh->drops[LS_DROP_FLOOD] - dropped);
}

static void handshakes_and_links_are_bounded_in_rate_and_number(void **state) {
    (void)state;
    scene *stage = scene_open(&(scene_def){0});
    ls_mesh *mesh = &match_on(stage, 0)->endpoint.mesh;
    scene_run(stage, MS(1000));
    assert_int_equal(send_hellos(mesh, 200), 160);
    assert_int_equal(mesh->call_count, 128);
    scene_run(stage, MS(200));
    assert_in_range(send_hellos(mesh, 100), 45, 55);
    for (int32_t i = 0; i < 300; i++) {
        ls_address address = stranger(1000 + i);
        ls_path path = ls_direct_path(&address);
        ls_mesh_call(mesh, &path);
    }
    assert_int_equal(mesh->call_count, 256);
    scene_run(stage, MS(4100));
    assert_int_equal(mesh->call_count, 0);
    for (uint64_t i = 1; i <= 129; i++) {
        assert_int_equal(ls_mesh_open(mesh, &(ls_key){{1}}, i) != NULL, i <= 128);
    }
    assert_in_range(peer_on(stage, 0)->live_bytes, 0, CAP);
    scene_close(stage);
}

static size_t receive_for_ever(void *context, ls_address *from, void *data, size_t capacity) {
    (void)context;
    *from = stranger(0);
    memset(data, 0, capacity);
    return capacity;
}

static void an_endless_flood_ends_each_pass(void **state) {
    (void)state;
    scene *stage = scene_open(&(scene_def){0});
    ls_match *match = match_on(stage, 0);
    match->endpoint.transport.receive = receive_for_ever;
    assert_int_equal(ls_match_update(match, 0), LS_OK);
    assert_int_equal(ls_match_drops(match, LS_DROP_OVERSIZED), 4096);
    scene_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_definition_can_reach_each_limit_and_not_pass_it),
        cmocka_unit_test(a_save_past_the_limits_of_a_match_is_not_resumed),
        cmocka_unit_test(a_call_past_a_limit_names_it),
        cmocka_unit_test(a_peer_that_ignores_the_rate_of_chat_is_held_to_it),
        cmocka_unit_test(unread_notices_give_way),
        cmocka_unit_test(the_oldest_ban_is_forgotten),
        cmocka_unit_test(old_turns_are_kept_within_a_time_and_a_size),
        cmocka_unit_test(eight_spectators_get_the_world_four_at_a_time),
        cmocka_unit_test(too_long_a_message_is_refused_at_its_first_bytes),
        cmocka_unit_test(lanes_and_streams_hold_only_so_much),
        cmocka_unit_test(handshakes_and_links_are_bounded_in_rate_and_number),
        cmocka_unit_test(an_endless_flood_ends_each_pass),
    };
    return cmocka_run_group_tests(tests, cap_processor_time, NULL);
}
