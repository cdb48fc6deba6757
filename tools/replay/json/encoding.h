/* Text as editors and shells save it. */
#ifndef TOOLS_JSON_ENCODING_H
#define TOOLS_JSON_ENCODING_H

#include "base/bytes.h"

/* Appends a file's text as UTF-8 without a byte order mark. It may be UTF-8, or UTF-16 or UTF-32
 * in either order, with or without a mark, provided that it starts with an ASCII character. False
 * at the first sequence that is not valid, with all before it appended. */
bool text_to_utf8(ls_bytes file, ls_buffer *to);

/* Surrogates are encoded like any other code point. */
void write_code_point(ls_buffer *to, uint32_t code_point);

static inline bool is_surrogate(uint32_t unit) {
    return unit >= 0xd800 && unit <= 0xdfff;
}

/* The code point of a surrogate pair, or 0 if these are not one. */
static inline uint32_t join_surrogates(uint32_t high, uint32_t low) {
    bool pair = (high >> 10) == (0xd800 >> 10) && (low >> 10) == (0xdc00 >> 10);
    return pair ? 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff) : 0;
}

#endif
