#include "protocol/wire/content.h"

#include "protocol/wire/catch_up.h"

static size_t read_offset(ls_reader *reader) {
    return (size_t)ls_read_bounded(reader, (uint64_t)LS_MAX_CONTENT_SIZE);
}

void ls_inventory_write(ls_buffer *to, const ls_inventory *inventory) {
    ls_message_begin(to, LS_MESSAGE_INVENTORY);
    ls_write_u64(to, inventory->manifest);
    ls_write_varint(to, inventory->items);
    ls_write_varint(to, inventory->percent);
}

void ls_inventory_read(ls_reader *reader, ls_inventory *inventory) {
    inventory->manifest = ls_read_u64(reader);
    inventory->items = ls_read_varint(reader);
    inventory->percent = ls_read_bounded(reader, 100);
}

void ls_content_request_write(ls_buffer *to, const ls_content_request *request) {
    ls_message_begin(to, LS_MESSAGE_CONTENT_WANTED);
    ls_write_u64(to, request->manifest);
    ls_write_varint(to, request->items);
    ls_write_varint(to, request->offset);
}

void ls_content_request_read(ls_reader *reader, ls_content_request *request) {
    request->manifest = ls_read_u64(reader);
    request->items = ls_read_varint(reader);
    request->offset = read_offset(reader);
}

/* No request to catch up has the id 0, so a piece that comes late is dropped as an old answer. */
void ls_content_piece_write(ls_buffer *to, const ls_content_piece *piece) {
    ls_upload_header_write(to, &(ls_upload_header){.kind = LS_MESSAGE_CONTENT});
    ls_write_u64(to, piece->manifest);
    ls_write_varint(to, (uint64_t)piece->item);
    ls_write_varint(to, piece->offset);
    ls_write_bytes(to, piece->bytes.data, piece->bytes.size);
}

bool ls_content_piece_read(ls_reader *reader, ls_content_piece *piece) {
    if (ls_upload_header_read(reader).kind != LS_MESSAGE_CONTENT) {
        return false;
    }
    piece->manifest = ls_read_u64(reader);
    piece->item = (int32_t)ls_read_bounded(reader, LS_MAX_CONTENT_ITEMS - 1);
    piece->offset = read_offset(reader);
    piece->bytes = ls_read_rest(reader);
    if (piece->bytes.size == 0 || piece->bytes.size > LS_CONTENT_PIECE_SIZE) {
        ls_reader_fail(reader);
    }
    return !reader->failed;
}
