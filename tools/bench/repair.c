/* Detection and repair in a running match. */
#include "bench/desync.h"

#include "harness/match.h"
#include "protocol/node/inspect.h"

#include <math.h>

enum {
    LONGEST_REPAIR_S = 60
};

typedef struct strike {
    ls_arena *arena;
    int32_t peers, victim;
    ls_time struck_at;
    uint64_t unaware; /* the peers that have not seen a checksum differ */
    repair_figures figures;
} strike;

static int64_t traffic_of(const ls_arena_peer *peer) {
    return peer->status.bytes_sent + peer->status.bytes_received;
}

static bool is_playing(const strike *s) {
    for (int32_t peer = 0; peer < s->peers; peer++) {
        if (s->arena->on[peer]->result != LS_OK || s->arena->on[peer]->finished) {
            return false;
        }
    }
    return true;
}

/* Runs one millisecond. */
static void watch(strike *s, int64_t turn, bool is_repaired) {
    bout_run(s->arena, LS_MILLISECOND);
    ls_time now = ls_arena_now(s->arena);
    if (s->arena->on[s->victim]->status.turn > turn) {
        s->struck_at = ls_min(s->struck_at, now);
        double ms = (double)(now - s->struck_at) / LS_MILLISECOND;
        s->figures.detection_ms = s->unaware != 0 ? ms : s->figures.detection_ms;
        s->figures.repair_ms = is_repaired ? s->figures.repair_ms : ms;
    }
    LS_EACH_SEAT (peer, s->unaware) {
        const ls_match *match = s->arena->on[peer]->match;
        if (match != NULL && ls_node_inspect(match->node).votes->disputed != 0) {
            s->unaware &= ~ls_only(peer);
        }
    }
}

/* False if the fault is not repaired, perhaps because the match has ended. */
static bool strike_once(strike *s, bool sticky) {
    ls_arena *arena = s->arena;
    ls_arena_peer *culprit = arena->on[s->victim];
    int64_t usual = -traffic_of(culprit);
    bout_run(arena, LS_SECOND);
    usual += traffic_of(culprit);

    const ls_status before = culprit->status;
    int64_t stalls[LS_MAX_MATCH_PLAYERS];
    for (int32_t peer = 0; peer < s->peers; peer++) {
        stalls[peer] = arena->on[peer]->status.stalls;
    }
    if (!is_playing(s) || ls_match_corrupt(culprit->match, before.turn, NULL, sticky) != LS_OK) {
        return false;
    }
    s->struck_at = LS_NEVER;
    s->unaware = UINT64_MAX >> (64 - s->peers);
    s->figures = (repair_figures){0};
    int64_t seconds = 0;
    for (; culprit->status.repairs == before.repairs && is_playing(s) && seconds < LONGEST_REPAIR_S;
         seconds++) {
        for (int ms = 0; ms < 1000; ms++) {
            watch(s, before.turn, culprit->status.repairs > before.repairs);
        }
    }
    s->figures.bytes =
        traffic_of(culprit) - before.bytes_sent - before.bytes_received - usual * seconds;
    s->figures.state_bytes = culprit->status.repair_bytes - before.repair_bytes;
    for (int32_t peer = 0; peer < s->peers; peer++) {
        int64_t suffered = peer == s->victim ? 0 : arena->on[peer]->status.stalls - stalls[peer];
        s->figures.stalls = ls_max(s->figures.stalls, suffered);
    }
    return culprit->status.repairs == before.repairs + 1;
}

static void keep_worst(repair_figures *worst, const repair_figures *one) {
    *worst = (repair_figures){fmax(worst->detection_ms, one->detection_ms),
                              fmax(worst->repair_ms, one->repair_ms),
                              ls_max(worst->stalls, one->stalls), ls_max(worst->bytes, one->bytes),
                              ls_max(worst->state_bytes, one->state_bytes)};
}

bool measure_strikes(bench_run *run, const ls_game *game, const ls_setup *setup,
                     double round_trip_ms, bool sticky, repair_figures *worst) {
    bout_def def = {.match = {.game = game,
                              .players = setup->players,
                              .turn_rate = setup->turn_rate,
                              .seed = setup->seed,
                              .settings = setup->settings,
                              .settings_size = setup->settings_size,
                              .content = setup->content,
                              .content_count = setup->content_count},
                    .round_trip_ms = round_trip_ms};
    /* Between two, the host's world wins, so a fault of its own would be repaired on the other. */
    strike s = {.peers = setup->players, .victim = setup->players == 2 ? 1 : 0};
    *worst = (repair_figures){0};
    bool is_fresh = true;
    while (s.victim < s.peers) {
        if (is_fresh && (s.arena = bout_start(run, &def)) == NULL) {
            return false;
        }
        if (is_fresh) {
            bout_run(s.arena, LS_SECOND);
        }
        if (strike_once(&s, sticky)) {
            keep_worst(worst, &s.figures);
            s.victim++;
            is_fresh = false;
            continue;
        }
        bool has_ended = !is_playing(&s);
        bout_close(run, s.arena);
        if (is_fresh || !has_ended) {
            bench_fail(run,
                       has_ended ? "The match of %s ended before a fault had been repaired."
                                 : "A fault in %s was not repaired once and for all.",
                       game->name);
            return false;
        }
        is_fresh = true;
    }
    bout_close(run, s.arena);
    return true;
}

static void report(bench_run *run, const ls_game *game, const ls_setup *setup, double round_trip_ms,
                   const repair_figures *figures) {
    /* A peer acts once a frame, however many turns that holds. */
    int32_t rate =
        setup->turn_rate > 0 && setup->turn_rate < BOUT_RATE ? setup->turn_rate : BOUT_RATE;
    bench_report(
        run,
        (bench_row){figures->detection_ms, "ms", BENCH_AT_MOST, round_trip_ms / 2 + 2000.0 / rate},
        "%s, %.0f ms: time until every peer has detected", game->name, round_trip_ms);
    bench_report(run, (bench_row){.value = figures->repair_ms, .unit = "ms"},
                 "%s, %.0f ms: time until repaired by page", game->name, round_trip_ms);
    bench_report(run, (bench_row){.value = (double)figures->bytes / 1000, .unit = "kB"},
                 "%s, %.0f ms: that repair on the wire, ballots included", game->name,
                 round_trip_ms);
}

void measure_running_match(bench_run *run, const ls_game *game, const ls_setup *setup) {
    static const char what[] = "Repairing a running match";
    repair_figures near, far;
    bench_progress(run, what, 0);
    if (!measure_strikes(run, game, setup, 1, true, &near)) {
        return;
    }
    report(run, game, setup, 1, &near);
    bench_report(run, (bench_row){(double)near.stalls, "turns", BENCH_AT_MOST, 2},
                 "%s, LAN repair: stalls on a healthy peer", game->name);
    bench_progress(run, what, 0.5);
    if (measure_strikes(run, game, setup, 100, true, &far)) {
        report(run, game, setup, 100, &far);
    }
}
