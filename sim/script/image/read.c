#include "script/image/image.h"

#include "base/error.h"
#include "base/memory.h"

#include <xxhash.h>

typedef struct decoder {
    ls_reader reader;
    const ls_allocator *allocator;
    bool out_of_memory;
    const char *flaw; /* what it means if the reader fails */
} decoder;

static void *allocate_rows(decoder *from, uint32_t count, size_t row_size) {
    void *rows = ls_allocate_array(from->allocator, count, row_size);
    if (rows == NULL) {
        from->out_of_memory = true;
        ls_reader_fail(&from->reader);
    }
    return rows;
}

/* A row takes a byte at least, so memory stays in proportion to the image. */
static uint32_t read_count(decoder *from) {
    uint64_t count = ls_read_varint(&from->reader);
    if (count > from->reader.left || count > MANA_MAX_ROWS) {
        from->flaw = count > MANA_MAX_ROWS ? "a table claims more than the limit of 1048576 rows"
                                           : "a table claims more rows than there are bytes";
        ls_reader_fail(&from->reader);
        return 0;
    }
    return (uint32_t)count;
}

static void *read_table(decoder *from, uint32_t *count, size_t row_size) {
    *count = read_count(from);
    uint8_t *rows = allocate_rows(from, *count, row_size);
    for (size_t at = 0; at < *count * row_size && !from->reader.failed; at += sizeof(uint32_t)) {
        uint32_t value = (uint32_t)ls_read_bounded(&from->reader, INT32_MAX);
        memcpy(rows + at, &value, sizeof value);
    }
    return rows;
}

static void read_texts(decoder *from, mana_texts *texts) {
    ls_bytes blob = ls_read_blob(&from->reader, MANA_MAX_IMAGE_SIZE);
    if (blob.size == 0 || blob.data[blob.size - 1] != '\0') {
        ls_reader_fail(&from->reader);
        return;
    }
    texts->size = (uint32_t)blob.size;
    for (size_t at = 0; at < blob.size; at++) {
        texts->count += blob.data[at] == '\0';
    }
    texts->bytes = allocate_rows(from, texts->size, 1);
    texts->starts = allocate_rows(from, texts->count, sizeof(uint32_t));
    if (texts->bytes == NULL || texts->starts == NULL) {
        return;
    }
    memcpy(texts->bytes, blob.data, blob.size);
    for (uint32_t i = 0, at = 0; i < texts->count; i++) {
        size_t length = strlen(texts->bytes + at);
        if (length > MANA_MAX_STRING_SIZE || !ls_mana_is_printable(texts->bytes + at, length)) {
            ls_reader_fail(&from->reader);
        }
        texts->starts[i] = at;
        at += (uint32_t)length + 1;
    }
}

static void read_instruction(ls_reader *reader, mana_instruction *instruction) {
    instruction->op = ls_read_u8(reader);
    if (instruction->op >= OP_COUNT) {
        ls_reader_fail(reader);
        return;
    }
    for (int which = 0; which < MANA_OPERANDS; which++) {
        if (ls_mana_operand_kinds[instruction->op][which] != OPERAND_NONE) {
            int64_t value = ls_read_signed(reader);
            mana_set_operand(instruction, which, (int32_t)value);
            if (mana_get_operand(instruction, which) != value) {
                ls_reader_fail(reader);
            }
        }
    }
}

static void read_program(decoder *from, mana_image *image) {
    read_texts(from, &image->strings);
#define READ_TABLE(row) image->row##s = read_table(from, &image->row##_count, sizeof(mana_##row));
    MANA_TABLES(READ_TABLE)
    image->shapes = allocate_rows(from, image->native_count, sizeof(mana_shape));
    image->globals = (uint32_t)ls_read_bounded(&from->reader, INT32_MAX);
    image->code_count = read_count(from);
    image->code = allocate_rows(from, image->code_count, sizeof(mana_instruction));
    image->function_at = allocate_rows(from, image->code_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < image->code_count && !from->reader.failed; i++) {
        read_instruction(&from->reader, &image->code[i]);
    }
}

static ls_result check_envelope(ls_bytes bytes, ls_error *error) {
    ls_reader reader = ls_reader_over(bytes);
    ls_bytes magic = ls_read_span(&reader, MANA_MAGIC_SIZE);
    uint32_t version = ls_read_u32(&reader);
    if (reader.failed || memcmp(magic.data, MANA_IMAGE_MAGIC, MANA_MAGIC_SIZE) != 0) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "This is not a script image.");
    }
    if (version != MANA_IMAGE_VERSION) {
        return LS_FAIL(error, LS_ERROR_VERSION,
                       "The script image has version %lu, and this library runs version %d.",
                       (unsigned long)version, MANA_IMAGE_VERSION);
    }
    if (bytes.size > MANA_MAX_IMAGE_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "The script image is larger than 64 MiB.");
    }
    ls_read_span(&reader, reader.left < sizeof(uint64_t) ? 0 : reader.left - sizeof(uint64_t));
    uint64_t checksum = ls_read_u64(&reader);
    if (reader.failed || checksum != XXH3_64bits(bytes.data, bytes.size - sizeof checksum)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The script image is damaged or cut short: it fails its checksum.");
    }
    return LS_OK;
}

ls_result ls_mana_image_read(ls_bytes bytes, const ls_allocator *allocator, mana_image *image,
                             ls_error *error) {
    *image = (mana_image){0};
    ls_result result = check_envelope(bytes, error);
    if (result != LS_OK) {
        return result;
    }
    bytes.size -= sizeof(uint64_t);
    decoder from = {
        .reader = ls_reader_over(bytes), .allocator = allocator, .flaw = "it does not decode"};
    ls_read_span(&from.reader, MANA_MAGIC_SIZE + sizeof(uint32_t));
    read_program(&from, image);
    image->hash = XXH3_64bits(bytes.data, bytes.size - from.reader.left);
    read_texts(&from, &image->files);
    image->lines = read_table(&from, &image->line_count, sizeof(mana_line));
    if (from.out_of_memory) {
        return LS_FAIL_MEMORY(error);
    }
    const char *flaw = ls_reader_done(&from.reader) ? ls_mana_image_verify(image) : from.flaw;
    if (flaw != NULL) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The script image is damaged: %s.", flaw);
    }
    return LS_OK;
}

static void free_texts(mana_texts *texts, const ls_allocator *allocator) {
    ls_release(allocator, texts->bytes, texts->size);
    ls_release(allocator, texts->starts, texts->count * sizeof(uint32_t));
}

void ls_mana_image_free(mana_image *image, const ls_allocator *allocator) {
#define FREE_TABLE(row)                                                                            \
    ls_release(allocator, image->row##s, image->row##_count * sizeof(mana_##row));
    MANA_TABLES(FREE_TABLE)
    FREE_TABLE(line)
    free_texts(&image->strings, allocator);
    free_texts(&image->files, allocator);
    ls_release(allocator, image->code, image->code_count * sizeof(mana_instruction));
    ls_release(allocator, image->function_at, image->code_count * sizeof(uint32_t));
    ls_release(allocator, image->shapes, image->native_count * sizeof(mana_shape));
    *image = (mana_image){0};
}
