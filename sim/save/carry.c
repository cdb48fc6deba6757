/* Names are matched once for a batch of items, and each field is then copied down the batch. */
#include "save/carry.h"

#include "world/difference.h"
#include "world/place.h"
#include "world/schema.h"

enum {
    BATCH_SIZE = 128 * 1024 /* bytes, so that it stays in the cache from field to field */
};

static const struct {
    const char *name;
    int64_t least;
    uint64_t most; /* 0: not a whole number, so its bits mean nothing in another type */
} TYPES[] = {
    [LS_TYPE_I8] = {"LS_TYPE_I8", INT8_MIN, INT8_MAX},
    [LS_TYPE_U8] = {"LS_TYPE_U8", 0, UINT8_MAX},
    [LS_TYPE_I16] = {"LS_TYPE_I16", INT16_MIN, INT16_MAX},
    [LS_TYPE_U16] = {"LS_TYPE_U16", 0, UINT16_MAX},
    [LS_TYPE_I32] = {"LS_TYPE_I32", INT32_MIN, INT32_MAX},
    [LS_TYPE_U32] = {"LS_TYPE_U32", 0, UINT32_MAX},
    [LS_TYPE_I64] = {"LS_TYPE_I64", INT64_MIN, INT64_MAX},
    [LS_TYPE_U64] = {"LS_TYPE_U64", 0, UINT64_MAX},
    [LS_TYPE_FIX] = {"LS_TYPE_FIX", INT32_MIN, 0},
    [LS_TYPE_ANGLE] = {"LS_TYPE_ANGLE", 0, 0},
    [LS_TYPE_BOOL] = {"LS_TYPE_BOOL", 0, 1},
    [LS_TYPE_CHAR] = {"LS_TYPE_CHAR", 0, 0},
    [LS_TYPE_ID] = {"LS_TYPE_ID", 0, 0},
    [LS_TYPE_VEC2] = {"LS_TYPE_VEC2", 0, 0},
    [LS_TYPE_VEC3] = {"LS_TYPE_VEC3", 0, 0},
    [LS_TYPE_RNG] = {"LS_TYPE_RNG", 0, 0},
    [LS_TYPE_STRUCT] = {"LS_TYPE_STRUCT", 0, 0},
};

typedef struct batch {
    ls_store *to;
    const ls_store *from;
    size_t first, end; /* items */
    ls_losses *losses;
    char name[LS_LOSS_NAME_SIZE]; /* of the field being carried, without indexes */
} batch;

/* Where something lies within an item, on either side. */
typedef struct offsets {
    size_t to, from;
} offsets;

bool ls_is_zero(const uint8_t *bytes, size_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

int64_t ls_value_read(ls_type type, const uint8_t *bytes) {
    size_t size = ls_type_size(type);
    bool negative = TYPES[type].least < 0 && bytes[size - 1] >= 0x80;
    int64_t value = negative ? -1 : 0;
    memcpy(&value, bytes, size);
    return value;
}

static const uint8_t *source(const batch *b, size_t item, size_t offset) {
    return b->from->live + item * b->from->region.item_size + offset;
}

static uint8_t *target(const batch *b, size_t item, size_t offset) {
    return b->to->live + item * b->to->region.item_size + offset;
}

/* Notes the saved value that holds this byte. */
static void lose_value(const batch *b, const uint8_t *byte, const char *fault, const char *detail) {
    ls_place place;
    char value[48];
    ls_place_at(NULL, b->from, (size_t)(byte - b->from->live), &place);
    ls_value_format(place.type, b->from->live + place.offset, value, sizeof value);
    ls_losses_add(b->losses, b->name, "%s is %s, which %s%s", place.name, value, fault, detail);
}

static void convert(const batch *b, ls_type type, ls_type old_type, offsets at) {
    size_t size = ls_type_size(type);
    bool noted = false;
    for (size_t item = b->first; item < b->end; item++) {
        int64_t value = ls_value_read(old_type, source(b, item, at.from));
        bool negative = value < 0 && old_type != LS_TYPE_U64;
        if (negative ? value >= TYPES[type].least : (uint64_t)value <= TYPES[type].most) {
            memcpy(target(b, item, at.to), &value, size);
        } else if (!noted) {
            lose_value(b, source(b, item, at.from), "does not fit ", TYPES[type].name);
            noted = true;
        }
    }
}

static void require_zero(const batch *b, size_t offset, size_t size) {
    for (size_t item = b->first; size > 0 && item < b->end; item++) {
        const uint8_t *byte = source(b, item, offset);
        if (!ls_is_zero(byte, size)) {
            while (*byte == 0) {
                byte++;
            }
            lose_value(b, byte, "lies past the end of the shorter array", "");
            return;
        }
    }
}

static void carry_fields(batch *b, const ls_field *fields, const ls_field *old_fields, offsets at);

static void carry_row(batch *b, const ls_field *field, const ls_field *old, size_t count,
                      offsets at) {
    if (field->fields == NULL && field->type == old->type) {
        for (size_t item = b->first; item < b->end; item++) {
            memcpy(target(b, item, at.to), source(b, item, at.from), count * field->element_size);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        offsets element = {at.to + i * field->element_size, at.from + i * old->element_size};
        if (field->fields != NULL) {
            carry_fields(b, field->fields, old->fields, element);
        } else {
            convert(b, field->type, old->type, element);
        }
    }
}

/* A single value, and an array of one dimension, are one row. */
static size_t row_size_of(const ls_field *field) {
    return field->row_size != 0 ? field->row_size : field->size;
}

static void carry_field(batch *b, const ls_field *field, const ls_field *old, offsets at) {
    bool both_structs = field->fields != NULL && old->fields != NULL;
    bool both_numbers = TYPES[field->type].most != 0 && TYPES[old->type].most != 0;
    if (field->type != old->type && !both_structs && !both_numbers) {
        ls_losses_add(b->losses, b->name, "its type has changed from %s to %s",
                      TYPES[old->type].name, TYPES[field->type].name);
        return;
    }
    size_t row_size = row_size_of(field), old_row_size = row_size_of(old);
    size_t columns = old_row_size / old->element_size;
    if (columns > row_size / field->element_size) {
        /* Text that is cut keeps room for its terminator. */
        columns = row_size / field->element_size - (field->type == LS_TYPE_CHAR ? 1 : 0);
    }
    size_t kept = columns * old->element_size;
    size_t row = 0;
    for (; row < field->size / row_size && row < old->size / old_row_size; row++) {
        offsets start = {at.to + row * row_size, at.from + row * old_row_size};
        carry_row(b, field, old, columns, start);
        require_zero(b, start.from + kept, old_row_size - kept);
    }
    require_zero(b, at.from + row * old_row_size, old->size - row * old_row_size);
}

static bool is_bare(const ls_field *fields) {
    return fields->name[0] == '\0';
}

static void carry_fields(batch *b, const ls_field *fields, const ls_field *old_fields, offsets at) {
    if (is_bare(fields) != is_bare(old_fields)) {
        ls_losses_add(b->losses, b->name, "it has changed between a bare value and a struct");
        return;
    }
    size_t length = strlen(b->name);
    for (const ls_field *field = fields; field->name != NULL; field++) {
        const ls_field *old = old_fields;
        while (old->name != NULL && strcmp(old->name, field->name) != 0) {
            old++;
        }
        if (old->name != NULL) {
            ls_text_append(b->name, sizeof b->name, "%s%s", is_bare(fields) ? "" : ".",
                           field->name);
            carry_field(b, field, old, (offsets){at.to + field->offset, at.from + old->offset});
            b->name[length] = '\0';
        }
    }
}

void ls_carry_items(ls_store *to, const ls_store *from, size_t count, ls_losses *losses) {
    const ls_region *region = &to->region, *old = &from->region;
    batch b = {.to = to, .from = from, .losses = losses};
    if (region->item_size == old->item_size &&
        ls_fields_match(region->fields, old->fields, b.name, sizeof b.name)) {
        memcpy(to->live, from->live, count * region->item_size);
        return;
    }
    ls_text_format(b.name, sizeof b.name, "%s", region->name);
    if (region->fields == NULL || old->fields == NULL) {
        ls_losses_add(losses, b.name, "its items have changed, and %s has no fields to go by",
                      old->fields == NULL ? "the save" : "this build");
        return;
    }
    size_t step = BATCH_SIZE / (region->item_size + old->item_size) + 1;
    /* Once even for no items, so that a changed type is refused in every save alike. */
    do {
        b.first = b.end;
        b.end = count - b.first < step ? count : b.first + step;
        carry_fields(&b, region->fields, old->fields, (offsets){0});
    } while (b.end < count);
}
