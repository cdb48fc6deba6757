/* The match clock, the input delay, the pace that CPUs allow, and an update's budget. */
#include "netcode/protocol/values.h"
#include "protocol/pacing/budget.h"
#include "protocol/pacing/clock.h"
#include "protocol/pacing/cpu.h"
#include "protocol/pacing/delay.h"

#define PERIOD (LS_SECOND / 60)

static ls_epoch epoch;
static const ls_clock_bounds FREE = {.first_tick = INT64_MIN, .last_tick = LS_LARGEST_TURN};

static ls_clock started_clock(int64_t tick, int32_t pace) {
    ls_clock clock;
    ls_clock_init(&clock);
    ls_clock_set_pace(&clock, &epoch, pace);
    ls_clock_start(&clock, tick, 0);
    return clock;
}

static int64_t run_for(ls_clock *clock, const ls_clock_bounds *bounds, ls_time gap) {
    return ls_clock_run(clock, &epoch, bounds, clock->advanced_at + gap);
}

static void the_clock_keeps_its_rate_however_it_is_updated(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    make_epoch(&epoch, 0x3);
    epoch.speed = 250;
    ls_clock clock = started_clock(-5, 30);
    while (clock.advanced_at < 1000 * LS_SECOND) {
        assert_true(run_for(&clock, &FREE, ls_rng_below(&rng, 90000)) >= 0);
    }
    int64_t exact = clock.advanced_at * 45 / LS_SECOND - 5;
    assert_in_range(clock.tick, exact, exact + 1);
}

static void a_frame_loop_at_the_turn_rate_gets_one_tick_a_frame(void **state) {
    (void)state;
    make_epoch(&epoch, 0x3);
    ls_clock clock = started_clock(0, 100);
    /* Its frames then fall on either side of the ticks. */
    run_for(&clock, &FREE, ls_clock_time_to_tick(&clock));
    assert_int_equal(clock.tick, 1);
    for (int frame = 0; frame < 600; frame++) {
        assert_int_equal(run_for(&clock, &FREE, PERIOD + (frame % 2 == 0 ? -MS(1) : MS(1))), 1);
    }
}

static void a_wait_or_a_pause_is_not_followed_by_a_rush(void **state) {
    (void)state;
    make_epoch(&epoch, 0x3);
    ls_clock clock = started_clock(0, 100);
    ls_clock_bounds stalled = {.first_tick = INT64_MIN, .last_tick = 10};
    for (int frame = 0; frame < 120; frame++) {
        run_for(&clock, &stalled, PERIOD);
    }
    assert_int_equal(clock.tick, 10);
    assert_in_range(ls_clock_take_beats(&clock), 119, 120);
    assert_int_equal(run_for(&clock, &FREE, PERIOD), 1);
    ls_clock_rest(&clock, 60 * LS_SECOND);
    assert_int_equal(run_for(&clock, &FREE, PERIOD), 1);
}

static void a_follower_meets_the_senior_s_clock_and_never_goes_back(void **state) {
    (void)state;
    static const int64_t OFFSETS[] = {-100, -3, 3, 25, 5000};
    make_epoch(&epoch, 0x3);
    for (size_t i = 0; i < sizeof OFFSETS / sizeof *OFFSETS; i++) {
        ls_clock senior = started_clock(OFFSETS[i], 100);
        ls_clock clock = started_clock(0, 100);
        for (int frame = 0; frame < 6 * 60; frame++) {
            run_for(&senior, &FREE, PERIOD);
            int64_t before = clock.position;
            run_for(&clock, &FREE, PERIOD);
            /* It is two turns old when it arrives. */
            ls_clock_reading reading = {.position = senior.position - 2 * LS_CLOCK_ONE,
                                        .round_trip = 4 * PERIOD};
            assert_false(frame % 12 == 0 && ls_clock_hear(&clock, &reading, clock.advanced_at));
            assert_true(clock.position > before);
        }
        assert_in_range(clock.position - senior.position + 1000, 0, 2000);
    }
    ls_clock seatless = started_clock(100, 100);
    assert_true(ls_clock_hear(&seatless, &(ls_clock_reading){.may_go_back = true}, 0));
    assert_int_equal(seatless.tick, 0);
}

static void one_reading_that_was_held_up_does_not_slow_the_clock(void **state) {
    (void)state;
    make_epoch(&epoch, 0x3);
    ls_clock clock = started_clock(100, 100);
    ls_clock_reading late = {.position = 90 * LS_CLOCK_ONE};
    ls_clock_hear(&clock, &late, 0);
    assert_int_equal(run_for(&clock, &FREE, 12 * PERIOD), 12);
    ls_clock_hear(&clock, &late, clock.advanced_at);
    assert_in_range(run_for(&clock, &FREE, 12 * PERIOD), 3, 6);
}

static ls_delay delay;
static ls_path_state paths[LS_MAX_SEATS];
static ls_delay_input input;

/* Seat 0, with three others at these round trips. */
static void start_delay(ls_delay_limits limits, int first_ms, int second_ms, int third_ms) {
    paths[1] = (ls_path_state){.round_trip = MS(first_ms)};
    paths[2] = (ls_path_state){.round_trip = MS(second_ms)};
    paths[3] = (ls_path_state){.round_trip = MS(third_ms)};
    input = (ls_delay_input){.epoch = &epoch,
                             .limits = limits,
                             .period = PERIOD,
                             .frame_time = PERIOD,
                             .timely = true,
                             .others = 0xe,
                             .paths = paths};
    delay = (ls_delay){0};
    ls_delay_start(&delay, &input);
}

/* Each stream is sealed just in time, but for that of seat 3. */
static void tune(int ticks, int64_t lateness) {
    for (; ticks > 0; ticks--) {
        input.tick++;
        input.now += PERIOD;
        paths[1].sealed = paths[2].sealed = input.tick + 1;
        paths[3].sealed = ls_max(paths[3].sealed, input.tick + 1 - lateness);
        ls_delay_tune(&delay, &input, 1);
    }
}

static void the_lead_covers_the_nearest_majority_or_everyone_if_the_match_equalises(void **state) {
    (void)state;
    make_epoch(&epoch, 0xf);
    start_delay((ls_delay_limits){.most = -1}, 400, 10, 100);
    assert_int_equal(delay.lead, 4);
    start_delay((ls_delay_limits){.most = -1, .prediction = 3}, 400, 10, 100);
    assert_int_equal(delay.lead, 1);
    epoch.rules.equalise_delay = true;
    start_delay((ls_delay_limits){.most = -1}, 400, 10, 100);
    assert_int_equal(delay.lead, 13);
    paths[2].loss_out_ppm = 200000;
    tune(20, 0);
    assert_in_range(delay.lead, 14, 16);
}

static void the_buffer_grows_at_once_and_shrinks_a_turn_at_a_time(void **state) {
    (void)state;
    make_epoch(&epoch, 0xf);
    start_delay((ls_delay_limits){.most = -1}, 10, 10, 10);
    tune(60, 0);
    assert_int_equal(delay.buffer, 0);
    tune(6, 5);
    assert_int_equal(delay.buffer, 5);
    tune(60, 0);
    assert_int_equal(delay.buffer, 5);
    for (int spell = 0; spell < 20; spell++) {
        int32_t before = delay.buffer;
        tune(10, 0);
        assert_in_range(before - delay.buffer, 0, 1);
    }
    assert_int_equal(delay.buffer, 0);

    input.timely = false; /* then it was this peer that was late */
    tune(60, 5);
    assert_int_equal(delay.buffer, 0);
}

static void a_gap_counts_once_it_recurs_and_its_sender_pays_if_most_see_it(void **state) {
    (void)state;
    make_epoch(&epoch, 0xf);
    start_delay((ls_delay_limits){.most = -1}, 10, 10, 10);
    for (int32_t gap = 0; gap <= 3; gap += 3) {
        tune(60, 0);
        tune(3, 100);
        tune(1, 0);
        assert_int_equal(delay.streams[3].gap, gap);
    }
    assert_int_equal(delay.buffer, 3);
    tune(35 * 60, 0);
    assert_int_equal(delay.buffer, 0);

    paths[1].gap_out = 8;
    tune(20, 0);
    assert_int_equal(delay.lead, 1);
    paths[2].gap_out = 8;
    tune(20, 0);
    assert_int_equal(delay.lead, 9);
}

static void the_delay_keeps_to_its_limits_whatever_the_links_do(void **state) {
    (void)state;
    make_epoch(&epoch, 0xf);
    for (uint64_t seed = 1; seed <= 50; seed++) {
        ls_rng rng;
        ls_rng_seed(&rng, seed);
        int32_t least = (int32_t)ls_rng_below(&rng, 8);
        int32_t most = least + (int32_t)ls_rng_below(&rng, 8);
        start_delay((ls_delay_limits){least, most, (int32_t)ls_rng_below(&rng, 4)}, 10, 10, 10);
        for (int spell = 0; spell < 60; spell++) {
            ls_path_state *path = &paths[1 + ls_rng_below(&rng, 3)];
            path->round_trip = MS(ls_rng_below(&rng, 600));
            path->loss_in_ppm = path->loss_out_ppm = (int32_t)ls_rng_below(&rng, 1000001);
            tune((int)ls_rng_below(&rng, 40), ls_rng_below(&rng, 12));
            assert_true(delay.lead >= 0 && delay.buffer >= 0);
            assert_in_range(delay.lead + delay.buffer, least, most);
        }
    }
}

static void note_steps(ls_cpu *cpu, int count, ls_time cost) {
    for (; count > 0; count--) {
        ls_cpu_note_step(cpu, &epoch, cost);
    }
}

static void the_pace_follows_the_cost_of_steps_but_not_one_hitch(void **state) {
    (void)state;
    ls_cpu cpu;
    ls_cpu_init(&cpu);
    make_epoch(&epoch, 0x3);
    note_steps(&cpu, 100, PERIOD / 2);
    note_steps(&cpu, 1, LS_SECOND);
    assert_int_equal(cpu.pace, 100);
    note_steps(&cpu, 100, 2 * PERIOD);
    assert_in_range(cpu.pace, 43, 47);
    note_steps(&cpu, 100, PERIOD / 2);
    assert_int_equal(cpu.pace, 100);
}

static int32_t match_pace(int32_t own, int32_t second, int32_t third) {
    ls_peer_info others[] = {{.pulse.pace = second}, {.pulse.pace = third}};
    ls_peer_table peers = {.live = 0x7, .seats = {NULL, &others[0], &others[1]}};
    return ls_cpu_match_pace(&(ls_cpu){.pace = own}, &epoch, &peers);
}

static void the_match_slows_for_a_player_unless_it_is_far_slower_than_the_fastest(void **state) {
    (void)state;
    make_epoch(&epoch, 0x7);
    assert_int_equal(match_pace(90, 50, 100), 50);
    assert_int_equal(match_pace(90, 49, 100), 90);
    assert_int_equal(match_pace(20, 30, 9), 20);
    assert_int_equal(match_pace(100, 100, 0), 100); /* no pulse has come yet */
}

static int32_t pace_with_guest(ls_time step, uint64_t flags) {
    ls_peer_info guest = {.status.flags = flags, .pulse.step_us = (int32_t)step};
    ls_peer_table peers = {.live = 0x1, .guest_count = 1, .guests = {&guest}};
    return ls_cpu_match_pace(&(ls_cpu){.pace = 100}, &epoch, &peers);
}

static void the_match_slows_a_little_for_a_guest_that_can_then_catch_up(void **state) {
    (void)state;
    make_epoch(&epoch, 0x1);
    assert_int_equal(pace_with_guest(PERIOD / 2, LS_IS_BEHIND), 100);
    assert_int_equal(pace_with_guest(PERIOD * 8 / 10, LS_IS_BEHIND), 93);
    assert_int_equal(pace_with_guest(PERIOD, LS_IS_BEHIND), 85);
    assert_int_equal(pace_with_guest(PERIOD, 0), 100);
    assert_int_equal(pace_with_guest(PERIOD * 2, LS_IS_BEHIND), 100);
}

static int64_t turns_in_update(int64_t ticks, ls_time step) {
    ls_budget budget;
    ls_budget_begin(&budget, ticks, MS(8), 0);
    int64_t turns = 0;
    while (ls_budget_take(&budget, turns * step)) {
        turns++;
    }
    assert_true(budget.ran_out);
    return turns;
}

static void an_update_runs_its_own_ticks_and_at_least_one_more_but_always_ends(void **state) {
    (void)state;
    assert_int_equal(turns_in_update(0, MS(500)), 1);
    assert_int_equal(turns_in_update(1, MS(500)), 2);
    assert_int_equal(turns_in_update(3, MS(15)), 4);
    assert_int_equal(turns_in_update(3, MS(3)), 6);
    assert_int_equal(turns_in_update(60, MS(15)), 7);
    assert_int_equal(turns_in_update(1, 0), 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_keeps_its_rate_however_it_is_updated),
        cmocka_unit_test(a_frame_loop_at_the_turn_rate_gets_one_tick_a_frame),
        cmocka_unit_test(a_wait_or_a_pause_is_not_followed_by_a_rush),
        cmocka_unit_test(a_follower_meets_the_senior_s_clock_and_never_goes_back),
        cmocka_unit_test(one_reading_that_was_held_up_does_not_slow_the_clock),
        cmocka_unit_test(the_lead_covers_the_nearest_majority_or_everyone_if_the_match_equalises),
        cmocka_unit_test(the_buffer_grows_at_once_and_shrinks_a_turn_at_a_time),
        cmocka_unit_test(a_gap_counts_once_it_recurs_and_its_sender_pays_if_most_see_it),
        cmocka_unit_test(the_delay_keeps_to_its_limits_whatever_the_links_do),
        cmocka_unit_test(the_pace_follows_the_cost_of_steps_but_not_one_hitch),
        cmocka_unit_test(the_match_slows_for_a_player_unless_it_is_far_slower_than_the_fastest),
        cmocka_unit_test(the_match_slows_a_little_for_a_guest_that_can_then_catch_up),
        cmocka_unit_test(an_update_runs_its_own_ticks_and_at_least_one_more_but_always_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
