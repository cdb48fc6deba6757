/* Detection and repair in a running match of four. */
#include "network/bout.h"
#include "protocol/node/inspect.h"

enum {
    PEERS = 4
};

typedef struct repair_figures {
    ls_time detection; /* from the fault until the last peer has seen a checksum differ */
    ls_time repair;
    int64_t stalls; /* the most on a healthy peer */
    int64_t bytes;  /* beyond a turn's usual traffic, by the culprit in both directions */
    int64_t state_bytes;
} repair_figures;

static int64_t traffic_of(const ls_arena_peer *peer) {
    return peer->status.bytes_sent + peer->status.bytes_received;
}

static bool strike(ls_arena *arena, int32_t victim, bool sticky, repair_figures *worst) {
    ls_arena_peer *culprit = arena->on[victim];
    int64_t usual = -traffic_of(culprit);
    bout_run(arena, LS_SECOND);
    usual += traffic_of(culprit);

    int64_t turn = culprit->status.turn;
    int64_t repairs = culprit->status.repairs;
    int64_t bytes = -traffic_of(culprit) - usual;
    int64_t state_bytes = -culprit->status.repair_bytes;
    int64_t stalls[PEERS];
    for (int32_t peer = 0; peer < PEERS; peer++) {
        stalls[peer] = -arena->on[peer]->status.stalls;
    }
    if (ls_match_corrupt(culprit->match, turn, NULL, sticky) != LS_OK) {
        return false;
    }
    ls_time struck_at = LS_NEVER;
    uint64_t unaware = (1U << PEERS) - 1;
    for (int ms = 0; ms < 1000; ms++) {
        bout_run(arena, LS_MILLISECOND);
        ls_time now = ls_arena_now(arena);
        struck_at = culprit->status.turn > turn ? ls_min(struck_at, now) : struck_at;
        worst->detection =
            ls_max(worst->detection, unaware != 0 && struck_at <= now ? now - struck_at : 0);
        worst->repair =
            ls_max(worst->repair,
                   culprit->status.repairs == repairs && struck_at <= now ? now - struck_at : 0);
        LS_EACH_SEAT (peer, unaware) {
            unaware &= ls_node_inspect(arena->on[peer]->match->node).votes->disputed != 0
                           ? ~ls_only(peer)
                           : UINT64_MAX;
        }
    }
    bool repaired = culprit->status.repairs == repairs + 1;
    worst->bytes = ls_max(worst->bytes, bytes + traffic_of(culprit));
    worst->state_bytes = ls_max(worst->state_bytes, state_bytes + culprit->status.repair_bytes);
    for (int32_t peer = 0; peer < PEERS; peer++) {
        worst->stalls = ls_max(worst->stalls,
                               peer == victim ? 0 : stalls[peer] + arena->on[peer]->status.stalls);
    }
    return repaired;
}

/* The worst of one fault on each peer, the host too. */
static repair_figures measure(bench_run *run, const ls_game *game, double round_trip_ms,
                              bool sticky) {
    repair_figures worst = {0};
    ls_arena *arena = bout_open(run, &(bout_def){.match = {.game = game, .players = PEERS},
                                                 .round_trip_ms = round_trip_ms});
    if (arena == NULL) {
        return worst;
    }
    bout_run(arena, LS_SECOND);
    for (int32_t victim = 0; victim < PEERS; victim++) {
        if (!strike(arena, victim, sticky, &worst)) {
            bench_fail(run, "A fault in %s was not repaired within a second.", game->name);
        }
    }
    bout_close(run, arena);
    return worst;
}

static void report_detection(bench_run *run, const ls_game *game, double round_trip_ms,
                             const repair_figures *figures) {
    bench_report(run,
                 (bench_row){(double)figures->detection / 1000, "ms", BENCH_AT_MOST,
                             round_trip_ms / 2 + 2000.0 / BOUT_RATE},
                 "%s, %.0f ms: time until every peer has detected", game->name, round_trip_ms);
    bench_report(run, (bench_row){.value = (double)figures->repair / 1000, .unit = "ms"},
                 "%s, %.0f ms: time until repaired by page", game->name, round_trip_ms);
}

BENCHMARK(desync_network) {
    const ls_game *game = bench_game(run, "skirmish");
    if (game == NULL) {
        return;
    }
    repair_figures near = measure(run, game, 1, true);
    repair_figures far = measure(run, game, 100, true);
    repair_figures large = measure(run, &large_game, 1, true);
    repair_figures healed = measure(run, &large_game, 1, false);
    report_detection(run, game, 1, &near);
    report_detection(run, game, 100, &far);
    bench_report(run, (bench_row){(double)near.stalls, "turns", BENCH_AT_MOST, 2},
                 "%s, LAN repair: stalls on a healthy peer", game->name);
    bench_report(run, (bench_row){(double)large.bytes / 1000, "kB", BENCH_AT_MOST, 32},
                 "16 MiB, repair by page: on the wire, ballots included");
    bench_report(run, (bench_row){(double)healed.state_bytes, "bytes", BENCH_AT_MOST, 0},
                 "16 MiB, healed by a rerun: state sent");
}
