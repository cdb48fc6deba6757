/* Allocation: none in steady state, none past the hook, and every failure survived. */
#include "netcode/scene.h"

#include "support/allocator.h"
#include "support/files.h"

static void a_turn_in_steady_state_allocates_nothing(void **state) {
    (void)state;
    scene *stage = scene_start(
        &(scene_def){.match.players = 3, .round_trip_ms = 60, .loss_percent = 5, .idle = true});
    size_t allocations = 0;
    for (int turn = 0; turn < 7200; turn++) {
        allocations = turn == 3600 ? peer_on(stage, 1)->allocations : allocations;
        ls_arena_send(peer_on(stage, turn % 3), "order", 5);
        scene_run(stage, LS_SECOND / 60);
    }
    assert_int_equal(peer_on(stage, 1)->allocations, allocations);
    assert_true(account_on(stage, 1, 2)->commands > 2300);
    scene_close(stage);
}

enum {
    STORIES = 6,
    TURN_RATE = 10,
    TURNS = 20,
    LATE = 55, /* turns; so far behind, a joiner is sent the world */
    FRAME = LS_SECOND / 30
};

/* A match of two, in which the guest's world goes wrong and is repaired. */
typedef struct story {
    ls_match_def defs[2]; /* the host's and the guest's */
    int64_t guest_comes_at;
    int64_t other_leaves_at; /* 0: never */
    int32_t watched;         /* it plays until this one stops */
    bool was_repaired;
} story;

static story story_number(size_t number) {
    story tale = {.defs[0].turns = TURNS};
    if (number == 1) {
        tale.defs[0].prediction = tale.defs[1].prediction = 3;
        tale.defs[0].record_path = temporary_path("host.lsr");
        tale.defs[1].record_path = temporary_path("guest.lsr");
        tale.defs[1].bundle_path = temporary_path("guest.lsb");
    } else if (number == 2 || number == 3) {
        tale.defs[0] = (ls_match_def){
            .players = 1, .max_players = 2, .late_join = true, .agreement_window = 4};
        tale.defs[0].turns = LATE + 2 * TURNS;
        tale.defs[1].spectate = number == 3;
        tale.defs[1].record_path = temporary_path("guest.lsr");
        tale.guest_comes_at = LATE;
    } else if (number == 4) {
        tale.defs[0].resume_path = temporary_path("saved.lsr");
        tale.defs[0].resume_turn = 5;
    } else if (number == 5) {
        tale.defs[0].turns = 2 * TURNS;
        tale.other_leaves_at = TURNS;
    }
    return tale;
}

static ls_match *enter(story *tale, ls_simnet *net, int32_t machine, ls_error *error) {
    ls_transport transport = ls_simnet_transport(net, machine);
    ls_match_def def = tale->defs[machine];
    def.game = &ledger_game;
    def.turn_rate = TURN_RATE;
    def.transport = &transport;
    return machine == 0 ? ls_match_host(&def, error) : ls_match_join(&def, "0", error);
}

static ls_result play(story *tale, ls_simnet *net) {
    ls_error error = {0};
    ls_match *matches[2] = {enter(tale, net, 0, &error), NULL};
    ls_result results[2] = {LS_OK, LS_OK};
    for (bool corrupted = false; error.code == LS_OK && results[tale->watched] == LS_OK;) {
        if (matches[1] == NULL && ls_match_status(matches[0]).turn >= tale->guest_comes_at) {
            matches[1] = enter(tale, net, 1, &error);
        }
        for (int32_t machine = 0; machine < 2 && matches[machine] != NULL; machine++) {
            ls_match_send(matches[machine], "x", 1);
            results[machine] = ls_match_update(matches[machine], 0);
        }
        int64_t turn = ls_match_status(matches[1]).turn;
        if (!corrupted && turn > tale->guest_comes_at) {
            ls_match_chat(matches[1], "oops", false);
            corrupted = ls_match_corrupt(matches[1], turn + 4, NULL, true) == LS_OK;
        }
        for (ls_notice notice; ls_match_poll(matches[1], &notice);) {
            tale->was_repaired |= notice.kind == LS_NOTICE_REPAIRED;
        }
        if (tale->other_leaves_at > 0 && turn >= tale->other_leaves_at) {
            ls_match_leave(matches[!tale->watched]);
        }
        net->now += FRAME;
        if (net->now > 60 * LS_SECOND) {
            fail_msg("The match hung, in phase %d.", ls_match_status(matches[tale->watched]).phase);
        }
    }
    ls_status status = ls_match_status(matches[tale->watched]);
    ls_match_close(matches[0]);
    ls_match_close(matches[1]);
    if (results[tale->watched] != LS_FINISHED) {
        return error.code != LS_OK ? error.code : results[tale->watched];
    }
    assert_int_equal(status.agreed_turn, tale->defs[0].turns);
    return LS_OK;
}

static ls_result play_with(ls_allocator allocator, void *context) {
    story *tale = context;
    tale->defs[tale->watched].allocator = allocator;
    tale->was_repaired = false;
    ls_simnet net;
    assert_true(ls_simnet_init(&net, 2, 1));
    ls_result result = play(tale, &net);
    ls_simnet_free(&net);
    return result;
}

static int save_a_match(void **state) {
    (void)state;
    story tale = story_number(0);
    tale.defs[0].record_path = temporary_path("saved.lsr");
    return play_with((ls_allocator){0}, &tale);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * STORIES; i++) {
        story tale = story_number(i / 2);
        tale.watched = (int32_t)(i % 2);
        fail_each_allocation(play_with, &tale);
        assert_true(tale.was_repaired);
    }
}

#ifdef MALLOC_IS_WRAPPED
/* The linker sends this program's calls here, the library's too, but not its dependencies'. */
static size_t system_allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);

void *__wrap_malloc(size_t size) {
    system_allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    system_allocations++;
    return __real_calloc(count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void nothing_is_allocated_past_the_hook(void **state) {
    (void)state;
    for (size_t i = 0; i < STORIES; i++) {
        test_heap heap = {0};
        ls_allocator allocator = test_allocator(&heap);
        story tale = story_number(i);
        tale.defs[0].allocator = tale.defs[1].allocator = allocator;
        tale.watched = 1;
        ls_simnet net;
        assert_true(ls_simnet_init(&net, 2, 1));
        net.sockets[0].line.allocator = net.sockets[1].line.allocator = &allocator;
        system_allocations = 0;
        assert_int_equal(play(&tale, &net), LS_OK);
        assert_int_equal(system_allocations, heap.allocations);
        ls_simnet_free(&net);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turn_in_steady_state_allocates_nothing),
        cmocka_unit_test(each_allocation_may_fail),
#ifdef MALLOC_IS_WRAPPED
        cmocka_unit_test(nothing_is_allocated_past_the_hook),
#endif
    };
    return cmocka_run_group_tests(tests, save_a_match, NULL);
}
