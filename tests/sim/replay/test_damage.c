#include "fixture.h"
#include "replay/reader.h"
#include "replay/writer.h"
#include "support/test.h"

static ls_result verify(const ls_game *game, ls_bytes file, ls_replay_info *status,
                        ls_error *error) {
    ls_replay *replay =
        ls_replay_open(&(ls_replay_def){.game = game, .data = file.data, .size = file.size}, error);
    if (replay == NULL) {
        return error->code;
    }
    ls_result result = ls_replay_verify(replay, error);
    if (status != NULL) {
        *status = ls_replay_status(replay);
    }
    ls_replay_close(replay);
    return result;
}

static void a_file_cut_at_any_byte_plays_its_whole_turns(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 40, 16);
    int64_t reached = -1;
    int lengths = 0;
    for (size_t size = 0; size <= peer.file.size; size++) {
        ls_replay_info status = {0};
        ls_error error;
        if (verify(&ledger_game, (ls_bytes){peer.file.data, size}, &status, &error) != LS_OK) {
            assert_int_equal(reached, -1);
            assert_contains(error.text, "truncated before the end of its setup");
            continue;
        }
        assert_int_equal(status.truncated, size < peer.file.size);
        assert_true(status.turn >= reached);
        assert_int_equal(status.checksum, peer.checksums[status.turn]);
        lengths += status.turn > reached;
        reached = status.turn;
    }
    assert_int_equal(reached, 40);
    assert_int_equal(lengths, 4);
    ls_buffer_free(&peer.file);
}

static void a_blank_tail_counts_as_a_cut(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 40, 16);
    memset(peer.file.data + peer.file.size - LS_CHUNK_HEADER_SIZE, 0, LS_CHUNK_HEADER_SIZE);
    ls_replay_info status = {0};
    ls_error error;
    assert_int_equal(verify(&ledger_game, ls_buffer_bytes(&peer.file), &status, &error), LS_OK);
    assert_true(status.truncated && status.turn == 40);
    ls_buffer_free(&peer.file);
}

static void every_altered_byte_is_reported(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 40, 16);
    for (size_t at = 0; at < peer.file.size; at++) {
        ls_error error;
        peer.file.data[at] ^= 0x10;
        ls_result result = verify(&ledger_game, ls_buffer_bytes(&peer.file), NULL, &error);
        peer.file.data[at] ^= 0x10;
        assert_int_equal(result, at >= 4 && at < 8 ? LS_ERROR_VERSION : LS_ERROR_DAMAGED);
        assert_contains(error.text, at < 4   ? "not a lockstep replay"
                                    : at < 8 ? "newer format"
                                             : "damaged at byte");
    }
    ls_buffer_free(&peer.file);
}

static void newer_rules_are_not_taken_for_damage(void **state) {
    (void)state;
    ls_buffer file = {0};
    ls_replay_writer writer;
    ls_replay_writer_start(&writer, &file, NULL, 1);
    ls_replay_write_head(&writer, &(ls_replay_head){.imported = true},
                         &(ls_setup){.players = 1, .rules_version = 1000});
    ls_replay_writer_free(&writer);
    ls_error error;
    assert_int_equal(verify(&ledger_game, ls_buffer_bytes(&file), NULL, &error), LS_ERROR_VERSION);
    assert_contains(error.text, "version 1000 of the library's rules");
    ls_buffer_free(&file);
}

static void a_seek_goes_round_a_damaged_snapshot(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 100, 30);
    ls_replay_reader reader;
    assert_int_equal(ls_replay_reader_open(&reader, NULL, ls_buffer_bytes(&peer.file), NULL, NULL),
                     LS_OK);
    for (size_t i = 0; i < reader.chunk_count; i++) {
        if (reader.chunks[i].kind == LS_CHUNK_SNAPSHOT && reader.chunks[i].turns == 60) {
            peer.file.data[reader.chunks[i].offset + LS_CHUNK_HEADER_SIZE]++;
        }
    }
    ls_replay_reader_close(&reader);
    ls_replay *replay = open_recording(&peer);
    assert_int_equal(ls_replay_seek(replay, 70, NULL), LS_OK);
    assert_int_equal(ls_replay_status(replay).checksum, peer.checksums[70]);
    assert_int_equal(ls_replay_verify(replay, NULL), LS_ERROR_DAMAGED);
    ls_replay_close(replay);
    ls_buffer_free(&peer.file);
}

static ls_result add_nothing(ls_world *world, const ls_setup *setup) {
    (void)world, (void)setup;
    return LS_OK;
}

static void another_game_is_named(void **state) {
    (void)state;
    recording peer;
    record_match(&peer, 5, 0);
    ls_game others[] = {ledger_game, ledger_game, ledger_game, ledger_game};
    others[0].name = "chess";
    others[1].version = 4;
    others[2].content_hash = 9;
    others[3].init = add_nothing;
    const char *const causes[] = {"another game: \"ledger\", not \"chess\"", "not version 4",
                                  "other content", "another schema"};
    for (size_t i = 0; i < 4; i++) {
        ls_error error;
        assert_int_equal(verify(&others[i], ls_buffer_bytes(&peer.file), NULL, &error),
                         LS_ERROR_OTHER_GAME);
        assert_contains(error.text, causes[i]);
    }
    ls_buffer_free(&peer.file);
}

/* A replay of no turns, with one more chunk whose checks are right. */
static ls_result verify_with_chunk(ls_chunk chunk, ls_bytes stored, ls_error *error) {
    recording peer;
    record_match(&peer, 0, 0);
    peer.file.size -= LS_CHUNK_HEADER_SIZE;
    chunk.stored_size = (uint32_t)stored.size;
    chunk.size = chunk.size != 0 ? chunk.size : chunk.stored_size;
    chunk.hash = ls_chunk_hash(stored);
    ls_chunk_write_header(&peer.file, &chunk);
    ls_write_bytes(&peer.file, stored.data, stored.size);
    ls_result result = verify(&ledger_game, ls_buffer_bytes(&peer.file), NULL, error);
    ls_buffer_free(&peer.file);
    return result;
}

static void sound_checks_do_not_excuse_nonsense(void **state) {
    (void)state;
    static const uint8_t zeros[1 << 16];
    ls_buffer packed = {0};
    ls_compressor compressor = {.level = 1};
    assert_true(ls_compress(&compressor, (ls_bytes){zeros, sizeof zeros}, &packed));
    ls_compressor_free(&compressor);
    const ls_bytes late_event = {(const uint8_t *)"checksum\x01\x01x", 11};
    const ls_bytes bad_event = {(const uint8_t *)"checksum\x00\x01\xff", 11};
    const struct {
        ls_chunk chunk;
        ls_bytes stored;
        const char *cause;
    } cases[] = {
        {{LS_CHUNK_ROSTER, .size = 100}, ls_buffer_bytes(&packed), "does not unpack"},
        {{LS_CHUNK_ROSTER, .size = UINT32_MAX}, ls_buffer_bytes(&packed), "limit of 256 MiB"},
        {{LS_CHUNK_TURNS, .turns = INT64_MAX, .count = 1}, {zeros, 8}, "limit of 2^40 turns"},
        {{LS_CHUNK_TURNS, .turns = 5, .count = 1}, {zeros, 8}, "out of place"},
        {{LS_CHUNK_TURNS, .count = UINT32_MAX}, {zeros, 8}, "turns are malformed"},
        {{LS_CHUNK_TURNS, .count = 1}, late_event, "turns are malformed"},
        {{LS_CHUNK_TURNS, .count = 1}, bad_event, "events are malformed"},
        {{LS_CHUNK_SNAPSHOT, .turns = 1}, {zeros, 8}, "out of place"},
        {{LS_CHUNK_JUMP, .turns = 1}, {zeros, 3}, "does not load"},
    };
    ls_error error;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_int_equal(verify_with_chunk(cases[i].chunk, cases[i].stored, &error),
                         LS_ERROR_DAMAGED);
        assert_contains(error.text, cases[i].cause);
    }
    assert_int_equal(verify_with_chunk((ls_chunk){.kind = (ls_chunk_kind)'z'}, late_event, &error),
                     LS_OK);
    ls_buffer_free(&packed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_byte_plays_its_whole_turns),
        cmocka_unit_test(a_blank_tail_counts_as_a_cut),
        cmocka_unit_test(every_altered_byte_is_reported),
        cmocka_unit_test(newer_rules_are_not_taken_for_damage),
        cmocka_unit_test(a_seek_goes_round_a_damaged_snapshot),
        cmocka_unit_test(another_game_is_named),
        cmocka_unit_test(sound_checks_do_not_excuse_nonsense),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
