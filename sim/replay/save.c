#include "replay/save.h"

#include "base/error.h"
#include "replay/playhead.h"
#include "timeline/setup_codec.h"

#include <inttypes.h>

static ls_result read_roster(ls_replay_reader *file, ls_save *save, ls_error *error) {
    for (size_t i = file->chunk_count; i-- > 0;) {
        if (file->chunks[i].kind == LS_CHUNK_ROSTER && file->chunks[i].turns <= save->turns) {
            return ls_replay_read_chunk(file, &file->chunks[i], &save->roster, error);
        }
    }
    return LS_OK;
}

static ls_result read_save(ls_playhead *head, int64_t turns, ls_save *save, ls_error *error) {
    if (turns != LS_SAVE_AT_END && ls_playhead_at_or_before(head, turns) != turns) {
        return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                       "The replay does not hold turn %" PRId64 "; it runs from %" PRId64
                       " to %" PRId64 ".",
                       turns, head->file.first_turns, head->file.last_turns);
    }
    if (!ls_timeline_can_restore(head->timeline)) {
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                       "A match of \"%s\" cannot be resumed: the game has no save and load.",
                       head->game.name);
    }
    ls_result result = ls_playhead_seek(head, turns, error);
    if (result != LS_OK) {
        return result;
    }
    if (ls_timeline_outcome(head->timeline, NULL, NULL) != LS_OK) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "The match in the replay was over after %" PRId64
                       " turns, so it cannot be loaded at its end. A match's host can resume it "
                       "from an earlier turn, with `resume_turn`.",
                       ls_timeline_turns(head->timeline));
    }
    save->turns = ls_timeline_restorable(head->timeline, ls_timeline_turns(head->timeline));
    save->checksum = ls_timeline_checksum_at(head->timeline, save->turns);
    result = ls_timeline_save(head->timeline, save->turns, true, &save->snapshot, error);
    if (result == LS_OK) {
        result = ls_setup_copy(head->file.setup, save->allocator, &save->setup, error);
    }
    return result == LS_OK ? read_roster(&head->file, save, error) : result;
}

ls_result ls_save_read_replay(const ls_replay_def *def, int64_t turns,
                              const ls_allocator *allocator, ls_save *save, ls_error *error) {
    *save = (ls_save){
        .snapshot.allocator = allocator, .roster.allocator = allocator, .allocator = allocator};
    ls_playhead head;
    ls_result result = ls_playhead_open(&head, def, sizeof(ls_game), error);
    if (result == LS_OK) {
        result = read_save(&head, turns, save, error);
    }
    ls_playhead_close(&head);
    if (result != LS_OK) {
        ls_save_free(save);
    }
    return result;
}

void ls_save_free(ls_save *save) {
    ls_setup_free(save->allocator, save->setup);
    save->setup = NULL;
    ls_buffer_free(&save->snapshot);
    ls_buffer_free(&save->roster);
}
