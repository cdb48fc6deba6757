/* What `lockstep replay report` costs beside playing the replay, and how that grows. */
#include "recorded.h"
#include "report/page.h"
#include "scratch.h"

enum {
    HOUR_S = 3600,
    QUICK_ROUNDS = 11,
    MOST_PAGE_MIB = 16
};

typedef struct reported {
    recorded_match played;
    const char *page;
    bool failed;
} reported;

typedef struct figures {
    bench_spread seconds; /* of one report */
    bench_spread ratio;   /* of that to playing */
    double turns, page_bytes;
} figures;

/* All that the command does once the game is loaded. */
static void write_report(void *context) {
    reported *job = context;
    source from = {.def = {.game = job->played.game, .path = job->played.path}};
    FILE *file = fopen(job->page, "wb");
    bool is_written;
    job->failed |=
        file == NULL || report_write(&from, REPORT_WORLD_MIB, file, &is_written) != CLI_OK;
    job->failed |= file != NULL && fclose(file) != 0;
}

static void open_and_play(void *context) {
    recorded_match *played = context;
    ls_replay *replay = ls_replay_open(&(ls_replay_def){.game = played->game, .path = played->path},
                                       &played->error);
    if (replay != NULL) {
        ls_replay_step(replay, INT64_MAX, &played->error);
    }
    ls_replay_close(replay);
}

/* In pairs, so that a busy spell slows both. */
static bool measure(bench_run *run, reported job, size_t rounds, figures *found) {
    bool is_recorded = record_bots(&job.played);
    double seconds[QUICK_ROUNDS], ratios[QUICK_ROUNDS];
    for (size_t i = 0; is_recorded && i < rounds; i++) {
        seconds[i] = bench_time_once((bench_work){write_report, &job});
        ratios[i] = seconds[i] / bench_time_once((bench_work){open_and_play, &job.played});
    }
    if (is_recorded) {
        *found =
            (figures){bench_spread_of(seconds, rounds), bench_spread_of(ratios, rounds),
                      (double)ls_replay_status(job.played.replay).last_turn, file_size(job.page)};
    }
    if (job.failed) {
        bench_fail(run, "The report of %s could not be written.", job.played.game->name);
    }
    finish_recorded(run, &job.played);
    return is_recorded && !job.failed;
}

static void measure_game(bench_run *run, const scratch *folder, const ls_game *game) {
    bool is_quick = strcmp(game->name, "tug") == 0;
    /* Bases that cannot be harmed keep the battle going for the whole hour. */
    const char *settings = strcmp(game->name, "skirmish") == 0 ? "shield=108000" : "";
    int32_t rate = is_quick ? 60 : 30;
    figures found[2];
    for (int is_long = 0; is_long < 2; is_long++) {
        reported job = {.played = {.game = game,
                                   .path = folder->replay,
                                   .setup = {.players = 4,
                                             .turn_rate = rate,
                                             .turns = (int64_t)rate * HOUR_S / (is_long ? 1 : 10),
                                             .settings = settings,
                                             .settings_size = strlen(settings)}},
                        .page = folder->dump};
        if (!measure(run, job, is_quick ? QUICK_ROUNDS : is_long ? 1 : 3, &found[is_long])) {
            return;
        }
        double minutes = found[is_long].turns / rate / 60;
        bench_report_spread(run, found[is_long].seconds, (bench_row){.unit = "s"},
                            "%s: a report of %.0f minutes", game->name, minutes);
        bench_report_spread(run, found[is_long].ratio, (bench_row){0, "times", BENCH_AT_MOST, 2},
                            "%s: that against playing the %.0f minutes", game->name, minutes);
        bench_report(
            run,
            (bench_row){found[is_long].page_bytes / (1 << 20), "MiB", BENCH_AT_MOST, MOST_PAGE_MIB},
            "%s: the page of %.0f minutes", game->name, minutes);
    }
    bench_spread growth = bench_quotient(found[1].seconds, found[0].seconds);
    bench_report_spread(run, bench_scaled(growth, found[0].turns / found[1].turns),
                        (bench_row){0, "times", BENCH_AT_MOST, 2},
                        "%s: time per turn, at ten times the length", game->name);
}

BENCHMARK(report) {
    scratch folder;
    if (!scratch_open(run, &folder)) {
        return;
    }
    const ls_game *small = bench_game(run, "tug"), *large = bench_game(run, "skirmish");
    if (small != NULL) {
        measure_game(run, &folder, small);
    }
    /* A game given with --game stands for both. */
    if (small != NULL && large != NULL && strcmp(small->name, large->name) != 0) {
        measure_game(run, &folder, large);
    }
    scratch_close(&folder);
}
