#include "playlog/dump.h"

#include "base/error.h"
#include "playlog/native.h"
#include "playlog/slots.h"
#include "timeline/event_codec.h"

#include <lockstep/akashic.h>

typedef struct exporter {
    ls_replay_reader *replay;
    playlog_printer *printer;
    ls_buffer data, body, appendix, payload, base64;
} exporter;

static void write_base64(exporter *export, json_writer *json, const char *key, ls_bytes bytes) {
    size_t room = sodium_base64_encoded_len(bytes.size, NATIVE_BASE64);
    if (bytes.size == 0) {
        json_text(json, key, "");
    } else if (ls_buffer_reserve(&export->base64, room)) {
        char *text = (char *)export->base64.data;
        sodium_bin2base64(text, room, bytes.data, bytes.size, NATIVE_BASE64);
        json_text_sized(json, key, text, room - 1);
    }
}

static bool fits_its_slots(const ls_event *event) {
    ls_fix unused[PLAYLOG_MOST_COORDINATES];
    bool has_optionals =
        (event->flags & (LS_EVENT_FLAG_HAS_ENTITY | LS_EVENT_FLAG_HAS_BUTTON)) != 0;
    if (event->extra_size > 0 || (has_optionals && playlog_coordinates(event, unused) == 0)) {
        return false;
    }
    switch (event->kind) {
    case LS_EVENT_JOIN:
    case LS_EVENT_PLAYER_INFO:
        return ls_text_is_clean(event->data, event->size);
    case LS_EVENT_MESSAGE:
    case LS_EVENT_OPERATION:
        return true;
    default:
        return event->size == 0 && event->time_ms >= -PLAYLOG_MAX_INTEGER &&
               event->time_ms <= PLAYLOG_MAX_INTEGER;
    }
}

static ls_result print_event(void *context, int64_t turn, const ls_event *event, ls_error *error) {
    exporter *export = context;
    export->data.size = export->body.size = export->appendix.size = 0;
    if (!fits_its_slots(event)) {
        ls_event_write_body(&export->body, event);
        write_base64(export, &(json_writer){.buffer = &export->appendix, .like_javascript = true},
                     NULL, ls_buffer_bytes(&export->body));
    }
    ls_event shown = *event;
    shown.extra_size = 0;
    if (event->kind == LS_EVENT_MESSAGE || event->kind == LS_EVENT_OPERATION) {
        json_writer data = {.buffer = &export->data, .like_javascript = true};
        if (event->kind == LS_EVENT_OPERATION) {
            json_begin_array(&data, NULL);
        }
        write_base64(export, &data, NULL, (ls_bytes){event->data, event->size});
        if (event->kind == LS_EVENT_OPERATION) {
            json_end_array(&data);
        }
        shown.data = export->data.data;
        shown.size = export->data.size;
    }
    char player[16] = "null";
    if (event->player != LS_NO_PLAYER) {
        ls_text_format(player, sizeof player, "\"%d\"", (int)event->player);
    }
    playlog_enter_tick(export->printer, turn);
    playlog_write_event(&export->printer->json, &shown,
                        (ls_bytes){(const uint8_t *)player, strlen(player)}, NULL,
                        ls_buffer_bytes(&export->appendix));
    bool failed = export->data.failed || export->body.failed || export->appendix.failed;
    return failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

/* Akashic throws away a snapshot at frame 0. */
static bool becomes_start_point(const ls_chunk *chunk) {
    return (chunk->kind == LS_CHUNK_SNAPSHOT || chunk->kind == LS_CHUNK_JUMP) && chunk->turns > 0;
}

static ls_result print_chunk(exporter *export, const ls_chunk *chunk, ls_error *error) {
    json_writer *json = &export->printer->json;
    ls_result result = LS_OK;
    json_begin_array(json, NULL);
    json_integer(json, NULL, chunk->kind);
    json_integer(json, NULL, chunk->turns);
    json_integer(json, NULL, chunk->count);
    if (becomes_start_point(chunk)) {
        json_null(json, NULL);
    } else if (chunk->kind == LS_CHUNK_TURNS) {
        ls_run run;
        result = ls_replay_read_run(export->replay, chunk, &export->payload, &run, error);
        write_base64(export, json, NULL, run.checks);
    } else {
        result = ls_replay_read_chunk(export->replay, chunk, &export->payload, error);
        write_base64(export, json, NULL, ls_buffer_bytes(&export->payload));
    }
    json_end_array(json);
    return result;
}

static int64_t shown_seed(const exporter *export) {
    return (int64_t)(export->replay->setup->seed % (uint64_t)PLAYLOG_MAX_INTEGER);
}

/* Akashic refuses a higher rate. The true one is in the head. */
static int32_t shown_fps(const exporter *export) {
    enum {
        MOST_FPS = 60
    };
    int32_t rate = export->replay->setup->turn_rate;
    return rate < MOST_FPS ? rate : MOST_FPS;
}

/* Leaves the start point and its data open. */
static void begin_start_point(exporter *export, int64_t turns) {
    json_writer *json = &export->printer->json;
    json_begin_object(json, NULL);
    json_integer(json, "frame", turns);
    json_number(json, "timestamp", (double)turns * 1000 / shown_fps(export));
    json_begin_object(json, "data");
}

static void end_objects(json_writer *json, int count) {
    while (count-- > 0) {
        json_end_object(json);
    }
}

static ls_result print_first_start_point(exporter *export, ls_error *error) {
    json_writer *json = &export->printer->json;
    begin_start_point(export, 0);
    json_integer(json, "seed", shown_seed(export));
    json_integer(json, "fps", shown_fps(export));
    json_integer(json, "startedAt", 0);
    json_begin_object(json, "globalArgs");
    json_begin_object(json, NATIVE_KEY);
    json_integer(json, "version", LS_REPLAY_VERSION);
    json_begin_array(json, "chunks");
    ls_result result = LS_OK;
    for (size_t i = 0; i < export->replay->chunk_count && result == LS_OK; i++) {
        result = print_chunk(export, &export->replay->chunks[i], error);
    }
    json_end_array(json);
    end_objects(json, 4);
    return result;
}

/* The world has a generator of its own, so Akashic's has never been drawn from. */
static void print_generator(json_writer *json, int64_t seed) {
    static const char *const names[] = {"_state0U", "_state0L", "_state1U", "_state1L"};
    ls_xorshift generator;
    ls_xorshift_seed(&generator, (uint64_t)seed);
    json_begin_object(json, "randGenSer");
    json_integer(json, "_seed", seed);
    json_begin_object(json, "_xorshift");
    for (size_t i = 0; i < 4; i++) {
        json_integer(json, names[i],
                     (int32_t)(uint32_t)(generator.state[i / 2] >> (i % 2 == 0 ? 32 : 0)));
    }
    end_objects(json, 2);
}

static ls_result print_snapshot(exporter *export, const ls_chunk *chunk, ls_error *error) {
    json_writer *json = &export->printer->json;
    ls_result result = ls_replay_read_chunk(export->replay, chunk, &export->payload, error);
    begin_start_point(export, chunk->turns);
    print_generator(json, shown_seed(export));
    json_integer(json, "nextEntityId", 0);
    write_base64(export, json, "gameSnapshot", ls_buffer_bytes(&export->payload));
    end_objects(json, 2);
    return result;
}

ls_result playlog_export_native(ls_replay_reader *replay, playlog_printer *printer,
                                ls_error *error) {
    exporter export = {.replay = replay, .printer = printer};
    playlog_begin_ticks(printer, replay->first_turns, replay->last_turns);
    ls_result result = playlog_visit_events(replay, print_event, &export, error);
    playlog_begin_start_points(printer);
    if (result == LS_OK) {
        result = print_first_start_point(&export, error);
    }
    for (size_t i = 0; i < replay->chunk_count && result == LS_OK; i++) {
        if (becomes_start_point(&replay->chunks[i])) {
            result = print_snapshot(&export, &replay->chunks[i], error);
        }
    }
    if (result == LS_OK && export.base64.failed) {
        result = LS_FAIL_MEMORY(error);
    }
    ls_buffer_free(&export.base64);
    ls_buffer_free(&export.data);
    ls_buffer_free(&export.body);
    ls_buffer_free(&export.appendix);
    ls_buffer_free(&export.payload);
    return result;
}
