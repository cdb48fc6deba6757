#include "json/encoding.h"

#include "base/text.h"

enum {
    BYTE_ORDER_MARK = 0xfeff
};

void write_code_point(ls_buffer *to, uint32_t code_point) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    ls_write_u8(to, (uint8_t)(leads[more] | code_point >> (6 * more)));
    while (more-- > 0) {
        ls_write_u8(to, (uint8_t)(0x80 | (code_point >> (6 * more) & 0x3f)));
    }
}

static bool copy_utf8(ls_bytes file, ls_buffer *to) {
    size_t start = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    size_t at = start;
    for (size_t length = 1; at < file.size && length > 0; at += length) {
        uint32_t code_point;
        length = file.data[at] < 0x80
                     ? 1
                     : ls_utf8_decode((const char *)file.data + at, file.size - at, &code_point);
    }
    if (at > start) {
        ls_write_bytes(to, file.data + start, at - start);
    }
    return at == file.size;
}

static uint32_t read_unit(ls_reader *reader, size_t width, bool big_endian) {
    uint32_t unit = 0;
    for (size_t i = 0; i < width; i++) {
        unit |= (uint32_t)ls_read_u8(reader) << (8 * (big_endian ? width - 1 - i : i));
    }
    return unit;
}

static bool convert(ls_bytes file, size_t width, bool big_endian, ls_buffer *to) {
    ls_reader reader = ls_reader_over(file);
    for (bool first = true; reader.left > 0; first = false) {
        uint32_t unit = read_unit(&reader, width, big_endian);
        if (is_surrogate(unit)) {
            unit = width == 2 ? join_surrogates(unit, read_unit(&reader, width, big_endian)) : 0;
            reader.failed |= unit == 0;
        }
        if (reader.failed || unit > 0x10ffff) {
            return false;
        }
        if (!first || unit != BYTE_ORDER_MARK) {
            write_code_point(to, unit);
        }
    }
    return true;
}

bool text_to_utf8(ls_bytes file, ls_buffer *to) {
    for (size_t width = 4; width >= 2; width -= 2) {
        for (int big_endian = 0; big_endian < 2; big_endian++) {
            ls_reader reader = ls_reader_over(file);
            uint32_t first = read_unit(&reader, width, big_endian);
            if (!reader.failed && (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80))) {
                return convert(file, width, big_endian, to);
            }
        }
    }
    return copy_utf8(file, to);
}
