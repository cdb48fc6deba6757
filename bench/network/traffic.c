/* What a turn costs: bytes, allocations and instructions. */
#include "network/bout.h"

#include <lockstep/soak.h>

#include <stdio.h>
#include <stdlib.h>

#define LAN_KB_PER_S 4.5
#define GEKKONET_INSTRUCTIONS 124600.0

static void measure_bytes(bench_run *run) {
    for (int32_t players = 2; players <= 8; players *= 2) {
        bout_def def = {.match.players = players, .round_trip_ms = 1};
        bout_figures figures = bout_measure(run, def, players);
        bench_report(
            run, (bench_row){figures.kb_per_s / (players - 1), "kB/s", BENCH_AT_MOST, LAN_KB_PER_S},
            "LAN, %d peers: sent per link", players);
    }
}

/* ENet counts what it gives the socket. */
static int64_t wire_bytes(const ls_arena_peer *peer) {
    return ls_enet_bytes_sent(peer->match->enet);
}

/* The simulated network adds a fixed overhead to each datagram. This takes ENet's own count. */
static void measure_bytes_over_enet(bench_run *run) {
    enum {
        SECONDS = 6
    };
    ls_arena arena;
    ls_error error;
    ls_arena_def def = {
        .game = &input_game, .machines = 2, .frame_rate = BOUT_RATE, .use_enet = true};
    ls_match_def match = {.turn_rate = BOUT_RATE};
    if (ls_arena_init(&arena, &def, &error) != LS_OK) {
        bench_fail(run, "%s", error.text);
        return;
    }
    if (ls_arena_start(&arena, 0, &match, -1, &error) == NULL ||
        ls_arena_start(&arena, 1, &match, 0, &error) == NULL) {
        bench_fail(run, "%s", error.text);
    } else {
        bout_run(&arena, LS_SECOND);
        int64_t bytes = -wire_bytes(arena.on[0]) - wire_bytes(arena.on[1]);
        bout_run(&arena, SECONDS * LS_SECOND);
        bytes += wire_bytes(arena.on[0]) + wire_bytes(arena.on[1]);
        bench_report(
            run,
            (bench_row){(double)bytes / 2 / 1000 / SECONDS, "kB/s", BENCH_AT_MOST, LAN_KB_PER_S},
            "real ENet on loopback, 2 peers: sent per link");
    }
    ls_arena_free(&arena, NULL);
}

static void measure_allocations(bench_run *run) {
    ls_arena *arena =
        bout_open(run, &(bout_def){.match.players = 4, .round_trip_ms = 100, .loss_percent = 5});
    if (arena == NULL) {
        return;
    }
    bout_run(arena, 60 * LS_SECOND);
    size_t before = arena->on[0]->allocations;
    size_t held = arena->on[0]->live_bytes;
    bout_run(arena, 3600 * LS_SECOND);
    bench_report(
        run, (bench_row){(double)(arena->on[0]->allocations - before), "calls", BENCH_AT_MOST, 0},
        "allocations in an hour, after the first minute");
    bench_report(run,
                 (bench_row){(double)arena->on[0]->live_bytes / 1000, "kB", BENCH_AT_MOST,
                             (double)held / 1000},
                 "memory of a peer after that hour, against after the minute");
    bout_close(run, arena);
}

/* All inside ls_match_update, recording included, less the sockets and the game's step. Entering
 * a function that is named here switches counting on or off. */
static double count_instructions(int turns) {
    char command[1024];
    ls_text_format(command, sizeof command,
                   "valgrind --tool=callgrind --callgrind-out-file=/dev/null "
                   "--toggle-collect=ls_match_update --toggle-collect=ls_witness_step "
                   "--toggle-collect=send_datagram --toggle-collect=receive_datagram '%s' soak "
                   "--game tug --players 8 --turns %d "
                   "--rtt 1 --input-delay 4 --faults none 2>&1",
                   LOCKSTEP_PATH, turns);
    FILE *output = popen(command, "r");
    double count = 0;
    for (char line[256]; output != NULL && fgets(line, sizeof line, output) != NULL;) {
        const char *found = strstr(line, "Collected :");
        /* The seed runs in a process of its own, and each process tells its count. */
        count += found != NULL ? strtod(found + strlen("Collected :"), NULL) : 0;
    }
    return output != NULL && pclose(output) == 0 ? count : 0;
}

static void measure_instructions(bench_run *run) {
    double shorter = count_instructions(300);
    double longer = count_instructions(1500);
    if (shorter == 0 || longer == 0) {
        bench_fail(run, "Counting instructions needs valgrind, and a build without sanitizers.");
        return;
    }
    bench_report(run,
                 (bench_row){(longer - shorter) / 1200 / 8, "instructions", BENCH_AT_MOST,
                             GEKKONET_INSTRUCTIONS / 2},
                 "8 peers: cost of a turn on one peer");
}

static void measure_soak_speed(bench_run *run) {
    ls_match_def match = {.game = bench_game(run, "tug"), .players = 4};
    double played = 0;
    double began = bench_cpu_seconds();
    for (uint64_t seed = 1; seed <= 20 && match.game != NULL; seed++) {
        ls_soak_result result;
        ls_error error;
        if (ls_soak_run(&(ls_soak_def){.match = &match, .seed = seed, .faults = LS_FAULTS_ALL},
                        &result, &error) != LS_OK) {
            bench_fail(run, "%s", error.text);
            return;
        }
        played += (double)result.duration_us / 1e6;
    }
    bench_report(
        run,
        (bench_row){played / (bench_cpu_seconds() - began), "x real time", BENCH_AT_LEAST, 300},
        "soak of 4 peers with all faults, on one core");
}

BENCHMARK(traffic) {
    measure_bytes(run);
    measure_bytes_over_enet(run);
    measure_allocations(run);
    measure_instructions(run);
    measure_soak_speed(run);
}
