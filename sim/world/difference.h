/* Where two worlds differ, by field. */
#ifndef LS_WORLD_DIFFERENCE_H
#define LS_WORLD_DIFFERENCE_H

#include "world/image.h"

typedef struct ls_field_difference {
    char place[128]; /* "units[37].hp", or "units.count" for a region's number of items */
    char ours[48];
    char theirs[48];
} ls_field_difference;

/* The first few places, the game's own regions before the library's. */
typedef struct ls_difference {
    uint32_t count; /* entries filled */
    uint64_t total; /* fields that differ in all */
    ls_field_difference fields[4];
} ls_difference;

typedef void ls_difference_visitor(void *context, const ls_field_difference *field);

/* Compares two worlds of one schema as their last turns left them. `difference` and `visit` may
 * each be NULL; `visit` is shown every field. */
void ls_world_compare(const ls_world *ours, const ls_world *theirs, ls_difference *difference,
                      ls_difference_visitor *visit, void *context);

/* The same for two images of one world. */
void ls_image_compare(const ls_world *world, const ls_image *ours, const ls_image *theirs,
                      ls_difference *difference, ls_difference_visitor *visit, void *context);

/* One value of a type from LS_TYPE_I8 to LS_TYPE_ID, as reports show it. Different values never
 * give the same text. */
void ls_value_format(ls_type type, const void *value, char *text, size_t capacity);

#endif
