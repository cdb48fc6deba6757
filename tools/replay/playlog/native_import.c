#include "playlog/dump.h"

#include "base/error.h"
#include "playlog/native.h"
#include "playlog/slots.h"
#include "timeline/event_codec.h"

#include <stdlib.h>

typedef struct importer {
    const playlog_dump *dump;
    const json_document *json;
    ls_replay_writer *writer;
    const json_node *tick, *start_point; /* the next of each */
    playlog_event read;
    ls_buffer text, bytes, events;
} importer;

static const json_node *native_part(const playlog_dump *dump) {
    const json_node *arguments = json_member(&dump->json, dump->start, "globalArgs");
    return json_member(&dump->json, arguments, NATIVE_KEY);
}

bool playlog_is_native(const playlog_dump *dump) {
    return json_member(&dump->json, native_part(dump), "chunks") != NULL;
}

/* NULL if it is not a string. */
static const char *text_of(importer *import, const json_node *node) {
    if (!json_is(node, JSON_STRING)) {
        return NULL;
    }
    ls_buffer_clear(&import->text);
    json_to_text(import->json, node, &import->text);
    ls_write_u8(&import->text, 0);
    return import->text.failed ? NULL : (const char *)import->text.data;
}

/* Into `bytes`. */
static bool read_base64(importer *import, const json_node *node) {
    const char *text = text_of(import, node);
    ls_buffer *to = &import->bytes;
    ls_buffer_clear(to);
    return text != NULL && ls_buffer_reserve(to, import->text.size) &&
           sodium_base642bin(to->data, to->capacity, text, import->text.size - 1, NULL, &to->size,
                             NULL, NATIVE_BASE64) == 0;
}

static bool read_player(importer *import, const json_node *id, int32_t *player) {
    const char *text = text_of(import, id);
    if (text == NULL) {
        *player = LS_NO_PLAYER;
        return json_is(id, JSON_NULL);
    }
    size_t digits = strspn(text, "0123456789");
    *player = digits <= 5 ? (int32_t)strtol(text, NULL, 10) : 0;
    return digits >= 1 && digits <= 5 && digits + 1 == import->text.size;
}

static bool restore_event(importer *import, const json_node *node, ls_event *event) {
    const json_node *appendix = playlog_appendix(node, event->kind);
    bool sound = import->read.is_exact;
    if (appendix != NULL) {
        sound = read_base64(import, appendix);
        ls_reader body = ls_reader_over(ls_buffer_bytes(&import->bytes));
        sound = sound && ls_event_read_body(&body, event);
    } else if (event->kind == LS_EVENT_MESSAGE || event->kind == LS_EVENT_OPERATION) {
        bool is_message = event->kind == LS_EVENT_MESSAGE;
        sound &=
            read_base64(import, is_message ? json_item(node, 3) : json_item(json_item(node, 4), 0));
        event->data = import->bytes.data;
        event->size = import->bytes.size;
    }
    return sound && read_player(import, json_item(node, PLAYLOG_PLAYER_SLOT), &event->player) &&
           ls_event_check(event, NULL) == LS_OK;
}

static ls_result add_tick(importer *import, int64_t frame, ls_error *error) {
    const json_node *events = json_item(import->tick, 1);
    import->events.size = 0;
    JSON_FOR_EACH(node, events) {
        ls_result result = playlog_read_event(&import->read, import->json, node, error);
        if (result != LS_OK) {
            return result;
        }
        if (frame < import->writer->run.first) {
            return json_fail(import->json, node, error,
                             "this event is in a turn that the exported match did not record");
        }
        if (!restore_event(import, node, &import->read.event)) {
            return json_fail(import->json, node, error,
                             "this event is not in the form that a match is exported in");
        }
        ls_event_write(&import->events, &import->read.event);
    }
    ls_run_add_events(&import->writer->run, frame, ls_buffer_bytes(&import->events));
    return import->events.failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

static ls_result add_ticks_before(importer *import, int64_t end, ls_error *error) {
    ls_result result = LS_OK;
    while (result == LS_OK && import->tick != NULL &&
           import->tick < json_after(import->dump->ticks) &&
           playlog_frame(import->dump, import->tick) < end) {
        result = add_tick(import, playlog_frame(import->dump, import->tick), error);
        import->tick = json_after(import->tick);
    }
    return result;
}

static const json_node *take_snapshot(importer *import, int64_t turns) {
    const json_node *point = import->start_point;
    if (point >= json_after(import->dump->start_points) ||
        playlog_frame(import->dump, point) != turns) {
        return NULL;
    }
    import->start_point = json_after(point);
    return json_member(import->json, json_member(import->json, point, "data"), "gameSnapshot");
}

static ls_result write_chunk(importer *import, const json_node *entry, ls_error *error) {
    const json_document *json = import->json;
    const json_node *payload = json_item(entry, 3);
    int64_t kind, turns, count;
    if (!json_to_integer(json, json_item(entry, 0), 0, UINT8_MAX, &kind) ||
        !json_to_integer(json, json_item(entry, 1), 0, PLAYLOG_MAX_FRAME + 1, &turns) ||
        !json_to_integer(json, json_item(entry, 2), 0, PLAYLOG_MAX_FRAME + 1, &count) ||
        !read_base64(import,
                     json_is(payload, JSON_NULL) ? take_snapshot(import, turns) : payload)) {
        return json_fail(json, entry, error,
                         "this chunk of an exported match is malformed, or lacks its start point");
    }
    ls_bytes bytes = ls_buffer_bytes(&import->bytes);
    if (kind != LS_CHUNK_TURNS) {
        ls_replay_write_chunk(import->writer, (ls_chunk_kind)kind, turns, bytes);
        return LS_OK;
    }
    ls_run_restart(&import->writer->run, turns);
    ls_write_bytes(&import->writer->run.checks, bytes.data, bytes.size);
    ls_result result = add_ticks_before(import, turns + count, error);
    ls_replay_write_run(import->writer, turns + count);
    return result;
}

/* The chunks were written as the dump listed them, so check that they make a valid replay. */
static ls_result check_replay(const importer *import, const json_node *chunks, ls_error *error) {
    ls_replay_reader replay;
    ls_result result = ls_replay_writer_check(import->writer, error);
    if (result != LS_OK) {
        return result;
    }
    result = ls_replay_reader_open(&replay, NULL, ls_buffer_bytes(import->writer->to), NULL, NULL);
    if (result == LS_OK) {
        result = ls_replay_read_all(&replay, NULL);
    }
    bool same_range =
        import->dump->from == import->dump->end
            ? replay.first_turns == replay.last_turns
            : replay.first_turns == import->dump->from && replay.last_turns == import->dump->end;
    bool sound = result == LS_OK && same_range && !replay.head.imported;
    ls_replay_reader_close(&replay);
    return sound ? LS_OK
                 : json_fail(import->json, chunks, error,
                             "the chunks of this exported match do not fit its ticks");
}

static ls_result write_chunks(importer *import, ls_error *error) {
    const json_node *native = native_part(import->dump);
    const json_node *chunks = json_member(import->json, native, "chunks");
    int64_t version;
    if (!json_to_integer(import->json, json_member(import->json, native, "version"), 1,
                         LS_REPLAY_VERSION, &version)) {
        return json_fail(import->json, native, error,
                         "the match was exported from a replay format other than 1 to %d",
                         LS_REPLAY_VERSION);
    }
    JSON_FOR_EACH(entry, chunks) {
        ls_result result = write_chunk(import, entry, error);
        if (result != LS_OK) {
            return result;
        }
    }
    ls_run_restart(&import->writer->run, INT64_MAX);
    ls_result result = add_ticks_before(import, INT64_MAX, error);
    return result == LS_OK ? check_replay(import, chunks, error) : result;
}

ls_result playlog_import_native(const playlog_dump *dump, ls_replay_writer *writer,
                                ls_error *error) {
    importer import = {
        .dump = dump,
        .json = &dump->json,
        .writer = writer,
        .tick = json_item(dump->ticks, 0),
        .start_point = json_after(dump->start_points + 1),
    };
    ls_result result = write_chunks(&import, error);
    playlog_event_free(&import.read);
    ls_buffer_free(&import.text);
    ls_buffer_free(&import.bytes);
    ls_buffer_free(&import.events);
    return result;
}
