/* Engines that keep their own state and cannot save it, and ones that want a command every turn. */
#include "netcode/party.h"

enum {
    TURNS = 120
};

typedef struct engine {
    uint64_t state;
    int64_t steps;
    int64_t asked[TURNS];       /* how often `input` was asked for each turn */
    int64_t commands[TURNS][2]; /* by player */
    int64_t misplaced;
} engine;

static void step(ls_world *world, const ls_turn *turn) {
    engine *self = ls_world_context(world);
    assert_int_equal(turn->number, self->steps++);
    for (const ls_event *each = turn->events; each < turn->events + turn->event_count; each++) {
        if (each->kind == LS_EVENT_MESSAGE && turn->number < TURNS) {
            self->commands[turn->number][each->player]++;
            self->misplaced += *(const int64_t *)each->data != turn->number;
        }
    }
    self->state = self->state * 31 + turn->event_count;
}

static uint64_t checksum(const ls_world *world) {
    return ((const engine *)ls_world_context(world))->state;
}

static size_t input(const ls_world *world, int player, int64_t turn, void *command,
                    size_t capacity) {
    (void)player, (void)capacity;
    engine *self = ls_world_context(world);
    if (turn < TURNS) {
        self->asked[turn]++;
    }
    memcpy(command, &turn, sizeof turn);
    return sizeof turn;
}

static const ls_game DETECTING = {.name = "old", .step = step, .checksum = checksum};

static void input_gives_exactly_one_command_a_turn_on_a_bad_link(void **state) {
    (void)state;
    party p = {0};
    engine engines[2] = {0};
    ls_game game = DETECTING;
    game.input = input;
    ls_conditions link = {.latency_us = 10000, .jitter_us = 5000, .loss_ppm = 100000};
    ls_match_def def = {.game = &game,
                        .context = &engines[0],
                        .turn_rate = 200,
                        .turns = TURNS,
                        .conditions = &link};
    guest *host = party_add(&p, 0, def, NULL);
    def.context = &engines[1];
    guest *ben = party_join(&p, def, host);
    party_play(&p, 10);
    assert_int_equal(ls_match_set_paused(ben->match, true), LS_OK);
    UNTIL(&p, status_of(ben).phase == LS_PHASE_PAUSED || ben->result != LS_OK);
    ls_match_set_paused(ben->match, false);
    party_finish(&p);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(engines[i].misplaced, 0);
        for (int turn = 0; turn < TURNS; turn++) {
            assert_int_equal(engines[i].asked[turn], 1);
            assert_int_equal(engines[i].commands[turn][0], 1);
            assert_int_equal(engines[i].commands[turn][1], 1);
        }
    }
    party_free(&p);
}

static void a_desync_is_detected_and_the_majority_plays_on(void **state) {
    (void)state;
    party p = {0};
    engine engines[4] = {0};
    ls_match_def def = {.game = &DETECTING, .context = &engines[0], .players = 3, .turn_rate = 200};
    guest *host = party_add(&p, 0, def, NULL);
    for (int i = 1; i < 3; i++) {
        def.context = &engines[i];
        party_join(&p, def, host);
    }
    party_play(&p, 10);
    guest *odd = &p.guests[2];
    int64_t turn = engines[2].steps;
    engines[2].state++;
    UNTIL(&p, odd->result != LS_OK);
    assert_int_equal(odd->result, LS_ERROR_DESYNC);
    assert_int_equal(odd->last[LS_NOTICE_DESYNC].turn, turn);
    assert_int_equal(status_of(odd).repairs, 0);
    party_drop(odd);
    party_play(&p, 100);
    assert_int_equal(status_of(host).desyncs, 1);
    party_free(&p);
}

static void a_late_joiner_runs_every_turn_itself(void **state) {
    (void)state;
    party p = {0};
    engine engines[2] = {0};
    ls_match_def def = {.game = &DETECTING,
                        .context = &engines[0],
                        .players = 1,
                        .max_players = 2,
                        .late_join = true,
                        .turn_rate = 200};
    guest *host = party_add(&p, 0, def, NULL);
    party_play(&p, 20);
    def.context = &engines[1];
    guest *late = party_join(&p, def, host);
    UNTIL(&p, status_of(late).player == 1);
    party_play(&p, 10);
    assert_int_equal(engines[1].steps, status_of(late).turn);
    assert_int_equal(status_of(host).desyncs, 0);
    party_free(&p);
}

static void prediction_is_refused_with_the_reason(void **state) {
    (void)state;
    engine unused = {0};
    ls_error error;
    ls_match_def def = {.game = &DETECTING,
                        .context = &unused,
                        .bind = "127.0.0.1",
                        .any_port = true,
                        .prediction = 2};
    assert_null(ls_match_host(&def, &error));
    assert_int_equal(error.code, LS_ERROR_UNSUPPORTED);
    assert_contains(error.text, "no `save` and `load`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_gives_exactly_one_command_a_turn_on_a_bad_link),
        cmocka_unit_test(a_desync_is_detected_and_the_majority_plays_on),
        cmocka_unit_test(a_late_joiner_runs_every_turn_itself),
        cmocka_unit_test(prediction_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
