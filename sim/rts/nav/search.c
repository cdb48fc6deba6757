#include "rts/nav/search.h"

#include "rts/nav/heap.h"

#include <assert.h>

enum {
    FROM_START = UINT32_MAX >> 1,
    BY_EDGE = UINT16_MAX
};

/* One way in which a node was reached. */
typedef struct {
    uint32_t cost, number;
    uint32_t parent; /* a visit, or FROM_START */
    ls_node_ref at;
    uint16_t entry; /* the portal that the crossing began at, or BY_EDGE */
} visit;

typedef struct {
    ls_search_memory *memory;
    const ls_graph *graph;
    const ls_goal *goal;
    uint32_t start_sector;
    uint32_t *costs; /* the best so far; 0 once a node has been expanded */
    visit *visits;
    uint32_t visit_count, visit_room;
    ls_heap heap;
    uint32_t work;
    /* The best way to a target so far. */
    uint32_t best_cost, best_parent;
    ls_cell best_end;
} search;

/* The distance to the goal's box, as the longest of its shadows on three directions: no more than
 * 1% short. */
static inline uint32_t estimate(const search *all, ls_cell from) {
    const ls_goal *goal = all->goal;
    int32_t across = ls_fix_max(ls_fix_max(goal->low.x - from.x, from.x - goal->high.x), 0);
    int32_t down = ls_fix_max(ls_fix_max(goal->low.y - from.y, from.y - goal->high.y), 0);
    int32_t major = ls_fix_max(across, down);
    int32_t minor = ls_fix_min(across, down);
    int32_t shadow = ls_fix_max(ls_fix_max(1015 * major + 134 * minor, 946 * major + 392 * minor),
                                812 * major + 623 * minor);
    return (uint32_t)shadow / (1024 / LS_COST_ONE) * (all->graph->least_cost + 1U);
}

static bool grow(search *all, uint32_t extra) {
    ls_search_memory *memory = all->memory;
    memory->visits.size = all->visit_count * sizeof(visit);
    memory->heap.size = all->visit_count == 0 ? 0 : (all->heap.count + 1) * sizeof(uint64_t);
    size_t room = 2 * (size_t)all->visit_count + extra + 1;
    bool grown =
        ls_buffer_reserve(&memory->visits, room * sizeof(visit) - memory->visits.size) &&
        ls_buffer_reserve(&memory->heap, (room + 1) * sizeof(uint64_t) - memory->heap.size);
    all->visits = (void *)memory->visits.data;
    all->heap.keys = (void *)memory->heap.data;
    all->visit_room = (uint32_t)room;
    return grown;
}

static inline bool make_room(search *all, uint32_t extra) {
    return all->visit_count + extra < all->visit_room || grow(all, extra);
}

static inline uint32_t number_of(const ls_graph_entry *entry, uint32_t sector, uint32_t node) {
    return node < entry->sector->portal_count
               ? sector * LS_SECTOR_PORTALS + entry->sector->nodes[node].number
               : entry->first_node + node;
}

static inline void reach(search *all, visit next, const ls_nav_node *node) {
    all->costs[next.number] = next.cost;
    all->visits[all->visit_count] = next;
    /* Costs are one more than they are, to keep 0 free. */
    ls_heap_push(&all->heap, next.cost + estimate(all, ls_nav_node_cell(node)), all->visit_count++);
}

static bool try_end(search *all, const ls_sector *sector, const ls_nav_node *node, ls_cell end,
                    uint32_t parent, uint32_t cost) {
    ls_cell from = ls_nav_node_cell(node);
    if (!ls_nav_node_is_tangent(node, end) ||
        cost + ls_cells_distance(from, end) * (sector->least_cost + 1U) >= all->best_cost) {
        return false;
    }
    all->work++;
    if (!ls_cells_see(all->graph->layer, from, end)) {
        return false;
    }
    cost += ls_sector_cost(sector, all->graph->layer, from, end);
    if (cost < all->best_cost) {
        all->best_cost = cost;
        all->best_parent = parent;
        all->best_end = end;
    }
    return true;
}

/* Tries to go straight from a node to each target in its sector. */
static void try_ends(search *all, uint32_t index, const ls_nav_node *node, uint32_t parent,
                     uint32_t cost) {
    const ls_sector *sector = all->graph->entries[index].sector;
    uint32_t first = all->memory->first_targets[index] - 1;
    const ls_target *targets = ls_goal_targets(all->goal) + first;
    uint32_t count = 1;
    while (first + count < ls_goal_target_count(all->goal) && targets[count].sector == index) {
        count++;
    }
    ls_cell from = ls_nav_node_cell(node);
    if (count > 1 &&
        try_end(all, sector, node, ls_targets_nearest(targets, count, from), parent, cost) &&
        sector->least_cost == sector->most_cost) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (targets[i].run.part == node->part) {
            try_end(all, sector, node, ls_target_nearest(&targets[i], from), parent, cost);
        }
    }
}

static bool leave_start(search *all, ls_cell start) {
    const ls_layer *layer = all->graph->layer;
    const ls_graph_entry *entry = &all->graph->entries[all->start_sector];
    const ls_sector *sector = entry->sector;
    ls_nav_node here = {.x = (int16_t)start.x,
                        .y = (int16_t)start.y,
                        .part = (uint16_t)ls_graph_part(all->graph, start)};
    if (!make_room(all, sector->node_count)) {
        return false;
    }
    if (all->memory->first_targets[all->start_sector] != 0) {
        try_ends(all, all->start_sector, &here, FROM_START, 1);
    }
    for (uint16_t i = 0; i < sector->node_count; i++) {
        const ls_nav_node *node = &sector->nodes[i];
        if (node->part != here.part || !ls_nav_node_is_tangent(node, start)) {
            continue;
        }
        all->work++;
        if (ls_cells_see(layer, start, ls_nav_node_cell(node))) {
            reach(all,
                  (visit){.cost = 1 + ls_sector_cost(sector, layer, start, ls_nav_node_cell(node)),
                          .number = number_of(entry, all->start_sector, i),
                          .parent = FROM_START,
                          .at = {(uint16_t)all->start_sector, i},
                          .entry = BY_EDGE},
                  node);
        }
    }
    return true;
}

/* A path that has reached a portal goes on in the sector beyond it. */
static bool expand(search *all, uint32_t parent) {
    const ls_graph *graph = all->graph;
    uint32_t cost = all->visits[parent].cost;
    ls_node_ref at = all->visits[parent].at;
    if (at.node < graph->entries[at.sector].sector->portal_count) {
        at = ls_graph_twin(graph, at);
    }
    const ls_graph_entry *entry = &graph->entries[at.sector];
    const ls_sector *sector = entry->sector;
    bool has_targets = all->memory->first_targets[at.sector] != 0;
    bool inside = has_targets || at.sector == all->start_sector;
    if (has_targets) {
        try_ends(all, at.sector, &sector->nodes[at.node], parent, cost);
    }
    const ls_links *links = inside ? &sector->edges : &sector->crossings;
    const uint32_t *link = links->links + links->starts[at.node];
    const uint32_t *end = links->links + links->starts[at.node + 1];
    if (!make_room(all, (uint32_t)(end - link))) {
        return false;
    }
    for (; link < end; link++) {
        uint32_t node = ls_linked_node(*link);
        visit next = {.cost = cost + (*link >> LS_NODE_BITS),
                      .number = number_of(entry, at.sector, node),
                      .parent = parent,
                      .at = {at.sector, (uint16_t)node},
                      .entry = inside ? BY_EDGE : at.node};
        if (next.cost < all->costs[next.number]) {
            reach(all, next, &sector->nodes[node]);
        }
    }
    return true;
}

static bool run(search *all, ls_cell start) {
    bool sound = leave_start(all, start);
    while (sound && all->heap.count > 0) {
        uint64_t key = ls_heap_pop(&all->heap);
        if (key >> 32 >= all->best_cost) {
            break;
        }
        const visit *next = &all->visits[(uint32_t)key];
        if (next->cost == all->costs[next->number]) {
            all->costs[next->number] = 0;
            all->work++;
            sound = expand(all, (uint32_t)key);
        }
    }
    return sound;
}

static void write_cell(ls_buffer *cells, ls_cell cell) {
    ls_write_bytes(cells, &cell, sizeof cell);
}

static void trace(const search *all, ls_cell start, ls_buffer *cells) {
    assert(all->best_cost != UINT32_MAX && "the targets are in the start's region");
    write_cell(cells, all->best_end);
    for (uint32_t i = all->best_parent; i != FROM_START; i = all->visits[i].parent) {
        const visit *step = &all->visits[i];
        const ls_sector *sector = all->graph->entries[step->at.sector].sector;
        uint32_t node = step->at.node;
        do {
            write_cell(cells, ls_nav_node_cell(&sector->nodes[node]));
            node = step->entry == BY_EDGE
                       ? BY_EDGE
                       : sector->previous[(uint32_t)step->entry * sector->node_count + node];
        } while (node != step->entry);
    }
    write_cell(cells, start);
}

static bool cover_nodes(ls_buffer *costs, uint32_t node_count) {
    size_t size = node_count * sizeof(uint32_t);
    costs->failed = false;
    if (size > costs->size && ls_buffer_reserve(costs, size - costs->size)) {
        memset(costs->data + costs->size, 0xff, size - costs->size);
        costs->size = size;
    }
    return !costs->failed;
}

uint32_t ls_search(ls_search_memory *memory, const ls_graph *graph, const ls_goal *goal,
                   ls_cell start, ls_buffer *cells) {
    if (!cover_nodes(&memory->costs, graph->node_count)) {
        cells->failed = true;
        return 0;
    }
    ls_buffer_clear(&memory->visits);
    ls_buffer_clear(&memory->heap);
    search all = {.memory = memory,
                  .graph = graph,
                  .goal = goal,
                  .start_sector = ls_graph_sector_at(graph, start),
                  .costs = (void *)memory->costs.data,
                  .best_cost = UINT32_MAX};
    const ls_target *targets = ls_goal_targets(goal);
    for (uint32_t i = ls_goal_target_count(goal); i > 0; i--) {
        memory->first_targets[targets[i - 1].sector] = i;
    }
    if (run(&all, start)) {
        trace(&all, start, cells);
    } else {
        cells->failed = true;
    }
    for (uint32_t i = 0; i < all.visit_count; i++) {
        all.costs[all.visits[i].number] = UINT32_MAX;
    }
    for (uint32_t i = 0; i < ls_goal_target_count(goal); i++) {
        memory->first_targets[targets[i].sector] = 0;
    }
    return all.work;
}
