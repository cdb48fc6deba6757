/* Records bots, then plays the recording and seeks in it. */
#include "replay/recorder.h"
#include "scratch.h"
#include "timeline/event_codec.h"

#include <lockstep/replay.h>

#include <math.h>
#include <stdio.h>

enum {
    HOUR_S = 3600,
    TIMED_SEEKS = 3
};

typedef struct match {
    const ls_game *game;
    ls_setup setup;
    const char *path;
    double worst_recording_s; /* of one turn; measured only if it starts above 0 */
    ls_replay *replay;
    ls_error error;
} match;

static void write_commands(const match *played, const ls_timeline *timeline, ls_rng *rng,
                           ls_buffer *events) {
    static uint8_t command[LS_MAX_COMMAND_SIZE];
    ls_buffer_clear(events);
    for (int player = 0; player < played->setup.players; player++) {
        ls_event event = {.kind = LS_EVENT_JOIN, .player = player, .data = command};
        if (ls_timeline_turns(timeline) > 0 && played->game->bot != NULL) {
            event.kind = LS_EVENT_MESSAGE;
            event.size = played->game->bot(ls_timeline_world(timeline), player, rng, command,
                                           sizeof command);
        }
        if (event.kind == LS_EVENT_JOIN ? ls_timeline_turns(timeline) == 0 : event.size > 0) {
            ls_event_write(events, &event);
        }
    }
}

/* As a match does it, with a flush twice a second. */
static void record_turns(match *played, ls_timeline *timeline, ls_recorder *recorder) {
    ls_buffer events = {0};
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int64_t turn = 0; turn < ls_timeline_end(timeline) && played->error.code == LS_OK;
         turn++) {
        write_commands(played, timeline, &rng, &events);
        ls_timeline_run(timeline, ls_buffer_bytes(&events), LS_RUN_SKIPPING, &played->error);
        double start = played->worst_recording_s > 0 ? bench_cpu_seconds() : 0;
        ls_recorder_add_turn(recorder, turn, ls_buffer_bytes(&events),
                             ls_timeline_checksum(timeline), &played->error);
        if ((turn + 1) % (played->setup.turn_rate / 2) == 0) {
            ls_recorder_flush(recorder, &played->error);
        }
        if (played->worst_recording_s > 0) {
            played->worst_recording_s =
                fmax(played->worst_recording_s, bench_cpu_seconds() - start);
        }
        ls_timeline_settle(timeline, turn + 1);
    }
    ls_buffer_free(&events);
}

static bool record(match *played) {
    ls_timeline *timeline = ls_timeline_create(
        &(ls_timeline_def){.game = played->game, .setup = &played->setup}, &played->error);
    ls_recorder *recorder = NULL;
    if (timeline != NULL &&
        ls_recorder_open(played->path, timeline, NULL, 0, &recorder, &played->error) == LS_OK) {
        record_turns(played, timeline, recorder);
        ls_recorder_close(recorder, &played->error);
    }
    ls_timeline_destroy(timeline);
    if (played->error.code == LS_OK) {
        const ls_replay_def def = {.game = played->game, .path = played->path};
        played->replay = ls_replay_open(&def, &played->error);
    }
    return played->replay != NULL;
}

static void finish(bench_run *run, match *played) {
    if (played->error.code != LS_OK) {
        bench_fail(run, "%s", played->error.text);
    }
    ls_replay_close(played->replay);
    remove(played->path);
}

static void play_through(void *context) {
    match *played = context;
    ls_replay_seek(played->replay, 0, &played->error);
    ls_replay_step(played->replay, INT64_MAX, &played->error);
}

/* From far enough away that nothing in memory helps. */
static double time_seek(match *played, int64_t target) {
    ls_replay_info status = ls_replay_status(played->replay);
    bool early = target < status.last_turn / 2 && status.snapshot_count > 0;
    ls_replay_seek(played->replay, early ? status.snapshots[status.snapshot_count - 1] : 0,
                   &played->error);
    double start = bench_cpu_seconds();
    ls_replay_seek(played->replay, target, &played->error);
    return bench_cpu_seconds() - start;
}

/* The worst places are just before each snapshot and the end. One that seems the worst so far is
 * timed again, since noise only ever adds. */
static double worst_seek(match *played) {
    ls_replay_info status = ls_replay_status(played->replay);
    double worst = 0;
    for (size_t i = 0; i <= status.snapshot_count; i++) {
        int64_t target = i < status.snapshot_count ? status.snapshots[i] - 1 : status.last_turn;
        double best = INFINITY;
        for (int repeat = 0; repeat < TIMED_SEEKS && best > worst; repeat++) {
            best = fmin(best, time_seek(played, target));
        }
        worst = fmax(worst, best);
    }
    return worst;
}

static void measure_speed(bench_run *run, const ls_game *game, const char *path) {
    match played = {.game = game,
                    .path = path,
                    .setup = {.players = 4, .turn_rate = 60, .turns = INT64_C(60) * HOUR_S}};
    if (record(&played)) {
        double turns = (double)ls_replay_status(played.replay).last_turn;
        double rate = turns / bench_best_of(5, play_through, &played) / 1e6;
        bench_report(run, (bench_row){rate, "M turns/s", BENCH_AT_LEAST, 1}, "%s: playback",
                     game->name);
        bench_report(run, (bench_row){.value = file_size(path) / 1e3, .unit = "kB"},
                     "%s: file of %.0f minutes", game->name, turns / 3600);
    }
    finish(run, &played);
}

static void measure_seeking(bench_run *run, const ls_game *game, const char *path) {
    /* Bases that cannot be harmed keep the battle going for the whole hour. */
    const char *settings = strcmp(game->name, "skirmish") == 0 ? "shield=108000" : "";
    match played = {
        .game = game,
        .path = path,
        .setup = {.players = 4,
                  .turn_rate = 30,
                  .turns = INT64_C(30) * HOUR_S,
                  .settings = settings,
                  .settings_size = strlen(settings)},
        .worst_recording_s = 1e-9,
    };
    if (record(&played)) {
        double minutes = (double)ls_replay_status(played.replay).last_turn / 1800;
        double whole = bench_best_of(1, play_through, &played);
        double worst = worst_seek(&played);
        bench_report(run, (bench_row){.value = whole, .unit = "s"}, "%s: playing %.0f minutes",
                     game->name, minutes);
        bench_report(run, (bench_row){.value = worst * 1e3, .unit = "ms"}, "%s: the worst seek",
                     game->name);
        bench_report(run, (bench_row){worst / whole, "share", BENCH_AT_MOST, 0.02},
                     "%s: the worst seek against playing through", game->name);
        bench_report(run, (bench_row){.value = played.worst_recording_s * 1e3, .unit = "ms"},
                     "%s: the most that recording added to a turn", game->name);
        bench_report(run, (bench_row){.value = file_size(path) / 1e3, .unit = "kB"},
                     "%s: file of %.0f minutes", game->name, minutes);
    }
    finish(run, &played);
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
