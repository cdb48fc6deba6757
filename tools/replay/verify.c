#include "cli/json.h"
#include "replay_command.h"

#include <inttypes.h>

static void print_outcome(const ls_replay_info *status, int64_t from, bool as_json) {
    if (as_json) {
        json_writer json = {.file = stdout};
        json_begin_object(&json, NULL);
        json_integer(&json, "turns", status->turn);
        json_checksum(&json, "checksum", status->checksum);
        json_bool(&json, "truncated", status->truncated);
        json_end_object(&json);
        return;
    }
    size_t snapshots = 0;
    for (size_t i = 0; i < status->snapshot_count; i++) {
        snapshots += status->snapshots[i] >= from;
    }
    printf("%s turns %" PRId64 " to %" PRId64 " and %zu snapshot%s; checksum %016" PRIx64 "\n",
           status->imported ? "Played" : "Verified", from, status->turn, snapshots,
           snapshots == 1 ? "" : "s", status->checksum);
}

static int verify(ls_replay *replay, bool as_json) {
    int64_t from = ls_replay_status(replay).turn;
    ls_error error;
    if (ls_replay_verify(replay, &error) < 0) {
        return cli_fail("%s", error.text);
    }
    ls_replay_info status = ls_replay_status(replay);
    if (status.imported) {
        if (ls_timeline_outcome(ls_replay_timeline(replay), NULL, &error) < 0) {
            return cli_fail("%s", error.text);
        }
        fputs("The replay was imported from a playlog, so it has no checksums to compare.\n",
              stderr);
    }
    print_outcome(&status, from, as_json);
    return CLI_OK;
}

static int run(cli_call *call) {
    const char *path = NULL, *game = NULL;
    int64_t from = -1;
    bool json = false;
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&path),
        REPLAY_GAME_OPTION(&game),
        {"--from", "TURN", "start there, by way of the nearest snapshot", .integer = &from},
        {"--json", .help = "print one line of JSON", .flag = &json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    ls_replay *replay = replay_open(path, game);
    bool ready = replay != NULL && (from < 0 || replay_go_to(replay, from));
    int status = ready ? verify(replay, json) : CLI_FAILED;
    ls_replay_close(replay);
    return status;
}

const cli_command replay_verify_command = {
    .name = "verify",
    .summary = "play a replay, straight through and from each snapshot, against its checksums",
    .examples = "lockstep replay verify match.lsr --game skirmish\n"
                "lockstep replay verify match.lsr --game ./mygame.so --from 6000",
    .run = run,
};
