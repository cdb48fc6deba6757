/* A layer's sectors, joined at their portals, with a number for each connected region. */
#ifndef LS_RTS_NAV_GRAPH_H
#define LS_RTS_NAV_GRAPH_H

#include "rts/nav/sector.h"

typedef struct ls_graph_entry {
    ls_sector *sector;
    uint32_t first_part;       /* in the graph's regions */
    uint32_t first_numbers[2]; /* of its portals, and of its other nodes */
} ls_graph_entry;

typedef struct ls_graph {
    const ls_layer *layer;
    int32_t columns, rows; /* of sectors */
    ls_graph_entry *entries;
    ls_buffer regions;   /* a uint32_t for each part of each sector */
    uint32_t node_count; /* every node's number is below this */
    uint8_t least_cost, most_cost;
} ls_graph;

/* A node, as one sector knows it. */
typedef struct ls_node_ref {
    uint16_t sector, node;
} ls_node_ref;

/* Works out all that follows from the sectors, after any was replaced. False without memory. */
bool ls_graph_join(ls_graph *graph);
/* From 1; 0 for a cell that is closed. */
uint32_t ls_graph_region(const ls_graph *graph, ls_cell cell);
/* Which part of its sector an open cell is in. */
uint32_t ls_graph_part(const ls_graph *graph, ls_cell cell);

static inline uint32_t ls_graph_part_region(const ls_graph *graph, uint32_t sector, uint32_t part) {
    const uint32_t *regions = (const void *)graph->regions.data;
    return regions[graph->entries[sector].first_part + part] + 1;
}

static inline uint32_t ls_graph_sector_at(const ls_graph *graph, ls_cell cell) {
    return (uint32_t)((cell.y >> LS_SECTOR_SHIFT) * graph->columns + (cell.x >> LS_SECTOR_SHIFT));
}

/* A portal has the same number in both its sectors. */
static inline uint32_t ls_graph_number(const ls_graph_entry *entry, const ls_nav_node *node) {
    return entry->first_numbers[node->inner] + node->number;
}

/* The same portal in the sector on its other side. */
static inline ls_node_ref ls_graph_twin(const ls_graph *graph, ls_node_ref portal) {
    const ls_sector *near = graph->entries[portal.sector].sector;
    uint32_t side = near->nodes[portal.node].side;
    const int32_t steps[LS_SIDES] = {-1, -graph->columns, 1, graph->columns};
    uint16_t beyond = (uint16_t)(portal.sector + steps[side]);
    const ls_sector *far = graph->entries[beyond].sector;
    return (ls_node_ref){
        beyond, (uint16_t)(far->first_portal[side ^ 2] + portal.node - near->first_portal[side])};
}

/* Whether distance alone decides which way is quickest. */
static inline bool ls_graph_is_even(const ls_graph *graph) {
    return graph->least_cost >= graph->most_cost;
}

/* As ls_cells_cost. */
static inline uint32_t ls_graph_cost(const ls_graph *graph, ls_cell from, ls_cell to) {
    return ls_graph_is_even(graph) ? ls_cells_distance(from, to) * (graph->least_cost + 1U)
                                   : ls_cells_cost(graph->layer, from, to);
}

#endif
