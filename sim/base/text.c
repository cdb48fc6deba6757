#include "base/text.h"

#include <stdio.h>
#include <string.h>

size_t ls_utf8_decode(const char *text, size_t size, uint32_t *code_point) {
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (size == 0) {
        return 0;
    }
    if (bytes[0] < 0x80) {
        *code_point = bytes[0];
        return 1;
    }
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size) {
        return 0;
    }
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < SMALLEST[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
        return 0;
    }
    *code_point = value;
    return length;
}

/* The length of the first character if it is safe, else 0. Direction overrides count as unsafe:
 * they reorder the text around them. */
static size_t safe_length(const char *text, size_t size) {
    uint32_t point = 0;
    size_t length = ls_utf8_decode(text, size, &point);
    bool control = point < 0x20 || (point >= 0x7F && point < 0xA0);
    bool reorders = (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    return control || reorders ? 0 : length;
}

bool ls_text_is_clean(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        size_t length = safe_length(text + at, size - at);
        if (length == 0) {
            return false;
        }
        at += length;
    }
    return true;
}

bool ls_text_fits(const char *text, size_t capacity) {
    const char *end = memchr(text, '\0', capacity);
    return end != NULL && ls_text_is_clean(text, (size_t)(end - text));
}

void ls_text_clean(char *text) {
    size_t size = strlen(text);
    for (size_t at = 0; at < size;) {
        size_t length = safe_length(text + at, size - at);
        if (length == 0) {
            text[at++] = '?';
        }
        at += length;
    }
}

void ls_text_vformat(char *text, size_t capacity, const char *format, va_list arguments) {
    if (capacity == 0) {
        return;
    }
    if (vsnprintf(text, capacity, format, arguments) < 0) {
        text[0] = '\0';
    }
    ls_text_clean(text);
}

void ls_text_format(char *text, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(text, capacity, format, arguments);
    va_end(arguments);
}

void ls_text_append(char *text, size_t capacity, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(text + used, capacity - used, format, arguments);
    va_end(arguments);
}
