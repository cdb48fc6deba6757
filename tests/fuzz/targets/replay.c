/* A replay, exported, listed, played and resumed. The checks of its chunks are mended first, so
 * that changes get past them. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"
#include "fuzz/targets/playlog.h"
#include "replay/reader.h"
#include "save/resume.h"
#include "sim/replay/ledger.h"
#include "words.h"

#include <stdlib.h>

enum {
    MOST_TURNS_PLAYED = 2000 /* a few bytes can rightly hold millions of empty turns */
};

static void mend_checks(ls_buffer *file) {
    for (size_t at = LS_REPLAY_PREAMBLE_SIZE; at + LS_CHUNK_HEADER_SIZE <= file->size;) {
        ls_chunk chunk;
        ls_buffer header = ls_buffer_over(file->data + at, LS_CHUNK_HEADER_SIZE);
        ls_chunk_read_header(header.data, &chunk);
        at += LS_CHUNK_HEADER_SIZE;
        size_t size = chunk.stored_size < file->size - at ? chunk.stored_size : file->size - at;
        chunk.hash = ls_chunk_hash((ls_bytes){file->data + at, size});
        ls_chunk_write_header(&header, &chunk);
        at += size;
    }
}

static void wander(ls_replay *replay, const ls_replay_def *def) {
    ls_replay_info status = ls_replay_status(replay);
    ls_event event;
    ls_replay_verify(replay, NULL);
    ls_replay_step(replay, -3, NULL);
    for (int64_t part = 2; part >= 0; part--) {
        ls_replay_seek(replay, status.last_turn * part / 3, NULL);
        ls_replay_update(replay, 100000, NULL);
        while (ls_replay_poll_aside(replay, &event)) {
            require(event.size <= LS_MAX_COMMAND_SIZE, "an event is within the limit");
        }
    }
    ls_save save;
    if (ls_save_read(def, LS_SAVE_AT_END, NULL, &save, NULL) == LS_OK) {
        ls_save_free(&save);
    }
}

static void list_events(ls_bytes bytes) {
    ls_replay_reader file;
    problem_list problems = {.is_silent = true};
    journal log = {0};
    if (ls_replay_reader_open(&file, NULL, bytes, NULL, NULL) == LS_OK &&
        journal_open(&log, file.setup, &file, &problems)) {
        char text[LS_TEXT_SIZE];
        entry next;
        for (int64_t turn = 0; journal_next(&log, INT64_MAX, &next); turn = next.turn) {
            require(next.turn >= turn, "events are listed in order of their turns");
            words_for_entry(&next, NULL, NULL, text, sizeof text);
            require_clean(text);
            require_clean(journal_name(&log, next.player));
        }
    }
    journal_close(&log);
    ls_replay_reader_close(&file);
}

bool fuzz_replay(ls_bytes input) {
    ls_buffer file = {0};
    ls_write_bytes(&file, input.data, input.size);
    mend_checks(&file);
    list_events(ls_buffer_bytes(&file));
    char *text;
    bool exported = export_bytes(&file, &text);
    free(text);
    const ls_replay_def def = {.game = &ledger_game, .data = file.data, .size = file.size};
    ls_replay *replay = ls_replay_open(&def, NULL);
    bool accepted = exported && replay != NULL;
    if (replay != NULL && ls_replay_status(replay).last_turn <= MOST_TURNS_PLAYED) {
        wander(replay, &def);
    }
    ls_replay_close(replay);
    ls_buffer_free(&file);
    return accepted;
}
