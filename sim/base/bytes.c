#include "base/bytes.h"

#include "base/memory.h"
#include "base/text.h"

enum {
    SMALLEST_CAPACITY = 256,
    LONGEST_VARINT = 10
};

bool ls_bytes_equal(ls_bytes a, ls_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

void ls_buffer_free(ls_buffer *buffer) {
    if (!buffer->fixed) {
        ls_release(buffer->allocator, buffer->data, buffer->capacity);
    }
    *buffer = (ls_buffer){.allocator = buffer->allocator};
}

bool ls_buffer_reserve(ls_buffer *buffer, size_t extra) {
    if (!buffer->failed && extra <= buffer->capacity - buffer->size) {
        return true;
    }
    if (buffer->failed || buffer->fixed || buffer->size > SIZE_MAX / 2 ||
        extra > SIZE_MAX / 2 - buffer->size) {
        buffer->failed = true;
        return false;
    }
    size_t capacity = buffer->capacity == 0 ? SMALLEST_CAPACITY : buffer->capacity * 2;
    if (capacity < buffer->size + extra) {
        capacity = buffer->size + extra;
    }
    uint8_t *data = ls_allocate_raw(buffer->allocator, capacity);
    if (data == NULL) {
        buffer->failed = true;
        return false;
    }
    if (buffer->size > 0) {
        memcpy(data, buffer->data, buffer->size);
    }
    ls_release(buffer->allocator, buffer->data, buffer->capacity);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void ls_write_long_varint(ls_buffer *buffer, uint64_t value) {
    if (buffer->failed || buffer->capacity - buffer->size < LONGEST_VARINT) {
        for (; value >= 0x80; value >>= 7) {
            ls_write_u8(buffer, (uint8_t)(value | 0x80));
        }
        ls_write_u8(buffer, (uint8_t)value);
        return;
    }
    uint8_t *at = buffer->data + buffer->size;
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at++ = (uint8_t)value;
    buffer->size = (size_t)(at - buffer->data);
}

void ls_write_signed(ls_buffer *buffer, int64_t value) {
    uint64_t doubled = (uint64_t)value << 1;
    ls_write_varint(buffer, value < 0 ? ~doubled : doubled);
}

void ls_write_blob(ls_buffer *buffer, const void *data, size_t size) {
    ls_write_varint(buffer, size);
    ls_write_bytes(buffer, data, size);
}

void ls_write_text(ls_buffer *buffer, const char *text) {
    ls_write_blob(buffer, text, strlen(text));
}

uint64_t ls_read_long_varint(ls_reader *reader) {
    uint64_t value = 0;
    for (size_t i = 0; i < LONGEST_VARINT && i < reader->left; i++) {
        uint8_t byte = reader->data[i];
        if (i == LONGEST_VARINT - 1 && byte > 1) {
            break;
        }
        value |= (uint64_t)(byte & 0x7F) << (7 * i);
        if (byte < 0x80) {
            reader->data += i + 1;
            reader->left -= i + 1;
            return value;
        }
    }
    ls_reader_fail(reader);
    return 0;
}

int64_t ls_read_signed(ls_reader *reader) {
    uint64_t value = ls_read_varint(reader);
    int64_t half = (int64_t)(value >> 1);
    return (value & 1) != 0 ? -half - 1 : half;
}

ls_bytes ls_read_blob(ls_reader *reader, size_t most) {
    return ls_read_span(reader, (size_t)ls_read_bounded(reader, most));
}

void ls_read_text(ls_reader *reader, char *text, size_t capacity) {
    ls_bytes span = ls_read_blob(reader, capacity - 1);
    if (!ls_text_is_clean((const char *)span.data, span.size)) {
        ls_reader_fail(reader);
        span.size = 0;
    }
    if (span.size > 0) {
        memcpy(text, span.data, span.size);
    }
    text[span.size] = '\0';
}

void ls_write_last_text(ls_buffer *buffer, const char *text) {
    if (text[0] != '\0') {
        ls_write_text(buffer, text);
    }
}

void ls_read_last_text(ls_reader *reader, char *text, size_t capacity) {
    text[0] = '\0';
    if (reader->left > 0) {
        ls_read_text(reader, text, capacity);
    }
}
