#include "world/place.h"

#include "base/text.h"
#include "world/schema.h"

#include <string.h>

static const ls_field *field_around(const ls_field *field, size_t within) {
    while (within >= field->offset + field->size) {
        field++;
    }
    return field;
}

size_t ls_place_end(const ls_store *store, size_t offset) {
    const ls_field *field = store->region.fields;
    if (field == NULL) {
        return offset + 1;
    }
    size_t within = offset % store->region.item_size;
    for (;; field = field->fields) {
        field = field_around(field, within);
        within = (within - field->offset) % field->element_size;
        if (field->fields == NULL) {
            return offset - within + field->element_size;
        }
    }
}

static void descend(const ls_field *fields, size_t within, ls_place *place) {
    const ls_field *field = field_around(fields, within);
    within -= field->offset;
    size_t index = within / field->element_size;
    ls_text_append(place->name, sizeof place->name, "%s%s", field->name[0] == '\0' ? "" : ".",
                   field->name);
    if (field->row_size != 0) {
        size_t columns = field->row_size / field->element_size;
        ls_text_append(place->name, sizeof place->name, "[%zu][%zu]", index / columns,
                       index % columns);
    } else if (field->size > field->element_size) {
        ls_text_append(place->name, sizeof place->name, "[%zu]", index);
    }
    place->offset += field->offset + index * field->element_size;
    place->type = field->type;
    if (field->fields != NULL) {
        descend(field->fields, within % field->element_size, place);
    }
}

static void ask_hook(const ls_world *world, const ls_store *store, size_t offset, ls_place *place) {
    ls_place named = *place;
    store->region.name_place(world, store->region.context, offset, &named);
    named.name[sizeof named.name - 1] = '\0';
    ls_text_clean(named.name);
    size_t size = named.type <= LS_TYPE_ID ? ls_type_size(named.type) : 0;
    if (named.offset > offset || offset - named.offset >= size ||
        named.offset + size > store->page_count * store->page_size) {
        named.offset = place->offset;
        named.type = place->type;
    }
    *place = named;
}

void ls_place_at(const ls_world *world, const ls_store *store, size_t offset, ls_place *place) {
    const ls_region *region = &store->region;
    size_t item = offset / region->item_size;
    size_t within = offset % region->item_size;
    *place = (ls_place){.offset = offset, .type = LS_TYPE_U8};
    ls_text_format(place->name, sizeof place->name, "%s[%zu]", region->name, item);
    /* A write out of bounds can land in the padding after the last item. */
    bool in_item = item < region->max_count;
    if (in_item && region->fields != NULL) {
        place->offset = offset - within;
        descend(region->fields, within, place);
    } else if (region->item_size > 1) {
        ls_text_append(place->name, sizeof place->name, "+%zu", within);
    }
    if (in_item && region->name_place != NULL) {
        ask_hook(world, store, offset, place);
    }
}

/* Reads a number below `count`, and narrows the span to that part. */
static bool take_part(const char **text, size_t count, size_t part_size, ls_span *span) {
    uint64_t number = 0;
    const char *start = *text;
    for (; **text >= '0' && **text <= '9' && number < count; (*text)++) {
        number = number * 10 + (uint64_t)(**text - '0');
    }
    span->offset += (size_t)number * part_size;
    span->size = part_size;
    return *text != start && number < count;
}

static bool take_char(const char **text, char expected) {
    bool found = **text == expected;
    *text += found ? 1 : 0;
    return found;
}

static bool take_index(const char **text, size_t part_size, ls_span *span) {
    return take_char(text, '[') && take_part(text, span->size / part_size, part_size, span) &&
           take_char(text, ']');
}

static bool find_in_fields(const ls_field *fields, const char *text, ls_span *span);

static bool find_in_field(const ls_field *field, const char *text, ls_span *span) {
    span->offset += field->offset;
    span->size = field->size;
    span->field = field;
    if (*text != '\0' && field->row_size != 0 && !take_index(&text, field->row_size, span)) {
        return false;
    }
    if (*text != '\0' && (field->row_size != 0 || field->size > field->element_size) &&
        !take_index(&text, field->element_size, span)) {
        return false;
    }
    return find_in_fields(field->fields, text, span);
}

static bool find_in_fields(const ls_field *fields, const char *text, ls_span *span) {
    if (*text == '\0') {
        return true;
    }
    for (const ls_field *field = fields; field != NULL && field->name != NULL; field++) {
        size_t length = strlen(field->name);
        bool named = text[0] == '.' && strncmp(text + 1, field->name, length) == 0;
        ls_span inner = *span;
        if ((length == 0 && find_in_field(field, text, &inner)) ||
            (length > 0 && named && find_in_field(field, text + 1 + length, &inner))) {
            *span = inner;
            return true;
        }
    }
    return false;
}

bool ls_place_find(const ls_world *world, const char *name, ls_span *span) {
    char region_name[LS_NAME_SIZE] = {0};
    size_t length = strcspn(name, "[");
    if (length >= sizeof region_name) {
        return false;
    }
    memcpy(region_name, name, length);
    *span = (ls_span){.store = ls_world_find(world, region_name)};
    if (span->store == NULL) {
        return false;
    }
    const ls_region *region = &span->store->region;
    const char *text = name + length;
    span->size = region->max_count * region->item_size;
    if (!take_index(&text, region->item_size, span)) {
        return false;
    }
    if (take_char(&text, '+')) {
        return take_part(&text, region->item_size, 1, span) && *text == '\0';
    }
    return find_in_fields(region->fields, text, span);
}

bool ls_place_find_field(const ls_world *world, const char *region, size_t item, const char *field,
                         ls_span *span) {
    *span = (ls_span){.store = ls_world_find(world, region)};
    char text[(LS_DEEPEST_NESTING + 1) * 2 * LS_NAME_SIZE] = {'.'};
    size_t length = strlen(field);
    if (span->store == NULL || item >= span->store->count || length + 2 > sizeof text) {
        return false;
    }
    const ls_field *fields = span->store->region.fields;
    span->size = span->store->region.item_size;
    span->offset = item * span->size;
    span->field = fields != NULL && fields->name[0] == '\0' ? fields : NULL;
    memcpy(text + (length > 0 && field[0] != '[' ? 1 : 0), field, length + 1);
    return find_in_fields(fields, text, span);
}
