/* The graph of one sector: a square of 33 cells a side that shares its outer lines with its
 * neighbours. It is a function of those cells alone, and never changes once it is built.
 *
 * Its nodes are portals on the shared lines, then the corners of walls, then a few places where the
 * cost changes. Edges join nodes that see each other. Crossings join portals by the quickest chain
 * of edges, so that a search need not look inside a sector that it only passes through. */
#ifndef LS_RTS_NAV_SECTOR_H
#define LS_RTS_NAV_SECTOR_H

#include "base/bytes.h"
#include "rts/nav/layer.h"

enum {
    LS_SIDE_LEFT,
    LS_SIDE_TOP,
    LS_SIDE_RIGHT,
    LS_SIDE_BOTTOM,
    LS_SIDES
};

enum {
    LS_SIDE_PORTALS = LS_SECTOR_SIZE / 2 + 1, /* at most */
    /* A sector numbers the portals on its left and top; its neighbours number the others. */
    LS_SECTOR_PORTALS = 2 * LS_SIDE_PORTALS,
    LS_NODE_BITS = 11
};

/* The diagonals on which a corner has a wall. */
enum {
    LS_WALL_DOWN_RIGHT = 1,
    LS_WALL_DOWN_LEFT = 2,
    LS_WALL_UP_RIGHT = 4,
    LS_WALL_UP_LEFT = 8,
    /* For a node that is no corner, and so suits a line in any direction. */
    LS_WALL_ANY = 15
};

typedef struct ls_nav_node {
    int16_t x, y;
    uint16_t part;   /* which of the sector's connected parts it is in */
    uint16_t number; /* its index; for a portal, counted from the first that this sector numbers */
    bool inner;      /* it is no portal */
    uint8_t side;    /* of a portal */
    uint8_t walls;
} ls_nav_node;

/* Open cells in a row. */
typedef struct ls_cell_run {
    int16_t first, last, y;
    uint16_t part;
} ls_cell_run;

/* Node n's links are from starts[n] up to starts[n + 1]. Each is a cost, above LS_NODE_BITS that
 * name the node at its other end. */
typedef struct ls_links {
    uint32_t *starts, *links;
} ls_links;

typedef struct ls_sector {
    ls_nav_node *nodes;
    ls_links crossings, edges;
    /* [p * node_count + n]: the node before n on the quickest way from portal p. */
    uint16_t *previous;
    ls_cell_run *runs;
    uint16_t portal_count, corner_count, node_count, run_count, part_count;
    uint8_t first_portal[LS_SIDES + 1];
    uint8_t least_cost, most_cost; /* of its open cells; the least is the greater if it has none */
    struct {
        int16_t left, top, right, bottom;
    } corners; /* the box round them */
    uint32_t references;
    size_t size;
} ls_sector;

static inline uint32_t ls_linked_node(uint32_t link) {
    return link & ((1U << LS_NODE_BITS) - 1);
}

static inline ls_cell ls_nav_node_cell(const ls_nav_node *node) {
    return (ls_cell){node->x, node->y};
}

/* The walls of the corners that a line between two cells could graze. */
static inline uint32_t ls_grazed_walls(ls_cell a, ls_cell b) {
    int32_t slant = (b.x - a.x) * (b.y - a.y);
    return (uint32_t)((slant <= 0) * (LS_WALL_DOWN_RIGHT | LS_WALL_UP_LEFT) |
                      (slant >= 0) * (LS_WALL_DOWN_LEFT | LS_WALL_UP_RIGHT));
}

/* Whether a shortest path could use this node on a line to `other`: it only grazes a corner. */
static inline bool ls_nav_node_is_tangent(const ls_nav_node *node, ls_cell other) {
    return (node->walls & ls_grazed_walls(ls_nav_node_cell(node), other)) != 0;
}

/* The same at both ends of a line, without a branch. */
static inline bool ls_nav_nodes_are_tangent(const ls_nav_node *a, const ls_nav_node *b) {
    uint32_t grazed = ls_grazed_walls(ls_nav_node_cell(a), ls_nav_node_cell(b));
    return (a->walls & grazed) * (b->walls & grazed) != 0;
}

/* As ls_cells_cost, for a line within the sector. */
static inline uint32_t ls_sector_cost(const ls_sector *sector, const ls_layer *layer, ls_cell from,
                                      ls_cell to) {
    return sector->least_cost == sector->most_cost
               ? ls_cells_distance(from, to) * (sector->least_cost + 1U)
               : ls_cells_cost(layer, from, to);
}

static inline int32_t ls_sectors_across(int32_t tiles) {
    return (tiles + LS_SECTOR_SIZE - 1) >> LS_SECTOR_SHIFT;
}

/* The sector's 33 cells in one line of a bitmap. */
static inline uint64_t ls_sector_line(const ls_bitmap *bitmap, int32_t line, int32_t first) {
    return ls_bitmap_read(bitmap, line, first) & ((UINT64_C(2) << LS_SECTOR_SIZE) - 1);
}

/* The sector whose first cell is `origin`, with one reference, from the scratch buffer's allocator.
 * NULL without memory. */
ls_sector *ls_sector_build(const ls_layer *layer, ls_cell origin, ls_buffer *scratch);
/* Accepts NULL. */
void ls_sector_drop(ls_sector *sector, const ls_allocator *allocator);

#endif
