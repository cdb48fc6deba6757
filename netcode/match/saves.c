#include "match/saves.h"

#include "match/roster.h"

#include <inttypes.h>

/* Why this peer has nothing to save, or NULL. */
static const char *obstacle_of(const ls_node *node) {
    const ls_timeline *timeline = ls_node_timeline(node);
    if (timeline == NULL) {
        return "The match has not started";
    }
    /* Its world is still `init`'s, which must not replace a good save. */
    if (ls_node_agreed(node) == 0 && ls_node_is_behind(node)) {
        return "This peer has yet to receive the match's world";
    }
    return ls_node_agreed(node) >= ls_timeline_end(timeline) ? "The match is over" : NULL;
}

static bool has_writer(ls_saves *saves, ls_error *error) {
    if (saves->writer == NULL) {
        saves->writer =
            ls_save_writer_create(ls_node_timeline(saves->node), &saves->autosave, error);
    }
    return saves->writer != NULL;
}

/* False without memory. `seats` then holds the point's bytes, and is freed either way. */
static bool find_point(const ls_saves *saves, ls_buffer *seats, ls_save_point *point) {
    *seats = (ls_buffer){.allocator = saves->allocator};
    ls_roster_write(seats, saves->node);
    *point = (ls_save_point){ls_node_agreed(saves->node), ls_buffer_bytes(seats)};
    return !seats->failed;
}

ls_result ls_saves_begin(ls_saves *saves, const char *path, const ls_save_label *label,
                         ls_error *error) {
    const char *obstacle = obstacle_of(saves->node);
    if (obstacle != NULL) {
        return LS_FAIL(error, LS_ERROR_STATE, "%s, so there is nothing to save.", obstacle);
    }
    if (!has_writer(saves, error)) {
        return error->code;
    }
    ls_buffer seats;
    ls_save_point point;
    ls_result result = find_point(saves, &seats, &point)
                           ? ls_save_writer_begin_at(saves->writer, path, label, point, error)
                           : LS_FAIL_MEMORY(error);
    ls_buffer_free(&seats);
    return result;
}

static void tell(ls_saves *saves, const ls_save_report *report) {
    ls_notice notice = {.kind = LS_NOTICE_SAVED,
                        .code = report->error.code,
                        .turn = report->turn,
                        .player = ls_node_seat(saves->node),
                        .value = report->automatic};
    const char *verb = report->automatic ? "autosaved" : "saved";
    if (notice.code == LS_OK) {
        ls_node_notify(saves->node, notice, "The match is %s at turn %" PRId64 ".", verb,
                       report->turn);
    } else {
        ls_node_notify(saves->node, notice, "The match was not %s. %s", verb, report->error.text);
    }
}

static void tell_reports(ls_saves *saves) {
    for (ls_save_report report;
         saves->writer != NULL && ls_save_writer_take(saves->writer, &report);) {
        tell(saves, &report);
    }
}

static ls_result autosave_if_due(ls_saves *saves, ls_error *error) {
    if (!has_writer(saves, error)) {
        return error->code;
    }
    if (!ls_save_writer_is_due(saves->writer, ls_node_agreed(saves->node))) {
        return LS_OK;
    }
    ls_buffer seats;
    ls_save_point point;
    bool has_point = find_point(saves, &seats, &point);
    if (has_point) {
        saves->is_in_callback = true;
        ls_save_writer_autosave(saves->writer, point);
        saves->is_in_callback = false;
    }
    ls_buffer_free(&seats);
    return has_point ? LS_OK : LS_FAIL_MEMORY(error);
}

void ls_saves_serve(ls_saves *saves) {
    tell_reports(saves);
    if (saves->autosave.path == NULL || ls_node_outcome(saves->node) != LS_OK ||
        obstacle_of(saves->node) != NULL) {
        return;
    }
    ls_save_report report = {.turn = ls_node_agreed(saves->node), .automatic = true};
    bool fails = autosave_if_due(saves, &report.error) != LS_OK;
    if (fails && !saves->autosave_has_failed) {
        tell(saves, &report);
    }
    saves->autosave_has_failed = fails;
}

void ls_saves_stop(ls_saves *saves, int32_t wait_ms) {
    if (saves->writer != NULL) {
        ls_save_writer_stop(saves->writer, wait_ms);
        tell_reports(saves);
        ls_save_writer_destroy(saves->writer);
        saves->writer = NULL;
    }
}
