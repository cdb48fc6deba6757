#include "timeline/event_codec.h"

#include "base/error.h"
#include "base/memory.h"

/* A body's first byte is the size of a short message, or else HEAD_LONG with these. */
enum {
    SHORT_SIZES = 32,
    HEAD_KIND = 0x0F, /* an index into `kinds` */
    HEAD_EXTRA = 0x10,
    HEAD_FLAGS = 0x20,
    HEAD_LONG = 0x40,
    HEAD_DATA = 0x80
};

enum {
    PRIORITY_BITS = 0x03,
    FLAG_BITS = LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE | LS_EVENT_FLAG_HAS_ENTITY |
                LS_EVENT_FLAG_HAS_BUTTON
};

static const ls_event_kind kinds[] = {
    LS_EVENT_MESSAGE,    LS_EVENT_JOIN,        LS_EVENT_LEAVE,
    LS_EVENT_TIMESTAMP,  LS_EVENT_PLAYER_INFO, LS_EVENT_POINT_DOWN,
    LS_EVENT_POINT_MOVE, LS_EVENT_POINT_UP,    LS_EVENT_OPERATION,
};

static size_t index_of(ls_event_kind kind) {
    size_t index = 0;
    while (index < LS_COUNT(kinds) && kinds[index] != kind) {
        index++;
    }
    return index;
}

static bool is_pointer(ls_event_kind kind) {
    return kind == LS_EVENT_POINT_DOWN || kind == LS_EVENT_POINT_MOVE || kind == LS_EVENT_POINT_UP;
}

ls_result ls_event_check(const ls_event *event, ls_error *error) {
    size_t larger = event->size > event->extra_size ? event->size : event->extra_size;
    if (index_of(event->kind) == LS_COUNT(kinds)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "There is no event of kind %d.", (int)event->kind);
    }
    if (event->player < LS_NO_PLAYER || event->player >= LS_MAX_PLAYERS) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "An event's player cannot be %d.", event->player);
    }
    if (larger > (size_t)LS_MAX_COMMAND_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "An event has %zu bytes, above the limit of %d.",
                       larger, LS_MAX_COMMAND_SIZE);
    }
    if ((event->data == NULL && event->size > 0) ||
        (event->extra == NULL && event->extra_size > 0)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "An event has a size but no bytes.");
    }
    if (event->priority > PRIORITY_BITS || (event->flags & ~(uint32_t)FLAG_BITS) != 0) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "An event has an unknown priority or flag.");
    }
    return LS_OK;
}

/* Coordinates are mostly whole pixels, so the lowest bit says whether a fraction follows. */
static void write_coordinate(ls_buffer *buffer, ls_fix value) {
    bool whole = value % LS_FIX_ONE == 0;
    ls_write_signed(buffer, whole ? (int64_t)(value / LS_FIX_ONE) * 2 : (int64_t)value * 2 + 1);
}

static void write_point(ls_buffer *buffer, ls_vec2 point) {
    write_coordinate(buffer, point.x);
    write_coordinate(buffer, point.y);
}

static void write_members(ls_buffer *buffer, const ls_event *event) {
    if (event->kind == LS_EVENT_TIMESTAMP) {
        ls_write_signed(buffer, event->time_ms);
    } else if (event->kind == LS_EVENT_OPERATION) {
        ls_write_signed(buffer, event->operation);
    } else if (is_pointer(event->kind)) {
        ls_write_signed(buffer, event->pointer);
        write_point(buffer, event->point);
        if (event->kind != LS_EVENT_POINT_DOWN) {
            write_point(buffer, event->start_delta);
            write_point(buffer, event->previous_delta);
        }
    }
    if ((event->flags & LS_EVENT_FLAG_HAS_ENTITY) != 0) {
        ls_write_signed(buffer, event->entity);
    }
    if ((event->flags & LS_EVENT_FLAG_HAS_BUTTON) != 0) {
        ls_write_signed(buffer, event->button);
    }
}

void ls_event_write_body(ls_buffer *buffer, const ls_event *event) {
    uint8_t flags = (uint8_t)((event->priority & PRIORITY_BITS) | (event->flags & FLAG_BITS));
    if (event->kind == LS_EVENT_MESSAGE && event->size < SHORT_SIZES && flags == 0 &&
        event->extra_size == 0) {
        ls_write_u8(buffer, (uint8_t)event->size);
        ls_write_bytes(buffer, event->data, event->size);
        return;
    }
    unsigned parts = (flags != 0 ? HEAD_FLAGS : 0U) | (event->size > 0 ? HEAD_DATA : 0U) |
                     (event->extra_size > 0 ? HEAD_EXTRA : 0U);
    ls_write_u8(buffer, (uint8_t)(HEAD_LONG | parts | index_of(event->kind)));
    if (flags != 0) {
        ls_write_u8(buffer, flags);
    }
    write_members(buffer, event);
    if (event->size > 0) {
        ls_write_blob(buffer, event->data, event->size);
    }
    if (event->extra_size > 0) {
        ls_write_blob(buffer, event->extra, event->extra_size);
    }
}

static int32_t narrow(ls_reader *reader, int64_t value) {
    if (value < INT32_MIN || value > INT32_MAX) {
        ls_reader_fail(reader);
        return 0;
    }
    return (int32_t)value;
}

static int32_t read_i32(ls_reader *reader) {
    return narrow(reader, ls_read_signed(reader));
}

static ls_fix read_coordinate(ls_reader *reader) {
    int64_t code = ls_read_signed(reader);
    if (code % 2 != 0) {
        return narrow(reader, (code - 1) / 2);
    }
    return narrow(reader, (int64_t)narrow(reader, code / 2) * LS_FIX_ONE);
}

static ls_vec2 read_point(ls_reader *reader) {
    ls_fix x = read_coordinate(reader);
    return (ls_vec2){x, read_coordinate(reader)};
}

static void read_members(ls_reader *reader, ls_event *event) {
    if (event->kind == LS_EVENT_TIMESTAMP) {
        event->time_ms = ls_read_signed(reader);
    } else if (event->kind == LS_EVENT_OPERATION) {
        event->operation = read_i32(reader);
    } else if (is_pointer(event->kind)) {
        event->pointer = read_i32(reader);
        event->point = read_point(reader);
        if (event->kind != LS_EVENT_POINT_DOWN) {
            event->start_delta = read_point(reader);
            event->previous_delta = read_point(reader);
        }
    }
    if ((event->flags & LS_EVENT_FLAG_HAS_ENTITY) != 0) {
        event->entity = read_i32(reader);
    }
    if ((event->flags & LS_EVENT_FLAG_HAS_BUTTON) != 0) {
        event->button = read_i32(reader);
    }
}

static void read_payload(ls_reader *reader, const void **data, size_t *size) {
    ls_bytes bytes = ls_read_blob(reader, (size_t)LS_MAX_COMMAND_SIZE);
    *data = bytes.data;
    *size = bytes.size;
}

bool ls_event_read_body(ls_reader *reader, ls_event *event) {
    *event = (ls_event){.kind = LS_EVENT_MESSAGE, .player = LS_NO_PLAYER};
    uint8_t head = ls_read_u8(reader);
    if (head < SHORT_SIZES) {
        ls_bytes bytes = ls_read_span(reader, head);
        event->data = bytes.data;
        event->size = bytes.size;
        return !reader->failed;
    }
    uint8_t flags = (head & HEAD_FLAGS) != 0 ? ls_read_u8(reader) : 0;
    if ((head & HEAD_LONG) == 0 || (head & HEAD_KIND) >= LS_COUNT(kinds) ||
        (flags & ~(PRIORITY_BITS | FLAG_BITS)) != 0) {
        ls_reader_fail(reader);
        return false;
    }
    event->kind = kinds[head & HEAD_KIND];
    event->priority = flags & PRIORITY_BITS;
    event->flags = flags & FLAG_BITS;
    read_members(reader, event);
    if ((head & HEAD_DATA) != 0) {
        read_payload(reader, &event->data, &event->size);
    }
    if ((head & HEAD_EXTRA) != 0) {
        read_payload(reader, &event->extra, &event->extra_size);
    }
    return !reader->failed;
}

void ls_event_write(ls_buffer *buffer, const ls_event *event) {
    ls_write_varint(buffer, (uint64_t)((int64_t)event->player + 1));
    ls_event_write_body(buffer, event);
}

bool ls_event_read(ls_reader *reader, ls_event *event) {
    int32_t player = (int32_t)ls_read_bounded(reader, LS_MAX_PLAYERS) - 1;
    bool whole = ls_event_read_body(reader, event);
    event->player = player;
    return whole;
}
