/* `lockstep bench`: the benchmarks that are about a user's own game. */
#include "bench/desync.h"

#include "cli/apart.h"
#include "cli/games.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "harness/run.h"

#include <unistd.h>

enum {
    MOST_TURNS = 100000,
    MOST_RESULTS = 8 * LS_MAX_REGIONS
};

/* In memory that the parts' processes share. */
typedef struct session {
    bench_run run;
    const ls_game *game;
    const ls_setup *setup;
    game_costs costs;
    void (*part)(struct session *s);
    bool returned;
    bench_result results[MOST_RESULTS];
} session;

static void time_regions(session *s) {
    measure_costs(&s->run, s->game, s->setup, &s->costs);
}

static void repair_alone(session *s) {
    measure_repair_bytes(&s->run, s->game, s->setup);
}

static void repair_in_match(session *s) {
    measure_running_match(&s->run, s->game, s->setup);
}

static void run_part(void *context) {
    session *s = context;
    s->part(s);
    s->returned = true;
}

/* A game may not survive a flipped bit, and the other parts are still worth having. */
static void run_apart(session *s, void (*part)(session *s), const char *when) {
    ls_error error;
    s->part = part;
    s->returned = false;
    pid_t child = apart_start(run_part, s, &error);
    int signal_number = apart_wait(child);
    if (child < 0) {
        bench_fail(&s->run, "%s", error.text);
    } else if (!s->returned) {
        bench_fail(&s->run, "The game ended its process %s: %s.", when,
                   signal_number != 0 ? strsignal(signal_number) : "it exited");
    }
}

static void measure(session *s, double fault_seconds) {
    bench_run *run = &s->run;
    run_apart(s, time_regions, "while its bots played");
    if (s->costs.turns == 0) {
        return;
    }
    report_costs(run, s->game->name, &s->costs);
    measure_faults(run, s->game, s->setup, fault_seconds);
    if (s->costs.can_restore) {
        run_apart(s, repair_alone, "on a flipped bit, before its repair");
    }
    if (s->costs.can_restore && s->setup->players > 1) {
        run_apart(s, repair_in_match, "on a flipped bit in a running match");
    } else {
        bench_end_progress(run);
        fprintf(stderr, "No running match is measured: %s.\n",
                s->costs.can_restore ? "that takes two players"
                                     : "without `save` and `load`, a desync ends it");
    }
}

typedef struct request {
    const char *game, *page;
    double fault_seconds;
    bool json;
} request;

static int benchmark(const request *asked, const ls_setup *setup) {
    ls_error error;
    cli_output output = {0};
    session *s = apart_share(sizeof *s, &error);
    if (s == NULL || (s->game = cli_load_game(asked->game, &error)) == NULL ||
        (asked->page != NULL && cli_output_open(&output, asked->page, &error) != LS_OK)) {
        return cli_fail_with(&error, asked->json);
    }
    s->setup = setup;
    s->run = (bench_run){.table = stdout,
                         .progress = stderr,
                         .on_terminal = isatty(STDERR_FILENO),
                         .results = ls_buffer_over((uint8_t *)s->results, sizeof s->results)};
    measure(s, asked->fault_seconds);
    if (asked->page != NULL) {
        write_desync_page(output.file, &s->run, s->game, setup, &s->costs);
        if (cli_output_commit(&output, &error) != LS_OK) {
            bench_fail(&s->run, "%s", error.text);
        }
    }
    bench_finish(&s->run, asked->json);
    return s->run.failed ? CLI_FAILED : CLI_OK;
}

static int run(cli_call *call) {
    request asked = {.fault_seconds = 5};
    int64_t turns = 1000;
    cli_setup setup;
    const cli_option options[] = {
        {"--game", "G", CLI_GAME_HELP, .text = &asked.game, .required = true},
        {"--turns", "N", "how long the match is (default 1000)", .integer = &turns, .least = 1,
         .most = MOST_TURNS},
        {.more = cli_setup_options(&setup)},
        {"--fault-time", "SECONDS", "of CPU, for flipping bits (default 5)",
         .decimal = &asked.fault_seconds, .most = 3600},
        {"--output", "PAGE.html", "also write the results as a page", .text = &asked.page},
        {"--json", .help = "end with the results as one line of JSON", .flag = &asked.json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    ls_error error;
    int status = cli_setup_make(&setup, turns, &error) == LS_OK ? benchmark(&asked, &setup.made)
                                                                : cli_fail_with(&error, asked.json);
    cli_setup_free(&setup);
    return status;
}

static const cli_command desync_command = {
    .name = "desync",
    .summary = "measure what it costs to detect and repair a game's desyncs",
    .details = "The game's bots play. It gives the time for checksums and history by region beside "
               "the step, which regions would gain from tracking, how many flipped bits are found "
               "and named, and the time and the bytes of a repair in a running match.\n"
               "A missed target is marked, but only a part that cannot run is a failure.",
    .examples = "lockstep bench desync --game skirmish\n"
                "lockstep bench desync --game ./mygame.so --players 4 --output desync.html",
    .run = run};

const cli_command bench_command = {.name = "bench",
                                   .summary = "measure the library on a game of your own",
                                   .subcommands =
                                       (const cli_command *const[]){&desync_command, NULL}};
