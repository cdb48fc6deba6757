/* The items of one view, the builder that collects them, and the recent views that both ends keep.
 */
#ifndef LS_VIEW_CONTENTS_H
#define LS_VIEW_CONTENTS_H

#include "view/layout.h"

enum {
    LS_KEPT_VIEWS = 64
};

/* Starts as {.layout, .storage.allocator}. */
struct ls_view {
    const ls_layout *layout;
    uint64_t number; /* counts from 1 on each link; 0: none */
    int64_t turns;
    uint32_t counts[LS_MAX_VIEW_KINDS];
    uint32_t starts[LS_MAX_VIEW_KINDS]; /* in `storage`: a kind's items, then its ids */
    size_t size;                        /* as LS_MAX_VIEW_SIZE counts it */
    ls_buffer storage;
};

typedef struct ls_view_rows {
    uint32_t *ids;
    uint8_t *items;
} ls_view_rows;

void ls_view_clear(ls_view *view);
/* Makes zeroed room for the next kind, which moves the earlier ones. LS_ERROR_LIMIT or _MEMORY. */
ls_result ls_view_extend(ls_view *view, int32_t kind, size_t count, ls_view_rows *rows);

typedef struct ls_view_ring {
    ls_view views[LS_KEPT_VIEWS];
} ls_view_ring;

void ls_view_ring_init(ls_view_ring *ring, const ls_layout *layout, const ls_allocator *allocator);
/* Leaves it empty and fit for use. */
void ls_view_ring_free(ls_view_ring *ring);

static inline const ls_view *ls_view_ring_find(const ls_view_ring *ring, uint64_t number) {
    const ls_view *view = &ring->views[number % LS_KEPT_VIEWS];
    return number != 0 && view->number == number ? view : NULL;
}

struct ls_view_builder {
    const ls_layout *layout;
    ls_buffer keys[LS_MAX_VIEW_KINDS]; /* of ls_sort_item: an id, and a place in `items` */
    ls_buffer items;
    ls_buffer scratch;
    size_t size;
    ls_result fault;
};

void ls_view_builder_init(ls_view_builder *builder, const ls_layout *layout,
                          const ls_allocator *allocator);
void ls_view_builder_free(ls_view_builder *builder);
/* Moves what was added into `view`, by id. The builder is empty afterwards, even on a failure. */
ls_result ls_view_builder_finish(ls_view_builder *builder, ls_view *view, ls_error *error);

#endif
