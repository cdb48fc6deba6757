#include "playlog/dump.h"

#include "base/error.h"
#include "playlog/native.h"
#include "playlog/slots.h"
#include "timeline/event_codec.h"

#include <lockstep/akashic.h>

typedef struct exporter {
    ls_replay_reader *replay;
    playlog_printer *printer;
    ls_buffer data, body, appendix, payload;
} exporter;

static void spell_base64(ls_buffer *to, ls_bytes bytes) {
    size_t room = sodium_base64_encoded_len(bytes.size, NATIVE_BASE64);
    spell(to, "\"");
    if (bytes.size > 0 && ls_buffer_reserve(to, room)) {
        sodium_bin2base64((char *)to->data + to->size, room, bytes.data, bytes.size, NATIVE_BASE64);
        to->size += room - 1;
    }
    spell(to, "\"");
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
        spell_base64(&export->appendix, ls_buffer_bytes(&export->body));
    }
    ls_event shown = *event;
    shown.extra_size = 0;
    if (event->kind == LS_EVENT_MESSAGE || event->kind == LS_EVENT_OPERATION) {
        spell(&export->data, event->kind == LS_EVENT_OPERATION ? "[" : "");
        spell_base64(&export->data, (ls_bytes){event->data, event->size});
        spell(&export->data, event->kind == LS_EVENT_OPERATION ? "]" : "");
        shown.data = export->data.data;
        shown.size = export->data.size;
    }
    char player[16] = "null";
    if (event->player != LS_NO_PLAYER) {
        ls_text_format(player, sizeof player, "\"%d\"", (int)event->player);
    }
    playlog_begin_event(export->printer, turn);
    playlog_spell_event(&export->printer->text, &shown,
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
    ls_buffer *text = &export->printer->text;
    ls_result result = LS_OK;
    spell(text, chunk == export->replay->chunks ? "[" : ",[");
    spell_integer(text, chunk->kind);
    spell(text, ",");
    spell_integer(text, chunk->turns);
    spell(text, ",");
    spell_integer(text, chunk->count);
    spell(text, ",");
    if (becomes_start_point(chunk)) {
        spell(text, "null");
    } else if (chunk->kind == LS_CHUNK_TURNS) {
        ls_run run;
        result = ls_replay_read_run(export->replay, chunk, &export->payload, &run, error);
        spell_base64(text, run.checks);
    } else {
        result = ls_replay_read_chunk(export->replay, chunk, &export->payload, error);
        spell_base64(text, ls_buffer_bytes(&export->payload));
    }
    spell(text, "]");
    playlog_drain(export->printer);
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

static ls_result print_first_start_point(exporter *export, ls_error *error) {
    ls_buffer *text = &export->printer->text;
    spell(text, "{\"frame\":0,\"timestamp\":0,\"data\":{\"seed\":");
    spell_integer(text, shown_seed(export));
    spell(text, ",\"fps\":");
    spell_integer(text, shown_fps(export));
    spell(text, ",\"startedAt\":0,\"globalArgs\":{\"" NATIVE_KEY "\":{\"version\":");
    spell_integer(text, LS_REPLAY_VERSION);
    spell(text, ",\"chunks\":[");
    ls_result result = LS_OK;
    for (size_t i = 0; i < export->replay->chunk_count && result == LS_OK; i++) {
        result = print_chunk(export, &export->replay->chunks[i], error);
    }
    spell(text, "]}}}}");
    return result;
}

/* The world has a generator of its own, so Akashic's has never been drawn from. */
static void spell_generator(ls_buffer *text, int64_t seed) {
    static const char *const names[] = {
        "{\"_state0U\":", ",\"_state0L\":", ",\"_state1U\":", ",\"_state1L\":"};
    ls_xorshift generator;
    ls_xorshift_seed(&generator, (uint64_t)seed);
    spell(text, "{\"_seed\":");
    spell_integer(text, seed);
    spell(text, ",\"_xorshift\":");
    for (size_t i = 0; i < 4; i++) {
        spell(text, names[i]);
        spell_integer(text, (int32_t)(uint32_t)(generator.state[i / 2] >> (i % 2 == 0 ? 32 : 0)));
    }
    spell(text, "}}");
}

static ls_result print_snapshot(exporter *export, const ls_chunk *chunk, ls_error *error) {
    ls_buffer *text = &export->printer->text;
    ls_result result = ls_replay_read_chunk(export->replay, chunk, &export->payload, error);
    spell(text, ",{\"frame\":");
    spell_integer(text, chunk->turns);
    spell(text, ",\"timestamp\":");
    spell_number(text, (double)chunk->turns * 1000 / shown_fps(export));
    spell(text, ",\"data\":{\"randGenSer\":");
    spell_generator(text, shown_seed(export));
    spell(text, ",\"nextEntityId\":0,\"gameSnapshot\":");
    spell_base64(text, ls_buffer_bytes(&export->payload));
    spell(text, "}}");
    playlog_drain(export->printer);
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
    ls_buffer_free(&export.data);
    ls_buffer_free(&export.body);
    ls_buffer_free(&export.appendix);
    ls_buffer_free(&export.payload);
    return result;
}
