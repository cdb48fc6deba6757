#include "rts/nav/shortcut.h"

enum {
    LONGEST_PATH = 100 * LS_COST_ONE,
    /* A gain of less than one part in this many is not looked for. */
    LEAST_GAIN = 25,
    MOST_STOPS = 256,
    /* Patchy costs leave most stops worth trying, which could otherwise take ten times this. */
    MOST_UNEVEN_WORK = 2500,
    TESTS_IN_A_STEP = 16 /* of work */
};

typedef struct stop {
    ls_nav_node node;
    uint32_t cost, estimate;
    const struct stop *before;
} stop;

typedef struct {
    const ls_graph *graph;
    const ls_goal *goal;
    uint32_t bound; /* only a path that costs less will do */
    uint32_t count, work;
    const stop *last; /* of the best such path */
    ls_cell end;
    stop stops[MOST_STOPS];
} inquiry;

static uint32_t least_cost(const ls_graph *graph, ls_cell from, ls_cell to) {
    return ls_cells_distance(from, to) * (graph->least_cost + 1U);
}

static uint32_t estimate(const inquiry *all, ls_cell from) {
    return least_cost(all->graph, from, ls_goal_box_nearest(all->goal, from));
}

static bool gather_in(inquiry *all, const ls_sector *sector, ls_cell start) {
    for (uint32_t i = sector->portal_count; i < sector->node_count; i++) {
        ls_cell cell = ls_nav_node_cell(&sector->nodes[i]);
        uint32_t left = estimate(all, cell);
        if (least_cost(all->graph, start, cell) + left < all->bound) {
            if (all->count == MOST_STOPS) {
                return false;
            }
            all->stops[all->count++] = (stop){sector->nodes[i], UINT32_MAX, left, NULL};
        }
    }
    all->work += sector->node_count / TESTS_IN_A_STEP;
    return true;
}

/* Takes the nodes in the ellipse that the bound allows. False if they are too many. */
static bool gather(inquiry *all, ls_cell start) {
    const ls_graph *graph = all->graph;
    const ls_goal *goal = all->goal;
    int32_t reach = (int32_t)(all->bound / (graph->least_cost + 1U) / LS_COST_ONE) + 1;
    int32_t left = ls_fix_max(start.x + goal->low.x - reach, 0) / 2 / LS_SECTOR_SIZE;
    int32_t top = ls_fix_max(start.y + goal->low.y - reach, 0) / 2 / LS_SECTOR_SIZE;
    int32_t right =
        ls_fix_min((start.x + goal->high.x + reach) / 2 / LS_SECTOR_SIZE, graph->columns - 1);
    int32_t bottom =
        ls_fix_min((start.y + goal->high.y + reach) / 2 / LS_SECTOR_SIZE, graph->rows - 1);
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            if (!gather_in(all, graph->entries[row * graph->columns + column].sector, start)) {
                return false;
            }
        }
    }
    return true;
}

/* The cost on arriving, if that is possible for less than `limit`; else UINT32_MAX. */
static uint32_t try_leg(inquiry *all, const stop *from, ls_cell to, uint32_t limit) {
    ls_cell cell = ls_nav_node_cell(&from->node);
    if (from->cost + least_cost(all->graph, cell, to) >= limit) {
        return UINT32_MAX;
    }
    all->work++;
    if (!ls_cells_see(all->graph->layer, cell, to)) {
        return UINT32_MAX;
    }
    uint32_t cost = from->cost + ls_graph_cost(all->graph, cell, to);
    return cost < limit ? cost : UINT32_MAX;
}

/* Goes on from one stop to the goal and to each later stop. */
static void expand(inquiry *all, const stop *from) {
    ls_cell cell = ls_nav_node_cell(&from->node);
    ls_cell end =
        ls_targets_nearest(ls_goal_targets(all->goal), ls_goal_target_count(all->goal), cell);
    uint32_t cost = try_leg(all, from, end, all->bound);
    if (cost != UINT32_MAX) {
        all->bound = cost;
        all->last = from;
        all->end = end;
    }
    for (stop *to = all->stops + (from - all->stops) + 1; to < all->stops + all->count; to++) {
        if (ls_nav_nodes_are_tangent(&from->node, &to->node) && to->estimate < all->bound) {
            uint32_t limit = all->bound - to->estimate;
            cost = try_leg(all, from, ls_nav_node_cell(&to->node),
                           limit < to->cost ? limit : to->cost);
            to->before = cost < to->cost ? from : to->before;
            to->cost = cost < to->cost ? cost : to->cost;
        }
    }
    all->work += all->count / TESTS_IN_A_STEP;
}

/* A*, in which the stops that have been expanded are moved to the front. */
static void inquire(inquiry *all) {
    for (stop *first = all->stops; first < all->stops + all->count; first++) {
        stop *best = NULL;
        uint64_t least = all->bound;
        for (stop *each = first; each < all->stops + all->count; each++) {
            uint64_t total = (uint64_t)each->cost + each->estimate;
            best = total < least ? each : best;
            least = total < least ? total : least;
        }
        if (best == NULL || (all->work > MOST_UNEVEN_WORK && !ls_graph_is_even(all->graph))) {
            return;
        }
        stop chosen = *best;
        *best = *first;
        *first = chosen;
        expand(all, first);
    }
}

uint32_t ls_shortcut(const ls_graph *graph, const ls_goal *goal, ls_buffer *cells) {
    const ls_cell *path = (const void *)cells->data;
    uint32_t length = 0;
    uint32_t cost = 0;
    for (size_t i = 1; i < cells->size / sizeof *path; i++) {
        length += ls_cells_distance(path[i - 1], path[i]);
        if (length > LONGEST_PATH) {
            return 0;
        }
        cost += ls_graph_cost(graph, path[i - 1], path[i]);
    }
    inquiry all;
    all.graph = graph;
    all.goal = goal;
    all.bound = cost - cost / LEAST_GAIN;
    all.count = 1;
    all.work = 0;
    all.last = NULL;
    all.stops[0] =
        (stop){.node = {.x = (int16_t)path->x, .y = (int16_t)path->y, .walls = LS_WALL_ANY},
               .estimate = estimate(&all, *path)};
    if (all.stops[0].estimate < all.bound && gather(&all, *path)) {
        inquire(&all);
    }
    if (all.last != NULL) {
        ls_cell found[MOST_STOPS + 1];
        size_t first = MOST_STOPS;
        found[first] = all.end;
        for (const stop *each = all.last; each != NULL; each = each->before) {
            found[--first] = ls_nav_node_cell(&each->node);
        }
        cells->size = 0;
        ls_write_bytes(cells, found + first, (MOST_STOPS + 1 - first) * sizeof *found);
    }
    return all.work;
}
