#include "trace/format.h"

#include "base/error.h"
#include "world/hash.h"

#include <errno.h>
#include <inttypes.h>

enum {
    HEADER_SIZE = 13,
    READ_SIZE = 1024 * 1024,
    LARGEST_PAYLOAD = 1536 * 1024 * 1024 /* the largest world, even if it does not compress */
};

static const uint8_t preamble[LS_TRACE_PREAMBLE_SIZE] = {LS_TRACE_VERSION, 'L', 'S', 'T'};

bool ls_trace_may_start(ls_bytes bytes) {
    return bytes.size >= sizeof preamble &&
           memcmp(bytes.data + 1, preamble + 1, sizeof preamble - 1) == 0;
}

static uint64_t check_of(ls_trace_kind kind, ls_bytes payload) {
    return ls_hash(payload.data, payload.size) + (uint64_t)kind;
}

ls_result ls_trace_write_failed(ls_error *error) {
    return LS_FAIL(error, LS_ERROR_FILE, "The trace cannot be written: %s.", strerror(errno));
}

void ls_trace_write_preamble(FILE *to) {
    fwrite(preamble, 1, sizeof preamble, to);
}

ls_result ls_trace_write_record(FILE *to, ls_trace_kind kind, ls_bytes payload, ls_error *error) {
    if (payload.size > LARGEST_PAYLOAD) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "A record of the trace is over the limit of %d MiB.",
                       LARGEST_PAYLOAD >> 20);
    }
    uint8_t bytes[HEADER_SIZE];
    ls_buffer header = ls_buffer_over(bytes, sizeof bytes);
    ls_write_u8(&header, (uint8_t)kind);
    ls_write_u32(&header, (uint32_t)payload.size);
    ls_write_u64(&header, check_of(kind, payload));
    if (fwrite(bytes, 1, sizeof bytes, to) != sizeof bytes ||
        (payload.size > 0 && fwrite(payload.data, 1, payload.size, to) != payload.size)) {
        return ls_trace_write_failed(error);
    }
    return LS_OK;
}

ls_result ls_trace_damaged(const ls_trace_reader *reader, const char *fault, ls_error *error) {
    return LS_FAIL(error, LS_ERROR_DAMAGED, "The trace is damaged at byte %" PRId64 ": %s.",
                   reader->offset, fault);
}

static ls_result read_exactly(ls_trace_reader *reader, void *to, size_t size, ls_error *error) {
    if (fread(to, 1, size, reader->from) == size) {
        return LS_OK;
    }
    return feof(reader->from)
               ? ls_trace_damaged(reader, "it is cut short", error)
               : LS_FAIL(error, LS_ERROR_FILE, "The trace cannot be read: %s.", strerror(errno));
}

static ls_result read_preamble(ls_trace_reader *reader, ls_error *error) {
    uint8_t bytes[sizeof preamble];
    ls_result result = read_exactly(reader, bytes, sizeof bytes, error);
    if (result == LS_OK && !ls_trace_may_start((ls_bytes){bytes, sizeof bytes})) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "This is not a lockstep trace.");
    }
    if (result == LS_OK && bytes[0] != LS_TRACE_VERSION) {
        return LS_FAIL(error, LS_ERROR_VERSION,
                       "The trace has format version %d, and this library reads version %d.",
                       bytes[0], LS_TRACE_VERSION);
    }
    return result;
}

/* The buffer grows with what is there, and not with what is claimed. */
static ls_result read_payload(ls_trace_reader *reader, size_t size, ls_error *error) {
    ls_buffer *payload = &reader->payload;
    ls_result result = LS_OK;
    while (result == LS_OK && payload->size < size) {
        size_t part = size - payload->size < READ_SIZE ? size - payload->size : READ_SIZE;
        if (!ls_buffer_reserve(payload, part)) {
            return LS_FAIL_MEMORY(error);
        }
        result = read_exactly(reader, payload->data + payload->size, part, error);
        payload->size += part;
    }
    return result;
}

ls_result ls_trace_read_record(ls_trace_reader *reader, ls_error *error) {
    bool is_first = reader->offset == 0;
    ls_result result = is_first ? read_preamble(reader, error) : LS_OK;
    reader->offset += (int64_t)(is_first ? sizeof preamble : HEADER_SIZE + reader->payload.size);
    ls_buffer_clear(&reader->payload);
    uint8_t bytes[HEADER_SIZE];
    result = result == LS_OK ? read_exactly(reader, bytes, sizeof bytes, error) : result;
    if (result != LS_OK) {
        return result;
    }
    ls_reader header = ls_reader_over((ls_bytes){bytes, sizeof bytes});
    reader->kind = (ls_trace_kind)ls_read_u8(&header);
    uint32_t size = ls_read_u32(&header);
    if (size > LARGEST_PAYLOAD) {
        return ls_trace_damaged(reader, "a record is larger than any can be", error);
    }
    result = read_payload(reader, size, error);
    if (result == LS_OK &&
        ls_read_u64(&header) != check_of(reader->kind, ls_buffer_bytes(&reader->payload))) {
        return ls_trace_damaged(reader, "a record fails its checksum", error);
    }
    return result;
}
