/* A view is a second set of live regions, which shows a world at another turn for reading. */
#ifndef LS_WORLD_VIEW_H
#define LS_WORLD_VIEW_H

#include "world/state.h"

typedef struct ls_view {
    ls_world world;
    uint64_t *shown; /* the hash of each page as it stands here */
} ls_view;

/* A view of the world's first `store_count` regions, in its pool; NULL without memory. */
ls_view *ls_view_create(ls_world *world, size_t store_count);
/* Copies only the pages that differ from what the view shows. */
void ls_view_show(ls_view *view, const ls_world *world, const ls_image *image);
/* Write access to bytes that lie within one page. */
uint8_t *ls_view_edit(ls_view *view, size_t store, size_t offset);

#endif
