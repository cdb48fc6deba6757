/* Records bots, then plays the recording and seeks in it. */
#include "economy/economy.h"
#include "recorded.h"
#include "replay/reader.h"
#include "scratch.h"

#include <math.h>
#include <string.h>

enum {
    HOUR_S = 3600,
    SCOUTING_SEEKS = 3, /* to each place, to find the worst */
    TIMED_SEEKS = 11,
    QUICK_PLAYS = 21,
    LONG_PLAYS = 3
};

static void play_through(void *context) {
    recorded_match *played = context;
    ls_replay_seek(played->replay, 0, &played->error);
    ls_replay_step(played->replay, INT64_MAX, &played->error);
}

/* From far enough away that nothing in memory helps. */
static double time_seek(recorded_match *played, int64_t target) {
    ls_replay_info status = ls_replay_status(played->replay);
    bool early = target < status.last_turn / 2 && status.snapshot_count > 0;
    ls_replay_seek(played->replay, early ? status.snapshots[status.snapshot_count - 1] : 0,
                   &played->error);
    double start = bench_cpu_seconds();
    ls_replay_seek(played->replay, target, &played->error);
    return bench_cpu_seconds() - start;
}

static bench_spread time_seeks(recorded_match *played, int64_t target, size_t count) {
    double seconds[TIMED_SEEKS];
    for (size_t i = 0; i < count; i++) {
        seconds[i] = time_seek(played, target);
    }
    return bench_spread_of(seconds, count);
}

/* The worst places are just before each snapshot and the end. The slowest of them is timed afresh,
 * since the largest of many noisy figures is partly noise. */
static bench_spread worst_seek(recorded_match *played) {
    ls_replay_info status = ls_replay_status(played->replay);
    double longest = 0;
    int64_t worst = 0;
    for (size_t i = 0; i <= status.snapshot_count; i++) {
        int64_t target = i < status.snapshot_count ? status.snapshots[i] - 1 : status.last_turn;
        double seconds = time_seeks(played, target, SCOUTING_SEEKS).median;
        if (seconds > longest) {
            longest = seconds;
            worst = target;
        }
    }
    return time_seeks(played, worst, TIMED_SEEKS);
}

static void measure_speed(bench_run *run, const ls_game *game, const char *path) {
    recorded_match played = {
        .game = game,
        .path = path,
        .setup = {.players = 4, .turn_rate = 60, .turns = INT64_C(60) * HOUR_S}};
    if (record_bots(&played)) {
        double turns = (double)ls_replay_status(played.replay).last_turn;
        bench_spread seconds = bench_time(QUICK_PLAYS, (bench_work){play_through, &played});
        bench_report_spread(run, bench_rate(turns / 1e6, seconds),
                            (bench_row){0, "M turns/s", BENCH_AT_LEAST, 1}, "%s: playback",
                            game->name);
        bench_report(run, (bench_row){.value = file_size(path) / 1e3, .unit = "kB"},
                     "%s: file of %.0f minutes", game->name, turns / 3600);
    }
    finish_recorded(run, &played);
}

static void measure_seeking(bench_run *run, const ls_game *game, const char *path) {
    /* Bases that cannot be harmed keep the battle going for the whole hour. */
    const char *settings = strcmp(game->name, "skirmish") == 0 ? "shield=108000" : "";
    recorded_match played = {
        .game = game,
        .path = path,
        .setup = {.players = 4,
                  .turn_rate = 30,
                  .turns = INT64_C(30) * HOUR_S,
                  .settings = settings,
                  .settings_size = strlen(settings)},
        .worst_recording_s = 1e-9,
    };
    if (record_bots(&played)) {
        double minutes = (double)ls_replay_status(played.replay).last_turn / 1800;
        bench_spread whole = bench_time(LONG_PLAYS, (bench_work){play_through, &played});
        bench_spread worst = worst_seek(&played);
        bench_report_spread(run, whole, (bench_row){.unit = "s"}, "%s: playing %.0f minutes",
                            game->name, minutes);
        bench_report_spread(run, bench_scaled(worst, 1e3), (bench_row){.unit = "ms"},
                            "%s: the worst seek", game->name);
        bench_report_spread(run, bench_quotient(worst, whole),
                            (bench_row){0, "share", BENCH_AT_MOST, 0.02},
                            "%s: the worst seek against playing through", game->name);
        bench_report(run, (bench_row){.value = played.worst_recording_s * 1e3, .unit = "ms"},
                     "%s: the most that recording added to a turn", game->name);
        bench_report(run, (bench_row){.value = file_size(path) / 1e3, .unit = "kB"},
                     "%s: file of %.0f minutes", game->name, minutes);
    }
    finish_recorded(run, &played);
}

/* An hour of this match takes a quarter of an hour to play, so only its start is. The turns' bytes
 * are extended at the rate of the last minute or of the whole, whichever is higher. Snapshots never
 * pass their budget, so all of that is counted, and one more for the world that a match adds on
 * closing. */
static void measure_size(bench_run *run, const char *path) {
    enum {
        RATE = 30,
        MINUTES = 5
    };
    static const char SETTINGS[] = "units=10000";
    recorded_match played = {.game = &economy_game,
                             .path = path,
                             .setup = {.seed = 1,
                                       .players = ECONOMY_PLAYERS,
                                       .turn_rate = RATE,
                                       .turns = INT64_C(60) * RATE * MINUTES,
                                       .settings = SETTINGS,
                                       .settings_size = sizeof SETTINGS - 1}};
    ls_replay_reader file = {0};
    if (record_bots(&played) &&
        ls_replay_reader_open(&file, path, (ls_bytes){0}, NULL, &played.error) == LS_OK) {
        double turns = 0, last_minute = 0, snapshots = 0;
        for (const ls_chunk *chunk = file.chunks; chunk < file.chunks + file.chunk_count; chunk++) {
            double size = LS_CHUNK_HEADER_SIZE + (double)chunk->stored_size;
            *(chunk->kind == LS_CHUNK_SNAPSHOT ? &snapshots : &turns) += size;
            bool is_late = chunk->turns >= played.setup.turns - INT64_C(60) * RATE;
            last_minute += chunk->kind == LS_CHUNK_TURNS && is_late ? size : 0;
        }
        double hour = 60 * fmax(turns / MINUTES, last_minute);
        double budget = LS_DEFAULT_SNAPSHOT_BUDGET;
        bench_report(run,
                     (bench_row){snapshots / 1e6, "MB", BENCH_AT_MOST, budget / 60e6 * MINUTES},
                     "recording %d minutes, its %zu snapshots", MINUTES, file.snapshot_count);
        bench_report(run, (bench_row){.value = turns / 1e6, .unit = "MB"},
                     "recording %d minutes, its turns", MINUTES);
        double last_world = snapshots / (double)file.snapshot_count;
        bench_report(run, (bench_row){(hour + budget + last_world) / 1e6, "MB", BENCH_AT_MOST, 30},
                     "recording an hour, extended from those");
    }
    ls_replay_reader_close(&file);
    finish_recorded(run, &played);
}

BENCHMARK(recording) {
    scratch folder;
    if (scratch_open(run, &folder)) {
        measure_size(run, folder.replay);
        scratch_close(&folder);
    }
}

BENCHMARK(replay) {
    scratch folder;
    if (!scratch_open(run, &folder)) {
        return;
    }
    const ls_game *small = bench_game(run, "tug");
    const ls_game *large = bench_game(run, "skirmish");
    /* A game given with --game stands for both, and is not held to tug's speed. */
    if (small != NULL && strcmp(small->name, "tug") == 0) {
        measure_speed(run, small, folder.replay);
    }
    if (large != NULL) {
        measure_seeking(run, large, folder.replay);
    }
    scratch_close(&folder);
}
