#include "protocol/wire/control.h"

#include "base/memory.h"

enum {
    STATUS_WORDS = sizeof(ls_peer_status) / sizeof(uint64_t)
};

void ls_schema_question_write(ls_buffer *to, const ls_schema_question *question) {
    ls_write_varint(to, question->first);
    ls_write_varint(to, question->count);
}

void ls_schema_question_read(ls_reader *reader, ls_schema_question *question) {
    question->first = ls_read_bounded(reader, UINT32_MAX);
    question->count = ls_read_bounded(reader, UINT32_MAX);
}

void ls_introduction_write(ls_buffer *to, const ls_introduction *introduction) {
    ls_write_text(to, introduction->game);
    ls_write_u32(to, introduction->version);
    ls_write_u64(to, introduction->schema_hash);
    ls_write_u64(to, introduction->content_hash);
    ls_write_u64(to, introduction->match_id);
    ls_write_u8(to, introduction->spectates);
    if (introduction->question.count == 0) {
        ls_write_last_text(to, introduction->build);
    } else {
        ls_write_text(to, introduction->build);
        ls_schema_question_write(to, &introduction->question);
    }
}

void ls_introduction_read(ls_reader *reader, ls_introduction *introduction) {
    ls_read_text(reader, introduction->game, sizeof introduction->game);
    introduction->version = ls_read_u32(reader);
    introduction->schema_hash = ls_read_u64(reader);
    introduction->content_hash = ls_read_u64(reader);
    introduction->match_id = ls_read_u64(reader);
    introduction->spectates = ls_read_u8(reader) != 0;
    ls_read_last_text(reader, introduction->build, sizeof introduction->build);
    introduction->question = (ls_schema_question){0};
    if (reader->left > 0) {
        ls_schema_question_read(reader, &introduction->question);
    }
}

void ls_peer_status_write(ls_buffer *to, const ls_peer_status *status) {
    uint64_t words[STATUS_WORDS];
    memcpy(words, status, sizeof words);
    ls_message_begin(to, LS_MESSAGE_STATUS);
    for (size_t i = 0; i < STATUS_WORDS; i++) {
        ls_write_varint(to, words[i]);
    }
}

void ls_peer_status_read(ls_reader *reader, ls_peer_status *status) {
    uint64_t words[STATUS_WORDS];
    for (size_t i = 0; i < STATUS_WORDS; i++) {
        words[i] = ls_read_varint(reader);
    }
    memcpy(status, words, sizeof words);
    if (status->leaving > LS_LEAVE_KICKED || status->loaded > 100 ||
        status->disputed > LS_LARGEST_TURN || status->promised > LS_LARGEST_NUMBER ||
        status->request.speed > LS_FASTEST_SPEED ||
        memchr(status->request.bot_name, 0, LS_NAME_SIZE) == NULL) {
        ls_reader_fail(reader);
    }
}

void ls_seat_address_write(ls_buffer *to, const ls_seat_address *entry) {
    ls_write_u8(to, (uint8_t)entry->seat);
    ls_write_blob(to, entry->address.bytes, entry->address.size);
}

void ls_seat_address_read(ls_reader *reader, ls_seat_address *entry) {
    ls_address *address = &entry->address;
    entry->seat = (int32_t)ls_read_bounded(reader, LS_MAX_SEATS - 1);
    *address = (ls_address){.size = (uint8_t)ls_read_bounded(reader, sizeof address->bytes)};
    ls_read_bytes(reader, address->bytes, address->size);
}

void ls_desync_report_write(ls_buffer *to, const ls_desync_report *report) {
    const ls_difference *difference = &report->difference;
    ls_message_begin(to, LS_MESSAGE_DESYNC_REPORT);
    ls_write_varint(to, (uint64_t)report->turn);
    ls_write_varint(to, report->winners);
    ls_write_u8(to, report->events_differ);
    ls_write_u8(to, report->repeated);
    ls_write_u8(to, report->repaired);
    ls_write_varint(to, (uint64_t)report->took);
    ls_write_varint(to, (uint64_t)report->bytes);
    ls_write_varint(to, difference->total);
    ls_write_varint(to, difference->count);
    for (uint32_t i = 0; i < difference->count; i++) {
        ls_write_text(to, difference->fields[i].place);
        ls_write_text(to, difference->fields[i].ours);
        ls_write_text(to, difference->fields[i].theirs);
    }
}

void ls_desync_report_read(ls_reader *reader, ls_desync_report *report) {
    ls_difference *difference = &report->difference;
    *report = (ls_desync_report){.turn = ls_read_turn(reader)};
    report->winners = ls_read_varint(reader);
    report->events_differ = ls_read_u8(reader) != 0;
    report->repeated = ls_read_u8(reader) != 0;
    report->repaired = ls_read_u8(reader) != 0;
    report->took = ls_read_turn(reader);
    report->bytes = (int64_t)ls_read_bounded(reader, UINT32_MAX);
    difference->total = ls_read_varint(reader);
    difference->count = (uint32_t)ls_read_bounded(reader, LS_COUNT(difference->fields));
    for (uint32_t i = 0; i < difference->count; i++) {
        ls_field_difference *field = &difference->fields[i];
        ls_read_text(reader, field->place, sizeof field->place);
        ls_read_text(reader, field->ours, sizeof field->ours);
        ls_read_text(reader, field->theirs, sizeof field->theirs);
    }
}

void ls_failure_write(ls_buffer *to, const ls_error *failure) {
    ls_message_begin(to, LS_MESSAGE_FAILURE);
    ls_write_u8(to, (uint8_t)-failure->code);
    ls_write_text(to, failure->text);
}

void ls_failure_read(ls_reader *reader, ls_error *failure) {
    failure->code = (ls_result)-ls_read_u8(reader);
    ls_read_text(reader, failure->text, sizeof failure->text);
    if (failure->code == LS_OK) {
        ls_reader_fail(reader);
    }
}

void ls_chat_line_write(ls_buffer *to, const ls_chat_line *line) {
    ls_message_begin(to, LS_MESSAGE_CHAT);
    ls_write_u8(to, line->team_only);
    ls_write_text(to, line->text);
}

void ls_chat_line_read(ls_reader *reader, ls_chat_line *line) {
    line->team_only = ls_read_u8(reader) != 0;
    ls_read_text(reader, line->text, sizeof line->text);
}
