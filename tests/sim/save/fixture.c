#include "fixture.h"

#include "save/encoder.h"
#include "support/test.h"

ls_timeline *start_game(const ls_game *game, void *context, int turns) {
    ls_error error;
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = game, .context = context}, &error);
    if (timeline == NULL) {
        fail_msg("%s", error.text);
    }
    run_turns(timeline, turns);
    return timeline;
}

void run_turns(ls_timeline *timeline, int turns) {
    for (int i = 0; i < turns; i++) {
        assert_int_equal(ls_timeline_advance(timeline, NULL, 0, NULL), LS_OK);
    }
}

ls_buffer save_and_destroy(ls_timeline *timeline) {
    ls_buffer save = {0};
    ls_save_point point = {.turns = ls_timeline_turns(timeline)};
    assert_int_equal(ls_save_encode(timeline, NULL, point, &save, NULL), LS_OK);
    ls_timeline_destroy(timeline);
    return save;
}

ls_timeline *load_bytes(const ls_buffer *save, const ls_game *game, void *context,
                        ls_error *error) {
    ls_save_file *file =
        ls_save_file_open(&(ls_save_file_def){.data = save->data, .size = save->size}, error);
    ls_timeline_def def = {.game = game, .context = context};
    ls_timeline *timeline = file != NULL ? ls_save_file_load(file, &def, error) : NULL;
    ls_save_file_close(file);
    return timeline;
}

ls_timeline *must_load(const ls_buffer *save, const ls_game *game, void *context) {
    ls_error error;
    ls_timeline *timeline = load_bytes(save, game, context, &error);
    if (timeline == NULL) {
        fail_msg("%s", error.text);
    }
    return timeline;
}

void assert_refused(const ls_buffer *save, const ls_game *game, void *context, ls_result code,
                    const char *text) {
    ls_error error;
    assert_null(load_bytes(save, game, context, &error));
    assert_contains(error.text, text);
    assert_int_equal(error.code, code);
}
