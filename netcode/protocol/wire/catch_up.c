#include "protocol/wire/catch_up.h"

void ls_catch_up_request_write(ls_buffer *to, const ls_catch_up_request *request) {
    ls_catch_up_begin_reply(to, LS_MESSAGE_CATCH_UP, request->id);
    ls_write_varint(to, (uint64_t)request->turn);
    ls_write_u8(to, request->needs_world);
}

void ls_catch_up_request_read(ls_reader *reader, ls_catch_up_request *request) {
    request->id = ls_read_varint(reader);
    request->turn = ls_read_turn(reader);
    request->needs_world = ls_read_u8(reader) != 0;
}

void ls_upload_header_write(ls_buffer *to, const ls_upload_header *header) {
    ls_message_begin(to, header->kind);
    ls_write_varint(to, header->id);
    ls_write_varint(to, header->epoch);
}

ls_upload_header ls_upload_header_read(ls_reader *reader) {
    ls_upload_header header;
    header.kind = (ls_message)ls_read_u8(reader);
    header.id = ls_read_varint(reader);
    header.epoch = ls_read_varint(reader);
    return header;
}

void ls_agreed_turn_write(ls_buffer *to, const ls_agreed_turn *agreed) {
    ls_write_varint(to, (uint64_t)agreed->turn);
    ls_write_u64(to, agreed->checksum);
    ls_write_bytes(to, agreed->events.data, agreed->events.size);
}

void ls_agreed_turn_read(ls_reader *reader, ls_agreed_turn *agreed) {
    agreed->turn = ls_read_turn(reader);
    agreed->checksum = ls_read_u64(reader);
    agreed->events = ls_read_rest(reader);
}
