/* A* over a graph. It looks inside the sectors of the start and of the targets, and takes all
 * others from portal to portal. */
#ifndef LS_RTS_NAV_SEARCH_H
#define LS_RTS_NAV_SEARCH_H

#include "rts/nav/goal.h"

/* Memory that one search leaves for the next. The buffers start as `{.allocator = allocator}`. */
typedef struct ls_search_memory {
    ls_buffer costs; /* by node number; all bits are set between searches */
    ls_buffer visits;
    /* By sector: one more than the index of its first target. Zero between searches. */
    uint32_t first_targets[(LS_MAX_MAP_SIZE / LS_SECTOR_SIZE) * (LS_MAX_MAP_SIZE / LS_SECTOR_SIZE)];
} ls_search_memory;

/* Adds ls_cell values to `cells`, from a target back to `start`, each in sight of the next. Returns
 * the work. Without memory, it leaves `cells` failed. */
uint32_t ls_search(ls_search_memory *memory, const ls_graph *graph, const ls_goal *goal,
                   ls_cell start, ls_buffer *cells);

#endif
