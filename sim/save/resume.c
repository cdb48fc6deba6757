#include "save/resume.h"

#include "base/error.h"
#include "save/reader.h"
#include "timeline/driver.h"
#include "timeline/setup_codec.h"

#include <inttypes.h>

static ls_result take_world(const ls_save_file *file, ls_timeline *timeline, ls_save *save,
                            ls_error *error) {
    save->turns = ls_timeline_turns(timeline);
    save->checksum = ls_timeline_checksum(timeline);
    if (ls_timeline_outcome(timeline, NULL, NULL) != LS_OK) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "The match in the save was over after %" PRId64 " turns.", save->turns);
    }
    ls_write_bytes(&save->roster, file->seats.data, file->seats.size);
    ls_result result = save->roster.failed
                           ? LS_FAIL_MEMORY(error)
                           : ls_timeline_save(timeline, save->turns, true, &save->snapshot, error);
    return result == LS_OK
               ? ls_setup_copy(ls_timeline_setup(timeline), save->allocator, &save->setup, error)
               : result;
}

static ls_result read_save(ls_save_file *file, const ls_replay_def *def, int64_t turns,
                           ls_save *save, ls_error *error) {
    if (turns != LS_SAVE_AT_END && turns != file->head.link.turns) {
        return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                       "The save does not hold turn %" PRId64 "; it was made at turn %" PRId64 ".",
                       turns, file->head.link.turns);
    }
    ls_timeline_def loading = {.game = def->game,
                               .context = def->context,
                               .allocator = def->allocator,
                               .logger = def->logger};
    ls_timeline *timeline = ls_save_file_load(file, &loading, error);
    ls_result result = timeline != NULL ? take_world(file, timeline, save, error) : error->code;
    ls_timeline_destroy(timeline);
    return result;
}

ls_result ls_save_read(const ls_replay_def *def, int64_t turns, const ls_allocator *allocator,
                       ls_save *save, ls_error *error) {
    *save = (ls_save){
        .snapshot.allocator = allocator, .roster.allocator = allocator, .allocator = allocator};
    ls_save_file_def source = {.path = def->path,
                               .data = def->data,
                               .size = def->size,
                               .allocator = def->allocator,
                               .content = def->content,
                               .content_count = def->content_count,
                               .content_cache = def->content_cache};
    ls_error failure = {0};
    ls_save_file *file = ls_save_file_open(&source, &failure);
    ls_result result = failure.code;
    if (file != NULL) {
        result = file->is_replay ? ls_save_read_replay(def, turns, allocator, save, &failure)
                                 : read_save(file, def, turns, save, &failure);
    }
    ls_save_file_close(file);
    if (result != LS_OK) {
        ls_save_free(save);
        return LS_FAIL(error, result, "%s", failure.text);
    }
    return LS_OK;
}
