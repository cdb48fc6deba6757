/* Snapshots, transfers and bundles. */
#include "sim/world/harness.h"

#include "support/allocator.h"
#include "timeline/bundle.h"
#include "timeline/setup_codec.h"
#include "timeline/transfer.h"

static ls_buffer snapshot_of(ls_timeline *timeline, int64_t turns, bool against_base) {
    ls_buffer snapshot = {0};
    assert_result(ls_timeline_save(timeline, turns, against_base, &snapshot, NULL), LS_OK);
    return snapshot;
}

static void a_loaded_world_goes_on_as_the_saved_one(void **state) {
    (void)state;
    size_t sizes[2];
    for (int against_base = 0; against_base < 2; against_base++) {
        ls_timeline *saved = start(&army_game);
        ls_timeline *loaded = start(&army_game);
        run_to(saved, 12);
        run_to(loaded, 70);
        ls_buffer snapshot = snapshot_of(saved, 7, against_base == 1);
        sizes[against_base] = snapshot.size;
        assert_result(ls_timeline_load(loaded, ls_buffer_bytes(&snapshot), NULL), LS_OK);
        assert_int_equal(ls_timeline_settled(loaded), 7);
        assert_int_equal(ls_timeline_oldest(loaded), 7);
        run_to(loaded, 12);
        assert_same_world(saved, loaded);

        assert_result(ls_timeline_restart(loaded, NULL), LS_OK);
        ls_timeline_roll_back(saved, 0, NULL);
        assert_same_world(saved, loaded);
        ls_buffer_free(&snapshot);
        ls_timeline_destroy(saved);
        ls_timeline_destroy(loaded);
    }
    /* The map's 40,000 random bytes are in one and not in the other. */
    assert_true(sizes[0] > 40000 && sizes[1] < 1000);
}

static void a_saver_keeps_its_world_while_play_goes_on(void **state) {
    (void)state;
    ls_timeline *timeline = start(&army_game);
    run_to(timeline, 200);
    ls_buffer whole = snapshot_of(timeline, 200, false);
    ls_buffer sliced = {0};
    ls_saver *saver = NULL;
    assert_result(ls_saver_create(timeline, 200, false, &saver, NULL), LS_OK);
    int slices = 0;
    do {
        run_to(timeline, ls_timeline_turns(timeline) + 30);
        ls_timeline_settle(timeline, INT64_MAX);
        slices++;
    } while (ls_saver_write(saver, &sliced, NULL) == LS_OK);
    assert_true(slices > 1);
    assert_true(ls_bytes_equal(ls_buffer_bytes(&whole), ls_buffer_bytes(&sliced)));
    assert_result(ls_timeline_save(timeline, 200, false, &whole, NULL), LS_ERROR_TOO_OLD);
    ls_saver_destroy(saver);
    ls_buffer_free(&whole);
    ls_buffer_free(&sliced);
    ls_timeline_destroy(timeline);
}

static void a_damaged_snapshot_changes_nothing(void **state) {
    (void)state;
    ls_timeline *saved = start(&army_game);
    ls_timeline *loading = start(&army_game);
    ls_timeline *untouched = start(&army_game);
    run_to(saved, 5);
    run_to(loading, 3);
    run_to(untouched, 3);
    ls_buffer snapshot = snapshot_of(saved, 5, true);
    for (size_t size = 0; size < snapshot.size; size++) {
        assert_result(ls_timeline_load(loading, (ls_bytes){snapshot.data, size}, NULL),
                      LS_ERROR_DAMAGED);
    }
    for (size_t bit = 0; bit < snapshot.size * 8; bit++) {
        snapshot.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        /* A few bits of a zstd frame mean nothing; then the world must be the right one. */
        if (ls_timeline_load(loading, ls_buffer_bytes(&snapshot), NULL) == LS_OK) {
            assert_same_world(saved, loading);
            ls_timeline_restart(loading, NULL);
            run_to(loading, 3);
        }
        snapshot.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_same_world(untouched, loading);
    }
    ls_buffer_free(&snapshot);
    ls_timeline_destroy(saved);
    ls_timeline_destroy(loading);
    ls_timeline_destroy(untouched);
}

static void each_foreign_snapshot_has_its_own_message(void **state) {
    (void)state;
    ls_error error;
    const ls_game bare = {.name = "bare", .step = army_step};
    ls_timeline *saved = start(&army_game);
    ls_timeline *other_game = start(&bare);
    ls_timeline *other_seed =
        start_with((ls_timeline_def){.game = &army_game, .setup = &(ls_setup){.seed = 9}});
    ls_buffer snapshot = snapshot_of(saved, 0, true);
    assert_result(ls_timeline_load(other_game, ls_buffer_bytes(&snapshot), &error),
                  LS_ERROR_OTHER_GAME);
    assert_contains(error.text, "other regions");
    assert_result(ls_timeline_load(other_seed, ls_buffer_bytes(&snapshot), &error),
                  LS_ERROR_OTHER_GAME);
    assert_contains(error.text, "started from another world");
    snapshot.data[0] = 2;
    assert_result(ls_timeline_load(saved, ls_buffer_bytes(&snapshot), &error), LS_ERROR_VERSION);
    assert_contains(error.text, "version 2");
    ls_buffer_free(&snapshot);
    ls_timeline_destroy(saved);
    ls_timeline_destroy(other_game);
    ls_timeline_destroy(other_seed);
}

static void a_transfer_works_from_any_world_to_any_other(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 3);
    ls_timeline *from = start(&army_game);
    ls_timeline *to =
        start_with((ls_timeline_def){.game = &army_game, .setup = &(ls_setup){.seed = 4}});
    for (int round = 0; round < 60; round++) {
        run_to(from, ls_timeline_turns(from) + ls_rng_below(&rng, 20));
        for (uint32_t i = ls_rng_below(&rng, 20); i > 0; i--) {
            command(to, (uint8_t)ls_rng_below(&rng, 200));
        }
        ls_timeline_settle(from, INT64_MAX);
        assert_result(transfer(from, ls_timeline_turns(from), to, NULL, NULL), LS_OK);
        assert_same_world(from, to);
    }
    assert_result(transfer(from, 0, to, NULL, NULL), LS_ERROR_TOO_OLD);
    ls_timeline_destroy(from);
    ls_timeline_destroy(to);
}

static const ls_region NOISE = {.name = "noise", .item_size = sizeof(uint64_t)};

static ls_result noise_init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_result result = ls_world_add(world, &NOISE, (size_t)2 * 1024 * 1024);
    uint64_t *noise = ls_world_edit(world, &NOISE);
    for (size_t i = 0; i < ls_world_count(world, &NOISE); i++) {
        noise[i] = ls_scramble(i);
    }
    return result;
}

static void idle_step(ls_world *world, const ls_turn *turn) {
    (void)world, (void)turn;
}

static void one_bad_byte_in_16_mib_costs_one_page(void **state) {
    (void)state;
    const ls_game game = {.name = "noise", .init = noise_init, .step = idle_step};
    ls_timeline *good = start(&game);
    ls_timeline *bad = start(&game);
    ls_timeline_corrupt(bad, &(ls_corruption){.place = "noise[777777]+3", .sticky = true}, NULL);
    run_to(good, 1);
    run_to(bad, 1);
    size_t bytes = 0;
    ls_difference difference;
    assert_result(transfer(good, 1, bad, &bytes, &difference), LS_OK);
    assert_in_range(bytes, 4096, 6000);
    assert_int_equal(difference.total, 1);
    assert_string_equal(difference.fields[0].place, "noise[777777]+3");
    assert_same_world(good, bad);
    ls_timeline_destroy(good);
    ls_timeline_destroy(bad);
}

/* Flips one bit of one of the three messages, counting through them all; or none past their end. */
static void spoil(ls_buffer *message, int64_t *bit) {
    if (*bit >= 0 && *bit < (int64_t)message->size * 8) {
        message->data[*bit / 8] ^= (uint8_t)(1 << *bit % 8);
    }
    *bit -= (int64_t)message->size * 8;
}

static ls_result spoiled_transfer(ls_timeline *from, ls_timeline *to, int64_t *bit) {
    ls_sender *sender = NULL;
    ls_receiver *receiver = NULL;
    ls_buffer message = {0};
    assert_result(ls_sender_create(from, 4, &sender, NULL), LS_OK);
    assert_result(ls_sender_write_chunk(sender, &message, NULL), LS_ERROR_STATE);
    ls_sender_write_offer(sender, &message);
    spoil(&message, bit);
    ls_result result = ls_receiver_create(to, ls_buffer_bytes(&message), &receiver, NULL);
    if (result == LS_OK) {
        assert_result(ls_receiver_apply(receiver, NULL, NULL), LS_ERROR_STATE);
        ls_buffer_clear(&message);
        ls_receiver_write_reply(receiver, &message);
        spoil(&message, bit);
        result = ls_sender_take_reply(sender, ls_buffer_bytes(&message), NULL);
    }
    while (result == LS_OK) {
        ls_buffer_clear(&message);
        ls_sender_write_chunk(sender, &message, NULL);
        spoil(&message, bit);
        result = ls_receiver_take_chunk(receiver, ls_buffer_bytes(&message), NULL);
    }
    result = result == LS_FINISHED ? ls_receiver_apply(receiver, NULL, NULL) : result;
    ls_buffer_free(&message);
    ls_sender_destroy(sender);
    ls_receiver_destroy(receiver);
    return result;
}

static void a_damaged_transfer_gives_the_right_world_or_none(void **state) {
    (void)state;
    ls_timeline *from = start(&army_game);
    ls_timeline *to = start(&army_game);
    ls_timeline *untouched = start(&army_game);
    run_to(from, 4);
    int refused = 0;
    ls_result result = LS_ERROR_STATE;
    for (int64_t bit = 0, left = -1; left < 0 || result != LS_OK; bit += 3) {
        left = bit;
        result = spoiled_transfer(from, to, &left);
        assert_same_world(result == LS_OK ? from : untouched, to);
        refused += result == LS_OK ? 0 : 1;
        ls_timeline_restart(to, NULL);
    }
    assert_true(refused > 300);
    ls_timeline_destroy(from);
    ls_timeline_destroy(to);
    ls_timeline_destroy(untouched);
}

static ls_result use_everything(ls_timeline *timeline, ls_timeline *other, ls_buffer *snapshot,
                                ls_buffer *bundle) {
    uint64_t checksum = 0;
    ls_difference difference;
    ls_result result = ls_timeline_corrupt(timeline, &(ls_corruption){.turn = 1}, NULL);
    for (uint8_t value = 1; value < 4 && result == LS_OK; value++) {
        result = try_command(timeline, value, NULL);
    }
    if (result == LS_OK) {
        result = ls_timeline_probe(timeline, 1, &checksum, &difference, NULL);
    }
    result = result == LS_OK ? ls_timeline_save(timeline, 2, true, snapshot, NULL) : result;
    if (result == LS_OK) {
        result = ls_bundle_write(timeline, 1, ls_buffer_bytes(snapshot), bundle, NULL);
    }
    if (result == LS_OK) {
        result = ls_timeline_world_at(timeline, 1) == NULL ? LS_ERROR_MEMORY : LS_OK;
    }
    result = result == LS_OK ? transfer(timeline, 3, other, NULL, NULL) : result;
    result = result == LS_OK ? ls_timeline_load(timeline, ls_buffer_bytes(snapshot), NULL) : result;
    return result == LS_OK ? transfer(other, 3, timeline, NULL, &difference) : result;
}

static ls_result attempt_everything(ls_allocator allocator, void *other) {
    ls_error error;
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &army_game, .allocator = allocator}, &error);
    if (timeline == NULL) {
        return error.code;
    }
    ls_buffer snapshot = {.allocator = &allocator};
    ls_buffer bundle = {.allocator = &allocator};
    ls_result result = use_everything(timeline, other, &snapshot, &bundle);
    ls_buffer_free(&snapshot);
    ls_buffer_free(&bundle);
    ls_timeline_destroy(timeline);
    return result;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    ls_timeline *other = start(&army_game);
    fail_each_allocation(attempt_everything, other);
    ls_timeline_destroy(other);
}

static void a_bundle_holds_both_worlds_and_the_turns_before(void **state) {
    (void)state;
    ls_timeline *good = start(&army_game);
    ls_timeline *bad = start(&army_game);
    ls_timeline_corrupt(bad, &(ls_corruption){.turn = 5, .place = "units[37].hp"}, NULL);
    run_to(good, 8);
    run_to(bad, 10);
    ls_buffer theirs = snapshot_of(good, 8, true);
    ls_buffer bytes = {0};
    assert_result(ls_bundle_write(bad, 10, ls_buffer_bytes(&theirs), &bytes, NULL),
                  LS_ERROR_TOO_OLD);
    assert_result(ls_bundle_write(bad, 5, ls_buffer_bytes(&theirs), &bytes, NULL), LS_OK);

    ls_bundle bundle;
    ls_difference difference;
    assert_result(ls_bundle_read(ls_buffer_bytes(&bytes), NULL, &bundle, NULL), LS_OK);
    assert_string_equal(bundle.game, "army");
    assert_true(bundle.start_turns == 5 && bundle.our_turns == 8 && bundle.their_turns == 8);
    assert_result(
        ls_timeline_compare(good, bundle.ours, bundle.theirs, &difference, NULL, NULL, NULL),
        LS_OK);
    assert_int_equal(difference.total, 1);
    ls_setup_free(NULL, bundle.setup);
    for (size_t size = 0; size < bytes.size; size += 1 + size / 4) {
        assert_result(ls_bundle_read((ls_bytes){bytes.data, size}, NULL, &bundle, NULL),
                      LS_ERROR_DAMAGED);
    }
    ls_buffer_free(&theirs);
    ls_buffer_free(&bytes);
    ls_timeline_destroy(good);
    ls_timeline_destroy(bad);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_goes_on_as_the_saved_one),
        cmocka_unit_test(a_saver_keeps_its_world_while_play_goes_on),
        cmocka_unit_test(a_damaged_snapshot_changes_nothing),
        cmocka_unit_test(each_foreign_snapshot_has_its_own_message),
        cmocka_unit_test(a_transfer_works_from_any_world_to_any_other),
        cmocka_unit_test(one_bad_byte_in_16_mib_costs_one_page),
        cmocka_unit_test(a_damaged_transfer_gives_the_right_world_or_none),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_bundle_holds_both_worlds_and_the_turns_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
