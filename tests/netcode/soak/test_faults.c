/* Each kind of fault does what its name says, and the arena's machines behave like real ones. */
#include "netcode/scene.h"
#include "netcode/soak/counts.h"
#include "tug/tug.h"

typedef struct logbook {
    const char *sought;
    int32_t lines;
} logbook;

static void count_lines(void *context, ls_log_level level, const char *text) {
    (void)level;
    logbook *book = context;
    book->lines += strstr(text, book->sought) != NULL;
}

static ls_soak_result soak_seeking(const char *faults, uint64_t seed, logbook *book) {
    return soak_passing(
        &(ls_soak_def){.match = &(ls_match_def){.game = &tug_game, .players = 3, .turns = 600},
                       .seed = seed,
                       .fault_names = faults,
                       .logger = {.write = book != NULL ? count_lines : NULL, .context = book}});
}

static void what_people_do_reaches_the_match(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"kick", "was kicked"},
        {"surrender", "has surrendered"},
        {"speed", "The speed is now 100%"},
        {"bot-seat", "The match is running, with 4 players"},
        {"wait-for-away,crash", "The match is paused, waiting for"},
        {"play-on", "This peer is alone"},
        {"save", "has the seat that was"},
        {"stand-in", "is free for a friend or a bot"},
        {"rematch", "Epoch 1005"},
        {"blackout", "the match goes on"},
        {"long-load", "FAULT long-step"},
        {"lobby", "has left the lobby"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        logbook book = {.sought = CASES[i][1]};
        for (uint64_t seed = 1; seed <= 3; seed++) {
            ls_soak_result result = soak_seeking(CASES[i][0], seed, &book);
            assert_int_equal(result.turns, 600);
            assert_false(result.quorum_lost);
        }
        if (book.lines == 0) {
            fail_msg("With %s, no peer said \"%s\".", CASES[i][0], CASES[i][1]);
        }
    }
}

static void a_large_world_has_to_travel(void **state) {
    (void)state;
    ls_match_def match = {.game = &tug_game, .players = 1, .turns = 1200};
    ls_soak_def def = {.match = &match, .seed = 2, .fault_names = "late-join"};
    int64_t plain = soak_passing(&def).bytes_per_s;
    def.fault_names = "late-join,large-world";
    assert_true(soak_passing(&def).bytes_per_s > 2 * plain);
}

static void a_kind_keeps_its_bit_and_its_name(void **state) {
    (void)state;
    assert_string_equal(ls_fault_name(LS_FAULT_SLOW_CPU), "slow-cpu");
    assert_string_equal(ls_fault_name(LS_FAULT_CORRUPTION), "corruption");
    assert_string_equal(ls_fault_name(LS_FAULT_VIEWERS), "viewers");
    assert_null(ls_fault_name((ls_fault)(LS_FAULT_OTHER << 1)));
    ls_match_def match = {.game = &tug_game, .players = 3, .turns = 600};
    ls_soak_result by_bit = soak_passing(
        &(ls_soak_def){.match = &match, .seed = 5, .faults = LS_FAULT_OUTAGE | LS_FAULT_LOSS});
    ls_soak_result by_name = soak_seeking("loss, outage", 5, NULL);
    assert_true(times_struck(&by_bit, "outage") > 0);
    assert_memory_equal(&by_bit, &by_name, sizeof by_bit);
}

static void only_a_tie_or_a_sole_player_excuses_a_corruption_on_a_quiet_network(void **state) {
    (void)state;
    for (int32_t players = 1; players <= 4; players++) {
        int32_t sole = 0;
        int32_t ties = 0;
        for (uint64_t seed = 1; seed <= 8; seed++) {
            ls_match_def match = {.game = &tug_game, .players = players, .turns = 400};
            ls_soak_result result = soak_passing(
                &(ls_soak_def){.match = &match, .seed = seed, .faults = LS_FAULT_CORRUPTION});
            sole += times_excused(&result, "corrupt-sole-player");
            ties += times_excused(&result, "corrupt-senior-in-tie");
            assert_true(players < 4 || times_excused(&result, "corrupt-rivals-hindered") == 0);
        }
        assert_int_equal(sole > 0, players == 1);
        assert_int_equal(ties > 0, players == 2);
    }
}

typedef struct lateness {
    const ls_sim_socket *socket;
    ls_time most;
} lateness;

static void note_lateness(void *context, int32_t from, int32_t to, ls_bytes datagram) {
    (void)from, (void)to, (void)datagram;
    lateness *seen = context;
    seen->most = ls_max(seen->most, seen->socket->busy);
}

static void a_step_takes_time_and_frames_have_their_own_rate(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 2});
    ls_arena_peer *peer = peer_on(stage, 1);
    lateness seen = {.socket = &stage->arena.net.sockets[1]};
    stage->arena.net.tap = note_lateness;
    stage->arena.net.tap_context = &seen;
    peer->step_cost = MS(5);
    ls_arena_set_frame_rate(peer, 20);
    scene_run(stage, MS(3000));
    assert_in_range(peer->frames, 59, 61);
    assert_in_range(ls_match_player(peer->match, 1).step_us, 4600, 5000);
    /* A frame has three steps, and the match sends once they have taken half a turn. */
    assert_in_range(seen.most, MS(10), MS(15));
    assert_playing(stage, 0x3);
    scene_close(stage);
}

static int32_t count_arrivals(ls_simnet *net, int32_t machine) {
    ls_transport transport = ls_simnet_transport(net, machine);
    uint8_t data[LS_LARGEST_PARCEL];
    ls_address from;
    int32_t count = 0;
    while (transport.receive(transport.context, &from, data, sizeof data) > 0) {
        count++;
    }
    return count;
}

static void send_packet(ls_simnet *net, int32_t from, const char *to, size_t size) {
    static const uint8_t ZEROS[LS_LARGEST_PARCEL];
    ls_transport transport = ls_simnet_transport(net, from);
    ls_address address;
    assert_int_equal(transport.resolve(transport.context, to, &address, NULL), LS_OK);
    transport.send(transport.context, &address, ZEROS, size - LS_ENET_OVERHEAD);
}

static void all_links_share_one_uplink(void **state) {
    (void)state;
    ls_simnet net;
    assert_true(ls_simnet_init(&net, 3, 1));
    net.sockets[0].uplink = (ls_bottleneck){.bytes_per_s = 10000, .longest_wait = MS(350)};
    for (int i = 0; i < 4; i++) {
        send_packet(&net, 0, "1", 1000);
        send_packet(&net, 0, "2", 1000);
    }
    net.now = MS(199);
    assert_int_equal(count_arrivals(&net, 1), 1);
    assert_int_equal(count_arrivals(&net, 2), 0);
    net.now = MS(5000);
    assert_int_equal(count_arrivals(&net, 1) + count_arrivals(&net, 2), 3);
    ls_simnet_free(&net);
}

static void a_packet_over_the_mtu_vanishes_either_way(void **state) {
    (void)state;
    ls_simnet net;
    assert_true(ls_simnet_init(&net, 3, 1));
    net.sockets[0].mtu = 576;
    for (size_t size = 576; size <= 577; size++) {
        send_packet(&net, 0, "1", size);
        send_packet(&net, 1, "0", size);
        send_packet(&net, 1, "2", size);
    }
    assert_int_equal(count_arrivals(&net, 0), 1);
    assert_int_equal(count_arrivals(&net, 1), 1);
    assert_int_equal(count_arrivals(&net, 2), 2);
    ls_simnet_free(&net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_people_do_reaches_the_match),
        cmocka_unit_test(a_large_world_has_to_travel),
        cmocka_unit_test(a_kind_keeps_its_bit_and_its_name),
        cmocka_unit_test(only_a_tie_or_a_sole_player_excuses_a_corruption_on_a_quiet_network),
        cmocka_unit_test(a_step_takes_time_and_frames_have_their_own_rate),
        cmocka_unit_test(all_links_share_one_uplink),
        cmocka_unit_test(a_packet_over_the_mtu_vanishes_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
