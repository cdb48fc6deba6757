#include "view/layout.h"

#include "base/error.h"
#include "base/memory.h"

#include <xxhash.h>

enum {
    DEEPEST_NESTING = 8
};

typedef struct splitter {
    ls_buffer *columns;
    size_t field_size;
    bool taken[LS_MAX_VIEW_ITEM_SIZE];
    const char *culprit;
} splitter;

/* False if the bytes overlap an earlier field. */
static bool split_bytes(splitter *split, size_t offset, size_t size, size_t width) {
    for (size_t end = offset + size, at = offset; at < end; at += width) {
        width = end - at < width ? 1 : width;
        for (size_t i = at; i < at + width; i++) {
            if (split->taken[i]) {
                return false;
            }
            split->taken[i] = true;
        }
        ls_column column = {(uint16_t)at, (uint16_t)width};
        ls_write_bytes(split->columns, &column, sizeof column);
    }
    return true;
}

static bool split_fields(splitter *split, const ls_field *fields, size_t offset, size_t size,
                         int depth) {
    if (fields == NULL || depth > DEEPEST_NESTING) {
        return false;
    }
    for (const char *next = (const char *)fields;; next += split->field_size) {
        ls_field field;
        ls_copy_sized(&field, sizeof field, next, split->field_size);
        if (field.name == NULL) {
            return true;
        }
        split->culprit = field.name;
        size_t each = field.element_size;
        bool good = field.offset <= size && field.size <= size - field.offset && each > 0 &&
                    field.size % each == 0;
        for (size_t at = 0; good && at < field.size; at += each) {
            size_t start = offset + field.offset + at;
            good = field.type == LS_TYPE_STRUCT
                       ? split_fields(split, field.fields, start, each, depth + 1)
                       : split_bytes(split, start, each, each == 2 ? 2 : 4);
        }
        if (!good) {
            return false;
        }
    }
}

static ls_result add_kind(ls_layout *layout, const ls_view_kind *kind, size_t field_size,
                          ls_error *error) {
    if (kind->item_size > LS_MAX_VIEW_ITEM_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "An item of kind %d has %zu bytes; the most is %d.",
                       layout->kinds, kind->item_size, LS_MAX_VIEW_ITEM_SIZE);
    }
    splitter split = {.columns = &layout->columns, .field_size = field_size, .culprit = ""};
    if (kind->fields == NULL ? !split_bytes(&split, 0, kind->item_size, 4)
                             : !split_fields(&split, kind->fields, 0, kind->item_size, 1)) {
        return LS_FAIL(error, LS_ERROR_SCHEMA,
                       "In kind %d, the field \"%s\" lies outside the item, overlaps another or "
                       "is nested more than %d deep.",
                       layout->kinds, split.culprit, DEEPEST_NESTING);
    }
    layout->item_sizes[layout->kinds++] = kind->item_size;
    layout->first_column[layout->kinds] = layout->columns.size / sizeof(ls_column);
    uint64_t shape[] = {kind->item_size, layout->first_column[layout->kinds]};
    layout->hash = XXH3_64bits_withSeed(shape, sizeof shape, layout->hash);
    return layout->columns.failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

ls_result ls_layout_init(ls_layout *layout, const ls_view_rules *rules, size_t field_size,
                         const ls_allocator *allocator, ls_error *error) {
    *layout = (ls_layout){.columns.allocator = allocator};
    if (rules->name == NULL || rules->kinds[0].item_size == 0) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "View rules need a name and a kind of item.");
    }
    layout->hash = XXH3_64bits_withSeed(rules->name, strlen(rules->name), rules->version);
    while (layout->kinds < LS_MAX_VIEW_KINDS && rules->kinds[layout->kinds].item_size > 0) {
        ls_result result = add_kind(layout, &rules->kinds[layout->kinds], field_size, error);
        if (result != LS_OK) {
            return result;
        }
    }
    layout->hash = XXH3_64bits_withSeed(layout->columns.data, layout->columns.size, layout->hash);
    return LS_OK;
}

void ls_layout_free(ls_layout *layout) {
    ls_buffer_free(&layout->columns);
}
