#include "cli/json.h"
#include "replay_command.h"
#include "timeline/driver.h"

#include <inttypes.h>

enum {
    MOST_FIELDS = 20
};

typedef struct comparison {
    ls_replay *replays[2];
    int64_t from;
    int64_t diverged_at; /* the first count whose checksums differ, or -1 */
    bool events_differ;
    bool not_reproduced[2]; /* the game does not reproduce that recording */
    int64_t fields_at;
    uint64_t field_count;
    ls_field_difference fields[MOST_FIELDS];
} comparison;

static void keep_field(void *context, const ls_field_difference *field) {
    comparison *both = context;
    if (both->field_count < MOST_FIELDS) {
        both->fields[both->field_count] = *field;
    }
    both->field_count++;
}

static ls_timeline *timeline_of(const comparison *both, int side) {
    return ls_replay_timeline(both->replays[side]);
}

static ls_replay_info at(const comparison *both, int side) {
    return ls_replay_status(both->replays[side]);
}

static void compare_here(comparison *both) {
    int64_t turns = at(both, 0).turn;
    if (at(both, 0).checksum == at(both, 1).checksum) {
        return;
    }
    if (both->diverged_at < 0) {
        both->diverged_at = turns;
        both->events_differ =
            !ls_bytes_equal(ls_timeline_events_of(timeline_of(both, 0), turns - 1),
                            ls_timeline_events_of(timeline_of(both, 1), turns - 1));
    }
    both->fields_at = turns;
    ls_world_compare(ls_timeline_world(timeline_of(both, 0)),
                     ls_timeline_world(timeline_of(both, 1)), NULL, keep_field, both);
}

/* Moves whichever is behind until both stand at one position, of at least `turns`. LS_FINISHED if
 * they have none in common. */
static ls_result align(comparison *both, int64_t turns, ls_error *error) {
    for (int side = 0; at(both, 0).turn != turns || at(both, 1).turn != turns; side ^= 1) {
        int64_t behind = turns - at(both, side).turn;
        ls_result result = behind == 1  ? ls_replay_step(both->replays[side], 1, error)
                           : behind > 1 ? ls_replay_seek(both->replays[side], turns, error)
                                        : LS_OK;
        if (result == LS_ERROR_DESYNC && behind == 1 && at(both, side).turn == turns) {
            both->not_reproduced[side] = true;
        } else if (result < 0 || at(both, side).turn < turns) {
            return result < 0 ? result : LS_FINISHED;
        }
        turns = at(both, side).turn;
    }
    return LS_OK;
}

/* If the game does not reproduce a recording, compare with that recording's next snapshot to see
 * what differed. */
static ls_result compare_at_next_snapshot(comparison *both, ls_error *error) {
    ls_replay_info not_reproduced = at(both, both->not_reproduced[1]);
    if (both->diverged_at < 0) {
        both->diverged_at = not_reproduced.turn;
    }
    for (size_t i = 0; i < not_reproduced.snapshot_count; i++) {
        int64_t turns = not_reproduced.snapshots[i];
        if (turns >= not_reproduced.turn) {
            for (int side = 0; side < 2; side++) {
                ls_result result = ls_replay_seek(both->replays[side], turns, error);
                if (result < 0 || at(both, side).turn != turns) {
                    return result == LS_ERROR_DESYNC ? LS_OK : result;
                }
            }
            compare_here(both);
            break;
        }
    }
    return LS_OK;
}

static ls_result compare(comparison *both, ls_error *error) {
    ls_result result = align(both, at(both, at(both, 0).turn < at(both, 1).turn).turn, error);
    both->from = result == LS_OK ? at(both, 0).turn : -1;
    while (result == LS_OK) {
        if (both->not_reproduced[0] || both->not_reproduced[1]) {
            return compare_at_next_snapshot(both, error);
        }
        compare_here(both);
        result = both->field_count > 0 ? LS_FINISHED : align(both, at(both, 0).turn + 1, error);
    }
    return result;
}

static void print_json(const comparison *both, bool same) {
    json_writer json = {.file = stdout};
    json_begin_object(&json, NULL);
    json_bool(&json, "same", same);
    if (both->diverged_at < 0) {
        json_null(&json, "turn");
    } else {
        json_integer(&json, "turn", both->diverged_at - 1);
    }
    json_bool(&json, "events_differ", both->events_differ);
    json_unsigned(&json, "field_count", both->field_count);
    json_begin_array(&json, "fields");
    for (size_t i = 0; i < both->field_count && i < MOST_FIELDS; i++) {
        json_begin_object(&json, NULL);
        json_text(&json, "place", both->fields[i].place);
        json_text(&json, "first", both->fields[i].ours);
        json_text(&json, "second", both->fields[i].theirs);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

static void print_difference(const comparison *both) {
    if (both->diverged_at == 0) {
        puts("The replays differ before turn 0: their setups are not the same.");
    } else if (both->diverged_at == both->from) {
        printf("The replays differ before turn %" PRId64 ", the first that both hold.\n",
               both->from);
    } else if (both->not_reproduced[0] && both->not_reproduced[1]) {
        printf("The game reproduces neither replay at turn %" PRId64 ".\n", both->diverged_at - 1);
    } else {
        printf("The replays first differ at turn %" PRId64 "%s.\n", both->diverged_at - 1,
               both->events_differ ? ", in its events" : "");
    }
    if (both->not_reproduced[0] != both->not_reproduced[1]) {
        printf("The game does not reproduce what the %s recorded.\n",
               both->not_reproduced[0] ? "first" : "second");
    }
    if (both->field_count == 0) {
        puts("No field differs in the worlds that can be compared.");
        return;
    }
    printf("After %" PRId64 " turns, %" PRIu64 " field%s:\n", both->fields_at, both->field_count,
           both->field_count == 1 ? " differs" : "s differ");
    for (size_t i = 0; i < both->field_count && i < MOST_FIELDS; i++) {
        printf("  %s is %s in the first and %s in the second\n", both->fields[i].place,
               both->fields[i].ours, both->fields[i].theirs);
    }
}

static int diff(comparison *both, bool as_json) {
    ls_error error;
    if (ls_timeline_schema_hash(timeline_of(both, 0)) !=
        ls_timeline_schema_hash(timeline_of(both, 1))) {
        return cli_fail("The replays differ before turn 0: their worlds have other regions.");
    }
    if (compare(both, &error) < 0) {
        return cli_fail("%s", error.text);
    }
    if (both->from < 0) {
        return cli_fail("The replays have no turn in common.");
    }
    bool same = both->diverged_at < 0;
    if (as_json) {
        print_json(both, same);
    } else if (same) {
        printf("The replays agree on all that both hold, from turn %" PRId64 " to %" PRId64 ".\n",
               both->from, at(both, at(both, 0).last_turn > at(both, 1).last_turn).last_turn);
    } else {
        print_difference(both);
    }
    return same ? CLI_OK : cli_fail("The replays differ.");
}

static int run(cli_call *call) {
    const char *paths[2] = {0}, *game = NULL;
    bool json = false;
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&paths[0]),
        REPLAY_FILE_OPTION(&paths[1]),
        REPLAY_GAME_OPTION(&game),
        {"--json", .help = "print one line of JSON", .flag = &json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    comparison both = {.diverged_at = -1};
    int status = CLI_FAILED;
    both.replays[0] = replay_open(paths[0], game);
    both.replays[1] = both.replays[0] != NULL ? replay_open(paths[1], game) : NULL;
    if (both.replays[1] != NULL) {
        status = diff(&both, json);
    }
    ls_replay_close(both.replays[0]);
    ls_replay_close(both.replays[1]);
    return status;
}

const cli_command replay_diff_command = {
    .name = "diff",
    .summary = "find the first turn and fields in which two replays differ",
    .details = "As with diff, the exit status is 1 if they do.",
    .examples = "lockstep replay diff mine.lsr yours.lsr --game skirmish",
    .run = run,
};
