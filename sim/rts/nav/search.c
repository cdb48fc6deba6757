#include "rts/nav/search.h"

#include "base/bits.h"

#include <assert.h>

enum {
    FROM_START = UINT32_MAX >> 1,
    NO_VISIT = FROM_START,
    BUCKETS = 64,
    BUCKET_COST = 2 * LS_COST_ONE
};

/* One way in which a node was reached. */
typedef struct {
    uint32_t cost, number;
    uint32_t total;  /* with the estimate of what is left */
    uint32_t next;   /* in its bucket */
    uint32_t parent; /* a visit, or FROM_START */
    ls_node_ref at;
} visit;

typedef struct {
    ls_search_memory *memory;
    const ls_graph *graph;
    const ls_goal *goal;
    uint32_t start_sector;
    uint32_t least_slowness; /* the least cost on the map, plus one */
    uint32_t *costs;         /* the best so far, counted from 1; 0 once a node has been expanded */
    visit *visits;
    uint32_t visit_count, visit_room;
    /* Visits wait in a ring of buckets, by their totals. That is much faster than a heap, and the
     * loose order within a bucket costs less than the spacing of portals does. Bit n of `filled` is
     * set if the bucket that is n after the current one has any. */
    uint64_t filled;
    uint32_t bucket;
    uint32_t heads[BUCKETS];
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
    return (uint32_t)shadow / (1024 / LS_COST_ONE) * all->least_slowness;
}

static bool grow(search *all, uint32_t extra) {
    ls_buffer *visits = &all->memory->visits;
    visits->size = all->visit_count * sizeof(visit);
    bool grown = ls_buffer_reserve(visits, (extra + 1) * sizeof(visit));
    all->visits = (void *)visits->data;
    all->visit_room = (uint32_t)(visits->capacity / sizeof(visit));
    return grown;
}

static inline bool make_room(search *all, uint32_t extra) {
    return all->visit_count + extra < all->visit_room || grow(all, extra);
}

/* A total beyond the ring waits in its last bucket, and is queued again from there. */
static inline void enqueue(search *all, visit *next, uint32_t index) {
    int32_t ahead =
        ls_fix_clamp((int32_t)(next->total / BUCKET_COST - all->bucket), 0, BUCKETS - 1);
    uint32_t *head = &all->heads[(all->bucket + (uint32_t)ahead) % BUCKETS];
    next->next = *head;
    *head = index;
    all->filled |= UINT64_C(1) << ahead;
}

static inline uint32_t dequeue(search *all) {
    int32_t ahead = ls_lowest_bit(all->filled);
    all->bucket += (uint32_t)ahead;
    uint32_t *head = &all->heads[all->bucket % BUCKETS];
    uint32_t index = *head;
    *head = all->visits[index].next;
    all->filled = all->filled >> ahead ^ (*head == NO_VISIT);
    return index;
}

static inline void add_visit(search *all, const ls_graph_entry *entry, ls_node_ref at,
                             uint32_t parent, uint32_t cost) {
    const ls_nav_node *node = &entry->sector->nodes[at.node];
    uint32_t number = ls_graph_number(entry, node);
    uint32_t total = cost + estimate(all, ls_nav_node_cell(node));
    uint32_t index = all->visit_count++;
    visit *next = &all->visits[index];
    next->cost = cost;
    next->number = number;
    next->total = total;
    next->parent = parent;
    next->at = at;
    all->costs[number] = cost;
    enqueue(all, next, index);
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
                        .walls = LS_WALL_ANY,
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
            add_visit(all, entry, (ls_node_ref){(uint16_t)all->start_sector, i}, FROM_START,
                      1 + ls_sector_cost(sector, layer, start, ls_nav_node_cell(node)));
        }
    }
    return true;
}

static inline bool is_looked_inside(const search *all, uint32_t sector) {
    return all->memory->first_targets[sector] != 0 || sector == all->start_sector;
}

/* The links that improve on anything are sifted out first, which needs no branch that is hard to
 * predict. */
static bool follow(search *all, uint32_t parent, ls_node_ref at, const ls_links *links) {
    const ls_graph_entry *entry = &all->graph->entries[at.sector];
    const ls_nav_node *nodes = entry->sector->nodes;
    const uint32_t *link = links->links + links->starts[at.node];
    const uint32_t *end = links->links + links->starts[at.node + 1];
    uint32_t cost = all->visits[parent].cost;
    uint32_t better[1 << LS_NODE_BITS];
    size_t count = 0;
    for (; link < end; link++) {
        better[count] = *link;
        count += cost + (*link >> LS_NODE_BITS) <
                 all->costs[ls_graph_number(entry, &nodes[ls_linked_node(*link)])];
    }
    if (!make_room(all, (uint32_t)count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `count` grows by 0 or 1 a link */
        at.node = (uint16_t)ls_linked_node(better[i]);
        add_visit(all, entry, at, parent, cost + (better[i] >> LS_NODE_BITS));
    }
    return true;
}

/* A path that has reached a portal goes on in the sector beyond it. */
static bool expand(search *all, uint32_t parent) {
    const ls_graph *graph = all->graph;
    ls_node_ref at = all->visits[parent].at;
    if (at.node < graph->entries[at.sector].sector->portal_count) {
        at = ls_graph_twin(graph, at);
    }
    const ls_sector *sector = graph->entries[at.sector].sector;
    if (all->memory->first_targets[at.sector] != 0) {
        try_ends(all, at.sector, &sector->nodes[at.node], parent, all->visits[parent].cost);
    }
    return follow(all, parent, at,
                  is_looked_inside(all, at.sector) ? &sector->edges : &sector->crossings);
}

static bool run(search *all, ls_cell start) {
    for (size_t i = 0; i < BUCKETS; i++) {
        all->heads[i] = NO_VISIT;
    }
    all->bucket = estimate(all, start) / BUCKET_COST;
    bool sound = leave_start(all, start);
    while (sound && all->filled != 0) {
        uint32_t index = dequeue(all);
        visit *next = &all->visits[index];
        if (all->bucket > all->best_cost / BUCKET_COST) {
            break;
        }
        if (next->cost != all->costs[next->number] || next->total >= all->best_cost) {
            continue;
        }
        if (next->total / BUCKET_COST > all->bucket) {
            enqueue(all, next, index);
            continue;
        }
        all->costs[next->number] = 0;
        all->work++;
        sound = expand(all, index);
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
        write_cell(cells, ls_nav_node_cell(&sector->nodes[node]));
        if (!is_looked_inside(all, step->at.sector)) {
            uint32_t entry = ls_graph_twin(all->graph, all->visits[step->parent].at).node;
            const uint16_t *previous = &sector->previous[(size_t)entry * sector->node_count];
            for (node = previous[node]; node != entry; node = previous[node]) {
                write_cell(cells, ls_nav_node_cell(&sector->nodes[node]));
            }
        }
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
    search all = {.memory = memory,
                  .graph = graph,
                  .goal = goal,
                  .start_sector = ls_graph_sector_at(graph, start),
                  .least_slowness = graph->least_cost + 1U,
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
