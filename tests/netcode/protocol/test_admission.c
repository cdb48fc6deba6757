/* Callers who are refused, definitions that are wrong, and datagrams that are bad. */
#include "netcode/scene.h"
#include "protocol/wire/epoch_codec.h"
#include "timeline/event_codec.h"

#include <stdlib.h>

static scene *start_match(const char *passphrase) {
    return scene_start(&(scene_def){
        .match = {.players = 2, .max_players = 3, .late_join = true, .passphrase = passphrase}});
}

/* The refusal comes at once, and the match notices nothing. */
static void assert_refused(scene *stage, ls_match_def def, ls_result code, const char *text) {
    ls_arena_peer *caller = scene_join(stage, 5, 0, &def);
    scene_await(stage, caller->result != LS_OK, MS(300));
    assert_int_equal(caller->result, code);
    assert_contains(caller->failure.text, text);
    assert_playing(stage, 0x3);
    assert_int_equal(status_on(stage, 0).stalls, 0);
}

static void a_passphrase_must_be_the_same_on_both_sides(void **state) {
    (void)state;
    scene *stage = start_match("sesame");
    assert_refused(stage, (ls_match_def){.passphrase = "sesamo"}, LS_ERROR_PASSPHRASE, "is wrong");
    assert_refused(stage, (ls_match_def){0}, LS_ERROR_PASSPHRASE, "needs a passphrase");
    scene_join(stage, 2, 1, NULL);
    scene_await(stage, status_on(stage, 2).player == 2, MS(1000));
    scene_close(stage);
    stage = start_match(NULL);
    assert_refused(stage, (ls_match_def){.passphrase = "sesame"}, LS_ERROR_PASSPHRASE, "has none");
    scene_close(stage);
}

static ls_result init_with_more(ls_world *world, const ls_setup *setup) {
    static const ls_region MORE = {.name = "more", .item_size = 4};
    ls_result result = ledger_game.init(world, setup);
    return result != LS_OK ? result : ls_world_add(world, &MORE, 1);
}

static void another_game_is_refused_with_both_values(void **state) {
    (void)state;
    scene *stage = start_match(NULL);
    ls_game games[4] = {ledger_game, ledger_game, ledger_game, ledger_game};
    games[1].version = 4;
    games[2].init = init_with_more;
    games[3].content_hash = 0xabc;
    static const char *const TEXTS[] = {
        "the game \"ledger\", and the caller \"chess\"",
        "version 3 of ledger, and the caller version 4",
        "the match has no more regions, and the caller the region more.",
        "has 0000000000000000, and the caller 0000000000000abc"};
    games[0].name = "chess";
    for (int i = 0; i < 4; i++) {
        assert_refused(stage, (ls_match_def){.game = &games[i]}, LS_ERROR_OTHER_GAME, TEXTS[i]);
    }
    scene_close(stage);
}

static void a_mismatch_names_both_builds_if_they_differ(void **state) {
    (void)state;
    ls_game old = ledger_game;
    strcpy(old.build, "1.0");
    scene *stage = scene_open(&(scene_def){.match.game = &old});
    ls_game games[3] = {old, old, ledger_game};
    strcpy(games[0].build, "1.1");
    static const char *const TEXTS[] = {
        "version 4. The builds differ: the match has build \"1.0\", and the caller build \"1.1\".",
        "version 4.", "has build \"1.0\", and the caller an unlabelled build."};
    for (int i = 0; i < 3; i++) {
        games[i].version = 4;
        ls_arena_peer *caller = scene_join(stage, 1, 0, &(ls_match_def){.game = &games[i]});
        scene_await(stage, caller->result == LS_ERROR_OTHER_GAME, MS(300));
        assert_contains(caller->failure.text, TEXTS[i]);
        assert_int_equal(strstr(caller->failure.text, "builds differ") != NULL, i != 1);
    }
    scene_close(stage);
}

enum {
    WIDE_FIELDS = 100
};

/* Where one build's `wide` regions differ from the other's. */
typedef struct patch {
    int region, field;
    ls_type type;     /* of that field; the others are one u32 */
    const char *name; /* or NULL for the usual one */
} patch;

/* Over 64 * 64 lines, so that finding one takes three questions. */
static ls_result init_wide(ls_world *world, const ls_setup *setup) {
    const patch *change = ls_world_context(world);
    ls_result result = ledger_game.init(world, setup);
    for (int region = 0; region < 42 && result == LS_OK; region++) {
        char names[WIDE_FIELDS + 1][16];
        ls_field fields[WIDE_FIELDS + 1] = {{0}};
        for (int i = 0; i < WIDE_FIELDS; i++) {
            ls_text_format(names[i], sizeof names[i], "f%d", i);
            fields[i] = (ls_field){names[i], LS_TYPE_U32, 4 * (size_t)i, 4, 4, 0, NULL};
        }
        if (change != NULL && change->region == region) {
            ls_field *field = &fields[change->field];
            field->type = change->type;
            field->element_size = change->type == LS_TYPE_U8 ? 1 : 4;
            field->name = change->name != NULL ? change->name : field->name;
        }
        ls_text_format(names[WIDE_FIELDS], sizeof *names, "wide%d", region);
        ls_region wide = {
            .name = names[WIDE_FIELDS], .item_size = (size_t)4 * WIDE_FIELDS, .fields = fields};
        result = ls_world_add(world, &wide, 1);
    }
    return result;
}

static void another_schema_is_refused_with_the_first_field_that_differs(void **state) {
    (void)state;
    static const struct {
        patch change;
        const char *text;
    } CASES[] = {
        {{0, 0, LS_TYPE_I32, NULL}, "the match has wide0.f0 (u32), and the caller wide0.f0 (i32)."},
        {{17, 63, LS_TYPE_U32, "mana"}, "has wide17.f63 (u32), and the caller wide17.mana (u32)."},
        {{41, 99, LS_TYPE_U8, NULL}, "has wide41.f99 (u32), and the caller wide41.f99 (u8[4])."},
    };
    ls_game ours = ledger_game;
    ours.init = init_wide;
    ls_game theirs = ours;
    memset(theirs.build, 'b', LS_NAME_SIZE - 1);
    scene *stage =
        scene_open(&(scene_def){.match.game = &ours, .round_trip_ms = 40, .loss_percent = 10});
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        patch change = CASES[i].change;
        ls_arena_peer *caller =
            scene_join(stage, 1, 0, &(ls_match_def){.game = &theirs, .context = &change});
        scene_await(stage, caller->result == LS_ERROR_OTHER_GAME, MS(3000));
        assert_contains(caller->failure.text, CASES[i].text);
        assert_contains(caller->failure.text, theirs.build);
    }

    /* The host goes away between two questions. */
    ls_arena_peer *caller = scene_join(stage, 1, 0, &(ls_match_def){.game = &ledger_game});
    scene_set_links(stage, -1, 40, 0);
    scene_run(stage, MS(180));
    ls_arena_kill(peer_on(stage, 0));
    scene_await(stage, caller->result == LS_ERROR_OTHER_GAME, MS(9000));
    assert_contains(caller->failure.text, "laid out differently");
    assert_null(strstr(caller->failure.text, "first difference"));
    scene_close(stage);
}

static void a_full_or_closed_match_says_which(void **state) {
    (void)state;
    scene *stage =
        scene_start(&(scene_def){.match = {.players = 2, .late_join = true, .max_spectators = -1}});
    assert_refused(stage, (ls_match_def){0}, LS_ERROR_MATCH_FULL, "all 2 of its seats");
    assert_refused(stage, (ls_match_def){.spectate = true}, LS_ERROR_MATCH_FULL, "spectator");
    scene_close(stage);
    stage = scene_start(&(scene_def){.match = {.players = 2, .max_players = 3}});
    assert_refused(stage, (ls_match_def){0}, LS_ERROR_REFUSED, "late joins");
    assert_refused(stage, (ls_match_def){.spectate = true}, LS_ERROR_REFUSED, "late spectators");
    scene_close(stage);
}

static void silence_is_unreachable_within_ten_seconds(void **state) {
    (void)state;
    scene *stage = scene_open(&(scene_def){0});
    ls_arena_peer *caller = scene_join(stage, 1, 7, NULL);
    scene_await(stage, caller->result == LS_ERROR_UNREACHABLE, MS(9000));
    assert_contains(caller->failure.text, "machine 7 is unreachable");
    assert_contains(caller->failure.text, "firewall");
    scene_close(stage);
}

typedef struct capture {
    uint8_t bytes[LS_LARGEST_PARCEL];
    size_t size;
    int32_t from;
    int32_t to;
} capture;

static void keep_last(void *context, int32_t from, int32_t to, ls_bytes datagram) {
    capture *kept = context;
    if (from == kept->from && to == kept->to) {
        memcpy(kept->bytes, datagram.data, datagram.size);
        kept->size = datagram.size;
    }
}

static void inject(scene *stage, int32_t from, int32_t to, const void *bytes, size_t size) {
    ls_transport wire = ls_simnet_transport(&stage->arena.net, from);
    wire.send(wire.context, &(ls_address){2, {(uint8_t)to}}, bytes, size);
}

static void another_protocol_version_is_told_both_numbers(void **state) {
    (void)state;
    scene *stage = start_match(NULL);
    capture answer = {.from = 0, .to = 9};
    stage->arena.net.tap = keep_last;
    stage->arena.net.tap_context = &answer;
    uint8_t hello[200] = {0x80, 'L', 'S', 1, 2, 3, 4, 5, 6, 7, 8, 77, 0};
    inject(stage, 9, 0, hello, sizeof hello);
    scene_run(stage, MS(50));
    static const char REFUSAL[] = "\x81LS\1\2\3\4\5\6\7\10\7\x3f"
                                  "The match speaks protocol version 2, and the caller version 77.";
    assert_int_equal(answer.size, sizeof REFUSAL - 1);
    assert_memory_equal(answer.bytes, REFUSAL, sizeof REFUSAL - 1);

    /* The bare start of a PROOF, in that attempt or in none, does not draw it again. */
    answer.size = 0;
    hello[0] = 0x83;
    inject(stage, 9, 0, hello, 11);
    inject(stage, 9, 0, (const uint8_t[11]){0x83, 'L', 'S'}, 11);
    scene_run(stage, MS(50));
    assert_int_equal(answer.size, 0);
    scene_close(stage);
}

static void assert_dropped(scene *stage, int32_t from, const void *bytes, size_t size,
                           ls_drop cause) {
    int64_t before = ls_match_drops(match_on(stage, 0), cause);
    inject(stage, from, 0, bytes, size);
    scene_run(stage, MS(40));
    assert_int_equal(ls_match_drops(match_on(stage, 0), cause), before + 1);
}

static void bad_datagrams_are_counted_and_dropped(void **state) {
    (void)state;
    scene *stage = start_match(NULL);
    capture real = {.from = 1, .to = 0};
    stage->arena.net.tap = keep_last;
    stage->arena.net.tap_context = &real;
    scene_run(stage, MS(50));
    stage->arena.net.tap = NULL;
    assert_dropped(stage, 1, real.bytes, real.size, LS_DROP_REPEATED);
    assert_dropped(stage, 1, real.bytes, 17, LS_DROP_TRUNCATED);
    assert_dropped(stage, 1, real.bytes, real.size - 1, LS_DROP_ALTERED);
    assert_dropped(stage, 1, real.bytes, LS_LARGEST_DATAGRAM + 1, LS_DROP_OVERSIZED);
    assert_dropped(stage, 8, real.bytes, real.size, LS_DROP_STRANGER);
    for (size_t bit = 0; bit < real.size * 8; bit++) {
        real.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_dropped(stage, 1, real.bytes, real.size,
                       bit == 7 ? LS_DROP_MALFORMED : LS_DROP_ALTERED);
        real.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_int_equal(status_on(stage, 0).stalls, 0);
    assert_playing(stage, 0x3);
    scene_close(stage);
}

typedef struct search {
    const char *secret;
    int datagrams;
    int found;
} search;

static void look_for_secret(void *context, int32_t from, int32_t to, ls_bytes datagram) {
    (void)from, (void)to;
    search *looking = context;
    size_t size = strlen(looking->secret);
    looking->datagrams++;
    for (size_t at = 0; at + size <= datagram.size; at++) {
        looking->found += memcmp(datagram.data + at, looking->secret, size) == 0;
    }
}

static void nothing_readable_is_on_the_wire(void **state) {
    (void)state;
    search looking = {.secret = "ledger"};
    scene *stage =
        scene_open(&(scene_def){.match = {.players = 2, .settings = "ledger", .settings_size = 6}});
    stage->arena.net.tap = look_for_secret;
    stage->arena.net.tap_context = &looking;
    scene_join(stage, 1, 0, NULL);
    scene_run(stage, MS(1000));
    assert_int_equal(ls_arena_send(peer_on(stage, 1), "ledger", 6), LS_OK);
    assert_int_equal(ls_match_chat(match_on(stage, 1), "ledger", false), LS_OK);
    scene_run(stage, MS(200));
    assert_int_equal(heard(stage, 0, LS_NOTICE_CHAT), 1);
    assert_true(looking.datagrams > 100);
    assert_int_equal(looking.found, 0);
    scene_close(stage);
}

static void put_in_stream(scene *stage, int32_t machine, const ls_event *event) {
    assert_true(ls_outbox_add((ls_outbox *)parts_on(stage, machine).outbox, event, false));
}

static void nobody_can_send_for_another_or_forge_a_leave(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 3, .idle = true});
    ls_event forged = {.kind = LS_EVENT_MESSAGE, .player = 2};
    ls_event leave = {.kind = LS_EVENT_LEAVE, .player = 1};
    assert_int_equal(ls_match_send_event(match_on(stage, 1), &forged, NULL), LS_ERROR_ARGUMENT);
    assert_int_equal(ls_match_send_event(match_on(stage, 1), &leave, NULL), LS_ERROR_ARGUMENT);
    put_in_stream(stage, 1, &forged);
    put_in_stream(stage, 1, &leave);
    assert_playing(stage, 0x7);
    assert_int_equal(account_on(stage, 0, 2)->commands + account_on(stage, 0, 1)->leaves, 0);
    assert_int_equal(ls_match_drops(match_on(stage, 0), LS_DROP_FORBIDDEN), 2);
    scene_close(stage);
}

static void post_epoch(ls_link *to, const ls_epoch *epoch) {
    ls_buffer bytes = {0};
    ls_buffer message = {0};
    ls_epoch_write(&bytes, epoch);
    ls_message_begin(&message, LS_MESSAGE_EPOCH);
    ls_write_blob(&message, bytes.data, bytes.size);
    ls_link_post(to, LS_CONTROL, &message);
    ls_buffer_free(&bytes);
    ls_buffer_free(&message);
}

/* Two false epochs cut a player's stream in the middle of a batch, and give it the same tenure
 * back. Ending that batch would seal the stream far into the future. */
static void a_player_never_writes_on_from_bytes_that_another_gave_it(void **state) {
    (void)state;
    scene *stage = scene_start(&(scene_def){.match.players = 2, .idle = true, .unwitnessed = true});
    ls_link *victim = match_on(stage, 0)->endpoint.mesh.seats[1];
    static ls_epoch forged;
    ls_epoch_draft(parts_on(stage, 0).epoch, &forged);
    ls_seat_record *seat = &forged.seats[1];
    seat->state = LS_SEAT_AWAY;
    seat->cause = LS_LEAVE_AWAY;
    seat->until = 50;
    seat->tail = (ls_tail){.sealed = 50, .batches = {(const uint8_t *)"\x00\xff", 2}};
    forged.voters = 0x1;
    post_epoch(victim, &forged);
    forged.number++;
    seat->state = LS_SEAT_PRESENT;
    post_epoch(victim, &forged);
    scene_run(stage, MS(200));
    assert_int_equal(parts_on(stage, 1).epoch->number, forged.number);
    assert_in_range(parts_on(stage, 1).inputs->streams[1].sealed, 60, 120);
    scene_close(stage);
}

static uint64_t constant_checksum(const ls_world *world) {
    (void)world;
    return 1;
}

static void a_wrong_definition_names_its_member(void **state) {
    (void)state;
    ls_game detection_only = ledger_game;
    detection_only.checksum = constant_checksum;
    const struct {
        ls_match_def def;
        ls_result code;
        const char *text;
    } cases[] = {
        {{.players = 65}, LS_ERROR_ARGUMENT, "players must be from 1 to 64, and is 65"},
        {{.players = 4, .max_players = 3}, LS_ERROR_ARGUMENT, "max_players"},
        {{.turn_rate = -1}, LS_ERROR_ARGUMENT, "turn_rate"},
        {{.min_input_delay = 5, .max_input_delay = 4}, LS_ERROR_ARGUMENT, "min_input_delay"},
        {{.max_input_delay = LS_DELAY_NONE}, LS_ERROR_ARGUMENT, "needs prediction"},
        {{.name = "A\x1b[31m"}, LS_ERROR_ARGUMENT, "control characters"},
        {{.passphrase = ""}, LS_ERROR_ARGUMENT, "empty"},
        {{.settings_size = 3}, LS_ERROR_ARGUMENT, "no bytes"},
        {{.record_path = "/no/such/folder/a.lsr"}, LS_ERROR_FILE, "cannot be written"},
        {{.game = &detection_only, .prediction = 4}, LS_ERROR_UNSUPPORTED, "cannot be restored"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ls_match_def def = cases[i].def;
        ls_error error;
        def.game = def.game != NULL ? def.game : &ledger_game;
        def.bind = "127.0.0.1";
        def.any_port = true;
        assert_null(ls_match_host(&def, &error));
        assert_int_equal(error.code, cases[i].code);
        assert_contains(error.text, cases[i].text);
    }
    assert_null(ls_match_host(&(ls_match_def){0}, NULL));
    assert_int_equal(ls_match_update(NULL, 0), LS_ERROR_ARGUMENT);
}

static void a_caller_compiled_with_smaller_structs_still_works(void **state) {
    (void)state;
    ls_match_def def;
    memset(&def, 0xFF, sizeof def);
    size_t size = offsetof(ls_match_def, min_input_delay);
    memcpy(&def, &(ls_match_def){.game = &ledger_game, .bind = "127.0.0.1", .any_port = true},
           size);
    ls_match *match = ls_match_host_sized(&def, NULL, size, sizeof(ls_game), 0);
    assert_non_null(match);
    ls_status status = {.turn = 77};
    ls_match_status_sized(match, &status, offsetof(ls_status, turn));
    assert_int_equal(status.phase, LS_PHASE_LOBBY);
    assert_int_equal(status.turn, 77);
    assert_int_equal(ls_match_status(match).max_players, 2);
    ls_match_close(match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_passphrase_must_be_the_same_on_both_sides),
        cmocka_unit_test(another_game_is_refused_with_both_values),
        cmocka_unit_test(a_mismatch_names_both_builds_if_they_differ),
        cmocka_unit_test(another_schema_is_refused_with_the_first_field_that_differs),
        cmocka_unit_test(a_full_or_closed_match_says_which),
        cmocka_unit_test(silence_is_unreachable_within_ten_seconds),
        cmocka_unit_test(another_protocol_version_is_told_both_numbers),
        cmocka_unit_test(bad_datagrams_are_counted_and_dropped),
        cmocka_unit_test(nothing_readable_is_on_the_wire),
        cmocka_unit_test(nobody_can_send_for_another_or_forge_a_leave),
        cmocka_unit_test(a_player_never_writes_on_from_bytes_that_another_gave_it),
        cmocka_unit_test(a_wrong_definition_names_its_member),
        cmocka_unit_test(a_caller_compiled_with_smaller_structs_still_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
