/* Checking, copying and hashing a region's description. */
#ifndef LS_WORLD_SCHEMA_H
#define LS_WORLD_SCHEMA_H

#include "world/pages.h"

#include <lockstep/world.h>

enum {
    LS_DEEPEST_NESTING = 8,
    LS_MOST_FIELDS = 4096 /* in one region, a nested struct's counted at each use */
};

/* Checks `region` and points it at copies of its name and fields in the pool. The copied fields are
 * in order of offset and cover the item; those that are not single values have `fields`. */
ls_result ls_schema_adopt(ls_region *region, size_t field_size, ls_page_pool *pool,
                          ls_error *error);

/* Folds an adopted region's name and layout into `hash`. */
uint64_t ls_schema_hash(uint64_t hash, const ls_region *region);

/* Whether two lists of adopted fields, or NULL, are alike. If not, appends the first field that
 * differs to `path`, as ".position.x". */
bool ls_fields_match(const ls_field *a, const ls_field *b, char *path, size_t capacity);

/* The size of a type from LS_TYPE_I8 to LS_TYPE_RNG; else 0. */
size_t ls_type_size(ls_type type);

#endif
