#include "replay/note.h"

#include "base/text.h"

void ls_note_write(ls_replay_writer *writer, const ls_note *note) {
    uint8_t storage[sizeof note->text + 32];
    ls_buffer payload = ls_buffer_over(storage, sizeof storage);
    ls_write_u8(&payload, (uint8_t)note->kind);
    ls_write_signed(&payload, note->player);
    ls_write_signed(&payload, note->value);
    ls_write_text(&payload, note->text);
    /* The turn of a desync is another peer's word, and must not make the file unreadable. */
    bool is_sound = note->turn >= 0 && note->turn <= LS_REPLAY_MAX_TURNS;
    ls_replay_write_chunk(writer, LS_CHUNK_NOTE, is_sound ? note->turn : 0,
                          ls_buffer_bytes(&payload));
}

bool ls_note_read(const ls_chunk *chunk, ls_bytes payload, ls_note *note) {
    ls_reader reader = ls_reader_over(payload);
    note->kind = (ls_note_kind)ls_read_u8(&reader);
    note->turn = chunk->turns;
    int64_t player = ls_read_signed(&reader);
    note->player = player >= 0 && player < LS_MAX_PLAYERS ? (int32_t)player : LS_NO_PLAYER;
    note->value = ls_read_signed(&reader);
    ls_read_text(&reader, note->text, sizeof note->text);
    return !reader.failed;
}

bool ls_note_of_ending(const ls_timeline *timeline, ls_note *note) {
    int64_t turns = ls_timeline_turns(timeline);
    *note = (ls_note){.turn = turns > 0 ? turns - 1 : 0, .player = LS_NO_PLAYER};
    ls_error failure;
    ls_result outcome = ls_timeline_outcome(timeline, &note->value, &failure);
    note->kind = outcome == LS_FINISHED ? LS_NOTE_ENDED : LS_NOTE_FAILED;
    ls_text_format(note->text, sizeof note->text, "%s", outcome < 0 ? failure.text : "");
    return outcome != LS_OK;
}
