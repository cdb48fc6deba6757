#include "cli/json.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_string(FILE *file, const char *text, size_t size) {
    fputc('"', file);
    for (size_t at = 0; at < size;) {
        uint32_t code_point;
        size_t length = ls_utf8_decode(text + at, size - at, &code_point);
        if (length == 0) {
            fputs("\\ufffd", file);
            length = 1;
        } else if (code_point == '"' || code_point == '\\') {
            fprintf(file, "\\%c", text[at]);
        } else if (code_point <= 0xffff && !ls_text_is_clean(text + at, length)) {
            fprintf(file, "\\u%04" PRIx32, code_point);
        } else {
            fwrite(text + at, 1, length, file);
        }
        at += length;
    }
    fputc('"', file);
}

static void begin_value(json_writer *json, const char *key) {
    if (json->needs_comma) {
        fputs(", ", json->file);
    }
    if (key != NULL) {
        write_string(json->file, key, strlen(key));
        fputs(": ", json->file);
    }
    json->needs_comma = true;
}

static void begin_container(json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->file);
    json->depth++;
    json->needs_comma = false;
}

static void end_container(json_writer *json, char bracket) {
    fputc(bracket, json->file);
    json->needs_comma = --json->depth > 0;
    if (json->depth == 0) {
        fputc('\n', json->file);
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
    fwrite(text, 1, size, json->file);
}

void json_null(json_writer *json, const char *key) {
    json_raw(json, key, "null", 4);
}

void json_bool(json_writer *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->file);
}

void json_integer(json_writer *json, const char *key, int64_t value) {
    begin_value(json, key);
    fprintf(json->file, "%" PRId64, value);
}

void json_unsigned(json_writer *json, const char *key, uint64_t value) {
    begin_value(json, key);
    fprintf(json->file, "%" PRIu64, value);
}

void json_number(json_writer *json, const char *key, double value) {
    if (!isfinite(value)) {
        json_null(json, key);
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    json_raw(json, key, text, strlen(text));
}

void json_text_sized(json_writer *json, const char *key, const char *text, size_t size) {
    begin_value(json, key);
    write_string(json->file, text, size);
}

void json_text(json_writer *json, const char *key, const char *text) {
    json_text_sized(json, key, text, strlen(text));
}

void json_checksum(json_writer *json, const char *key, uint64_t checksum) {
    begin_value(json, key);
    fprintf(json->file, "\"%016" PRIx64 "\"", checksum);
}

void json_hex(json_writer *json, const char *key, const void *data, size_t size) {
    static const char digits[] = "0123456789abcdef";
    const uint8_t *bytes = data;
    begin_value(json, key);
    fputc('"', json->file);
    for (size_t i = 0; i < size; i++) {
        fputc(digits[bytes[i] >> 4], json->file);
        fputc(digits[bytes[i] & 15], json->file);
    }
    fputc('"', json->file);
}
