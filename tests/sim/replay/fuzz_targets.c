#include "fuzz_targets.h"

#include "ledger.h"
#include "playlog/playlog.h"
#include "replay/save.h"

#include <stdlib.h>

enum {
    MOST_TURNS_PLAYED = 2000 /* a few bytes can rightly hold millions of empty turns */
};

static void require(bool promise) {
    if (!promise) {
        abort();
    }
}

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

static bool export_bytes(const ls_buffer *file, char **text) {
    size_t size;
    FILE *to = open_memstream(text, &size);
    ls_replay_reader reader;
    bool exported =
        ls_replay_reader_open(&reader, NULL, ls_buffer_bytes(file), NULL, NULL) == LS_OK &&
        playlog_export(&reader, to, NULL) == LS_OK;
    ls_replay_reader_close(&reader);
    fclose(to);
    return exported;
}

static void wander(ls_replay *replay, const ls_replay_def *def) {
    ls_replay_info status = ls_replay_status(replay);
    ls_event event;
    ls_replay_verify(replay, NULL);
    ls_replay_step(replay, -3, NULL);
    for (int64_t part = 2; part >= 0; part--) {
        ls_replay_seek(replay, status.last_turns * part / 3, NULL);
        ls_replay_update(replay, 100000, NULL);
        while (ls_replay_poll_aside(replay, &event)) {
            require(event.size <= LS_MAX_COMMAND_SIZE);
        }
    }
    ls_save save;
    if (ls_save_read(def, LS_SAVE_AT_END, NULL, &save, NULL) == LS_OK) {
        ls_save_free(&save);
    }
}

bool fuzz_replay(ls_bytes input) {
    ls_buffer file = {0};
    ls_write_bytes(&file, input.data, input.size);
    mend_checks(&file);
    char *text;
    bool exported = export_bytes(&file, &text);
    free(text);
    const ls_replay_def def = {.game = &ledger_game, .data = file.data, .size = file.size};
    ls_replay *replay = ls_replay_open(&def, NULL);
    bool accepted = exported && replay != NULL;
    if (replay != NULL && ls_replay_status(replay).last_turns <= MOST_TURNS_PLAYED) {
        wander(replay, &def);
    }
    ls_replay_close(replay);
    ls_buffer_free(&file);
    return accepted;
}

static bool replay_is_imported(const ls_buffer *file) {
    ls_replay_reader reader;
    require(ls_replay_reader_open(&reader, NULL, ls_buffer_bytes(file), NULL, NULL) == LS_OK);
    bool imported = reader.head.imported;
    ls_replay_reader_close(&reader);
    return imported;
}

/* What an export of a dump from Akashic holds, a second round trip keeps. */
static void require_stable(const ls_buffer *replay) {
    char *text, *again;
    ls_buffer second = {0};
    bool exported = export_bytes(replay, &text);
    if (replay_is_imported(replay)) {
        require(exported);
        require(playlog_import((ls_bytes){(uint8_t *)text, strlen(text)}, &second, NULL, NULL) ==
                LS_OK);
        require(export_bytes(&second, &again) && strcmp(text, again) == 0);
        free(again);
    }
    free(text);
    ls_buffer_free(&second);
}

bool fuzz_playlog(ls_bytes input) {
    ls_buffer replay = {0};
    ls_error error;
    bool accepted = playlog_import(input, &replay, NULL, &error) == LS_OK;
    if (accepted) {
        require_stable(&replay);
    } else {
        require(strstr(error.text, "line ") != NULL);
    }
    ls_buffer_free(&replay);
    return accepted;
}
