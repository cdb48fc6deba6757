#include "rts/nav/sector.h"

#include "base/bits.h"
#include "base/memory.h"
#include "rts/nav/heap.h"
#include "rts/nav/sets.h"

#include <stdlib.h>

enum {
    LINES = LS_SECTOR_SIZE + 1,
    MOST_RUNS = LINES * LS_SIDE_PORTALS,
    /* The most cells of a shared line that one portal stands for, where their costs are the same
     * and where they are not. */
    EVEN_SPAN = 17,
    UNEVEN_SPAN = 7,
    /* A square of this many cells a side has at most one node for a change of cost. */
    COST_BLOCK = 4,
    /* Two such nodes that are further apart are left to the chain of those between them. */
    COST_REACH = 12,
    MOST_NODES = LS_SIDES * LS_SIDE_PORTALS + LINES * LINES +
                 (LS_SECTOR_SIZE / COST_BLOCK) * (LS_SECTOR_SIZE / COST_BLOCK)
};

_Static_assert(MOST_NODES <= 1 << LS_NODE_BITS, "a link can name any node");
_Static_assert(LINES *LINES *LS_COST_ONE *(LS_MAX_TILE_COST + 1) < 1 << (32 - LS_NODE_BITS),
               "a link can hold the cost of a walk over every cell");

typedef struct {
    uint16_t from, to;
    uint32_t cost;
} pair;

/* A sector while its sizes are unknown. */
typedef struct {
    const ls_layer *layer;
    ls_cell origin;
    ls_sector head;
    uint64_t rows[LINES];
    uint16_t first_run[LINES + 1];
    ls_cell_run runs[MOST_RUNS];
    ls_nav_node nodes[MOST_NODES];
} draft;

static void find_parts(draft *sector) {
    uint32_t parents[MOST_RUNS];
    uint32_t count = 0;
    for (int32_t row = 0; row < LINES; row++) {
        sector->first_run[row] = (uint16_t)count;
        for (uint64_t bits = sector->rows[row]; bits != 0; count++) {
            int32_t first;
            int32_t last;
            ls_take_bit_run(&bits, &first, &last);
            ls_cell_run run = {(int16_t)(sector->origin.x + first),
                               (int16_t)(sector->origin.x + last),
                               (int16_t)(sector->origin.y + row), 0};
            sector->runs[count] = run;
            parents[count] = count;
            for (uint32_t i = row == 0 ? 0 : sector->first_run[row - 1]; i < sector->first_run[row];
                 i++) {
                if (sector->runs[i].first <= run.last && sector->runs[i].last >= run.first) {
                    ls_sets_join(parents, i, count);
                }
            }
        }
    }
    sector->head.run_count = sector->first_run[LINES] = (uint16_t)count;
    sector->head.part_count = (uint16_t)ls_sets_number(parents, count);
    for (uint32_t i = 0; i < count; i++) {
        sector->runs[i].part = (uint16_t)parents[i];
    }
}

static void find_cost_bounds(draft *sector) {
    uint32_t least = LS_MAX_TILE_COST;
    uint32_t most = 0;
    for (const ls_cell_run *run = sector->runs; run < sector->runs + sector->head.run_count;
         run++) {
        for (int32_t x = run->first; x <= run->last; x++) {
            uint32_t cost = ls_cell_cost(sector->layer, (ls_cell){x, run->y});
            least = cost < least ? cost : least;
            most = cost > most ? cost : most;
        }
    }
    sector->head.least_cost = (uint8_t)least;
    sector->head.most_cost = (uint8_t)most;
}

static ls_nav_node *add_node(draft *sector, ls_cell cell) {
    const ls_cell_run *run = &sector->runs[sector->first_run[cell.y - sector->origin.y]];
    while (run->last < cell.x) {
        run++;
    }
    uint16_t index = sector->head.node_count++;
    ls_nav_node *node = &sector->nodes[index];
    *node = (ls_nav_node){.x = (int16_t)cell.x,
                          .y = (int16_t)cell.y,
                          .part = run->part,
                          .number = index,
                          .inner = true,
                          .walls = LS_WALL_ANY};
    return node;
}

/* One of the lines that sectors share. Both must choose the same portals, so the choice looks at
 * nothing but the line. */
typedef struct {
    ls_cell start;
    bool upright;
} border;

static ls_cell border_cell(border line, int32_t along) {
    return line.upright ? (ls_cell){line.start.x, line.start.y + along}
                        : (ls_cell){line.start.x + along, line.start.y};
}

static bool is_even(const ls_layer *layer, border line, int32_t first, int32_t last) {
    uint32_t cost = ls_cell_cost(layer, border_cell(line, first));
    while (first < last && ls_cell_cost(layer, border_cell(line, first + 1)) == cost) {
        first++;
    }
    return first == last;
}

/* Among equals, the nearest to the middle. */
static ls_cell cheapest_cell(const ls_layer *layer, border line, int32_t first, int32_t last) {
    uint32_t best = UINT32_MAX;
    for (int32_t i = first; i <= last; i++) {
        uint32_t key = ls_cell_cost(layer, border_cell(line, i)) << 16 |
                       (uint32_t)(abs(2 * i - first - last) << 8 | i);
        best = key < best ? key : best;
    }
    return border_cell(line, (int32_t)(best & 0xff));
}

static void add_portals(draft *sector, int32_t side) {
    const ls_layer *layer = sector->layer;
    border line = {sector->origin, side == LS_SIDE_LEFT || side == LS_SIDE_RIGHT};
    line.start.x += side == LS_SIDE_RIGHT ? LS_SECTOR_SIZE : 0;
    line.start.y += side == LS_SIDE_BOTTOM ? LS_SECTOR_SIZE : 0;
    int32_t across = line.upright ? line.start.x : line.start.y;
    if (across == 0 || across >= (line.upright ? layer->width : layer->height)) {
        return;
    }
    int32_t owner = side == LS_SIDE_BOTTOM ? ls_sectors_across(layer->width) : side / LS_SIDE_RIGHT;
    int32_t number = owner * LS_SECTOR_PORTALS + (line.upright ? 0 : LS_SIDE_PORTALS);
    uint64_t bits = line.upright ? ls_sector_line(&layer->columns, across, line.start.y)
                                 : ls_sector_line(&layer->rows, across, line.start.x);
    while (bits != 0) {
        int32_t first;
        int32_t last;
        ls_take_bit_run(&bits, &first, &last);
        int32_t length = last - first + 1;
        int32_t span = is_even(layer, line, first, last) ? EVEN_SPAN : UNEVEN_SPAN;
        int32_t pieces = (length + span - 1) / span;
        for (int32_t i = 0; i < pieces; i++) {
            ls_nav_node *portal =
                add_node(sector, cheapest_cell(layer, line, first + length * i / pieces,
                                               first + length * (i + 1) / pieces - 1));
            portal->inner = false;
            portal->side = (uint8_t)side;
            portal->number = (uint16_t)number++;
        }
    }
}

/* A corner is an open cell with a closed one on a diagonal, and open ones beside both. */
static void add_corners(draft *sector) {
    for (int32_t row = 0; row < LINES; row++) {
        uint64_t here = sector->rows[row];
        uint64_t below = row + 1 < LINES ? sector->rows[row + 1] : 0;
        uint64_t above = row > 0 ? sector->rows[row - 1] : 0;
        uint64_t right = here & here >> 1;
        uint64_t left = here & here << 1;
        const uint64_t walls[] = {right & below & ~(below >> 1), left & below & ~(below << 1),
                                  right & above & ~(above >> 1), left & above & ~(above << 1)};
        for (uint64_t bits = walls[0] | walls[1] | walls[2] | walls[3]; bits != 0;
             bits &= bits - 1) {
            int32_t x = ls_lowest_bit(bits);
            ls_nav_node *corner =
                add_node(sector, (ls_cell){sector->origin.x + x, sector->origin.y + row});
            corner->walls = 0;
            for (size_t i = 0; i < LS_COUNT(walls); i++) {
                corner->walls |= (uint8_t)((walls[i] >> x & 1) << i);
            }
        }
    }
}

static void bound_corners(draft *sector) {
    ls_sector *head = &sector->head;
    head->corners.left = head->corners.top = INT16_MAX;
    for (uint32_t i = head->portal_count; i < head->node_count; i++) {
        const ls_nav_node *corner = &sector->nodes[i];
        head->corners.left = (int16_t)ls_fix_min(head->corners.left, corner->x);
        head->corners.top = (int16_t)ls_fix_min(head->corners.top, corner->y);
        head->corners.right = (int16_t)ls_fix_max(head->corners.right, corner->x);
        head->corners.bottom = (int16_t)ls_fix_max(head->corners.bottom, corner->y);
    }
    head->corner_count = (uint16_t)(head->node_count - head->portal_count);
}

static bool is_open(const draft *sector, int32_t x, int32_t y) {
    return (uint32_t)x < LINES && (uint32_t)y < LINES && (sector->rows[y] >> x & 1) != 0;
}

/* How useful a node would be on this open cell, or 0. Paths turn on cheap cells beside dearer ones,
 * and most of all at the tip of a dear patch, where a cell has few such neighbours. */
static uint32_t merit(const draft *sector, int32_t x, int32_t y) {
    ls_cell cell = {sector->origin.x + x, sector->origin.y + y};
    uint32_t cost = ls_cell_cost(sector->layer, cell);
    uint32_t dearer = 0;
    for (int32_t dy = -1; dy <= 1; dy++) {
        for (int32_t dx = -1; dx <= 1; dx++) {
            dearer += is_open(sector, x + dx, y + dy) &&
                      ls_cell_cost(sector->layer, (ls_cell){cell.x + dx, cell.y + dy}) > cost;
        }
    }
    return dearer == 0 ? 0 : (LS_MAX_TILE_COST + 1 - cost) * 16 - dearer;
}

static void add_cost_node(draft *sector, int32_t left, int32_t top) {
    uint32_t best = 0;
    ls_cell chosen = {0};
    for (int32_t y = top; y < top + COST_BLOCK; y++) {
        for (int32_t x = left; x < left + COST_BLOCK; x++) {
            uint32_t value = is_open(sector, x, y) ? merit(sector, x, y) : 0;
            if (value > best) {
                best = value;
                chosen = (ls_cell){sector->origin.x + x, sector->origin.y + y};
            }
        }
    }
    if (best != 0) {
        add_node(sector, chosen);
    }
}

static void add_nodes(draft *sector) {
    ls_sector *head = &sector->head;
    for (int32_t side = 0; side < LS_SIDES; side++) {
        add_portals(sector, side);
        head->first_portal[side + 1] = (uint8_t)head->node_count;
    }
    head->portal_count = head->node_count;
    add_corners(sector);
    bound_corners(sector);
    for (int32_t y = 0; head->least_cost < head->most_cost && y < LS_SECTOR_SIZE; y += COST_BLOCK) {
        for (int32_t x = 0; x < LS_SECTOR_SIZE; x += COST_BLOCK) {
            add_cost_node(sector, x, y);
        }
    }
}

static void find_pairs(const draft *sector, ls_buffer *pairs) {
    const ls_sector *head = &sector->head;
    for (uint16_t i = 0; i < head->node_count; i++) {
        const ls_nav_node *a = &sector->nodes[i];
        int32_t reach = i < head->portal_count + head->corner_count ? 2 * LINES : COST_REACH;
        for (uint16_t j = i + 1; j < head->node_count; j++) {
            const ls_nav_node *b = &sector->nodes[j];
            ls_cell from = ls_nav_node_cell(a);
            ls_cell to = ls_nav_node_cell(b);
            if (ls_nav_nodes_are_tangent(a, b) && a->part == b->part &&
                ls_cells_distance_squared(from, to) <= reach * reach &&
                ls_cells_see(sector->layer, from, to)) {
                pair found = {i, j, ls_sector_cost(head, sector->layer, from, to)};
                ls_write_bytes(pairs, &found, sizeof found);
            }
        }
    }
}

/* One block, with the arrays that every search reads first. */
static ls_sector *allocate_sector(const draft *from, size_t pair_count,
                                  const ls_allocator *allocator) {
    _Static_assert(sizeof(ls_nav_node) % sizeof(uint32_t) == 0, "links can follow nodes");
    size_t portals = from->head.portal_count;
    size_t nodes = from->head.node_count;
    size_t node_bytes = nodes * sizeof(ls_nav_node);
    size_t run_bytes = from->head.run_count * sizeof(ls_cell_run);
    size_t words = portals + 1 + portals * portals + nodes + 1 + 2 * pair_count;
    size_t size = sizeof(ls_sector) + node_bytes + words * sizeof(uint32_t) + run_bytes +
                  portals * nodes * sizeof(uint16_t);
    ls_sector *sector = ls_allocate(allocator, size);
    if (sector == NULL) {
        return NULL;
    }
    *sector = from->head;
    sector->size = size;
    sector->references = 1;
    sector->crossings.starts = (void *)(sector + 1);
    sector->crossings.links = sector->crossings.starts + portals + 1;
    sector->nodes = (void *)(sector->crossings.links + portals * portals);
    sector->edges.starts = (void *)(sector->nodes + nodes);
    sector->edges.links = sector->edges.starts + nodes + 1;
    sector->runs = (void *)(sector->edges.links + 2 * pair_count);
    sector->previous = (void *)(sector->runs + sector->run_count);
    memcpy(sector->nodes, from->nodes, nodes * sizeof(ls_nav_node));
    memcpy(sector->runs, from->runs, run_bytes);
    return sector;
}

static void link_edges(ls_sector *sector, const pair *pairs, size_t count) {
    uint32_t *starts = sector->edges.starts;
    for (size_t i = 0; i < count; i++) {
        starts[pairs[i].from]++;
        starts[pairs[i].to]++;
    }
    for (uint32_t node = 0; node < sector->node_count; node++) {
        starts[node + 1] += starts[node];
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t cost = pairs[i].cost << LS_NODE_BITS;
        sector->edges.links[--starts[pairs[i].from]] = cost | pairs[i].to;
        sector->edges.links[--starts[pairs[i].to]] = cost | pairs[i].from;
    }
}

/* Such a crossing leads straight back to the sector that a search came from, and gains nothing. */
static bool is_along_border(const ls_sector *sector, const ls_layer *layer, uint32_t from,
                            uint32_t to) {
    const ls_nav_node *a = &sector->nodes[from];
    const ls_nav_node *b = &sector->nodes[to];
    return from == to || (a->side == b->side && sector->least_cost == sector->most_cost &&
                          ls_cells_see(layer, ls_nav_node_cell(a), ls_nav_node_cell(b)));
}

/* Dijkstra's search over the edges. */
static void link_crossings(ls_sector *sector, const ls_layer *layer, uint32_t portal,
                           ls_heap heap) {
    uint32_t costs[MOST_NODES];
    uint16_t *previous = &sector->previous[(size_t)portal * sector->node_count];
    const ls_links *edges = &sector->edges;
    uint32_t count = sector->crossings.starts[portal];
    memset(costs, 0xff, sector->node_count * sizeof *costs);
    costs[portal] = 0;
    ls_heap_push(&heap, 0, portal);
    while (heap.count > 0) {
        uint64_t key = ls_heap_pop(&heap);
        uint32_t node = (uint32_t)key;
        if (key >> 32 != costs[node]) {
            continue;
        }
        if (node < sector->portal_count && !is_along_border(sector, layer, portal, node)) {
            sector->crossings.links[count++] = costs[node] << LS_NODE_BITS | node;
        }
        for (uint32_t i = edges->starts[node]; i < edges->starts[node + 1]; i++) {
            uint32_t next = ls_linked_node(edges->links[i]);
            uint32_t cost = costs[node] + (edges->links[i] >> LS_NODE_BITS);
            if (cost < costs[next]) {
                costs[next] = cost;
                previous[next] = (uint16_t)node;
                ls_heap_push(&heap, cost, next);
            }
        }
    }
    sector->crossings.starts[portal + 1] = count;
}

ls_sector *ls_sector_build(const ls_layer *layer, ls_cell origin, ls_buffer *scratch) {
    draft made;
    made.layer = layer;
    made.origin = origin;
    made.head = (ls_sector){0};
    for (int32_t row = 0; row < LINES; row++) {
        made.rows[row] = ls_sector_line(&layer->rows, origin.y + row, origin.x);
    }
    find_parts(&made);
    find_cost_bounds(&made);
    add_nodes(&made);
    ls_buffer_clear(scratch);
    find_pairs(&made, scratch);
    size_t pair_count = scratch->size / sizeof(pair);
    /* The buffer holds the heap next, which gets at most one key for each pair. */
    if (!ls_buffer_reserve(scratch, 2 * sizeof(uint64_t))) {
        return NULL;
    }
    ls_sector *sector = allocate_sector(&made, pair_count, scratch->allocator);
    if (sector == NULL) {
        return NULL;
    }
    _Static_assert(sizeof(pair) == sizeof(uint64_t), "a key takes the place of a pair");
    link_edges(sector, (const void *)scratch->data, pair_count);
    for (uint32_t portal = 0; portal < sector->portal_count; portal++) {
        link_crossings(sector, layer, portal, (ls_heap){.keys = (void *)scratch->data});
    }
    return sector;
}

void ls_sector_drop(ls_sector *sector, const ls_allocator *allocator) {
    if (sector != NULL && --sector->references == 0) {
        ls_release(allocator, sector, sector->size);
    }
}
