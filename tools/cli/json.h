/* Writes JSON on one line. Start as {.file = stdout}, or as {.buffer = &text}.
 * `key` names the value inside an object, and is NULL elsewhere. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "base/bytes.h"

#include <stdio.h>

typedef struct json_writer {
    FILE *file;        /* in which the outermost object or array ends the line */
    ls_buffer *buffer; /* instead of a file */
    /* Spells exactly as JavaScript's JSON.stringify does. Otherwise a space follows each comma and
     * colon, and all that is unsafe on a terminal is escaped. */
    bool like_javascript;
    bool in_page; /* escapes "<" too, so that it can stand in a script element */
    int depth;
    bool needs_comma;
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* Names the next value, for a key that may hold NUL. */
void json_key_sized(json_writer *json, const char *key, size_t size);

void json_null(json_writer *json, const char *key);
void json_bool(json_writer *json, const char *key, bool value);
void json_integer(json_writer *json, const char *key, int64_t value);
void json_unsigned(json_writer *json, const char *key, uint64_t value);
/* With the digits needed to read back the same value; null if it is not finite. */
void json_number(json_writer *json, const char *key, double value);
/* Control characters are escaped, and bytes that are not UTF-8 become U+FFFD. With
 * `like_javascript`, the three bytes of an unpaired surrogate become its escape. */
void json_text(json_writer *json, const char *key, const char *text);
void json_text_sized(json_writer *json, const char *key, const char *text, size_t size);
/* As a string of 16 hex digits. */
void json_checksum(json_writer *json, const char *key, uint64_t checksum);
/* As a string of two hex digits a byte. */
void json_hex(json_writer *json, const char *key, const void *data, size_t size);
/* Text that is already valid JSON. */
void json_raw(json_writer *json, const char *key, const char *text, size_t size);

#endif
