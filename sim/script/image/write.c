#include "script/image/image.h"

#include <xxhash.h>

static void write_table(ls_buffer *to, const void *rows, uint32_t count, size_t row_size) {
    ls_write_varint(to, count);
    for (size_t at = 0; at < count * row_size; at += sizeof(uint32_t)) {
        uint32_t value;
        memcpy(&value, (const uint8_t *)rows + at, sizeof value);
        ls_write_varint(to, value);
    }
}

static void write_code(ls_buffer *to, const mana_image *image) {
    ls_write_varint(to, image->code_count);
    for (uint32_t i = 0; i < image->code_count; i++) {
        const mana_instruction *instruction = &image->code[i];
        ls_write_u8(to, (uint8_t)instruction->op);
        for (int which = 0; which < MANA_OPERANDS; which++) {
            if (ls_mana_operand_kinds[instruction->op][which] != OPERAND_NONE) {
                ls_write_signed(to, mana_get_operand(instruction, which));
            }
        }
    }
}

void ls_mana_image_write(const mana_image *image, ls_buffer *to) {
    size_t start = to->size;
    ls_write_bytes(to, MANA_IMAGE_MAGIC, MANA_MAGIC_SIZE);
    ls_write_u32(to, MANA_IMAGE_VERSION);
    ls_write_blob(to, image->strings.bytes, image->strings.size);
#define WRITE_TABLE(row) write_table(to, image->row##s, image->row##_count, sizeof(mana_##row));
    MANA_TABLES(WRITE_TABLE)
    ls_write_varint(to, image->globals);
    write_code(to, image);
    ls_write_blob(to, image->files.bytes, image->files.size);
    write_table(to, image->lines, image->line_count, sizeof(mana_line));
    if (!to->failed) {
        ls_write_u64(to, XXH3_64bits(to->data + start, to->size - start));
    }
}
