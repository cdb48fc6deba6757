#include "playlog/dump.h"

#include "base/error.h"
#include "playlog/numbers.h"
#include "playlog/slots.h"

typedef struct exporter {
    playlog_printer *printer;
    const ls_chunk *annex;
    ls_buffer ids; /* of ls_bytes */
    number_table numbers;
    ls_reader storage, remarks;
} exporter;

static ls_result malformed(const exporter *export, ls_error *error) {
    return ls_replay_damaged(export->annex, "its annex does not match its events", error);
}

static ls_reader read_part(ls_reader *annex) {
    return ls_reader_over(ls_read_blob(annex, LS_MAX_CHUNK_SIZE));
}

static ls_result open_annex(exporter *export, ls_bytes payload, int64_t *from, ls_error *error) {
    ls_reader annex = ls_reader_over(payload);
    *from = (int64_t)ls_read_bounded(&annex, PLAYLOG_MAX_FRAME);
    ls_reader ids = read_part(&annex);
    for (int count = 0; ids.left > 0 && count < LS_MAX_PLAYERS; count++) {
        ls_bytes id = ls_read_blob(&ids, LS_MAX_CHUNK_SIZE);
        ls_write_bytes(&export->ids, &id, sizeof id);
    }
    ls_reader numbers = read_part(&annex);
    ls_write_bytes(&export->numbers.doubles, numbers.data, numbers.left);
    export->storage = read_part(&annex);
    export->remarks = read_part(&annex);
    if (export->ids.failed || export->numbers.doubles.failed) {
        return LS_FAIL_MEMORY(error);
    }
    return ls_reader_done(&annex) && ls_reader_done(&ids) ? LS_OK : malformed(export, error);
}

static void print_storage_before(exporter *export, int64_t turn) {
    while (export->storage.left > 0) {
        ls_reader ahead = export->storage;
        int64_t frame = (int64_t)ls_read_bounded(&ahead, PLAYLOG_MAX_FRAME);
        if (frame >= turn) {
            return;
        }
        playlog_print_storage(export->printer, frame, ls_read_blob(&ahead, LS_MAX_CHUNK_SIZE));
        export->storage = ahead;
    }
}

static ls_result print_event(void *context, int64_t turn, const ls_event *event, ls_error *error) {
    exporter *export = context;
    print_storage_before(export, turn);
    playlog_enter_tick(export->printer, turn);
    ls_bytes verbatim = ls_read_blob(&export->remarks, LS_MAX_CHUNK_SIZE);
    if (verbatim.size > 0) {
        json_raw(&export->printer->json, NULL, (const char *)verbatim.data, verbatim.size);
        return LS_OK;
    }
    ls_fix rounded[PLAYLOG_MOST_COORDINATES];
    double exact[PLAYLOG_MOST_COORDINATES];
    bool sound = event->player < (int32_t)(export->ids.size / sizeof(ls_bytes));
    for (size_t i = 0, count = playlog_coordinates(event, rounded); i < count; i++) {
        sound &=
            numbers_find(&export->numbers, rounded[i], ls_read_varint(&export->remarks), &exact[i]);
    }
    if (!sound || export->remarks.failed) {
        return malformed(export, error);
    }
    ls_bytes player = event->player == LS_NO_PLAYER
                          ? (ls_bytes){(const uint8_t *)"null", strlen("null")}
                          : ((const ls_bytes *)export->ids.data)[event->player];
    playlog_write_event(&export->printer->json, event, player, exact, (ls_bytes){0});
    return LS_OK;
}

static ls_result print_start_points(ls_replay_reader *replay, playlog_printer *printer,
                                    ls_error *error) {
    ls_buffer payload = {0};
    ls_result result = LS_OK;
    playlog_begin_start_points(printer);
    for (size_t i = 0; i < replay->chunk_count && result == LS_OK; i++) {
        if (replay->chunks[i].kind == LS_CHUNK_START_POINT) {
            result = ls_replay_read_chunk(replay, &replay->chunks[i], &payload, error);
            json_raw(&printer->json, NULL, (const char *)payload.data, payload.size);
        }
    }
    ls_buffer_free(&payload);
    return result;
}

static ls_result print_ticks(exporter *export, ls_replay_reader *replay, ls_bytes annex,
                             ls_error *error) {
    int64_t from;
    ls_result result = open_annex(export, annex, &from, error);
    if (result == LS_OK) {
        playlog_begin_ticks(export->printer, from, replay->last_turns);
        result = playlog_visit_events(replay, print_event, export, error);
    }
    if (result == LS_OK) {
        print_storage_before(export, replay->last_turns);
        if (!ls_reader_done(&export->storage) || !ls_reader_done(&export->remarks)) {
            result = malformed(export, error);
        }
    }
    return result;
}

ls_result playlog_export_foreign(ls_replay_reader *replay, playlog_printer *printer,
                                 ls_error *error) {
    exporter export = {.printer = printer};
    for (size_t i = 0; i < replay->chunk_count; i++) {
        if (replay->chunks[i].kind == LS_CHUNK_ANNEX) {
            export.annex = &replay->chunks[i];
        }
    }
    if (export.annex == NULL) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The replay is truncated, and has lost the part that an export needs.");
    }
    ls_buffer annex = {0};
    ls_result result = ls_replay_read_chunk(replay, export.annex, &annex, error);
    if (result == LS_OK) {
        result = print_ticks(&export, replay, ls_buffer_bytes(&annex), error);
    }
    ls_buffer_free(&annex);
    ls_buffer_free(&export.ids);
    ls_buffer_free(&export.numbers.doubles);
    return result == LS_OK ? print_start_points(replay, printer, error) : result;
}
