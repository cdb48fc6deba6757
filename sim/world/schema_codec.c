#include "world/schema_codec.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    SMALLEST_FIELD = 4 /* bytes, as stored */
};

static void write_fields(ls_buffer *to, const ls_field *fields) {
    size_t count = 0;
    while (fields != NULL && fields[count].name != NULL) {
        count++;
    }
    ls_write_varint(to, count);
    for (size_t i = 0; i < count; i++) {
        const ls_field *field = &fields[i];
        ls_write_text(to, field->name);
        ls_write_varint(to, (uint64_t)field->type);
        ls_write_varint(to, field->size);
        ls_write_varint(to, field->row_size);
        if (field->type == LS_TYPE_STRUCT) {
            ls_write_varint(to, field->element_size);
            write_fields(to, field->fields);
        }
    }
}

void ls_schema_write(ls_buffer *to, const ls_region *region) {
    ls_write_text(to, region->name);
    ls_write_varint(to, region->item_size);
    ls_write_varint(to, region->max_count);
    ls_write_u8(to, region->survives_rewind ? 1 : 0);
    write_fields(to, region->fields);
}

/* The fields as they come, before they are checked and copied. */
typedef struct draft {
    ls_reader *reader;
    ls_page_pool pool;
    size_t fields_left;
    bool out_of_memory;
} draft;

static size_t read_size(ls_reader *reader) {
    return (size_t)ls_read_bounded(reader, (uint64_t)LS_MAX_WORLD_SIZE);
}

static const ls_field *read_fields(draft *d, int depth) {
    ls_reader *reader = d->reader;
    size_t count = (size_t)ls_read_bounded(reader, d->fields_left);
    if (depth > LS_DEEPEST_NESTING || count > reader->left / SMALLEST_FIELD) {
        ls_reader_fail(reader);
    }
    if (count == 0 || reader->failed) {
        return NULL;
    }
    d->fields_left -= count;
    ls_field *fields =
        ls_page_pool_allocate(&d->pool, (count + 1) * (sizeof *fields + LS_NAME_SIZE));
    if (fields == NULL) {
        d->out_of_memory = true;
        ls_reader_fail(reader);
        return NULL;
    }
    char *name = (char *)(fields + count + 1);
    for (size_t i = 0, offset = 0; i < count; i++, name += LS_NAME_SIZE) {
        ls_field *field = &fields[i];
        ls_read_text(reader, name, LS_NAME_SIZE);
        *field = (ls_field){.name = name, .offset = offset};
        field->type = (ls_type)ls_read_bounded(reader, LS_TYPE_STRUCT);
        field->size = read_size(reader);
        field->row_size = read_size(reader);
        field->element_size = ls_type_size(field->type);
        if (field->type == LS_TYPE_STRUCT) {
            field->element_size = read_size(reader);
            field->fields = read_fields(d, depth + 1);
        }
        offset += field->size;
    }
    return fields;
}

ls_result ls_schema_read(ls_reader *reader, ls_page_pool *pool, ls_region *region,
                         ls_error *error) {
    char name[LS_NAME_SIZE];
    ls_read_text(reader, name, sizeof name);
    *region = (ls_region){.name = name};
    region->item_size = read_size(reader);
    region->max_count = read_size(reader);
    region->survives_rewind = ls_read_bounded(reader, 1) == 1;
    draft d = {.reader = reader, .pool.allocator = pool->allocator, .fields_left = LS_MOST_FIELDS};
    region->fields = read_fields(&d, 1);
    ls_error fault = {.text = "A region's description is cut short or out of range."};
    ls_result result =
        reader->failed ? LS_ERROR_DAMAGED : ls_schema_adopt(region, sizeof(ls_field), pool, &fault);
    ls_page_pool_free(&d.pool);
    if (result == LS_OK) {
        return LS_OK;
    }
    *region = (ls_region){0};
    return d.out_of_memory || result == LS_ERROR_MEMORY
               ? LS_FAIL_MEMORY(error)
               : LS_FAIL(error, LS_ERROR_DAMAGED, "The schema is damaged. %s", fault.text);
}
