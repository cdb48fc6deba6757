/* Games whose state is their own objects. */
#include "sim/world/harness.h"
#include "support/allocator.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BUSY = 2,  /* a command: no save until the next other one */
    FLOOD = 3, /* a command: more nodes than a save can hold */
    MOST_NODES = 64
};

typedef struct node {
    uint32_t value;
    struct node *next;
} node;

typedef struct engine {
    node *nodes;
    bool busy;
    bool refuses_next_load;
    int steps;
} engine;

static void push(engine *e, uint32_t value) {
    node *made = malloc(sizeof *made);
    *made = (node){value, e->nodes};
    e->nodes = made;
}

static void clear(engine *e) {
    while (e->nodes != NULL) {
        node *first = e->nodes;
        e->nodes = first->next;
        free(first);
    }
}

static ls_result create(void *shared, const ls_setup *setup, void **context, ls_error *error) {
    (void)error;
    (void)shared, (void)setup;
    *context = calloc(1, sizeof(engine));
    return LS_OK;
}

static void destroy(void *context) {
    clear(context);
    free(context);
}

static uint64_t checksum(const ls_world *world) {
    uint64_t sum = 0;
    for (const node *n = ((engine *)ls_world_context(world))->nodes; n != NULL; n = n->next) {
        sum = sum * 31 + n->value + 1;
    }
    return sum;
}

static void step(ls_world *world, const ls_turn *turn) {
    engine *e = ls_world_context(world);
    uint8_t value = command_in(turn);
    uint32_t sum = (uint32_t)checksum(world) + ls_rng_below(ls_world_rng(world), 1000);
    if (turn->number % 16 == 0) {
        clear(e);
    }
    for (int i = 0; i < (value == FLOOD ? MOST_NODES + 1 : 1); i++) {
        push(e, sum + value);
    }
    e->busy = value == BUSY;
    e->steps++;
}

static size_t save(const ls_world *world, void *bytes, size_t capacity) {
    const engine *e = ls_world_context(world);
    size_t size = 0;
    for (const node *n = e->nodes; n != NULL; n = n->next, size += sizeof n->value) {
        if (size + sizeof n->value <= capacity) {
            memcpy((uint8_t *)bytes + size, &n->value, sizeof n->value);
        }
    }
    return e->busy ? LS_SAVE_DECLINED : size;
}

static ls_result load(const ls_world *world, const void *bytes, size_t size) {
    engine *e = ls_world_context(world);
    clear(e);
    e->busy = false;
    if (e->refuses_next_load) {
        e->refuses_next_load = false;
        return LS_ERROR_DAMAGED;
    }
    for (size_t i = size / sizeof(uint32_t); i-- > 0;) {
        push(e, ((const uint32_t *)bytes)[i]);
    }
    return LS_OK;
}

static const ls_game saving = {.name = "saving",
                               .create = create,
                               .destroy = destroy,
                               .step = step,
                               .save = save,
                               .load = load,
                               .save_capacity = MOST_NODES * sizeof(uint32_t),
                               .checksum = checksum};
static const ls_game detecting = {
    .name = "detecting", .create = create, .destroy = destroy, .step = step, .checksum = checksum};

static engine *engine_of(const ls_timeline *timeline) {
    return ls_world_context(ls_timeline_world(timeline));
}

static void assert_same_engine(const ls_timeline *a, const ls_timeline *b) {
    assert_same_world(a, b);
    assert_int_equal(checksum(ls_timeline_world(a)), checksum(ls_timeline_world(b)));
}

static void rollbacks_and_probes_cross_declined_saves(void **state) {
    (void)state;
    ls_timeline *straight = start(&saving);
    ls_timeline *guessing = start_with((ls_timeline_def){.game = &saving, .history_turns = -1});
    ls_rng rng;
    ls_rng_seed(&rng, 8);
    for (int64_t turn = 0; turn < 500; turn++) {
        for (uint32_t i = ls_rng_below(&rng, 4); i > 0; i--) {
            command(guessing, (uint8_t)ls_rng_below(&rng, 3));
        }
        assert_result(ls_timeline_roll_back(guessing, turn, NULL), LS_OK);
        uint8_t value = ls_rng_below(&rng, 4) == 0 ? 1 : BUSY;
        command(straight, value);
        command(guessing, value);
        uint64_t rerun = 0;
        assert_result(ls_timeline_probe(guessing, turn, &rerun, NULL, NULL), LS_OK);
        assert_int_equal(rerun, ls_timeline_checksum(straight));
        assert_same_engine(straight, guessing);
        ls_timeline_settle(guessing, turn + 1);
    }
    ls_timeline_destroy(straight);
    ls_timeline_destroy(guessing);
}

static void a_joiner_gets_the_last_world_that_was_saved(void **state) {
    (void)state;
    const uint8_t commands[] = {1, 1, 1, BUSY, BUSY};
    ls_timeline *host = start_with((ls_timeline_def){.game = &saving, .history_turns = -1});
    ls_timeline *joiner = start(&saving);
    for (size_t i = 0; i < sizeof commands; i++) {
        command(host, commands[i]);
    }
    ls_timeline_settle(host, 5);
    ls_buffer snapshot = {0};
    assert_result(ls_timeline_save(host, 5, false, &snapshot, NULL), LS_ERROR_STATE);
    assert_result(ls_timeline_dump(host, 5, &snapshot, NULL), LS_OK);
    assert_result(ls_timeline_load(joiner, ls_buffer_bytes(&snapshot), NULL), LS_ERROR_DAMAGED);
    assert_result(transfer(host, 5, joiner, NULL, NULL), LS_OK);
    assert_int_equal(ls_timeline_turns(joiner), 3);
    command(joiner, BUSY);
    command(joiner, BUSY);
    assert_same_engine(host, joiner);
    ls_buffer_free(&snapshot);
    ls_timeline_destroy(host);
    ls_timeline_destroy(joiner);
}

static void a_stray_write_to_an_object_heals_by_rerun(void **state) {
    (void)state;
    ls_timeline *good = start(&saving);
    ls_timeline *bad = start(&saving);
    run_to(good, 4);
    run_to(bad, 3);
    engine_of(bad)->nodes->value ^= 4;
    run_to(bad, 4);
    assert_int_not_equal(ls_timeline_checksum(good), ls_timeline_checksum(bad));
    assert_result(ls_timeline_roll_back(bad, 3, NULL), LS_OK);
    run_to(bad, 4);
    assert_same_engine(good, bad);
    ls_timeline_destroy(good);
    ls_timeline_destroy(bad);
}

static void a_refused_load_leaves_the_objects_as_they_were(void **state) {
    (void)state;
    ls_timeline *host = start(&saving);
    ls_timeline *peer = start(&saving);
    ls_timeline *twin = start(&saving);
    run_to(host, 9);
    command(peer, BUSY);
    command(twin, BUSY);
    engine_of(peer)->refuses_next_load = true;
    assert_result(transfer(host, 9, peer, NULL, NULL), LS_ERROR_GAME);
    assert_same_engine(twin, peer);

    /* A game that refuses its own save cannot go on, until a snapshot comes. */
    engine_of(peer)->refuses_next_load = true;
    assert_result(ls_timeline_roll_back(peer, 0, NULL), LS_ERROR_GAME);
    assert_result(try_command(peer, 1, NULL), LS_ERROR_STATE);
    assert_result(transfer(host, 9, peer, NULL, NULL), LS_OK);
    command(peer, 1);
    ls_timeline_destroy(host);
    ls_timeline_destroy(peer);
    ls_timeline_destroy(twin);
}

static void saves_too_large_or_too_rare_fail_the_match(void **state) {
    (void)state;
    ls_error error;
    ls_timeline *timeline = start(&saving);
    command(timeline, FLOOD);
    assert_result(ls_timeline_outcome(timeline, NULL, &error), LS_ERROR_GAME);
    assert_contains(error.text, "needs 260 bytes, above its save_capacity of 256");
    ls_timeline_roll_back(timeline, 0, NULL);
    for (int turn = 0; turn <= LS_MAX_DECLINED_SAVES; turn++) {
        command(timeline, BUSY);
    }
    assert_result(ls_timeline_outcome(timeline, NULL, &error), LS_ERROR_GAME);
    assert_contains(error.text, "declined more than 1024 turns");
    ls_timeline_destroy(timeline);
}

static void a_checksum_alone_detects_and_never_reruns(void **state) {
    (void)state;
    ls_timeline *good = start(&detecting);
    ls_timeline *bad = start(&detecting);
    run_to(good, 5);
    run_to(bad, 5);
    assert_same_engine(good, bad);
    engine_of(bad)->nodes->value++;
    run_to(good, 6);
    run_to(bad, 6);
    assert_int_not_equal(ls_timeline_checksum(good), ls_timeline_checksum(bad));

    uint64_t rerun = 0;
    ls_buffer snapshot = {0};
    assert_false(ls_timeline_can_restore(bad));
    assert_result(ls_timeline_roll_back(bad, 5, NULL), LS_ERROR_UNSUPPORTED);
    assert_result(ls_timeline_probe(bad, 5, &rerun, NULL, NULL), LS_ERROR_UNSUPPORTED);
    assert_result(ls_timeline_save(bad, 6, false, &snapshot, NULL), LS_ERROR_UNSUPPORTED);
    assert_result(transfer(good, 6, bad, NULL, NULL), LS_ERROR_UNSUPPORTED);
    assert_int_equal(engine_of(bad)->steps, 6);
    ls_timeline_destroy(good);
    ls_timeline_destroy(bad);
}

static ls_result refuse_to_create(void *shared, const ls_setup *setup, void **context,
                                  ls_error *error) {
    (void)setup, (void)context;
    snprintf(error->text, sizeof error->text, "%s", (const char *)shared);
    return LS_ERROR_FILE;
}

static void a_failed_create_gives_its_own_reason_or_its_code(void **state) {
    (void)state;
    const ls_game game = {.name = "picky", .create = refuse_to_create, .step = step};
    char reason[] = "The map is missing.";
    ls_timeline_def def = {.game = &game, .context = reason};
    ls_error error;
    assert_null(ls_timeline_create(&def, &error));
    assert_int_equal(error.code, LS_ERROR_FILE);
    assert_string_equal(error.text, "The game picky could not start: The map is missing.");
    reason[0] = '\0';
    assert_null(ls_timeline_create(&def, &error));
    assert_contains(error.text, "its `create` gave LS_ERROR_FILE");
}

static ls_result roll_back_with(ls_allocator allocator, void *other) {
    const uint8_t commands[] = {1, BUSY, BUSY, 1};
    ls_error error = {0};
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &saving, .allocator = allocator}, &error);
    ls_result result = error.code;
    for (size_t i = 0; i < sizeof commands && result == LS_OK; i++) {
        result = try_command(timeline, commands[i], NULL);
    }
    uint64_t rerun;
    result = result == LS_OK ? ls_timeline_probe(timeline, 2, &rerun, NULL, NULL) : result;
    result = result == LS_OK ? ls_timeline_roll_back(timeline, 3, NULL) : result;
    result = result == LS_OK ? transfer(other, 20, timeline, NULL, NULL) : result;
    if (result == LS_OK) {
        assert_same_engine(timeline, other);
    }
    ls_timeline_destroy(timeline);
    return result;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    ls_timeline *other = start(&saving);
    for (int turn = 0; turn < 20; turn++) {
        command(other, 1);
    }
    fail_each_allocation(roll_back_with, other);
    ls_timeline_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rollbacks_and_probes_cross_declined_saves),
        cmocka_unit_test(a_joiner_gets_the_last_world_that_was_saved),
        cmocka_unit_test(a_stray_write_to_an_object_heals_by_rerun),
        cmocka_unit_test(a_refused_load_leaves_the_objects_as_they_were),
        cmocka_unit_test(saves_too_large_or_too_rare_fail_the_match),
        cmocka_unit_test(a_checksum_alone_detects_and_never_reruns),
        cmocka_unit_test(a_failed_create_gives_its_own_reason_or_its_code),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
