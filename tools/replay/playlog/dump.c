#include "playlog/dump.h"

#include "playlog/slots.h"

#include <inttypes.h>

static const json_node *frame_of(const playlog_dump *dump, const json_node *tick) {
    if (json_is(tick, JSON_OBJECT)) {
        return json_member(&dump->json, tick, "frame");
    }
    return json_is(tick, JSON_ARRAY) ? json_item(tick, 0) : tick;
}

int64_t playlog_frame(const playlog_dump *dump, const json_node *tick) {
    int64_t frame = -1;
    json_to_integer(&dump->json, frame_of(dump, tick), 0, PLAYLOG_MAX_FRAME + 1, &frame);
    return frame;
}

static bool is_array_or_null(const json_node *node) {
    return json_is(node, JSON_ARRAY) || json_is(node, JSON_NULL);
}

static ls_result check_tick(const playlog_dump *dump, const json_node *tick, int64_t *before,
                            ls_error *error) {
    const json_document *json = &dump->json;
    const json_node *events = json_item(tick, 1);
    int64_t frame = playlog_frame(dump, tick);
    if (frame < 0 || json_is(tick, JSON_OBJECT) || tick->count > 3 || !is_array_or_null(events) ||
        !is_array_or_null(json_item(tick, 2))) {
        return json_fail(json, tick, error, "a tick must be a frame, or [frame, events, storage]");
    }
    if (frame < dump->from || frame >= dump->end) {
        return json_fail(json, tick, error,
                         "frame %" PRId64 " is outside the list's range, %" PRId64 " to %" PRId64,
                         frame, dump->from, dump->end - 1);
    }
    if (frame <= *before) {
        return json_fail(json, tick, error,
                         "frame %" PRId64 " follows frame %" PRId64 ", but ticks must ascend",
                         frame, *before);
    }
    *before = frame;
    JSON_FOR_EACH(event, events) {
        ls_result result = playlog_check_event(json, event, error);
        if (result != LS_OK) {
            return result;
        }
    }
    return LS_OK;
}

static ls_result read_tick_list(playlog_dump *dump, const json_node *list, ls_error *error) {
    const json_document *json = &dump->json;
    if (json_is(list, JSON_NULL)) {
        return LS_OK;
    }
    int64_t to = 0;
    dump->ticks = json_item(list, 2);
    if (!json_to_integer(json, json_item(list, 0), 0, PLAYLOG_MAX_FRAME, &dump->from) ||
        !json_to_integer(json, json_item(list, 1), dump->from, PLAYLOG_MAX_FRAME, &to) ||
        !is_array_or_null(dump->ticks) || list->count > 3) {
        return json_fail(json, list, error,
                         "tickList must be [from, to, ticks], with 0 <= from <= to <= %d",
                         PLAYLOG_MAX_FRAME);
    }
    dump->end = to + 1;
    int64_t before = -1;
    JSON_FOR_EACH(tick, dump->ticks) {
        ls_result result = check_tick(dump, tick, &before, error);
        if (result != LS_OK) {
            return result;
        }
    }
    return LS_OK;
}

static ls_result read_start_points(playlog_dump *dump, ls_error *error) {
    const json_document *json = &dump->json;
    int64_t before = 0;
    JSON_FOR_EACH(point, dump->start_points) {
        int64_t frame = playlog_frame(dump, point);
        if (frame < 0 || !json_is(json_member(json, point, "timestamp"), JSON_NUMBER) ||
            !json_is(json_member(json, point, "data"), JSON_OBJECT)) {
            return json_fail(json, point, error,
                             "a start point needs numbers as its frame and timestamp, and an "
                             "object as its data");
        }
        if (frame < before) {
            return json_fail(json, point, error, "start points must ascend by frame");
        }
        before = frame;
    }
    const json_node *first = json_item(dump->start_points, 0);
    if (playlog_frame(dump, first) != 0) {
        return json_fail(json, dump->start_points, error,
                         "startPoints must be a list that begins with one at frame 0");
    }
    dump->start = json_member(json, first, "data");
    if (!json_is(json_member(json, dump->start, "seed"), JSON_NUMBER) ||
        json_to_number(json, json_member(json, dump->start, "fps")) <= 0) {
        return json_fail(json, dump->start, error,
                         "the first start point needs a number as its seed, and an fps above 0");
    }
    return LS_OK;
}

ls_result playlog_dump_read(playlog_dump *dump, ls_bytes file, ls_error *error) {
    *dump = (playlog_dump){0};
    const json_document *json = &dump->json;
    ls_result result = json_parse(&dump->json, file, error);
    if (result != LS_OK) {
        return result;
    }
    const json_node *list = json_member(json, json->root, "tickList");
    dump->start_points = json_member(json, json->root, "startPoints");
    if (list == NULL || dump->start_points == NULL) {
        return json_fail(json, json->root, error, "this is not a playlog dump: it has no %s",
                         list == NULL ? "tickList" : "startPoints");
    }
    result = read_tick_list(dump, list, error);
    return result == LS_OK ? read_start_points(dump, error) : result;
}
