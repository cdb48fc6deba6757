/* Games with a bug, which a soak must fail, and unusual sound ones, which it must pass. */
#include "netcode/ledger.h"
#include "netcode/soak/counts.h"
#include "tug/tug.h"

#include "base/bytes.h"

#include <stdlib.h>

static ls_error soak_failing(const ls_soak_def *def, ls_result code) {
    ls_error error;
    assert_int_equal(ls_soak_run(def, NULL, &error), code);
    return error;
}

typedef struct whim {
    int64_t turn;
    bool only_on_reruns;
    int32_t calls;
} whim;

/* As a call of rand() would, on one turn. */
static void step_on_a_whim(ls_world *world, const ls_turn *turn) {
    whim *shared = ls_world_context(world);
    tug_game.step(world, turn);
    if (shared->only_on_reruns ? turn->rerun : turn->number == shared->turn) {
        ((tug_rope *)ls_world_edit(world, &TUG_ROPE))->pulls[1] += ++shared->calls;
    }
}

static void one_desync_that_no_fault_caused_fails_with_its_field(void **state) {
    (void)state;
    ls_game game = tug_game;
    game.step = step_on_a_whim;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        whim shared = {.turn = seed % 3 == 0 ? 299 : (int64_t)seed * 10};
        ls_match_def match = {
            .game = &game, .context = &shared, .players = 1 + (int32_t)seed % 4, .turns = 300};
        ls_soak_def def = {.match = &match, .seed = seed, .fault_names = "loss,outage,corruption"};
        assert_memory_equal(soak_failing(&def, LS_ERROR_DESYNC).text, "rope[0].pulls[1] is ", 20);
    }
    ls_match_def match = {.game = &game,
                          .context = &(whim){.only_on_reruns = true},
                          .prediction = 8,
                          .max_input_delay = LS_DELAY_NONE};
    ls_soak_def def = {.match = &match, .conditions = &(ls_conditions){.latency_us = 40000}};
    assert_memory_equal(soak_failing(&def, LS_ERROR_DESYNC).text, "rope[0].pulls[1] is ", 20);
}

/* Memory that is given back at the end, so that only its growth shows. */
typedef struct hoard {
    size_t bytes_a_turn;
    int64_t from, until; /* turns */
    bool in_one_buffer;
    ls_allocator allocator;
    ls_buffer buffer;
    void *newest; /* each block points at the one before */
} hoard;

static ls_result create_hoard(void *shared, const ls_setup *setup, void **context,
                              ls_error *error) {
    (void)setup, (void)error;
    *context = malloc(sizeof(hoard));
    return *context != NULL && memcpy(*context, shared, sizeof(hoard)) ? LS_OK : LS_ERROR_MEMORY;
}

static void destroy_hoard(void *context) {
    hoard *kept = context;
    for (void *block; (block = kept->newest) != NULL;) {
        kept->newest = *(void **)block;
        kept->allocator.release(kept->allocator.context, block, kept->bytes_a_turn);
    }
    ls_buffer_free(&kept->buffer);
    free(kept);
}

static void step_and_hoard(ls_world *world, const ls_turn *turn) {
    hoard *kept = ls_world_context(world);
    tug_game.step(world, turn);
    kept->allocator = *ls_world_allocator(world);
    kept->buffer.allocator = &kept->allocator;
    if (turn->number < kept->from || turn->number >= kept->until) {
        return;
    }
    if (kept->in_one_buffer) {
        assert_true(ls_buffer_reserve(&kept->buffer, kept->bytes_a_turn));
        kept->buffer.size += kept->bytes_a_turn;
    } else {
        void **block = kept->allocator.allocate(kept->allocator.context, kept->bytes_a_turn);
        *block = kept->newest;
        kept->newest = block;
    }
}

static ls_result soak_hoarding(hoard how, uint64_t seed, ls_error *error) {
    ls_game game = tug_game;
    game.create = create_hoard;
    game.destroy = destroy_hoard;
    game.step = step_and_hoard;
    ls_match_def match = {.game = &game, .context = &how, .players = 2};
    return ls_soak_run(&(ls_soak_def){.match = &match, .seed = seed, .faults = LS_FAULTS_ALL}, NULL,
                       error);
}

static void a_leak_fails_a_match_of_the_default_length(void **state) {
    (void)state;
    ls_error error;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        hoard leak = {.bytes_a_turn = seed % 3 == 0 ? 1024 : 16384,
                      .until = INT64_MAX,
                      .in_one_buffer = seed % 2 == 0};
        assert_int_equal(soak_hoarding(leak, seed, &error), LS_ERROR_DESYNC);
        assert_contains(error.text, "memory keeps growing");
    }
}

static void a_cache_that_fills_once_is_no_leak(void **state) {
    (void)state;
    assert_int_equal(soak_hoarding((hoard){.bytes_a_turn = 16384, .until = 300}, 1, NULL), LS_OK);
    assert_int_equal(
        soak_hoarding((hoard){.bytes_a_turn = 8 << 20, .from = 700, .until = 701}, 2, NULL), LS_OK);
}

static void a_world_may_take_longer_than_the_deadline_to_arrive(void **state) {
    (void)state;
    uint32_t size = 768 * 1024;
    ls_match_def match = {.game = &ledger_game,
                          .players = 1,
                          .turn_rate = 10,
                          .turns = 700,
                          .settings = &size,
                          .settings_size = sizeof size};
    ls_soak_def def = {.match = &match,
                       .seed = 1,
                       .fault_names = "late-join",
                       .conditions = &(ls_conditions){.latency_us = 1000, .bytes_per_s = 40000}};
    assert_int_equal(soak_passing(&def).turns, 700);
}

static uint64_t checksum_of_nothing(const ls_world *world) {
    (void)world;
    return 1;
}

static void faults_that_a_game_cannot_take_are_named_or_refused(void **state) {
    (void)state;
    ls_game game = tug_game;
    game.checksum = checksum_of_nothing;
    game.bot = NULL;
    ls_soak_def def = {.match = &(ls_match_def){.game = &game, .players = 3, .turns = 600},
                       .seed = 2,
                       .faults = LS_FAULTS_ALL & ~(uint32_t)LS_FAULT_CRASH};
    ls_soak_result result = soak_passing(&def);
    assert_true((result.faults_left_out & LS_FAULT_CORRUPTION) != 0);
    assert_true((result.faults_left_out >> index_named(ls_soak_fault_name, "bot-seat") & 1) != 0);
    assert_true((result.faults_left_out & (LS_FAULT_CRASH | LS_FAULT_LOSS)) == 0);
    assert_int_equal(times_struck(&result, "corruption"), 0);

    def.fault_names = "bot-seat";
    assert_contains(soak_failing(&def, LS_ERROR_UNSUPPORTED).text, "needs a game with a `bot`");
    def = (ls_soak_def){.match = def.match, .faults = LS_FAULT_CORRUPTION};
    assert_contains(soak_failing(&def, LS_ERROR_UNSUPPORTED).text, "\"corruption\" needs");
    def = (ls_soak_def){.match = def.match, .fault_names = "mtu", .use_enet = true};
    assert_contains(soak_failing(&def, LS_ERROR_UNSUPPORTED).text, "the simulated network");
    def.fault_names = "loss, meteor";
    ls_error unknown = soak_failing(&def, LS_ERROR_NOT_FOUND);
    assert_contains(unknown.text, "no fault \"meteor\"");
    assert_int_equal(unknown.text[strlen(unknown.text) - 1], '.');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_desync_that_no_fault_caused_fails_with_its_field),
        cmocka_unit_test(a_leak_fails_a_match_of_the_default_length),
        cmocka_unit_test(a_cache_that_fills_once_is_no_leak),
        cmocka_unit_test(a_world_may_take_longer_than_the_deadline_to_arrive),
        cmocka_unit_test(faults_that_a_game_cannot_take_are_named_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
