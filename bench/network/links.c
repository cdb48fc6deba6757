/* One player has a bad link or a slow machine: what that costs the others, and whether it copes. */
#include "network/bout.h"

#include "base/memory.h"

#include <math.h>

#define WARM_UP (10 * LS_SECOND)
#define MEASURED (110 * LS_SECOND)
#define MEBIBYTE (1024.0 * 1024.0)

enum {
    SEEDS = 3,
    LARGE_WORLD_MIB = 16
};

/* What befalls the last player. Spells come at 3/4 to 5/4 of their interval. */
typedef struct trouble {
    const char *name;
    int32_t players;
    int32_t round_trip_ms;
    int32_t every_ms, shortest_ms, longest_ms;
    bool holds; /* a spell holds datagrams until its end, instead of losing them */
    int32_t uplink_kbit, queue_ms;
} trouble;

/* Means over the other players and the seeds. */
typedef struct cost {
    double speed_percent;
    double stall_percent;
    double delay;
    double unseated_s; /* the last player's, in all */
} cost;

typedef struct spell {
    ls_time from, to;
} spell;

static void apply_spells(ls_arena *arena, const trouble *kind, spell *next, ls_rng *rng) {
    ls_time now = ls_arena_now(arena);
    ls_conditions link = {.latency_us = kind->round_trip_ms * 500};
    if (now >= next->to) {
        next->from +=
            LS_MILLISECOND * ls_rng_between(rng, kind->every_ms * 3 / 4, kind->every_ms * 5 / 4);
        next->to =
            next->from + LS_MILLISECOND * ls_rng_between(rng, kind->shortest_ms, kind->longest_ms);
    } else if (now >= next->from) {
        link.latency_us += kind->holds ? (int32_t)(next->to - now) : 0;
        link.loss_ppm = kind->holds ? 0 : LS_MILLION;
    }
    ls_arena_set_links(arena, kind->players - 1, &link);
}

static void narrow_uplink(ls_arena *arena, const trouble *kind) {
    ls_conditions link = {.latency_us = kind->round_trip_ms * 500, .loss_ppm = 10000};
    ls_arena_set_links(arena, kind->players - 1, &link);
    arena->net.sockets[kind->players - 1].uplink = (ls_bottleneck){
        .bytes_per_s = kind->uplink_kbit * 125, .longest_wait = kind->queue_ms * LS_MILLISECOND};
}

static void add_cost(ls_arena *arena, const trouble *kind, uint64_t seed, cost *sum) {
    int32_t others = kind->players - 1;
    double share = 1.0 / (SEEDS * others);
    ls_status before[LS_MAX_SEATS] = {0};
    spell next = {ls_arena_now(arena), ls_arena_now(arena)};
    ls_rng rng;
    ls_rng_seed(&rng, seed);
    for (ls_time time = -WARM_UP; time < MEASURED; time += LS_MILLISECOND) {
        if (kind->every_ms > 0) {
            apply_spells(arena, kind, &next, &rng);
        }
        bout_run(arena, LS_MILLISECOND);
        sum->unseated_s += arena->on[others]->status.player < 0 ? 0.001 : 0;
        for (int32_t peer = 0; peer < others && time >= 0; peer++) {
            const ls_status *status = &arena->on[peer]->status;
            before[peer] = time == 0 ? *status : before[peer];
            sum->delay += share * status->input_delay * LS_MILLISECOND / MEASURED;
        }
    }
    for (int32_t peer = 0; peer < others; peer++) {
        const ls_status *after = &arena->on[peer]->status;
        sum->speed_percent += share * 100 * (double)(after->turn - before[peer].turn) * LS_SECOND /
                              (BOUT_RATE * MEASURED);
        sum->stall_percent += share * 100 * (double)(after->stalls - before[peer].stalls) /
                              (double)(after->beats - before[peer].beats);
    }
}

static cost cost_of(bench_run *run, const trouble *kind) {
    cost sum = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        ls_arena *arena = bout_open(run, &(bout_def){.match.players = kind->players,
                                                     .round_trip_ms = kind->round_trip_ms,
                                                     .seed = seed});
        if (arena == NULL) {
            break;
        }
        if (kind->uplink_kbit > 0) {
            narrow_uplink(arena, kind);
        }
        add_cost(arena, kind, seed, &sum);
        bout_close(run, arena);
    }
    return sum;
}

static void measure_gaps(bench_run *run) {
    static const trouble GAPS[] = {
        {"loss bursts of 30 to 200 ms every 2 s", 4, 1, .every_ms = 2000, 30, 200},
        {"spikes of 100 to 300 ms every 5 s", 4, 1, .every_ms = 5000, 100, 300, .holds = true}};
    for (const trouble *kind = GAPS; kind < GAPS + LS_COUNT(GAPS); kind++) {
        cost others = cost_of(run, kind);
        bench_report(run, (bench_row){others.delay, "turns", BENCH_AT_MOST, 3}, "%s: delay",
                     kind->name);
        bench_report(run, (bench_row){others.stall_percent, "%", BENCH_AT_MOST, 0.3}, "%s: stalls",
                     kind->name);
    }
    trouble outages = {"outages of 1.2 to 1.5 s every 4 s", 4, 4, .every_ms = 4000, 1200, 1500};
    bench_report(run, (bench_row){cost_of(run, &outages).speed_percent, "%", BENCH_AT_LEAST, 96},
                 "%s: speed", outages.name);
}

static void measure_uplinks(bench_run *run) {
    static const trouble UPLINKS[] = {
        {"384 kbit/s, a queue of 1 s", 8, 30, .uplink_kbit = 384, .queue_ms = 1000},
        {"128 kbit/s, a queue of 1 s", 8, 30, .uplink_kbit = 128, .queue_ms = 1000},
        {"128 kbit/s, a queue of 200 ms", 8, 30, .uplink_kbit = 128, .queue_ms = 200}};
    for (const trouble *kind = UPLINKS; kind < UPLINKS + LS_COUNT(UPLINKS); kind++) {
        cost others = cost_of(run, kind);
        bench_report(run, (bench_row){others.speed_percent, "%", BENCH_AT_LEAST, 99},
                     "uplink of %s: speed", kind->name);
        bench_report(run, (bench_row){others.stall_percent, "%", BENCH_AT_MOST, 1},
                     "uplink of %s: stalls", kind->name);
        bench_report(run, (bench_row){others.unseated_s, "s", BENCH_AT_MOST, 0},
                     "uplink of %s: without a seat", kind->name);
    }
}

static bool has_world(const ls_arena_peer *peer) {
    return peer->status.turn > 0;
}

static bool is_seated(const ls_arena_peer *peer) {
    return peer->status.player >= 0 && peer->status.phase == LS_PHASE_PLAYING;
}

/* Counted from `since`; infinite if it takes over 90 s. */
static double seconds_until(bool (*holds)(const ls_arena_peer *), ls_arena_peer *peer,
                            ls_time since) {
    while (!holds(peer) && ls_arena_now(peer->arena) - since < 90 * LS_SECOND) {
        bout_run(peer->arena, BOUT_TURN);
    }
    return holds(peer) ? (double)(ls_arena_now(peer->arena) - since) / LS_SECOND : (double)INFINITY;
}

static void set_step_cost(ls_arena *arena, ls_time step_cost) {
    for (int32_t life = 0; life < arena->life_count; life++) {
        arena->lives[life]->step_cost = step_cost;
    }
}

static void report_memory(bench_run *run, const ls_arena *arena, const char *name) {
    size_t peak = 0;
    for (int32_t life = 0; life < arena->life_count; life++) {
        peak = arena->lives[life]->peak_bytes > peak ? arena->lives[life]->peak_bytes : peak;
    }
    bench_report(
        run, (bench_row){(double)peak / MEBIBYTE, "MiB", BENCH_AT_MOST, 6 * LARGE_WORLD_MIB + 4},
        "%s: most memory of a peer", name);
}

typedef struct join {
    const char *name;
    int32_t turn_rate;
    int32_t cpu_percent; /* of every peer */
    size_t mtu;          /* of the joiner */
} join;

static void measure_join(bench_run *run, const join *kind) {
    bout_def def = {.match = {.game = &large_game,
                              .players = 2,
                              .max_players = 3,
                              .late_join = true,
                              .turn_rate = kind->turn_rate},
                    .round_trip_ms = 1};
    ls_arena *arena = bout_open(run, &def);
    if (arena == NULL) {
        return;
    }
    ls_time step_cost = LS_SECOND * kind->cpu_percent / 100 / kind->turn_rate;
    set_step_cost(arena, step_cost);
    bout_run(arena, 6 * LS_SECOND);
    arena->net.sockets[2].mtu = kind->mtu;
    ls_error error;
    ls_time called_at = ls_arena_now(arena);
    ls_arena_peer *joiner = ls_arena_start(arena, 2, &(ls_match_def){0}, 0, &error);
    if (joiner == NULL) {
        bench_fail(run, "%s", error.text);
    } else {
        joiner->step_cost = step_cost;
        bench_report(
            run, (bench_row){seconds_until(has_world, joiner, called_at), "s", BENCH_AT_MOST, 10},
            "%s: the world", kind->name);
        bench_report(
            run, (bench_row){seconds_until(is_seated, joiner, called_at), "s", BENCH_AT_MOST, 60},
            "%s: a seat", kind->name);
        report_memory(run, arena, kind->name);
    }
    bout_close(run, arena);
}

static void measure_large_commands(bench_run *run, size_t mtu) {
    enum {
        COMMANDS = 12
    };
    static const uint8_t COMMAND[3000];
    ls_arena *arena = bout_open(
        run, &(bout_def){.match = {.game = &counting_game, .players = 4}, .round_trip_ms = 1});
    if (arena == NULL) {
        return;
    }
    arena->net.sockets[3].mtu = mtu;
    for (int sent = 0; sent < COMMANDS; sent++) {
        (void)ls_arena_send(arena->on[3], COMMAND, sizeof COMMAND);
        bout_run(arena, 5 * LS_SECOND);
    }
    double ran = commands_counted(ls_match_world(arena->on[0]->match));
    double sent_kb = (double)arena->on[3]->status.bytes_sent / 1000;
    bench_report(run, (bench_row){100 * ran / COMMANDS, "%", BENCH_AT_LEAST, 100},
                 "no packet over %zu bytes: commands of 3,000 that ran", mtu);
    bench_report(run, (bench_row){sent_kb / (5 * COMMANDS), "kB/s", BENCH_NO_TARGET, 0},
                 "no packet over %zu bytes: sent", mtu);
    bout_close(run, arena);
}

static void measure_return(bench_run *run) {
    ls_arena *arena = bout_open(run, &(bout_def){.match.players = 3, .round_trip_ms = 1});
    if (arena == NULL) {
        return;
    }
    set_step_cost(arena, BOUT_TURN * 8 / 10);
    bout_run(arena, 5 * LS_SECOND);
    ls_conditions clean = *ls_simnet_link(&arena->net, 0, 1);
    ls_arena_set_links(arena, 2, &(ls_conditions){.loss_ppm = LS_MILLION});
    bout_run(arena, 2 * LS_SECOND);
    ls_arena_set_links(arena, 2, &clean);
    ls_time healed_at = ls_arena_now(arena);
    /* It believes that it has its seat until it hears otherwise. */
    while (arena->on[0]->status.players < 3 && ls_arena_now(arena) - healed_at < 90 * LS_SECOND) {
        bout_run(arena, BOUT_TURN);
    }
    bench_report(
        run, (bench_row){seconds_until(is_seated, arena->on[2], healed_at), "s", BENCH_AT_MOST, 20},
        "a step of 80%% of a turn, and a 2 s outage: a seat");
    bout_close(run, arena);
}

static void measure_churn(bench_run *run) {
    ls_arena *arena = bout_open(
        run, &(bout_def){.match = {.game = &churning_game, .players = 2}, .round_trip_ms = 1});
    if (arena != NULL) {
        bout_run(arena, 12 * LS_SECOND);
        report_memory(run, arena, "16 MiB that change wholly");
        bout_close(run, arena);
    }
}

BENCHMARK(links) {
    static const join JOINS[] = {{"join 16 MiB, no packet over 576 bytes", BOUT_RATE, 0, 576},
                                 {"join 16 MiB, 90% CPU", BOUT_RATE, 90, 0},
                                 {"join 16 MiB, 90% CPU, 20 turns a second", 20, 90, 0}};
    measure_gaps(run);
    measure_uplinks(run);
    measure_large_commands(run, 576);
    measure_large_commands(run, 1000);
    measure_return(run);
    for (size_t i = 0; i < LS_COUNT(JOINS); i++) {
        measure_join(run, &JOINS[i]);
    }
    measure_churn(run);
}
