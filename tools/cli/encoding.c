#include "cli/encoding.h"

#include "base/text.h"

#include <iconv.h>

typedef struct wide_encoding {
    const char *name;
    const char *mark;
    size_t width;
    size_t low_byte; /* its place in a code unit */
} wide_encoding;

/* UTF-32 comes first, since its little-endian start is also valid UTF-16. */
static const wide_encoding WIDE[] = {
    {"UTF-32LE", "\xff\xfe\0\0", 4, 0},
    {"UTF-32BE", "\0\0\xfe\xff", 4, 3},
    {"UTF-16LE", "\xff\xfe", 2, 0},
    {"UTF-16BE", "\xfe\xff", 2, 1},
};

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

static bool convert(const char *encoding, ls_bytes text, ls_buffer *to) {
    size_t room = text.size + text.size / 2; /* two bytes of UTF-16 become three at most */
    if (!ls_buffer_reserve(to, room + 1)) {
        return false;
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *in = (char *)text.data, *out = (char *)to->data + to->size;
    bool valid = iconv(converter, &in, &text.size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    to->size = (size_t)(out - (char *)to->data);
    return valid;
}

static bool is_ascii_unit(const uint8_t *unit, const wide_encoding *encoding) {
    uint8_t expected[4] = {0};
    expected[encoding->low_byte] = unit[encoding->low_byte] & 0x7f;
    return unit[encoding->low_byte] != 0 && memcmp(unit, expected, encoding->width) == 0;
}

bool text_to_utf8(ls_bytes file, ls_buffer *to) {
    for (size_t i = 0; i < sizeof WIDE / sizeof WIDE[0]; i++) {
        size_t width = WIDE[i].width;
        if (file.size >= width && memcmp(file.data, WIDE[i].mark, width) == 0) {
            return convert(WIDE[i].name, (ls_bytes){file.data + width, file.size - width}, to);
        }
        if (file.size >= width && is_ascii_unit(file.data, &WIDE[i])) {
            return convert(WIDE[i].name, file, to);
        }
    }
    return copy_utf8(file, to);
}
