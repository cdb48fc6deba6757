/* A host's content on its way to three guests: real sockets on loopback, a thread for each peer. */
#include "games.h"
#include "harness/bench.h"
#include "harness/meter.h"

#include <lockstep/lockstep.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    GUESTS = 3,
    ROUNDS = 5,
    SMALL_MIB = 10,
    LARGE_MIB = 100,
    PATIENCE_S = 120
};

typedef struct party party;

typedef struct peer {
    party *all;
    ls_match *match;
    bench_meter memory;
    double cpu_seconds, done_at;
    bool has_failed;
} peer;

struct party {
    peer peers[1 + GUESTS];
    long frame_ns; /* between updates; 0: each waits for the network instead */
    double began_at;
    atomic_int downloading;
};

typedef struct outcome {
    double wall_seconds, cpu_seconds, peak_bytes;
} outcome;

static void *serve(void *context) {
    peer *self = context;
    party *all = self->all;
    while (atomic_load(&all->downloading) > 0) {
        self->has_failed |= ls_match_update(self->match, all->frame_ns > 0 ? 0 : 10) != LS_OK ||
                            bench_wall_seconds() - all->began_at > PATIENCE_S;
        const ls_content *map = ls_match_content(self->match, NULL);
        if (self != all->peers && self->done_at == 0 &&
            (self->has_failed || (map != NULL && map->data != NULL))) {
            self->done_at = bench_wall_seconds();
            atomic_fetch_sub(&all->downloading, 1);
        }
        if (all->frame_ns > 0) {
            nanosleep(&(struct timespec){0, all->frame_ns}, NULL);
        }
    }
    self->cpu_seconds = bench_cpu_seconds();
    return NULL;
}

static bool open_party(party *all, const ls_content *map, ls_error *error) {
    char address[32] = "";
    for (peer *each = all->peers; each <= all->peers + GUESTS; each++) {
        bool hosts = each == all->peers;
        ls_match_def def = {.game = &counting_game,
                            .bind = "127.0.0.1",
                            .any_port = true,
                            .players = 1 + GUESTS,
                            .manual_start = true,
                            .content = map,
                            .content_count = hosts,
                            .allocator = bench_metered(&each->memory)};
        each->all = all;
        each->match = hosts ? ls_match_host(&def, error) : ls_match_join(&def, address, error);
        if (each->match == NULL) {
            return false;
        }
        snprintf(address, sizeof address, "127.0.0.1:%d", ls_match_status(all->peers->match).port);
    }
    return true;
}

static bool run_party(party *all) {
    pthread_t threads[1 + GUESTS];
    int started = 0;
    all->began_at = bench_wall_seconds();
    while (started <= GUESTS &&
           pthread_create(&threads[started], NULL, serve, &all->peers[started]) == 0) {
        started++;
    }
    if (started <= GUESTS) {
        atomic_store(&all->downloading, 0);
    }
    for (int i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    return started > GUESTS;
}

/* From the guests' first call until the last of them has checked the map. */
static bool send_map(bench_run *run, const ls_content *map, long frame_ns, outcome *result) {
    party all = {.frame_ns = frame_ns, .downloading = GUESTS};
    ls_error error = {.text = "The map did not arrive."};
    bool sound = open_party(&all, map, &error) && run_party(&all);
    *result = (outcome){0};
    for (int i = GUESTS; i >= 0; i--) {
        const peer *each = &all.peers[i];
        sound = sound && !each->has_failed &&
                memcmp(ls_match_content(each->match, NULL)->data, map->data, map->size) == 0;
        double took = each->done_at - all.began_at;
        result->wall_seconds = took > result->wall_seconds ? took : result->wall_seconds;
        result->cpu_seconds += each->cpu_seconds;
        result->peak_bytes += (double)each->memory.peak;
        ls_match_close(each->match);
    }
    if (!sound) {
        bench_fail(run, "%s", error.text);
    }
    return sound;
}

static void measure(bench_run *run, const uint8_t *noise) {
    const ls_content small = {.name = "map", .data = noise, .size = (size_t)SMALL_MIB << 20};
    const ls_content large = {.name = "map", .data = noise, .size = (size_t)LARGE_MIB << 20};
    const double megabytes = GUESTS * (double)large.size / 1e6;
    double rates[ROUNDS], costs[ROUNDS], wall_growths[ROUNDS], cpu_growths[ROUNDS];
    outcome few, many, framed;
    for (int i = 0; i < ROUNDS; i++) {
        if (!send_map(run, &small, 0, &few) || !send_map(run, &large, 0, &many)) {
            return;
        }
        rates[i] = megabytes / many.wall_seconds;
        costs[i] = megabytes / many.cpu_seconds;
        wall_growths[i] = many.wall_seconds / few.wall_seconds / 10;
        cpu_growths[i] = many.cpu_seconds / few.cpu_seconds / 10;
    }
    const bench_row linear = {0, "times", BENCH_AT_MOST, 1.5};
    bench_report_spread(run, bench_spread_of(rates, ROUNDS),
                        (bench_row){0, "MB/s", BENCH_AT_LEAST, 30},
                        "100 MiB to three guests, in all");
    bench_report_spread(run, bench_spread_of(costs, ROUNDS), (bench_row){.unit = "MB/s"},
                        "the same, by the CPU time of all four peers");
    bench_report_spread(run, bench_spread_of(wall_growths, ROUNDS), linear,
                        "time per byte, from 10 to 100 MiB");
    bench_report_spread(run, bench_spread_of(cpu_growths, ROUNDS), linear,
                        "CPU time per byte, from 10 to 100 MiB");
    bench_report(run, (bench_row){many.peak_bytes / few.peak_bytes / 10, "times", BENCH_AT_MOST, 1},
                 "peak memory per byte, from 10 to 100 MiB");
    bench_report(run,
                 (bench_row){.value = (many.peak_bytes / (1 + GUESTS) - (double)large.size) / 1e6,
                             .unit = "MB"},
                 "a peer's peak memory beyond the content");
    if (send_map(run, &large, 1000000000 / 60, &framed)) {
        bench_report(run, (bench_row){.value = megabytes / framed.wall_seconds, .unit = "MB/s"},
                     "100 MiB to three guests, with a 60th of a second between updates");
    }
}

BENCHMARK(content) {
    size_t words = ((size_t)LARGE_MIB << 20) / sizeof(uint64_t);
    uint64_t *noise = malloc(words * sizeof *noise);
    if (noise == NULL) {
        bench_fail(run, "There is not enough memory.");
        return;
    }
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (size_t i = 0; i < words; i++) {
        noise[i] = ls_rng_next(&rng);
    }
    measure(run, (const uint8_t *)noise);
    free(noise);
}
