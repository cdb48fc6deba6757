/* Detection and repair in a running match of four. */
#include "bench/desync.h"
#include "network/games.h"

BENCHMARK(desync_network) {
    const ls_setup four = {.players = 4};
    const ls_game *game = bench_game(run, "skirmish");
    if (game != NULL) {
        measure_running_match(run, game, &four);
    }
    repair_figures figures;
    if (measure_strikes(run, &large_game, &four, 1, true, &figures)) {
        bench_report(run, (bench_row){(double)figures.bytes / 1000, "kB", BENCH_AT_MOST, 32},
                     "16 MiB, repair by page: on the wire, ballots included");
    }
    if (measure_strikes(run, &large_game, &four, 1, false, &figures)) {
        bench_report(run, (bench_row){(double)figures.state_bytes, "bytes", BENCH_AT_MOST, 0},
                     "16 MiB, healed by a rerun: state sent");
    }
}
