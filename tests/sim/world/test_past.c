/* A game's own past: the ring, marks, checkpoints and rewinds. */
#include "sim/world/harness.h"

#include "base/text.h"
#include "support/allocator.h"
#include "world/past.h"

enum {
    RING_TURNS = 12,
    MOST_TURNS = 400
};

/* Commands, beside the army's. */
enum {
    MARK = 200,
    TO_MARK,
    BACK_THREE,
    BACK_TOO_FAR,
    SET_FIGHT,
    TO_FIGHT,
    TO_STAGE,
    FILL_MARKS
};

typedef struct tally {
    int32_t rewinds;
    int32_t result; /* of the last command's call */
    uint64_t seen;  /* a digest of what `step` has read in the past */
} tally;

static const ls_region TALLY = {
    .name = "tally", .item_size = sizeof(tally), .survives_rewind = true};

static uint64_t digest(const ls_world *world) {
    const ls_region *regions[] = {&UNITS, &MAP, ls_world_region(world, LS_STORE_RNG)};
    uint64_t sum = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t size = ls_world_count(world, regions[i]) * regions[i]->item_size;
        sum = ls_scramble(sum) + ls_hash(ls_world_read(world, regions[i]), size);
    }
    return sum;
}

/* The seed is the size of the journal. */
static ls_result init(ls_world *world, const ls_setup *setup) {
    ls_past_def past = {.turns = RING_TURNS, .checkpoint_levels = 2, .bytes = (size_t)setup->seed};
    ls_result result = army_game.init(world, setup);
    result = result == LS_OK ? ls_world_add(world, &TALLY, 1) : result;
    result = result == LS_OK ? ls_world_keep_past(world, &past) : result;
    return result == LS_OK ? ls_world_checkpoint(world, 0, "stage") : result;
}

static ls_result fill_marks(ls_world *world) {
    ls_result result = LS_OK;
    for (int i = 0; i < LS_MAX_MARKS && result == LS_OK; i++) {
        char name[32];
        ls_text_format(name, sizeof name, "%d of %d", i, (int)ls_world_turns(world));
        result = ls_world_mark(world, name);
    }
    return result;
}

static ls_result obey(ls_world *world, const ls_turn *turn) {
    switch (command_in(turn)) {
    case MARK:
        army_step(world, turn);
        return ls_world_mark(world, "attack");
    case TO_MARK:
        return ls_world_rewind_to_mark(world, "attack");
    case BACK_THREE:
        army_step(world, turn);
        return ls_world_rewind(world, 3);
    case BACK_TOO_FAR:
        return ls_world_rewind(world, RING_TURNS + 1);
    case SET_FIGHT:
        return ls_world_checkpoint(world, 1, "fight");
    case TO_FIGHT:
        return ls_world_rewind_to_checkpoint(world, "fight");
    case TO_STAGE:
        return ls_world_rewind_to_checkpoint(world, "stage");
    case FILL_MARKS:
        return fill_marks(world);
    default:
        army_step(world, turn);
        return LS_OK;
    }
}

static void step(ls_world *world, const ls_turn *turn) {
    tally *t = ls_world_edit(world, &TALLY);
    t->seen = ls_scramble(t->seen) + digest(ls_world_past(world, ls_world_oldest(world)));
    t->result = obey(world, turn);
    t->rewinds = (int32_t)ls_world_last_rewind(world).count;
}

static const ls_game game = {.name = "past", .init = init, .step = step};

static ls_timeline *start_with_journal(size_t bytes) {
    return start_with((ls_timeline_def){.game = &game, .setup = &(ls_setup){.seed = bytes}});
}

static ls_result order(ls_timeline *timeline, uint8_t value) {
    command(timeline, value);
    return (ls_result)((const tally *)ls_world_read(ls_timeline_world(timeline), &TALLY))->result;
}

static uint64_t now(const ls_timeline *timeline) {
    return digest(ls_timeline_world(timeline));
}

static uint8_t any_command(ls_rng *rng) {
    return (uint8_t)(ls_rng_below(rng, 4) == 0 ? MARK + ls_rng_below(rng, 7)
                                               : ls_rng_below(rng, MARK));
}

static void the_ring_shows_each_world_as_it_was(void **state) {
    (void)state;
    const size_t journals[] = {0, 1001, 30};
    for (size_t i = 0; i < 3; i++) {
        ls_timeline *timeline = start_with_journal(journals[i]);
        const ls_world *world = ls_timeline_world(timeline);
        uint64_t digests[MOST_TURNS];
        int64_t shortest = RING_TURNS;
        ls_rng rng;
        ls_rng_seed(&rng, i);
        for (int64_t turns = 0; turns < MOST_TURNS; turns++) {
            digests[turns] = now(timeline);
            int64_t oldest = ls_world_oldest(world);
            for (int reads = 0; reads < 3; reads++) {
                int64_t then = oldest + ls_rng_below(&rng, (uint32_t)(turns - oldest + 1));
                assert_int_equal(digest(ls_world_past(world, then)), digests[then]);
                assert_int_equal(ls_world_turns(ls_world_past(world, then)), then);
            }
            assert_null(ls_world_past(world, oldest - 1));
            assert_null(ls_world_past(world, turns + 1));
            shortest = turns > RING_TURNS && turns - oldest < shortest ? turns - oldest : shortest;
            command(timeline, any_command(&rng));
            ls_timeline_settle(timeline, turns);
        }
        assert_int_equal(shortest == RING_TURNS, journals[i] == 0);
        ls_timeline_destroy(timeline);
    }
}

static void a_rewind_brings_back_all_but_what_opts_out(void **state) {
    (void)state;
    ls_timeline *timeline = start_with_journal(0);
    const ls_world *world = ls_timeline_world(timeline);
    assert_result(order(timeline, TO_MARK), LS_ERROR_NOT_FOUND);
    run_to(timeline, 20);
    uint64_t before_attack = now(timeline);
    order(timeline, MARK);
    run_to(timeline, 25);
    uint64_t at_death = now(timeline);
    assert_result(order(timeline, TO_MARK), LS_OK);
    assert_int_equal(now(timeline), before_attack);
    assert_int_equal(ls_timeline_turns(timeline), 26);
    ls_rewind last = ls_world_last_rewind(world);
    assert_true(last.count == 1 && last.from == 25 && last.to == 20 && last.checkpoint_level == -1);
    assert_int_equal(digest(ls_world_past(world, last.from)), at_death);

    run_to(timeline, 29);
    assert_result(order(timeline, BACK_THREE), LS_OK);
    assert_int_equal(now(timeline), before_attack);
    assert_int_equal(((const tally *)ls_world_read(world, &TALLY))->rewinds, 2);

    run_to(timeline, 40);
    uint64_t unchanged = now(timeline);
    assert_result(order(timeline, TO_MARK), LS_ERROR_TOO_OLD);
    assert_result(order(timeline, BACK_TOO_FAR), LS_ERROR_TOO_OLD);
    assert_int_equal(now(timeline), unchanged);
    assert_int_equal(ls_world_last_rewind(world).count, 2);
    ls_timeline_destroy(timeline);
}

static void checkpoints_outlast_the_ring_and_fall_back_to_it(void **state) {
    (void)state;
    ls_timeline *timeline = start_with_journal(0);
    const ls_world *world = ls_timeline_world(timeline);
    uint64_t stage = now(timeline);
    run_to(timeline, 30);
    uint64_t fight = now(timeline);
    order(timeline, SET_FIGHT);
    for (int64_t turns = 60; turns <= 90; turns += 30) {
        run_to(timeline, turns);
        assert_result(order(timeline, TO_FIGHT), LS_OK);
        assert_int_equal(now(timeline), fight);
        assert_int_equal(ls_world_last_rewind(world).checkpoint_level, 1);
    }
    order(timeline, TO_STAGE);
    assert_int_equal(now(timeline), stage);

    run_to(timeline, 120);
    uint64_t oldest = digest(ls_world_past(world, 120 - RING_TURNS));
    assert_result(order(timeline, TO_FIGHT), LS_OK);
    assert_int_equal(now(timeline), oldest);
    assert_int_equal(ls_world_last_rewind(world).checkpoint_level, -1);
    ls_timeline_destroy(timeline);
}

static void marks_make_room_once_they_leave_the_ring(void **state) {
    (void)state;
    ls_timeline *timeline = start_with_journal(0);
    assert_result(order(timeline, FILL_MARKS), LS_OK);
    assert_result(order(timeline, MARK), LS_ERROR_LIMIT);
    run_to(timeline, RING_TURNS + 1);
    assert_result(order(timeline, FILL_MARKS), LS_OK);
    ls_timeline_destroy(timeline);
}

static void joiners_and_guessers_have_the_same_past(void **state) {
    (void)state;
    ls_timeline *host = start_with_journal(20000);
    ls_timeline *peer = start_with_journal(20000);
    ls_rng rng;
    ls_rng_seed(&rng, 6);
    for (int64_t turns = 0; turns < 300; turns++) {
        if (turns % 23 == 0) {
            ls_timeline_destroy(peer);
            peer = start_with_journal(20000);
            assert_result(transfer(host, turns, peer, NULL, NULL), LS_OK);
        }
        command(peer, any_command(&rng));
        command(peer, any_command(&rng));
        ls_timeline_roll_back(peer, turns, NULL);
        uint8_t value = any_command(&rng);
        command(host, value);
        command(peer, value);
        assert_same_world(host, peer);
        ls_timeline_settle(host, turns);
    }
    ls_timeline_destroy(host);
    ls_timeline_destroy(peer);
}

static void a_damaged_past_stays_in_bounds(void **state) {
    (void)state;
    ls_timeline *timeline = start_with_journal(3000);
    const ls_world *world = ls_timeline_world(timeline);
    ls_rng rng;
    ls_rng_seed(&rng, 2);
    for (int64_t turn = 0; turn < 1500; turn++) {
        /* The checkpoints' first bytes are a count. */
        const ls_store *store = ls_past_store(world, ls_rng_below(&rng, 5));
        char place[64];
        ls_text_format(place, sizeof place, "%s[%u]", store->region.name,
                       ls_rng_below(&rng, store->count > 3000 ? 8 : (uint32_t)store->count));
        ls_corruption fault = {.turn = turn, .place = place, .seed = ls_rng_next(&rng)};
        assert_result(ls_timeline_corrupt(timeline, &fault, NULL), LS_OK);
        command(timeline, (uint8_t)(ls_rng_below(&rng, 2) == 0 ? 0 : TO_MARK + turn % 6));
        assert_in_range(ls_world_oldest(world), turn < RING_TURNS ? 0 : turn + 1 - RING_TURNS,
                        turn + 1);
        assert_in_range(ls_world_count(world, &UNITS), 0, MOST_UNITS);
        ls_timeline_settle(timeline, turn);
    }
    ls_timeline_destroy(timeline);
}

/* A target that moves one pace a turn. A command says how many turns ago its sender saw it. */
static ls_result range_init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_world_add(world, &UNITS, 1);
    return ls_world_keep_past(world, &(ls_past_def){.turns = RING_TURNS});
}

static void range_step(ls_world *world, const ls_turn *turn) {
    unit *target = ls_world_edit(world, &UNITS);
    target->position.x++;
    int64_t seen = turn->number - command_in(turn);
    seen = seen < ls_world_oldest(world) ? ls_world_oldest(world) : seen;
    target->hp = ((const unit *)ls_world_read(ls_world_past(world, seen), &UNITS))->position.x;
}

static void a_shot_meets_the_world_that_its_sender_saw(void **state) {
    (void)state;
    const ls_game range = {.name = "range", .init = range_init, .step = range_step};
    ls_timeline *host = start(&range);
    ls_timeline *joiner = start(&range);
    ls_buffer snapshot = {0};
    run_to(host, 100);
    assert_result(ls_timeline_save(host, 100, true, &snapshot, NULL), LS_OK);
    assert_result(ls_timeline_load(joiner, ls_buffer_bytes(&snapshot), NULL), LS_OK);
    const unit *target = ls_world_read(ls_timeline_world(joiner), &UNITS);
    command(joiner, 9);
    assert_int_equal(target->hp, 91);
    command(joiner, 200);
    assert_int_equal(target->hp, 101 - RING_TURNS);
    ls_buffer_free(&snapshot);
    ls_timeline_destroy(host);
    ls_timeline_destroy(joiner);
}

static ls_result add_too_late(ls_world *world, const ls_setup *setup) {
    assert_result(ls_world_mark(world, "early"), LS_ERROR_STATE);
    ls_world_keep_past(world, &(ls_past_def){.turns = (int32_t)setup->seed});
    return ls_world_add(world, &TALLY, 1);
}

static void a_past_that_cannot_be_kept_says_why(void **state) {
    (void)state;
    ls_error error;
    ls_game late = {.name = "late", .init = add_too_late, .step = step};
    assert_null(ls_timeline_create(&(ls_timeline_def){.game = &late}, &error));
    assert_contains(error.text, "A past needs 1 to");
    assert_null(ls_timeline_create(
        &(ls_timeline_def){.game = &late, .setup = &(ls_setup){.seed = 5}}, &error));
    assert_contains(error.text, "tally is added after ls_world_keep_past");
}

static ls_result rewind_with(ls_allocator allocator, void *context) {
    const uint8_t commands[] = {1, MARK, 5, SET_FIGHT, 9, TO_MARK, BACK_THREE, TO_FIGHT, TO_STAGE};
    uint64_t *checksum = context;
    ls_error error = {0};
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &game, .allocator = allocator}, &error);
    for (size_t i = 0; i < sizeof commands && error.code == LS_OK; i++) {
        try_command(timeline, commands[i], &error);
    }
    if (error.code == LS_OK) {
        *checksum = *checksum != 0 ? *checksum : ls_timeline_checksum(timeline);
        assert_int_equal(ls_timeline_checksum(timeline), *checksum);
    }
    ls_timeline_destroy(timeline);
    return error.code;
}

static void no_memory_is_an_error_and_never_another_world(void **state) {
    (void)state;
    uint64_t checksum = 0;
    assert_result(rewind_with((ls_allocator){0}, &checksum), LS_OK);
    fail_each_allocation(rewind_with, &checksum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ring_shows_each_world_as_it_was),
        cmocka_unit_test(a_rewind_brings_back_all_but_what_opts_out),
        cmocka_unit_test(checkpoints_outlast_the_ring_and_fall_back_to_it),
        cmocka_unit_test(marks_make_room_once_they_leave_the_ring),
        cmocka_unit_test(joiners_and_guessers_have_the_same_past),
        cmocka_unit_test(a_damaged_past_stays_in_bounds),
        cmocka_unit_test(a_shot_meets_the_world_that_its_sender_saw),
        cmocka_unit_test(a_past_that_cannot_be_kept_says_why),
        cmocka_unit_test(no_memory_is_an_error_and_never_another_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
