/* Stalls and delay on bad links, and the freeze when a player dies. */
#include "network/bout.h"

#include "base/memory.h"

/* GekkoNet at the same settings: percent of frames stalled at 5% and 20% loss, and kB/s a peer. */
static const struct {
    int32_t players;
    double stalls[2];
    double kb_per_s;
} GEKKONET[] = {{2, {2.5, 10.4}, 9.2}, {4, {7.1, 20.2}, 28.6}, {8, {11.8, 28.3}, 67.6}};

static void measure_fixed_delay(bench_run *run) {
    static const double LOSSES[] = {5, 20};
    static const double SHARES[] = {0.2, 0.5};
    for (size_t row = 0; row < LS_COUNT(GEKKONET); row++) {
        for (size_t loss = 0; loss < LS_COUNT(LOSSES); loss++) {
            int32_t players = GEKKONET[row].players;
            bout_def def = {
                .match = {.players = players, .min_input_delay = 4, .max_input_delay = 4},
                .round_trip_ms = 100,
                .loss_percent = LOSSES[loss]};
            bout_figures figures = bout_measure(run, def, players);
            bench_report(run,
                         (bench_row){figures.stall_percent, "%", BENCH_AT_MOST,
                                     GEKKONET[row].stalls[loss] * SHARES[loss]},
                         "delay 4, 100 ms, %.0f%% loss, %d peers: stalls", LOSSES[loss], players);
            bench_report(
                run, (bench_row){figures.kb_per_s, "kB/s", BENCH_AT_MOST, GEKKONET[row].kb_per_s},
                "delay 4, 100 ms, %.0f%% loss, %d peers: sent", LOSSES[loss], players);
        }
    }
}

static void report_adaptive(bench_run *run, const char *name, bout_figures figures,
                            double most_stalls, double most_delay) {
    bench_report(run, (bench_row){figures.stall_percent, "%", BENCH_AT_MOST, most_stalls},
                 "%s: stalls", name);
    bench_report(run, (bench_row){figures.delay, "turns", BENCH_AT_MOST, most_delay}, "%s: delay",
                 name);
}

static void measure_adaptive_delay(bench_run *run) {
    bout_def bad = {.match.players = 8, .round_trip_ms = 100, .loss_percent = 20};
    bout_def clean = {.match.players = 8, .round_trip_ms = 1};
    bout_def mixed = {.match.players = 4, .round_trip_ms = 1, .last_round_trip_ms = 200};
    report_adaptive(run, "adaptive, 8 peers, 100 ms, 20% loss", bout_measure(run, bad, 8), 0.1,
                    7.5);
    report_adaptive(run, "adaptive, 8 peers, 1 ms", bout_measure(run, clean, 8), 0, 2);
    report_adaptive(run, "three on a LAN, beside one at 200 ms", bout_measure(run, mixed, 3), 0.1,
                    2);
}

/* The longest time for which any survivor ran no turn. */
static ls_time freeze_after_killing(ls_arena *arena, int32_t victim) {
    enum {
        PEERS = 4
    };
    ls_time longest = 0;
    ls_time ran_at[PEERS];
    int64_t turns[PEERS];
    for (int32_t peer = 0; peer < PEERS; peer++) {
        ran_at[peer] = ls_arena_now(arena);
        turns[peer] = arena->on[peer]->status.turn;
    }
    ls_arena_kill(arena->on[victim]);
    for (int ms = 0; ms < 6000; ms++) {
        bout_run(arena, LS_MILLISECOND);
        for (int32_t peer = 0; peer < PEERS; peer++) {
            longest = ls_max(longest, peer == victim ? 0 : ls_arena_now(arena) - ran_at[peer]);
            if (arena->on[peer]->status.turn != turns[peer]) {
                turns[peer] = arena->on[peer]->status.turn;
                ran_at[peer] = ls_arena_now(arena);
            }
        }
    }
    return longest;
}

static void measure_freeze(bench_run *run) {
    ls_time longest = 0;
    for (int32_t seed = 0; seed < 20; seed++) {
        ls_arena *arena = bout_open(
            run, &(bout_def){.match.players = 4, .round_trip_ms = 1, .seed = (uint64_t)seed});
        if (arena == NULL) {
            return;
        }
        bout_run(arena, 3 * LS_SECOND);
        longest = ls_max(longest, freeze_after_killing(arena, seed % 4));
        bout_close(run, arena);
    }
    bench_report(run, (bench_row){(double)longest / 1e6, "s", BENCH_AT_MOST, 1.5},
                 "a LAN player is killed: longest freeze of 20");
}

static void measure_crowd(bench_run *run) {
    ls_arena *arena =
        bout_open(run, &(bout_def){.match.players = 64, .round_trip_ms = 20, .loss_percent = 1});
    if (arena == NULL) {
        return;
    }
    bout_run(arena, 10 * LS_SECOND);
    int64_t least = INT64_MAX;
    for (int32_t peer = 0; peer < 64; peer++) {
        least = ls_min(least, arena->on[peer]->status.agreed_turn);
    }
    bench_report(run, (bench_row){(double)least, "turns", BENCH_AT_LEAST, 580},
                 "64 players, 20 ms, 1%% loss: agreed by all after 600 turns' time");
    bout_close(run, arena);
}

BENCHMARK(stalls) {
    measure_fixed_delay(run);
    measure_adaptive_delay(run);
    measure_freeze(run);
    measure_crowd(run);
}
