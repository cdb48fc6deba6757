#include "part.h"

#include "base/text.h"
#include "world/difference.h"
#include "world/place.h"
#include "world/schema.h"

part part_of_region(const ls_region *region, size_t count) {
    part whole = {PART_REGION, region, .size = count * region->item_size,
                  .stride = region->item_size};
    ls_text_format(whole.name, sizeof whole.name, "%s", region->name);
    return whole;
}

part part_of_count(const ls_region *region) {
    part count = {PART_COUNT, region, .size = sizeof(uint64_t), .type = LS_TYPE_U64};
    ls_text_format(count.name, sizeof count.name, "%s.count", region->name);
    return count;
}

/* `piece` has its place and size, and holds all of the field, one row of it, or one value. */
static void take_shape(part *piece, const ls_field *field, bool is_whole) {
    bool has_rows = is_whole && field->row_size != 0;
    piece->field = field;
    piece->type = field->type;
    piece->stride = has_rows ? field->row_size : field->element_size;
    if (field->type == LS_TYPE_CHAR && !has_rows) {
        piece->kind = PART_TEXT;
    } else if (has_rows || piece->size > field->element_size) {
        piece->kind = PART_ARRAY;
    } else {
        piece->kind = field->fields != NULL ? PART_STRUCT : PART_VALUE;
        piece->field = field->fields;
    }
}

part part_element(const part *list, size_t index) {
    part inner = *list;
    const ls_field *fields = list->region->fields;
    inner.offset += index * list->stride;
    inner.size = list->stride;
    size_t used = strlen(inner.name);
    snprintf(inner.name + used, sizeof inner.name - used,
             list->kind == PART_BYTES ? "+%zu" : "[%zu]", index);
    if (list->kind == PART_ARRAY) {
        take_shape(&inner, list->field, false);
    } else if (fields == NULL) {
        inner.kind = inner.size > 1 ? PART_BYTES : PART_VALUE;
        inner.type = LS_TYPE_U8;
        inner.stride = 1;
    } else if (fields->name[0] == '\0') {
        take_shape(&inner, fields, true);
    } else {
        inner.kind = PART_STRUCT;
        inner.field = fields;
    }
    return inner;
}

part part_member(const part *owner, const ls_field *member) {
    part inner = *owner;
    inner.offset += member->offset;
    inner.size = member->size;
    size_t used = strlen(inner.name);
    snprintf(inner.name + used, sizeof inner.name - used, "%s%s",
             member->name[0] != '\0' ? "." : "", member->name);
    take_shape(&inner, member, true);
    return inner;
}

void part_walk(const part *piece, part_visitor *visit, void *context) {
    if (!visit(context, piece) || part_is_single(piece)) {
        return;
    }
    for (size_t i = 0;
         part_is_list(piece) ? i < piece->size / piece->stride : piece->field[i].name != NULL;
         i++) {
        part inner =
            part_is_list(piece) ? part_element(piece, i) : part_member(piece, &piece->field[i]);
        part_walk(&inner, visit, context);
    }
}

part part_as_named(const ls_world *world, const part *piece) {
    part named = *piece;
    if (piece->kind == PART_VALUE && piece->region->name_place != NULL) {
        ls_place place;
        ls_place_at(world, ls_world_find(world, piece->region->name), piece->offset, &place);
        if (place.offset == piece->offset && ls_type_size(place.type) == piece->size) {
            ls_text_format(named.name, sizeof named.name, "%s", place.name);
            named.type = place.type;
        }
    }
    return named;
}

bool part_is_worth_listing(const part *named, const uint8_t *bytes) {
    static const uint8_t zero[sizeof(uint64_t)];
    const char *bracket = strrchr(named->name, ']');
    return named->kind != PART_VALUE || bracket == NULL || bracket[1] != '\0' ||
           memcmp(bytes, zero, named->size) != 0;
}

const uint8_t *part_find(const ls_world *world, const part *piece, uint64_t *count) {
    *count = ls_world_count(world, piece->region);
    if (piece->kind == PART_COUNT) {
        return (const uint8_t *)count;
    }
    bool is_there = piece->offset + piece->size <= *count * piece->region->item_size;
    return is_there ? (const uint8_t *)ls_world_read(world, piece->region) + piece->offset : NULL;
}

static size_t text_size(const uint8_t *bytes, size_t size) {
    while (size > 0 && bytes[size - 1] == 0) {
        size--;
    }
    return size;
}

static void format(const part *single, const uint8_t *bytes, const char *quote,
                   char text[PART_TEXT_SIZE]) {
    if (single->kind != PART_TEXT) {
        ls_value_format(single->type, bytes, text, PART_TEXT_SIZE);
        return;
    }
    size_t size = text_size(bytes, single->size), at = 0;
    size_t used = (size_t)snprintf(text, PART_TEXT_SIZE, "%s", quote);
    while (at < size && used < PART_TEXT_SIZE - 16) {
        const char *next = (const char *)bytes + at;
        uint32_t point;
        size_t length = ls_utf8_decode(next, size - at, &point);
        if (length == 0 || !ls_text_is_clean(next, length)) {
            used += (size_t)snprintf(text + used, 5, "\\x%02x", bytes[at++]);
        } else {
            used += (size_t)snprintf(text + used, 6, "%s%.*s",
                                     *quote != '\0' && (*next == '"' || *next == '\\') ? "\\" : "",
                                     (int)length, next);
            at += length;
        }
    }
    snprintf(text + used, PART_TEXT_SIZE - used, "%s%s", quote, at < size ? " ..." : "");
}

void part_format(const part *single, const uint8_t *bytes, char text[PART_TEXT_SIZE]) {
    format(single, bytes, "\"", text);
}

void part_format_unquoted(const part *single, const uint8_t *bytes, char text[PART_TEXT_SIZE]) {
    format(single, bytes, "", text);
}

static void write_item(json_writer *json, const char *key, const ls_field *fields,
                       const uint8_t *item);

static void write_value(json_writer *json, const char *key, ls_type type, const uint8_t *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, ls_type_size(type));
    switch (type) {
    case LS_TYPE_I8:
        json_integer(json, key, (int8_t)bits);
        break;
    case LS_TYPE_I16:
        json_integer(json, key, (int16_t)bits);
        break;
    case LS_TYPE_I32:
        json_integer(json, key, (int32_t)bits);
        break;
    case LS_TYPE_I64:
        json_integer(json, key, (int64_t)bits);
        break;
    case LS_TYPE_FIX:
        json_number(json, key, ls_fix_to_double((ls_fix)bits));
        break;
    case LS_TYPE_BOOL:
        json_bool(json, key, bits != 0);
        break;
    default:
        json_unsigned(json, key, bits);
    }
}

/* `size` bytes of the field: all of it, one row, or one value. */
static void write_field(json_writer *json, const char *key, const ls_field *field,
                        const uint8_t *bytes, size_t size) {
    size_t step =
        field->row_size != 0 && size > field->row_size ? field->row_size : field->element_size;
    if (field->type == LS_TYPE_CHAR && step == 1) {
        json_text_sized(json, key, (const char *)bytes, text_size(bytes, size));
    } else if (size == field->element_size && field->fields != NULL) {
        write_item(json, key, field->fields, bytes);
    } else if (size == field->element_size) {
        write_value(json, key, field->type, bytes);
    } else {
        json_begin_array(json, key);
        for (size_t at = 0; at < size; at += step) {
            write_field(json, NULL, field, bytes + at, step);
        }
        json_end_array(json);
    }
}

static void write_item(json_writer *json, const char *key, const ls_field *fields,
                       const uint8_t *item) {
    if (fields->name[0] == '\0') {
        write_field(json, key, fields, item, fields->size);
        return;
    }
    json_begin_object(json, key);
    for (const ls_field *field = fields; field->name != NULL; field++) {
        write_field(json, field->name, field, item + field->offset, field->size);
    }
    json_end_object(json);
}

void part_write_json(json_writer *json, const char *key, const part *piece, const uint8_t *bytes) {
    const ls_region *region = piece->region;
    if (bytes == NULL) {
        json_null(json, key);
    } else if (piece->kind == PART_VALUE || piece->kind == PART_COUNT) {
        write_value(json, key, piece->type, bytes);
    } else if (region->fields == NULL) {
        json_hex(json, key, bytes, piece->size);
    } else if (piece->kind == PART_REGION) {
        json_begin_array(json, key);
        for (size_t at = 0; at < piece->size; at += region->item_size) {
            write_item(json, NULL, region->fields, bytes + at);
        }
        json_end_array(json);
    } else if (piece->kind == PART_STRUCT) {
        write_item(json, key, piece->field, bytes);
    } else {
        write_field(json, key, piece->field, bytes, piece->size);
    }
}
