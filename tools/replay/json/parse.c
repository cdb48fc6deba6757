/* jsmn finds the strings and the primitives. It checks neither their spelling nor the punctuation
 * between them, so that is done here, where a fault's exact place is known. */
#include "json/document.h"

#include "base/error.h"
#include "cli/encoding.h"

#include <math.h>
#include <stdlib.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

typedef struct parser {
    json_document *document;
    const char *text;
    size_t at, size;
    ls_error *error;
} parser;

static ls_result fail_at(const json_document *document, size_t offset, ls_result code,
                         const char *cause, ls_error *error) {
    const uint8_t *text = document->text.data;
    size_t line = 1, column = 1;
    for (size_t at = 0; at < offset; at++) {
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) {
            line++;
            column = 1;
        } else if ((text[at] & 0xc0) != 0x80) {
            column++;
        }
    }
    return LS_FAIL(error, code, "line %zu, column %zu: %s.", line, column, cause);
}

ls_result json_fail(const json_document *document, const json_node *node, ls_error *error,
                    const char *format, ...) {
    char cause[LS_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fail_at(document, node->start, LS_ERROR_DAMAGED, cause, error);
}

static ls_result fail(const parser *p, const char *cause) {
    return fail_at(p->document, p->at, LS_ERROR_DAMAGED,
                   p->at < p->size ? cause : "the file ends too early", p->error);
}

static ls_result fail_limit(const parser *p, const char *what, int limit) {
    char cause[96];
    ls_text_format(cause, sizeof cause, "%s is over the limit of %d", what, limit);
    return fail_at(p->document, p->at, LS_ERROR_LIMIT, cause, p->error);
}

static char peek(parser *p) {
    char next;
    while ((next = p->text[p->at]) == ' ' || next == '\n' || next == '\r' || next == '\t') {
        p->at++;
    }
    return next;
}

static bool take(parser *p, char wanted) {
    bool found = peek(p) == wanted;
    p->at += found;
    return found;
}

/* The end of the token that starts here, or 0 if there is none. */
static size_t token_end(const parser *p) {
    jsmn_parser tokenizer;
    jsmntok_t token;
    jsmn_init(&tokenizer);
    jsmn_parse(&tokenizer, p->text + p->at, p->size - p->at, &token, 1);
    return tokenizer.toknext == 1 ? p->at + (size_t)token.end + (token.type == JSMN_STRING) : 0;
}

static size_t escape_size(const char *text) {
    if (text[1] == 'u') {
        return strspn(text + 2, "0123456789abcdefABCDEF") >= 4 ? 6 : 0;
    }
    return text[1] != '\0' && strchr("\"\\/bfnrt", text[1]) != NULL ? 2 : 0;
}

static ls_result parse_string(parser *p) {
    size_t end = token_end(p);
    for (p->at++; p->at + 1 != end; p->at++) {
        if ((uint8_t)p->text[p->at] < ' ') {
            return fail(p, "a string is not closed, or holds a control character");
        }
        if (p->text[p->at] == '\\' && escape_size(p->text + p->at++) == 0) {
            return fail(p, "a string has an escape that JSON does not know");
        }
    }
    p->at = end;
    return LS_OK;
}

static const char *after_digits(const char *text) {
    size_t count = text != NULL ? strspn(text, "0123456789") : 0;
    return count > 0 ? text + count : NULL;
}

static bool is_number(const char *text, const char *end, bool *may_overflow) {
    *may_overflow = end - text > 300;
    text += *text == '-';
    text = *text == '0' ? text + 1 : after_digits(text);
    if (text != NULL && *text == '.') {
        text = after_digits(text + 1);
    }
    if (text != NULL && (*text == 'e' || *text == 'E')) {
        text = after_digits(text + 1 + (text[1] == '+' || text[1] == '-'));
        *may_overflow = true;
    }
    return text == end;
}

static ls_result parse_primitive(parser *p, json_type *type) {
    static const char *const words[] = {
        [JSON_NULL] = "null", [JSON_FALSE] = "false", [JSON_TRUE] = "true"};
    const char *text = p->text + p->at;
    size_t end = strchr(",:]}", *text) == NULL ? token_end(p) : 0;
    if (end == 0) {
        return fail(p, "a value was expected");
    }
    *type = JSON_NULL;
    while (*type < JSON_NUMBER &&
           (strlen(words[*type]) != end - p->at || memcmp(words[*type], text, end - p->at) != 0)) {
        ++*type;
    }
    bool may_overflow = false;
    if (*type == JSON_NUMBER && !is_number(text, p->text + end, &may_overflow)) {
        char cause[96];
        ls_text_format(cause, sizeof cause, "%.*s is not a JSON value",
                       end - p->at < 40 ? (int)(end - p->at) : 40, text);
        return fail(p, cause);
    }
    if (may_overflow && isinf(strtod(text, NULL))) {
        return fail(p, "a number is too large for a double");
    }
    p->at = end;
    return LS_OK;
}

static ls_result parse_value(parser *p, int depth);

static ls_result parse_container(parser *p, json_node *node, int depth) {
    bool is_object = node->type == JSON_OBJECT;
    if (depth >= JSON_MAX_DEPTH) {
        return fail_limit(p, "the nesting", JSON_MAX_DEPTH);
    }
    p->at++;
    if (take(p, is_object ? '}' : ']')) {
        return LS_OK;
    }
    do {
        if (peek(p) == (is_object ? '}' : ']')) {
            return fail(p, "JSON allows no comma before a closing bracket");
        }
        ls_result result = LS_OK;
        if (is_object) {
            result = peek(p) == '"' ? parse_value(p, depth + 1)
                                    : fail(p, "a name in double quotes was expected");
            if (result == LS_OK && !take(p, ':')) {
                result = fail(p, "':' was expected");
            }
        }
        result = result == LS_OK ? parse_value(p, depth + 1) : result;
        if (result != LS_OK) {
            return result;
        }
        node->count++;
    } while (take(p, ','));
    if (take(p, is_object ? '}' : ']')) {
        return LS_OK;
    }
    return fail(p, is_object ? "',' or '}' was expected" : "',' or ']' was expected");
}

static ls_result parse_value(parser *p, int depth) {
    ls_buffer *nodes = &p->document->nodes;
    char first = peek(p);
    json_node node = {.type = JSON_STRING, .start = (uint32_t)p->at};
    size_t place = nodes->size;
    ls_write_bytes(nodes, &node, sizeof node);
    if (nodes->failed) {
        return LS_FAIL_MEMORY(p->error);
    }
    ls_result result;
    if (first == '[' || first == '{') {
        node.type = first == '[' ? JSON_ARRAY : JSON_OBJECT;
        result = parse_container(p, &node, depth);
    } else {
        result = first == '"' ? parse_string(p) : parse_primitive(p, &node.type);
    }
    node.span = (uint32_t)((nodes->size - place) / sizeof node);
    memcpy(nodes->data + place, &node, sizeof node);
    return result;
}

/* A node is many times the size of its text, so the values are counted before any is kept. */
static ls_result check_value_count(parser p) {
    int32_t count = 0;
    bool value_is_due = true;
    for (bool quoted = false; p.at < p.size; p.at++) {
        char next = p.text[p.at];
        if (quoted) {
            p.at += next == '\\';
            quoted = next != '"';
        } else if ((uint8_t)next > ' ') {
            if (value_is_due && next != ']' && next != '}' && ++count > JSON_MAX_VALUES) {
                return fail_limit(&p, "the number of values", JSON_MAX_VALUES);
            }
            value_is_due = next == ',' || next == ':' || next == '[' || next == '{';
            quoted = next == '"';
        }
    }
    return LS_OK;
}

ls_result json_parse(json_document *document, ls_bytes file, ls_error *error) {
    *document = (json_document){0};
    if (file.size > JSON_MAX_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "the file is over the limit of %d MiB.",
                       JSON_MAX_SIZE >> 20);
    }
    ls_buffer_reserve(&document->text, file.size + 1);
    bool is_text = text_to_utf8(file, &document->text);
    ls_write_u8(&document->text, 0);
    if (document->text.failed) {
        return LS_FAIL_MEMORY(error);
    }
    parser p = {document, (const char *)document->text.data, 0, document->text.size - 1, error};
    if (!is_text) {
        return fail_at(document, p.size, LS_ERROR_DAMAGED,
                       "the text is not valid Unicode; save it as UTF-8", error);
    }
    ls_result result = p.size > JSON_MAX_VALUES ? check_value_count(p) : LS_OK;
    result = result == LS_OK ? parse_value(&p, 0) : result;
    peek(&p);
    if (result == LS_OK && p.at < p.size) {
        result = fail(&p, "there is more text after the JSON value");
    }
    document->root = (const json_node *)document->nodes.data;
    return result;
}

void json_free(json_document *document) {
    ls_buffer_free(&document->text);
    ls_buffer_free(&document->nodes);
}
