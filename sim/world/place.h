/* Between byte offsets and names such as "units[37].position.x". */
#ifndef LS_WORLD_PLACE_H
#define LS_WORLD_PLACE_H

#include "world/state.h"

/* The value that holds the byte at `offset`, which lies within the region's pages. */
void ls_place_at(const ls_world *world, const ls_store *store, size_t offset, ls_place *place);

/* The offset after that value, by the schema alone. */
size_t ls_place_end(const ls_store *store, size_t offset);

typedef struct ls_span {
    ls_store *store;
    size_t offset;
    size_t size;
    const ls_field *field; /* the innermost that the name reaches; NULL for a whole item */
} ls_span;

/* The bytes that a name from the schema stands for, among the items that a region can hold. The
 * name may stop early, as in "units[37]". False if there are none. */
bool ls_place_find(const ls_world *world, const char *name, ls_span *span);
/* The same for a field, such as "position.x" or "", of one of the items that the region has. */
bool ls_place_find_field(const ls_world *world, const char *region, size_t item, const char *field,
                         ls_span *span);

#endif
