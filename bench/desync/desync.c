/* What it costs to look for desyncs, how surely they are found, and what a repair sends. */
#include "desync/pages.h"

BENCHMARK(desync) {
    measure_turn_cost(run);
    measure_faults_and_repairs(run);
    measure_memory(run);
}
