#include "json/spelling.h"

#include "json/encoding.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void spell_integer(ls_buffer *to, int64_t value) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    spell(to, text);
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

void spell_number(ls_buffer *to, double value) {
    static const char zeros[] = "000000000000000000000";
    if (fabs(value) < 1e15 && value == floor(value)) {
        spell_integer(to, (int64_t)value);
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
    spell(to, value < 0 ? "-" : "");
    spell(to, text);
}

static void spell_character(ls_buffer *to, uint32_t code_point) {
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *meaning =
        code_point > 0 && code_point < 0x80 ? strchr(meanings, (int)code_point) : NULL;
    char escape[16];
    if (meaning != NULL) {
        snprintf(escape, sizeof escape, "\\%c", letters[meaning - meanings]);
        spell(to, escape);
    } else if (code_point < ' ' || is_surrogate(code_point)) {
        snprintf(escape, sizeof escape, "\\u%04" PRIx32, code_point);
        spell(to, escape);
    } else {
        write_code_point(to, code_point);
    }
}

void spell_string(ls_buffer *to, ls_bytes text) {
    spell(to, "\"");
    for (size_t at = 0; at < text.size;) {
        const uint8_t *next = text.data + at;
        uint32_t code_point;
        size_t length = ls_utf8_decode((const char *)next, text.size - at, &code_point);
        if (length == 0) {
            bool surrogate = text.size - at >= 3 && next[0] == 0xed && (next[1] & 0xe0) == 0xa0 &&
                             (next[2] & 0xc0) == 0x80;
            code_point = surrogate ? 0xd000 | (next[1] & 0x3fU) << 6 | (next[2] & 0x3fU) : 0xfffd;
            length = surrogate ? 3 : 1;
        }
        spell_character(to, code_point);
        at += length;
    }
    spell(to, "\"");
}

typedef struct member {
    const char *name;
    const json_node *key;
} member;

static int compare_names(const char *a, const char *b) {
    for (;;) {
        uint32_t from_a = 0, from_b = 0;
        int more_a = json_string_next(&a, &from_a), more_b = json_string_next(&b, &from_b);
        if (!more_a || !more_b) {
            return more_a - more_b;
        }
        if (from_a != from_b) {
            return from_a < from_b ? -1 : 1;
        }
    }
}

static int compare_members(const void *first, const void *second) {
    const member *a = first, *b = second;
    int order = compare_names(a->name, b->name);
    return order != 0 ? order : (a->key > b->key) - (a->key < b->key);
}

static void spell_members(ls_buffer *to, const json_document *document, const json_node *object) {
    member *members = malloc((object->count + 1) * sizeof *members);
    if (members == NULL) {
        to->failed = true;
        return;
    }
    const json_node *key = object + 1;
    for (size_t i = 0; i < object->count; i++, key = json_after(key + 1)) {
        members[i] = (member){json_string_start(document, key), key};
    }
    qsort(members, object->count, sizeof *members, compare_members);
    for (size_t i = 0; i < object->count; i++) {
        bool is_last = i + 1 == object->count;
        if (is_last || compare_names(members[i].name, members[i + 1].name) != 0) {
            spell_value(to, document, members[i].key);
            spell(to, ":");
            spell_value(to, document, members[i].key + 1);
            spell(to, is_last ? "" : ",");
        }
    }
    free(members);
}

void spell_value(ls_buffer *to, const json_document *document, const json_node *node) {
    uint32_t code_point;
    switch (node != NULL ? node->type : JSON_NULL) {
    case JSON_NULL:
        spell(to, "null");
        break;
    case JSON_FALSE:
        spell(to, "false");
        break;
    case JSON_TRUE:
        spell(to, "true");
        break;
    case JSON_NUMBER:
        spell_number(to, json_to_number(document, node));
        break;
    case JSON_STRING:
        spell(to, "\"");
        for (const char *at = json_string_start(document, node);
             json_string_next(&at, &code_point);) {
            spell_character(to, code_point);
        }
        spell(to, "\"");
        break;
    case JSON_ARRAY:
        spell(to, "[");
        JSON_FOR_EACH(item, node) {
            spell(to, item == node + 1 ? "" : ",");
            spell_value(to, document, item);
        }
        spell(to, "]");
        break;
    case JSON_OBJECT:
        spell(to, "{");
        spell_members(to, document, node);
        spell(to, "}");
        break;
    }
}
