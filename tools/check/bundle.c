/* `lockstep bundle`: shows a desync bundle, and runs its bad turn again. */
#include "timeline/bundle.h"

#include "base/error.h"
#include "cli/games.h"
#include "cli/input.h"
#include "timeline/setup_codec.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum {
    LARGEST_BUNDLE_MIB = 3 * (LS_MAX_WORLD_SIZE >> 20)
};

typedef struct bundle_run {
    ls_bundle bundle;
    ls_timeline *timeline;
    bool trap;
    ls_error error;
} bundle_run;

static ls_result read_bundle(const char *path, ls_buffer *bytes, ls_bundle *bundle,
                             ls_error *error) {
    ls_error why;
    if (cli_read_file(path, LARGEST_BUNDLE_MIB, ls_bundle_may_start, bytes, &why) != LS_OK) {
        return LS_FAIL(error, why.code, "Cannot read %s: %s.", path, why.text);
    }
    return ls_bundle_read(ls_buffer_bytes(bytes), NULL, bundle, error);
}

static void print_field(void *context, const ls_field_difference *field) {
    (void)context;
    printf("  %s: %s, %s\n", field->place, field->ours, field->theirs);
}

static ls_result print_difference(bundle_run *q, const char *title, ls_bytes ours,
                                  ls_bytes theirs) {
    ls_difference difference;
    printf("%s:\n", title);
    ls_result result =
        ls_timeline_compare(q->timeline, ours, theirs, &difference, print_field, NULL, &q->error);
    if (result == LS_OK) {
        printf("  %" PRIu64 " %s\n", difference.total,
               difference.total == 1 ? "field differs" : "fields differ");
    }
    return result;
}

static ls_result rerun(bundle_run *q) {
    const ls_bundle *bundle = &q->bundle;
    ls_reader turns = ls_reader_over(bundle->turns);
    ls_result result = ls_timeline_load(q->timeline, bundle->start, &q->error);
    int64_t parted = -1;
    for (int64_t turn = bundle->start_turns; turn < bundle->our_turns && result == LS_OK; turn++) {
        ls_bytes events = ls_read_blob(&turns, SIZE_MAX);
        uint64_t checksum = ls_read_u64(&turns);
        if (q->trap && turn == bundle->bad_turn) {
            fflush(stdout);
            raise(SIGTRAP);
        }
        result = ls_timeline_run(q->timeline, events, 0, &q->error);
        ls_timeline_settle(q->timeline, turn + 1);
        parted = parted < 0 && ls_timeline_checksum(q->timeline) != checksum ? turn : parted;
    }
    if (result == LS_OK && parted < 0) {
        printf("A rerun repeats what the writer did, so the fault is in its world before, in its "
               "events, or on the other peer.\n");
    } else if (result == LS_OK) {
        printf("A rerun parts from the writer on turn %" PRId64 ".\n", parted);
    }
    return result;
}

static ls_result report(bundle_run *q) {
    const ls_bundle *bundle = &q->bundle;
    const ls_bytes newest = {0};
    bool level = bundle->theirs.size > 0 && bundle->their_turns == bundle->our_turns;
    printf("Desync of %s at turn %" PRId64 ". The writer's world is from after turn %" PRId64 ".\n",
           bundle->game, bundle->bad_turn, bundle->our_turns - 1);
    ls_result result = LS_OK;
    if (bundle->theirs.size > 0) {
        if (!level) {
            printf("The other peer's is from after turn %" PRId64 ", so more differs.\n",
                   bundle->their_turns - 1);
        }
        result = print_difference(q, "The writer, the other peer", bundle->ours, bundle->theirs);
    }
    result = result == LS_OK ? rerun(q) : result;
    if (result == LS_OK) {
        result = print_difference(q, "The rerun, the writer", newest, bundle->ours);
    }
    if (result == LS_OK && level) {
        result = print_difference(q, "The rerun, the other peer", newest, bundle->theirs);
    }
    return result;
}

static ls_result start_game(bundle_run *q, const char *name) {
    const ls_bundle *bundle = &q->bundle;
    const ls_game *game = cli_load_game(name, &q->error);
    if (game == NULL) {
        return q->error.code;
    }
    if (strcmp(game->name, bundle->game) != 0) {
        return LS_FAIL(&q->error, LS_ERROR_OTHER_GAME, "The bundle is of the game %s, not %s.",
                       bundle->game, game->name);
    }
    /* Only a warning, since running a fixed build on a bundle is a normal use. */
    if (game->version != bundle->game_version || game->content_hash != bundle->content_hash) {
        fprintf(stderr, "The bundle was written by another version of the game or its content.\n");
    }
    q->timeline =
        ls_timeline_create(&(ls_timeline_def){.game = game, .setup = bundle->setup}, &q->error);
    return q->timeline == NULL ? q->error.code : LS_OK;
}

static int run(cli_call *call) {
    bundle_run q = {0};
    const char *path = NULL;
    const char *game = NULL;
    const cli_option options[] = {
        {.name = "FILE", .help = "a bundle that a match wrote", .text = &path, .required = true},
        {"--game", "G", CLI_GAME_HELP, .text = &game, .required = true},
        {.name = "--trap", .help = "raise SIGTRAP before the bad turn runs", .flag = &q.trap},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    ls_buffer bytes = {0};
    ls_result result = read_bundle(path, &bytes, &q.bundle, &q.error);
    result = result == LS_OK ? start_game(&q, game) : result;
    result = result == LS_OK ? report(&q) : result;
    ls_timeline_destroy(q.timeline);
    ls_setup_free(NULL, q.bundle.setup);
    ls_buffer_free(&bytes);
    return result == LS_OK ? CLI_OK : cli_fail("%s", q.error.text);
}

const cli_command bundle_command = {
    .name = "bundle",
    .summary = "print every field of a desync, and run its turn again",
    .details = "Under a debugger, --trap stops just before the bad turn: set a breakpoint in the "
               "game's step, or a watchpoint on the field, and continue.",
    .examples = "lockstep bundle desync.lsb --game ./mygame.so\n"
                "gdb -ex run --args lockstep bundle desync.lsb --game ./mygame.so --trap",
    .run = run};
