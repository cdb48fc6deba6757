#include "playlog/playlog.h"

#include "base/error.h"
#include "playlog/dump.h"
#include "timeline/event_codec.h"

enum {
    COMPRESSION_LEVEL =
        9 /* beats gzip -9 on the text; 19 saves a tenth more in four times as long */
};

ls_result playlog_import(ls_bytes dump, ls_buffer *to, int64_t *missing_frames, ls_error *error) {
    playlog_dump parsed;
    ls_replay_writer writer;
    ls_replay_writer_start(&writer, to, NULL, COMPRESSION_LEVEL);
    ls_result result = playlog_dump_read(&parsed, dump, error);
    if (result == LS_OK) {
        result = playlog_is_native(&parsed) ? playlog_import_native(&parsed, &writer, error)
                                            : playlog_import_foreign(&parsed, &writer, error);
    }
    if (result == LS_OK) {
        result = ls_replay_writer_check(&writer, error);
    }
    if (result == LS_OK && missing_frames != NULL) {
        *missing_frames = playlog_is_native(&parsed) ? 0 : parsed.from;
    }
    ls_replay_writer_free(&writer);
    json_free(&parsed.json);
    return result;
}

ls_result playlog_export(ls_replay_reader *replay, FILE *to, ls_error *error) {
    if (replay->last_turns - 1 > PLAYLOG_MAX_FRAME) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "The replay goes past a playlog's last frame, %d.",
                       PLAYLOG_MAX_FRAME);
    }
    playlog_printer printer = {.json = {.file = to, .like_javascript = true}};
    ls_result result = replay->head.imported ? playlog_export_foreign(replay, &printer, error)
                                             : playlog_export_native(replay, &printer, error);
    if (result == LS_OK) {
        playlog_finish(&printer);
    }
    return result;
}

static ls_result visit_run(const ls_chunk *chunk, ls_run *run, playlog_event_visitor *visit,
                           void *context, ls_error *error) {
    for (; run->listed < run->end; ls_run_next(run)) {
        for (ls_reader events = ls_reader_over(run->events); events.left > 0;) {
            ls_event event;
            ls_result result = ls_event_read(&events, &event)
                                   ? visit(context, run->listed, &event, error)
                                   : ls_replay_damaged(chunk, "its events are malformed", error);
            if (result != LS_OK) {
                return result;
            }
        }
    }
    return LS_OK;
}

ls_result playlog_visit_events(ls_replay_reader *replay, playlog_event_visitor *visit,
                               void *context, ls_error *error) {
    ls_buffer payload = {0};
    ls_result result = LS_OK;
    for (size_t i = 0; i < replay->chunk_count && result == LS_OK; i++) {
        const ls_chunk *chunk = &replay->chunks[i];
        if (chunk->kind == LS_CHUNK_TURNS) {
            ls_run run;
            result = ls_replay_read_run(replay, chunk, &payload, &run, error);
            result = result == LS_OK ? visit_run(chunk, &run, visit, context, error) : result;
        }
    }
    ls_buffer_free(&payload);
    return result;
}
