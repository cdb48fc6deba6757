/* The tree that a schema makes of a region: items, members, arrays and single values. */
#ifndef TOOLS_REPLAY_PART_H
#define TOOLS_REPLAY_PART_H

#include "cli/json.h"

#include <lockstep/world.h>

typedef enum part_kind {
    PART_REGION, /* these three are lists */
    PART_ARRAY,
    PART_BYTES, /* an item without a schema */
    PART_STRUCT,
    PART_TEXT, /* the rest are single values */
    PART_VALUE,
    PART_COUNT /* a region's number of items */
} part_kind;

enum {
    PART_NAME_SIZE = 192,
    PART_TEXT_SIZE = 256
};

typedef struct part {
    part_kind kind;
    const ls_region *region;
    size_t offset, size;       /* in the region */
    size_t stride;             /* of a list's elements */
    const ls_field *field;     /* of an array or a text; a struct's first member */
    ls_type type;              /* of a value */
    char name[PART_NAME_SIZE]; /* "units[3].position" */
} part;

static inline bool part_is_list(const part *piece) {
    return piece->kind <= PART_BYTES;
}

static inline bool part_is_single(const part *piece) {
    return piece->kind >= PART_TEXT;
}

part part_of_region(const ls_region *region, size_t count);
part part_of_count(const ls_region *region);
part part_element(const part *list, size_t index);
part part_member(const part *owner, const ls_field *member);

/* Is shown a part, and says whether to go on to those inside it. */
typedef bool part_visitor(void *context, const part *piece);
void part_walk(const part *piece, part_visitor *visit, void *context);

/* A value under the name and type that its region's `name_place` gives it, if it has one. */
part part_as_named(const ls_world *world, const part *piece);
/* False for a zero in an array of such a region: most of a script's memory. */
bool part_is_worth_listing(const part *named, const uint8_t *bytes);

/* Where a part's bytes are now; NULL if its region is too short. A count is put in `count`. */
const uint8_t *part_find(const ls_world *world, const part *piece, uint64_t *count);

/* A single value as text that is safe to show. Text is quoted, and cut if it is long. */
void part_format(const part *single, const uint8_t *bytes, char text[PART_TEXT_SIZE]);
void part_format_unquoted(const part *single, const uint8_t *bytes, char text[PART_TEXT_SIZE]);
/* Any part, given its own bytes; null for NULL. */
void part_write_json(json_writer *json, const char *key, const part *piece, const uint8_t *bytes);

#endif
