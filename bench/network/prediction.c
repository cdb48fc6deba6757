/* Prediction with a window of 8, at 100 ms and 5% loss. */
#include "network/bout.h"

BENCHMARK(prediction_network) {
    for (int32_t players = 2; players <= 4; players *= 2) {
        bout_def def = {.match = {.players = players, .prediction = 8},
                        .round_trip_ms = 100,
                        .loss_percent = 5};
        bout_figures figures = bout_measure(run, def, players);
        bench_report(run, (bench_row){figures.delay, "turns", BENCH_AT_MOST, 0},
                     "window 8, 100 ms, 5%% loss, %d players: input delay", players);
        bench_report(run, (bench_row){figures.stall_percent, "%", BENCH_AT_MOST, 0.1},
                     "window 8, 100 ms, 5%% loss, %d players: stalls", players);
    }
}
