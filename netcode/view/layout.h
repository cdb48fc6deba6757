/* A game's kinds of item, split into the columns of numbers that a delta encodes. */
#ifndef LS_VIEW_LAYOUT_H
#define LS_VIEW_LAYOUT_H

#include "base/bytes.h"

#include <lockstep/view.h>

/* One number of 1, 2 or 4 bytes, at the same place in every item of a kind. */
typedef struct ls_column {
    uint16_t offset;
    uint16_t size;
} ls_column;

typedef struct ls_layout {
    int32_t kinds;
    size_t item_sizes[LS_MAX_VIEW_KINDS];
    size_t first_column[LS_MAX_VIEW_KINDS + 1];
    ls_buffer columns;
    uint64_t hash; /* of all this, and of the rules' name and version */
} ls_layout;

/* `field_size` is that of the caller's ls_field. Free the layout even after a failure. */
ls_result ls_layout_init(ls_layout *layout, const ls_view_rules *rules, size_t field_size,
                         const ls_allocator *allocator, ls_error *error);
void ls_layout_free(ls_layout *layout);

static inline ls_column ls_layout_column(const ls_layout *layout, size_t index) {
    return ((const ls_column *)(const void *)layout->columns.data)[index];
}

#endif
