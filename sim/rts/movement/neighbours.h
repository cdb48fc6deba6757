/* Finding the bodies near a body: the loop that SIMD speeds up. */
#ifndef LS_RTS_MOVEMENT_NEIGHBOURS_H
#define LS_RTS_MOVEMENT_NEIGHBOURS_H

#include "rts/kernels.h"

/* Near bodies are compared in 16 bits, in 4096ths of a tile. Whole coordinates wrap, but
 * differences of under 8 tiles do not. */
enum {
    LS_FINE_SHIFT = 4,
    LS_LANES = 8,
    /* In a pile a body sees a sample of its neighbours, which keeps its cost bounded. */
    LS_MOST_IN_ROW = 64,
    LS_MOST_NEIGHBOURS = 64,
    LS_NO_LAYER = -1
};

typedef struct ls_reach {
    int16_t length; /* two bodies are neighbours if they are nearer than the sum of these */
    int16_t layer;
} ls_reach;

/* The bodies in the grid's order, in which a body's place is its rank. The lists can be read for
 * LS_LANES past their end. */
typedef struct ls_lineup {
    ls_stride *points;
    ls_reach *reaches;
    uint8_t set_bits[256][LS_LANES]; /* the positions of each byte's ones */
} ls_lineup;

typedef struct ls_neighbour_query {
    const uint32_t *starts; /* of the first cell to look in */
    uint32_t stride, columns, rows;
    uint32_t rank;
    ls_reach reach;
} ls_neighbour_query;

/* Lists the neighbours' ranks in order, the body's own among them, and returns how many. It stops
 * after the row that passes LS_MOST_NEIGHBOURS. */
typedef uint32_t ls_neighbour_kernel(const ls_lineup *all, const ls_neighbour_query *query,
                                     uint32_t *found);

enum {
    LS_NEIGHBOUR_ROOM = LS_MOST_NEIGHBOURS + LS_MOST_IN_ROW + LS_LANES
};

void ls_lineup_init(ls_lineup *all);
/* For a way that is available. */
ls_neighbour_kernel *ls_neighbour_kernel_for(ls_simd simd);

#endif
