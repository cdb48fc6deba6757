#include "cli/json.h"

#include "base/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

static inline void put_sized(json_writer *json, const char *text, size_t size) {
    if (json->buffer != NULL) {
        ls_write_bytes(json->buffer, text, size);
    } else if (size > 0) {
        fwrite(text, 1, size, json->file);
    }
}

static inline void put(json_writer *json, const char *text) {
    put_sized(json, text, strlen(text));
}

static void put_escape(json_writer *json, uint32_t unit) {
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *meaning =
        unit < 0x80 ? memchr(meanings, (int)unit, json->like_javascript ? 7 : 2) : NULL;
    char escape[16];
    if (meaning != NULL) {
        snprintf(escape, sizeof escape, "\\%c", letters[meaning - meanings]);
    } else {
        snprintf(escape, sizeof escape, "\\u%04" PRIx32, unit);
    }
    put(json, escape);
}

/* For text that does not start with valid UTF-8. Returns how many bytes it dealt with. */
static size_t put_invalid(json_writer *json, const uint8_t *bytes, size_t size) {
    if (!json->like_javascript) {
        put_escape(json, REPLACEMENT_CHARACTER);
    } else if (size >= 3 && bytes[0] == 0xed && (bytes[1] & 0xe0) == 0xa0 &&
               (bytes[2] & 0xc0) == 0x80) {
        put_escape(json, 0xd000 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU));
        return 3;
    } else {
        put(json, "\xef\xbf\xbd");
    }
    return 1;
}

static void put_string(json_writer *json, const char *text, size_t size) {
    put(json, "\"");
    size_t written = 0;
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t point = (uint8_t)text[at];
        length = point < 0x80 ? 1 : ls_utf8_decode(text + at, size - at, &point);
        if (length > 0 && point >= ' ' && point != '"' && point != '\\' &&
            (point != '<' || !json->in_page) &&
            (json->like_javascript || ls_text_is_clean(text + at, length))) {
            continue;
        }
        put_sized(json, text + written, at - written);
        if (length > 0) {
            put_escape(json, point);
        } else {
            length = put_invalid(json, (const uint8_t *)text + at, size - at);
        }
        written = at + length;
    }
    if (written < size) {
        put_sized(json, text + written, size - written);
    }
    put(json, "\"");
}

static inline void put_comma(json_writer *json) {
    if (json->needs_comma && json->like_javascript) {
        put(json, ",");
    } else if (json->needs_comma) {
        put(json, ", ");
    }
}

void json_key_sized(json_writer *json, const char *key, size_t size) {
    put_comma(json);
    put_string(json, key, size);
    put(json, json->like_javascript ? ":" : ": ");
    json->needs_comma = false;
}

static void begin_value(json_writer *json, const char *key) {
    if (key != NULL) {
        json_key_sized(json, key, strlen(key));
    }
    put_comma(json);
    json->needs_comma = true;
}

static void begin_container(json_writer *json, const char *key, char bracket) {
    json_raw(json, key, &bracket, 1);
    json->depth++;
    json->needs_comma = false;
}

static void end_container(json_writer *json, char bracket) {
    put_sized(json, &bracket, 1);
    json->needs_comma = --json->depth > 0;
    if (json->depth == 0 && json->buffer == NULL) {
        put(json, "\n");
    }
}

void json_begin_object(json_writer *json, const char *key) {
    begin_container(json, key, '{');
}

void json_end_object(json_writer *json) {
    end_container(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    begin_container(json, key, '[');
}

void json_end_array(json_writer *json) {
    end_container(json, ']');
}

void json_raw(json_writer *json, const char *key, const char *text, size_t size) {
    begin_value(json, key);
    put_sized(json, text, size);
}

void json_null(json_writer *json, const char *key) {
    json_raw(json, key, "null", 4);
}

void json_bool(json_writer *json, const char *key, bool value) {
    begin_value(json, key);
    put(json, value ? "true" : "false");
}

/* Without printf, which would take most of the time of a long list of numbers. */
static void put_whole(json_writer *json, const char *key, uint64_t size, bool is_negative) {
    char text[24], *start = text + sizeof text;
    do {
        *--start = (char)('0' + size % 10);
        size /= 10;
    } while (size > 0);
    if (is_negative) {
        *--start = '-';
    }
    json_raw(json, key, start, (size_t)(text + sizeof text - start));
}

void json_integer(json_writer *json, const char *key, int64_t value) {
    put_whole(json, key, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, value < 0);
}

void json_unsigned(json_writer *json, const char *key, uint64_t value) {
    put_whole(json, key, value, false);
}

/* Gives the fewest digits that read back as `size`, and returns how many stand before the point. */
static int shortest_digits(double size, char digits[static 32]) {
    /* In a normal number, up to 15 digits are found by dropping zeros. */
    for (int decimals = size < DBL_MIN ? 0 : 14; decimals <= 16; decimals++) {
        snprintf(digits, 32, "%#.*e", decimals, size);
        if (strtod(digits, NULL) == size) {
            break;
        }
    }
    size_t end = strcspn(digits, "e");
    int point = (int)strtol(digits + end + 1, NULL, 10) + 1;
    while (digits[end - 1] == '0') {
        end--;
    }
    digits[end] = '\0';
    memmove(digits + 1, digits + 2, end - 1);
    return point;
}

void json_number(json_writer *json, const char *key, double value) {
    static const char zeros[] = "000000000000000000000";
    if (!isfinite(value)) {
        json_null(json, key);
        return;
    }
    if (fabs(value) < 1e15 && value == floor(value)) {
        json_integer(json, key, (int64_t)value);
        return;
    }
    char digits[32], text[96];
    int point = shortest_digits(fabs(value), digits);
    int count = (int)strlen(digits);
    if (point > 21 || point <= -6) {
        snprintf(text, sizeof text, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1,
                 point - 1);
    } else if (point <= 0) {
        snprintf(text, sizeof text, "0.%.*s%s", -point, zeros, digits);
    } else if (point < count) {
        snprintf(text, sizeof text, "%.*s.%s", point, digits, digits + point);
    } else {
        snprintf(text, sizeof text, "%s%.*s", digits, point - count, zeros);
    }
    begin_value(json, key);
    put(json, value < 0 ? "-" : "");
    put(json, text);
}

void json_text_sized(json_writer *json, const char *key, const char *text, size_t size) {
    begin_value(json, key);
    put_string(json, text, size);
}

void json_text(json_writer *json, const char *key, const char *text) {
    json_text_sized(json, key, text, strlen(text));
}

void json_checksum(json_writer *json, const char *key, uint64_t checksum) {
    char text[24];
    json_raw(json, key, text, (size_t)snprintf(text, sizeof text, "\"%016" PRIx64 "\"", checksum));
}

void json_hex(json_writer *json, const char *key, const void *data, size_t size) {
    static const char digits[] = "0123456789abcdef";
    const uint8_t *bytes = data;
    json_raw(json, key, "\"", 1);
    for (size_t i = 0; i < size; i++) {
        put_sized(json, (char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
    }
    put(json, "\"");
}
