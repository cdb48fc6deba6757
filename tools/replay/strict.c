#include "strict.h"

#include "base/error.h"
#include "cli/command.h"

#include <inttypes.h>
#include <stdio.h>

ls_replay *strict_open(ls_replay_def def, const ls_content_sources *content, ls_error *error) {
    ls_error why;
    def.content = content->items;
    def.content_count = content->count;
    def.content_cache = content->cache;
    def.logger.write = cli_print_warning;
    ls_replay *replay = ls_replay_open(&def, &why);
    if (replay == NULL && why.code == LS_ERROR_FILE) {
        *error = why;
    } else if (replay == NULL) {
        ls_error_set(error, why.code, "%s: %s", def.path, why.text);
    } else if (ls_replay_status(replay).truncated) {
        fprintf(stderr, "The replay is truncated; it plays to its last whole turn, %" PRId64 ".\n",
                ls_replay_status(replay).last_turn);
    }
    return replay;
}

ls_result strict_go_to(ls_replay *replay, int64_t turns, ls_error *error) {
    ls_replay_info status = ls_replay_status(replay);
    if (turns < status.first_turn || turns > status.last_turn) {
        return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                       "The replay does not hold turn %" PRId64 "; it runs from %" PRId64
                       " to %" PRId64 ".",
                       turns, status.first_turn, status.last_turn);
    }
    ls_result result = ls_replay_seek(replay, turns, error);
    status = ls_replay_status(replay);
    if (result >= 0 && status.turn != turns) {
        return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                       "The replay does not hold turn %" PRId64 "; it %s at %" PRId64 ".", turns,
                       status.turn > turns ? "has a gap there, and goes on" : "ends", status.turn);
    }
    return result < 0 ? result : LS_OK;
}
