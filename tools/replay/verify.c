/* `lockstep replay verify`. After a mismatch it names the fields, by the build that made the replay
 * or else by the next snapshot. */
#include "check/builds.h"
#include "cli/apart.h"
#include "cli/content.h"
#include "replay/playhead.h"
#include "replay_command.h"
#include "strict.h"

#include <inttypes.h>

/* May lie in memory that is shared with a child. */
typedef struct verification {
    const char *path, *game_name, *against;
    int64_t from, timeout_s;
    const ls_content_sources *content;
    const ls_game *game;

    bool is_decided; /* or else the game ended the process */
    ls_error error;  /* its code may be LS_OK */
    int64_t turns;   /* that the world has, or is about to have */
    ls_replay_info status;
    size_t snapshots;

    const char *witness; /* what the fields are held against, as in JSON; or NULL */
    int64_t fields_at;   /* a count of turns */
    field_list fields;
} verification;

/* The game's context is its own, so the verification travels as the allocator's. */
static void counting_step(ls_world *world, const ls_turn *turn) {
    verification *v = ls_world_allocator(world)->context;
    if (!v->is_decided) {
        v->turns = turn->number + 1;
    }
    v->game->step(world, turn);
}

static ls_result verify(verification *v, ls_replay *replay) {
    ls_result result = v->from < 0 ? LS_OK : strict_go_to(replay, v->from, &v->error);
    if (result == LS_OK) {
        v->from = ls_replay_status(replay).turn;
        result = ls_replay_verify(replay, &v->error);
    }
    v->status = ls_replay_status(replay);
    v->turns = v->status.turn;
    for (size_t i = 0; i < v->status.snapshot_count; i++) {
        v->snapshots += v->status.snapshots[i] >= v->from;
    }
    if (result == LS_OK && v->status.imported) {
        result = ls_timeline_outcome(ls_replay_timeline(replay), NULL, &v->error);
    }
    return result < 0 ? result : LS_OK;
}

static void play(void *context) {
    verification *v = context;
    ls_replay *replay = NULL;
    v->game = cli_load_game(v->game_name, &v->error);
    if (v->game != NULL) {
        ls_game counting = *v->game;
        counting.step = counting_step;
        replay =
            strict_open((ls_replay_def){.game = &counting, .path = v->path, .allocator.context = v},
                        v->content, &v->error);
    }
    if (replay != NULL) {
        v->error.code = verify(v, replay);
    }
    v->is_decided = true;
    /* Said at once, since the game is about to run on a world that has gone wrong. */
    if (v->error.code != LS_OK) {
        cli_fail("%s", v->error.text);
    }
    if (replay != NULL && v->error.code == LS_ERROR_DESYNC &&
        ls_playhead_compare_ahead(ls_replay_playhead(replay), &v->fields_at, field_list_add,
                                  &v->fields) &&
        v->fields.total > 0) {
        v->witness = "snapshot";
    }
    ls_replay_close(replay);
}

static void play_apart(verification *v) {
    pid_t child = apart_start(play, v, &v->error);
    int signal_number = apart_wait_watching(child, (apart_watch){v->timeout_s, .turns = &v->turns});
    if (child > 0 && !v->is_decided) {
        v->error.code = LS_ERROR_GAME;
        apart_describe_death(v->error.text, sizeof v->error.text, "The game", signal_number,
                             v->turns, "");
    }
    if (!v->is_decided) {
        cli_fail("%s", v->error.text);
    }
}

static void ask_other_build(verification *v) {
    check_finding found;
    check_builds builds = {.game = v->game_name,
                           .against = v->against,
                           .timeout_s = v->timeout_s,
                           .match.replay_path = v->path,
                           .most_turns = v->error.code == LS_ERROR_DESYNC ? v->turns : INT64_MAX};
    check_use_content(&builds, v->content);
    check_compare_builds(&builds, &found);
    if (found.fields.total > 0) {
        v->witness = "build";
        v->fields_at = found.turn + 1;
        v->fields = found.fields;
    } else {
        fprintf(stderr, "%s\n", found.text);
    }
}

static void print_fields(const verification *v) {
    bool by_build = v->witness != NULL && strcmp(v->witness, "build") == 0;
    if (v->witness != NULL) {
        fprintf(stderr, "%" PRIu64 " field%s from %s %s:\n", v->fields.total,
                v->fields.total == 1 ? " differs" : "s differ",
                by_build ? "the other build" : "the next snapshot,",
                apart_moment_after(v->fields_at).text);
        field_list_print(stderr, &v->fields, "this build", by_build ? "the other" : "the snapshot");
    }
    if (v->against == NULL && v->error.code == LS_ERROR_DESYNC &&
        (v->witness == NULL || v->fields_at > v->turns)) {
        fprintf(stderr,
                "%sTo name the first field, give the build that recorded it with --against.\n",
                v->witness == NULL ? "No snapshot shows what differs. " : "");
    }
}

static void print_success(const verification *v) {
    printf("%s turns %" PRId64 " to %" PRId64 " and %zu snapshot%s; checksum %016" PRIx64 "\n",
           v->status.imported ? "Played" : "Verified", v->from, v->turns, v->snapshots,
           v->snapshots == 1 ? "" : "s", v->status.checksum);
}

static void print_json(const verification *v) {
    json_writer json = {.file = cli_json_file()};
    json_begin_object(&json, NULL);
    json_bool(&json, "verified", v->error.code == LS_OK);
    if (v->error.code == LS_OK) {
        json_integer(&json, "turns", v->turns);
        json_checksum(&json, "checksum", v->status.checksum);
        json_bool(&json, "truncated", v->status.truncated);
    } else {
        json_text(&json, "error", ls_result_name(v->error.code));
        json_text(&json, "text", v->error.text);
    }
    if (v->error.code == LS_ERROR_DESYNC || v->error.code == LS_ERROR_GAME) {
        json_integer(&json, "turn", v->turns - 1);
    }
    if (v->witness != NULL) {
        json_text(&json, "fields_from", v->witness);
        json_integer(&json, "fields_turn", v->fields_at - 1);
    }
    if (v->error.code != LS_OK) {
        json_unsigned(&json, "field_count", v->witness != NULL ? v->fields.total : 0);
        field_list_write_json(&json, "fields", v->witness != NULL ? &v->fields : &(field_list){0});
    }
    json_end_object(&json);
}

static int report(verification *v, bool as_json) {
    ls_result code = v->error.code;
    if (v->against != NULL && (code == LS_ERROR_DESYNC || code == LS_ERROR_OTHER_GAME)) {
        ask_other_build(v);
    }
    print_fields(v);
    if (code == LS_OK && v->status.imported) {
        fputs("The replay was imported from a playlog, so it has no checksums to compare.\n",
              stderr);
    }
    if (as_json) {
        print_json(v);
    } else if (code == LS_OK) {
        print_success(v);
    }
    return code == LS_OK ? CLI_OK : CLI_FAILED;
}

static int verify_and_report(verification *own, cli_content *content, bool as_json) {
    /* With no need to outlive the game, it stays in this process, where a debugger sees it. */
    bool is_apart = as_json || own->against != NULL;
    verification *v = own;
    if (cli_content_read(content, &own->error) != LS_OK ||
        (is_apart && (v = apart_share(sizeof *v, &own->error)) == NULL)) {
        cli_fail("%s", own->error.text);
        return report(own, as_json);
    }
    if (is_apart) {
        *v = *own;
        play_apart(v);
    } else {
        play(v);
    }
    return report(v, as_json);
}

static int run(cli_call *call) {
    cli_content content;
    cli_content_init(&content);
    verification own = {.from = -1, .timeout_s = APART_TIMEOUT_S, .content = &content.sources};
    bool json = false;
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&own.path),
        REPLAY_GAME_OPTION(&own.game_name),
        {"--from", "TURN", "start there, by way of the nearest snapshot", .integer = &own.from},
        {"--against", "G", "the build that recorded it, or its trace, to name the first bad field",
         .text = &own.against},
        {"--timeout", "S",
         "with --json or --against, fail a turn that takes S seconds (default 60)",
         .integer = &own.timeout_s, .least = 1, .most = 1000000},
        {.more = content.table},
        {"--json", .help = "end with one line of JSON, whatever happens", .flag = &json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    int status = verify_and_report(&own, &content, json);
    cli_content_free(&content);
    return status;
}

const cli_command replay_verify_command = {
    .name = "verify",
    .summary = "play a replay, straight through and from each snapshot, against its checksums",
    .details = "After a mismatch it names the fields that differ at the next snapshot, or with "
               "--against those of the very turn.",
    .examples = "lockstep replay verify match.lsr --game skirmish\n"
                "lockstep replay verify match.lsr --game ./mygame.so --from 6000\n"
                "lockstep replay verify match.lsr --game ./new/mygame.so --against ./old/mygame.so",
    .run = run,
};
