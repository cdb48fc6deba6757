#include "world/schema.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum {
    PATH_SIZE = 256
};

static const ls_field vec2_fields[] = {
    LS_FIELD(ls_vec2, x, LS_TYPE_FIX),
    LS_FIELD(ls_vec2, y, LS_TYPE_FIX),
    {0},
};
static const ls_field vec3_fields[] = {
    LS_FIELD(ls_vec3, x, LS_TYPE_FIX),
    LS_FIELD(ls_vec3, y, LS_TYPE_FIX),
    LS_FIELD(ls_vec3, z, LS_TYPE_FIX),
    {0},
};
static const ls_field rng_fields[] = {LS_FIELD(ls_rng, state, LS_TYPE_U64), {0}};

typedef struct adoption {
    ls_page_pool *pool;
    size_t field_size;
    size_t fields_left;
    ls_error *error;
} adoption;

size_t ls_type_size(ls_type type) {
    switch (type) {
    case LS_TYPE_I8:
    case LS_TYPE_U8:
    case LS_TYPE_BOOL:
    case LS_TYPE_CHAR:
        return 1;
    case LS_TYPE_I16:
    case LS_TYPE_U16:
    case LS_TYPE_ANGLE:
        return 2;
    case LS_TYPE_I32:
    case LS_TYPE_U32:
    case LS_TYPE_FIX:
    case LS_TYPE_ID:
        return 4;
    case LS_TYPE_I64:
    case LS_TYPE_U64:
    case LS_TYPE_VEC2:
        return 8;
    case LS_TYPE_VEC3:
        return sizeof(ls_vec3);
    case LS_TYPE_RNG:
        return sizeof(ls_rng);
    default:
        return 0;
    }
}

static const ls_field *built_in_fields(ls_type type) {
    switch (type) {
    case LS_TYPE_VEC2:
        return vec2_fields;
    case LS_TYPE_VEC3:
        return vec3_fields;
    case LS_TYPE_RNG:
        return rng_fields;
    default:
        return NULL;
    }
}

static bool is_name(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    size_t length = strlen(name);
    return length > 0 && length < LS_NAME_SIZE && strspn(name, allowed) == length;
}

static ls_field field_at(const adoption *a, const ls_field *fields, size_t index) {
    ls_field field;
    const uint8_t *bytes = (const uint8_t *)fields + index * a->field_size;
    ls_copy_sized(&field, sizeof field, bytes, a->field_size);
    return field;
}

static ls_result check_field(const adoption *a, const ls_field *field, const char *path,
                             size_t struct_size, bool may_lack_name) {
    const char *fault = NULL;
    bool nested = field->type == LS_TYPE_STRUCT;
    size_t row_size = field->row_size == 0 ? field->size : field->row_size;
    if (!is_name(field->name) && !(may_lack_name && field->name[0] == '\0')) {
        fault = "needs a name of 1 to 63 letters, digits, '_' and '.'";
    } else if (!nested && ls_type_size(field->type) == 0) {
        fault = "has an unknown type";
    } else if (nested && field->fields == NULL) {
        fault = "is a struct without fields";
    } else if (field->size == 0 || field->element_size == 0 || field->size % row_size != 0 ||
               row_size % field->element_size != 0 ||
               (!nested && field->element_size != ls_type_size(field->type))) {
        fault = "has a size that does not fit its type";
    } else if (field->offset > struct_size || field->size > struct_size - field->offset) {
        fault = "reaches past the end of its struct";
    }
    if (fault != NULL) {
        return LS_FAIL(a->error, LS_ERROR_SCHEMA, "The field %s.%s %s.", path, field->name, fault);
    }
    return LS_OK;
}

static ls_result check_cover(const adoption *a, const ls_field *fields, size_t count,
                             const char *path, size_t struct_size) {
    size_t covered = 0;
    for (size_t i = 0; i <= count; i++) {
        size_t next = i < count ? fields[i].offset : struct_size;
        if (next < covered) {
            return LS_FAIL(a->error, LS_ERROR_SCHEMA, "The fields %s.%s and %s.%s overlap.", path,
                           fields[i - 1].name, path, fields[i].name);
        }
        if (next > covered) {
            return LS_FAIL(a->error, LS_ERROR_SCHEMA,
                           "The schema of %s has a hole at bytes %zu to %zu, %s%s: padding, or a "
                           "member without a field. Describe it, or fill it with a member.",
                           path, covered, next - 1, i > 0 ? "after " : "at its start",
                           i > 0 ? fields[i - 1].name : "");
        }
        for (size_t j = 0; i < count && j < i; j++) {
            if (strcmp(fields[i].name, fields[j].name) == 0) {
                return LS_FAIL(a->error, LS_ERROR_SCHEMA, "The field %s.%s is named twice.", path,
                               fields[i].name);
            }
        }
        covered = next + fields[i].size;
    }
    return LS_OK;
}

static void insert_by_offset(ls_field *fields, size_t count, ls_field field) {
    for (; count > 0 && fields[count - 1].offset > field.offset; count--) {
        fields[count] = fields[count - 1];
    }
    fields[count] = field;
}

static ls_result adopt_fields(adoption *a, const ls_field **fields, const char *path,
                              size_t struct_size, int depth) {
    size_t count = 0;
    while (count <= a->fields_left && field_at(a, *fields, count).name != NULL) {
        count++;
    }
    if (depth > LS_DEEPEST_NESTING || count > a->fields_left) {
        return LS_FAIL(a->error, LS_ERROR_LIMIT,
                       "The schema of %s has more than %d fields or %d levels.", path,
                       LS_MOST_FIELDS, LS_DEEPEST_NESTING);
    }
    a->fields_left -= count;
    ls_field *copy = ls_page_pool_allocate(a->pool, (count + 1) * (sizeof *copy + LS_NAME_SIZE));
    if (copy == NULL) {
        return LS_FAIL_MEMORY(a->error);
    }
    char *names = (char *)(copy + count + 1);
    for (size_t i = 0; i < count; i++) {
        ls_field field = field_at(a, *fields, i);
        ls_result result = check_field(a, &field, path, struct_size, count == 1);
        if (result == LS_OK && field.type == LS_TYPE_STRUCT) {
            char inner[PATH_SIZE];
            ls_text_format(inner, sizeof inner, "%s.%s", path, field.name);
            result = adopt_fields(a, &field.fields, inner, field.element_size, depth + 1);
        } else {
            field.fields = built_in_fields(field.type);
        }
        if (result != LS_OK) {
            return result;
        }
        field.name = memcpy(names + i * LS_NAME_SIZE, field.name, strlen(field.name) + 1);
        insert_by_offset(copy, i, field);
    }
    *fields = copy;
    return check_cover(a, copy, count, path, struct_size);
}

ls_result ls_schema_adopt(ls_region *region, size_t field_size, ls_page_pool *pool,
                          ls_error *error) {
    if (region->name == NULL || !is_name(region->name)) {
        return LS_FAIL(error, LS_ERROR_SCHEMA,
                       "The region \"%.80s\" needs a name of 1 to 63 letters, digits, '_' and '.'.",
                       region->name == NULL ? "" : region->name);
    }
    if (region->item_size == 0) {
        return LS_FAIL(error, LS_ERROR_SCHEMA, "The region %s has no item_size.", region->name);
    }
    char *name = ls_page_pool_allocate(pool, LS_NAME_SIZE);
    if (name == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    region->name = memcpy(name, region->name, strlen(region->name) + 1);
    if (region->fields == NULL) {
        return LS_OK;
    }
    adoption a = {
        .pool = pool, .field_size = field_size, .fields_left = LS_MOST_FIELDS, .error = error};
    return adopt_fields(&a, &region->fields, name, region->item_size, 1);
}

static uint64_t fold(uint64_t hash, const char *name, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t inputs[] = {hash, ls_hash(name, strlen(name)), a, b, c};
    return ls_hash(inputs, sizeof inputs);
}

static uint64_t fold_fields(uint64_t hash, const ls_field *field) {
    for (; field != NULL && field->name != NULL; field++) {
        hash = fold(hash, field->name, (uint64_t)field->type, field->size, field->row_size);
        hash = fold_fields(hash, field->fields);
    }
    return ls_scramble(hash + 1);
}

uint64_t ls_schema_hash(uint64_t hash, const ls_region *region) {
    hash = fold(hash, region->name, region->item_size, region->survives_rewind, 0);
    return fold_fields(hash, region->fields);
}

bool ls_fields_match(const ls_field *a, const ls_field *b, char *path, size_t capacity) {
    if (a == NULL || b == NULL) {
        return a == b;
    }
    for (; a->name != NULL || b->name != NULL; a++, b++) {
        size_t length = strlen(path);
        const char *name = a->name != NULL ? a->name : b->name;
        ls_text_append(path, capacity, "%s%s", name[0] != '\0' ? "." : "", name);
        if (a->name == NULL || b->name == NULL || strcmp(a->name, b->name) != 0 ||
            a->type != b->type || !ls_fields_match(a->fields, b->fields, path, capacity) ||
            a->size != b->size || a->row_size != b->row_size) {
            return false;
        }
        path[length] = '\0';
    }
    return true;
}
