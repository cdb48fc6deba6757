#include "json/canonical.h"

#include <stdlib.h>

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

typedef struct copier {
    const json_document *document;
    json_writer json;
    ls_buffer string; /* the one being written, without its escapes */
} copier;

static void copy_value(copier *copy, const json_node *node);

static void unescape(copier *copy, const json_node *string) {
    copy->string.size = 0;
    json_to_text(copy->document, string, &copy->string);
}

static void copy_members(copier *copy, const json_node *object) {
    member *members = malloc((object->count + 1) * sizeof *members);
    if (members == NULL) {
        copy->json.buffer->failed = true;
        return;
    }
    const json_node *key = object + 1;
    for (size_t i = 0; i < object->count; i++, key = json_after(key + 1)) {
        members[i] = (member){json_string_start(copy->document, key), key};
    }
    qsort(members, object->count, sizeof *members, compare_members);
    for (size_t i = 0; i < object->count; i++) {
        /* Of two members with one name the last counts. */
        if (i + 1 == object->count || compare_names(members[i].name, members[i + 1].name) != 0) {
            unescape(copy, members[i].key);
            json_key_sized(&copy->json, (const char *)copy->string.data, copy->string.size);
            copy_value(copy, members[i].key + 1);
        }
    }
    free(members);
}

static void copy_value(copier *copy, const json_node *node) {
    json_writer *json = &copy->json;
    switch (node != NULL ? node->type : JSON_NULL) {
    case JSON_NULL:
        json_null(json, NULL);
        break;
    case JSON_FALSE:
    case JSON_TRUE:
        json_bool(json, NULL, node->type == JSON_TRUE);
        break;
    case JSON_NUMBER:
        json_number(json, NULL, json_to_number(copy->document, node));
        break;
    case JSON_STRING:
        unescape(copy, node);
        json_text_sized(json, NULL, (const char *)copy->string.data, copy->string.size);
        break;
    case JSON_ARRAY:
        json_begin_array(json, NULL);
        JSON_FOR_EACH(item, node) {
            copy_value(copy, item);
        }
        json_end_array(json);
        break;
    case JSON_OBJECT:
        json_begin_object(json, NULL);
        copy_members(copy, node);
        json_end_object(json);
        break;
    }
}

void json_write_canonical(ls_buffer *to, const json_document *document, const json_node *node) {
    copier copy = {.document = document, .json = {.buffer = to, .like_javascript = true}};
    copy_value(&copy, node);
    to->failed |= copy.string.failed;
    ls_buffer_free(&copy.string);
}
