#ifndef LS_RTS_GRID_H
#define LS_RTS_GRID_H

#include "rts/kernels.h"

/* A block is a square of 1 << LS_BLOCK_SHIFT cells a side, whose teams are known as a whole. */
enum {
    LS_BLOCK_SHIFT = 3
};

struct ls_grid {
    ls_allocator allocator;
    const ls_kernels *kernels;
    ls_cells cells;
    uint32_t capacity;
    int32_t block_columns, block_rows;

    const ls_vec2 *points;
    uint32_t count;    /* of points that are somewhere */
    uint32_t *located; /* each point's cell */
    uint32_t *starts;  /* each cell's first rank */
    uint32_t *order;   /* each rank's point */

    bool has_teams;
    uint8_t *teams;        /* by rank */
    uint64_t *block_teams; /* a bit for each team present */
};

#endif
