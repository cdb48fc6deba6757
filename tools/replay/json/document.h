/* A JSON file as a tree over its own text, so that nothing JavaScript can write is lost: strings
 * may hold NUL and unpaired surrogates. */
#ifndef TOOLS_JSON_DOCUMENT_H
#define TOOLS_JSON_DOCUMENT_H

#include "base/bytes.h"
#include "base/text.h"

enum {
    JSON_MAX_SIZE = 512 * 1024 * 1024,
    JSON_MAX_VALUES = 32 * 1024 * 1024,
    JSON_MAX_DEPTH = 512
};

typedef enum json_type {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_type;

/* A container's contents follow it directly; an object's are its keys and values in turn. */
typedef struct json_node {
    json_type type;
    uint32_t start; /* in the text */
    uint32_t count; /* items, or members */
    uint32_t span;  /* nodes, this one included */
} json_node;

typedef struct json_document {
    ls_buffer text; /* UTF-8, terminated */
    ls_buffer nodes;
    const json_node *root;
} json_document;

/* Errors give the line and column. Free the document even if this fails. */
ls_result json_parse(json_document *document, ls_bytes file, ls_error *error);
void json_free(json_document *document);

/* Sets LS_ERROR_DAMAGED, with the line and column of `node` before the message. */
ls_result json_fail(const json_document *document, const json_node *node, ls_error *error,
                    const char *format, ...) LS_PRINTF(4, 5);

/* In the rest, a NULL node stands for an absent value, and is of type JSON_NULL. */

static inline bool json_is(const json_node *node, json_type type) {
    return (node != NULL ? node->type : JSON_NULL) == type;
}

static inline const json_node *json_after(const json_node *node) {
    return node + node->span;
}

#define JSON_FOR_EACH(item, array)                                                                 \
    for (const json_node *item = json_item((array), 0); /* NOLINT(bugprone-macro-parentheses) */   \
         (item) != NULL && (item) < json_after(array); (item) = json_after(item))

/* These give NULL if there is none. Of two members with one name the last counts. */
const json_node *json_item(const json_node *array, size_t index);
const json_node *json_member(const json_document *document, const json_node *object,
                             const char *name);

/* 0 for anything but a number. */
double json_to_number(const json_document *document, const json_node *node);
/* False, leaving `value` alone, unless it is a whole number within the bounds. */
bool json_to_integer(const json_document *document, const json_node *node, int64_t least,
                     int64_t most, int64_t *value);
/* Appends a string's contents as UTF-8, unpaired surrogates included. */
void json_to_text(const json_document *document, const json_node *string, ls_buffer *to);

/* Reads a string's code points. Start at json_string_start; false at the closing quote. */
bool json_string_next(const char **at, uint32_t *code_point);

static inline const char *json_string_start(const json_document *document, const json_node *node) {
    return (const char *)document->text.data + node->start + 1;
}

#endif
