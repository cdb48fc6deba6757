/* Writing and reading little-endian bytes. Failure is sticky on both sides, so a codec handles
 * all its fields and checks once. */
#ifndef LS_BASE_BYTES_H
#define LS_BASE_BYTES_H

#include <lockstep/base.h>

#include <string.h>

/* Bytes that someone else owns. */
typedef struct ls_bytes {
    const uint8_t *data;
    size_t size;
} ls_bytes;

bool ls_bytes_equal(ls_bytes a, ls_bytes b);

/* Starts as `{.allocator = allocator}` and grows, or comes from ls_buffer_over and does not. */
typedef struct ls_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    const ls_allocator *allocator;
    bool fixed;
    bool failed; /* a write found no memory or no room, and it and later ones were left out */
} ls_buffer;

static inline ls_buffer ls_buffer_over(uint8_t *storage, size_t capacity) {
    return (ls_buffer){.data = storage, .capacity = capacity, .fixed = true};
}

static inline ls_bytes ls_buffer_bytes(const ls_buffer *buffer) {
    return (ls_bytes){buffer->data, buffer->size};
}

/* Keeps the memory for the next use. */
static inline void ls_buffer_clear(ls_buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
}

void ls_buffer_free(ls_buffer *buffer);
/* Makes room for `extra` more bytes, or sets `failed`. */
bool ls_buffer_reserve(ls_buffer *buffer, size_t extra);

static inline void ls_write_bytes(ls_buffer *buffer, const void *data, size_t size) {
    bool fits = !buffer->failed && size <= buffer->capacity - buffer->size;
    if (size > 0 && (fits || ls_buffer_reserve(buffer, size))) {
        memcpy(buffer->data + buffer->size, data, size);
        buffer->size += size;
    }
}

static inline void ls_write_u8(ls_buffer *buffer, uint8_t value) {
    ls_write_bytes(buffer, &value, sizeof value);
}

static inline void ls_write_u16(ls_buffer *buffer, uint16_t value) {
    ls_write_bytes(buffer, &value, sizeof value);
}

static inline void ls_write_u32(ls_buffer *buffer, uint32_t value) {
    ls_write_bytes(buffer, &value, sizeof value);
}

static inline void ls_write_u64(ls_buffer *buffer, uint64_t value) {
    ls_write_bytes(buffer, &value, sizeof value);
}

void ls_write_long_varint(ls_buffer *buffer, uint64_t value);

/* Seven bits a byte, lowest first. */
static inline void ls_write_varint(ls_buffer *buffer, uint64_t value) {
    if (value < 0x80) {
        ls_write_u8(buffer, (uint8_t)value);
    } else {
        ls_write_long_varint(buffer, value);
    }
}

/* A varint with the sign in its lowest bit. */
void ls_write_signed(ls_buffer *buffer, int64_t value);
/* A varint length, then the bytes. */
void ls_write_blob(ls_buffer *buffer, const void *data, size_t size);
void ls_write_text(ls_buffer *buffer, const char *text);
/* For a text that ends a record, and is left out when it is empty. */
void ls_write_last_text(ls_buffer *buffer, const char *text);

/* After a failure every read gives zero. */
typedef struct ls_reader {
    const uint8_t *data;
    size_t left;
    bool failed;
} ls_reader;

static inline ls_reader ls_reader_over(ls_bytes bytes) {
    return (ls_reader){.data = bytes.data, .left = bytes.size};
}

static inline void ls_reader_fail(ls_reader *reader) {
    reader->failed = true;
    reader->left = 0;
}

/* True if every read succeeded and nothing is left over. */
static inline bool ls_reader_done(const ls_reader *reader) {
    return !reader->failed && reader->left == 0;
}

/* The next `size` bytes in place, or none. */
static inline ls_bytes ls_read_span(ls_reader *reader, size_t size) {
    if (size > reader->left) {
        ls_reader_fail(reader);
        return (ls_bytes){0};
    }
    ls_bytes span = {reader->data, size};
    if (size > 0) {
        reader->data += size;
        reader->left -= size;
    }
    return span;
}

static inline void ls_read_bytes(ls_reader *reader, void *to, size_t size) {
    ls_bytes span = ls_read_span(reader, size);
    if (span.size > 0) {
        memcpy(to, span.data, size);
    } else if (size > 0) {
        memset(to, 0, size);
    }
}

static inline uint8_t ls_read_u8(ls_reader *reader) {
    uint8_t value;
    ls_read_bytes(reader, &value, sizeof value);
    return value;
}

static inline uint16_t ls_read_u16(ls_reader *reader) {
    uint16_t value;
    ls_read_bytes(reader, &value, sizeof value);
    return value;
}

static inline uint32_t ls_read_u32(ls_reader *reader) {
    uint32_t value;
    ls_read_bytes(reader, &value, sizeof value);
    return value;
}

static inline uint64_t ls_read_u64(ls_reader *reader) {
    uint64_t value;
    ls_read_bytes(reader, &value, sizeof value);
    return value;
}

uint64_t ls_read_long_varint(ls_reader *reader);

static inline uint64_t ls_read_varint(ls_reader *reader) {
    if (reader->left == 0 || reader->data[0] >= 0x80) {
        return ls_read_long_varint(reader);
    }
    reader->left--;
    return *reader->data++;
}

/* A varint; one above `most` fails the reader. */
static inline uint64_t ls_read_bounded(ls_reader *reader, uint64_t most) {
    uint64_t value = ls_read_varint(reader);
    if (value > most) {
        ls_reader_fail(reader);
        return 0;
    }
    return value;
}

int64_t ls_read_signed(ls_reader *reader);
ls_bytes ls_read_blob(ls_reader *reader, size_t most);
/* Fails on text that does not fit or is not clean (see text.h). Always terminates `text`. */
void ls_read_text(ls_reader *reader, char *text, size_t capacity);
void ls_read_last_text(ls_reader *reader, char *text, size_t capacity);

#endif
