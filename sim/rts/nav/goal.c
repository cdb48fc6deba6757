#include "rts/nav/goal.h"

#include "math/root.h"

enum {
    /* In tiles. A footprint's edge further out is taken to be here, so that squares fit 64 bits. */
    FURTHEST_EDGE = 30000,
    RUNS_IN_A_STEP = 8 /* of work */
};

/* Raw fixed point, with room to spare. */
typedef struct {
    int64_t left, top, right, bottom;
} box;

/* A search for the cells of one region that are within a distance of a box. */
typedef struct {
    const ls_graph *graph;
    ls_goal *goal;
    box around; /* where a cell's first corner, not its centre, would be at the goal */
    uint32_t region;
    uint64_t reach_squared;
    uint64_t nearest_squared; /* of all the region's cells that were looked at */
} survey;

static bool has_footprint(const ls_path_query *query) {
    return query->footprint.width > 0 && query->footprint.height > 0;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

static int64_t edge(int64_t tiles) {
    return clamp(tiles, -FURTHEST_EDGE, FURTHEST_EDGE) * LS_FIX_ONE;
}

/* The places for the centre of a body of that radius at which it is at the goal. */
static box goal_box(const ls_path_query *query, ls_fix radius) {
    ls_rect tiles = query->footprint;
    if (!has_footprint(query)) {
        return (box){query->to.x, query->to.y, query->to.x, query->to.y};
    }
    return (box){edge(tiles.x) - radius, edge(tiles.y) - radius,
                 edge((int64_t)tiles.x + tiles.width) + radius,
                 edge((int64_t)tiles.y + tiles.height) + radius};
}

static uint64_t gap_squared(int64_t from, int64_t to, int64_t low, int64_t high) {
    uint64_t gap = (uint64_t)(to < low ? low - to : from > high ? from - high : 0);
    return gap * gap;
}

static uint64_t squared(ls_fix length) {
    return (uint64_t)length * (uint64_t)length;
}

static int64_t floor_root(uint64_t square) {
    uint64_t root = ls_root_u64(square);
    return (int64_t)(root - (root * root > square));
}

bool ls_goal_is_met(const ls_path_query *query, ls_vec2 point) {
    box goal = goal_box(query, ls_fix_max(query->mover.radius, 1));
    return gap_squared(point.x, point.x, goal.left, goal.right) +
               gap_squared(point.y, point.y, goal.top, goal.bottom) <=
           squared(query->range);
}

static void add_target(ls_goal *goal, ls_target target) {
    ls_write_bytes(&goal->targets, &target, sizeof target);
}

static void survey_run(survey *all, uint32_t sector, ls_cell_run run) {
    const box *around = &all->around;
    int64_t y = (int64_t)run.y * LS_FIX_ONE;
    uint64_t down = gap_squared(y, y, around->top, around->bottom);
    if (down > all->reach_squared && down >= all->nearest_squared) {
        return;
    }
    int64_t x = clamp((around->left + LS_FIX_HALF) >> 16, run.first, run.last) * LS_FIX_ONE;
    uint64_t distance = down + gap_squared(x, x, around->left, around->right);
    all->nearest_squared = distance < all->nearest_squared ? distance : all->nearest_squared;
    if (distance <= all->reach_squared) {
        int64_t across = floor_root(all->reach_squared - down);
        int64_t first = (around->left - across + LS_FIX_ONE - 1) >> 16;
        run.first = (int16_t)clamp(first, run.first, run.last);
        run.last = (int16_t)clamp((around->right + across) >> 16, run.first, run.last);
        add_target(all->goal, (ls_target){run, sector});
    }
}

static void survey_sector(survey *all, int32_t column, int32_t row) {
    const int64_t side = (int64_t)LS_SECTOR_SIZE * LS_FIX_ONE;
    uint64_t least =
        gap_squared(column * side, (column + 1) * side, all->around.left, all->around.right) +
        gap_squared(row * side, (row + 1) * side, all->around.top, all->around.bottom);
    if (least > all->reach_squared && least >= all->nearest_squared) {
        return;
    }
    uint32_t index = (uint32_t)(row * all->graph->columns + column);
    const ls_sector *sector = all->graph->entries[index].sector;
    bool any = false;
    for (uint32_t part = 0; part < sector->part_count; part++) {
        any |= ls_graph_part_region(all->graph, index, part) == all->region;
    }
    for (uint32_t i = 0; any && i < sector->run_count; i++) {
        if (ls_graph_part_region(all->graph, index, sector->runs[i].part) == all->region) {
            survey_run(all, index, sector->runs[i]);
        }
    }
    all->goal->work += any ? sector->run_count / RUNS_IN_A_STEP : 0;
}

static int32_t sector_along(int64_t position, int32_t count) {
    return (int32_t)clamp(position >> (16 + LS_SECTOR_SHIFT), 0, count - 1);
}

static void survey_within(survey *all, int64_t margin) {
    const ls_graph *graph = all->graph;
    int32_t left = sector_along(all->around.left - margin, graph->columns);
    int32_t right = sector_along(all->around.right + margin, graph->columns);
    int32_t bottom = sector_along(all->around.bottom + margin, graph->rows);
    for (int32_t row = sector_along(all->around.top - margin, graph->rows); row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            survey_sector(all, column, row);
        }
    }
}

/* Widens the survey until it has met the region, and takes the cells that are nearest. */
static void survey_nearest(survey *all, int64_t margin) {
    while (all->nearest_squared == UINT64_MAX) {
        margin = 2 * margin + (int64_t)LS_SECTOR_SIZE * LS_FIX_HALF;
        survey_within(all, margin);
    }
    survey_within(all, floor_root(all->nearest_squared) + 1);
    all->reach_squared = all->nearest_squared;
    survey_within(all, floor_root(all->nearest_squared) + 1);
}

static void bound_targets(ls_goal *goal) {
    goal->low = (ls_cell){INT32_MAX, INT32_MAX};
    goal->high = (ls_cell){0, 0};
    for (uint32_t i = 0; i < ls_goal_target_count(goal); i++) {
        ls_cell_run run = ls_goal_targets(goal)[i].run;
        goal->low = (ls_cell){ls_fix_min(goal->low.x, run.first), ls_fix_min(goal->low.y, run.y)};
        goal->high = (ls_cell){ls_fix_max(goal->high.x, run.last), ls_fix_max(goal->high.y, run.y)};
    }
}

bool ls_goal_resolve(ls_goal *goal, const ls_graph *graph, const ls_path_query *query,
                     ls_cell start) {
    const ls_layer *layer = graph->layer;
    uint32_t region = ls_graph_region(graph, start);
    ls_cell cell = ls_nearest_cell(layer, query->to);
    ls_buffer_clear(&goal->targets);
    *goal = (ls_goal){.targets = goal->targets, .reached = true, .low = cell, .high = cell};
    /* A range under one tile may hold no cell's centre, so the point itself is the better goal. */
    goal->exact = !has_footprint(query) && query->range < LS_FIX_ONE &&
                  ls_layer_fits(layer, query->to, query->mover.radius) &&
                  ls_graph_region(graph, cell) == region;
    if (goal->exact) {
        ls_cell_run run = {(int16_t)cell.x, (int16_t)cell.x, (int16_t)cell.y,
                           (uint16_t)ls_graph_part(graph, cell)};
        add_target(goal, (ls_target){run, ls_graph_sector_at(graph, cell)});
        return !goal->targets.failed;
    }
    ls_fix half = layer->size * LS_FIX_HALF;
    box centres = goal_box(query, half);
    survey all = {.graph = graph,
                  .goal = goal,
                  .around = {centres.left - half, centres.top - half, centres.right - half,
                             centres.bottom - half},
                  .region = region,
                  .reach_squared = squared(query->range),
                  .nearest_squared = UINT64_MAX};
    survey_within(&all, query->range);
    goal->reached = all.nearest_squared <= all.reach_squared;
    if (!goal->reached) {
        survey_nearest(&all, query->range);
    }
    bound_targets(goal);
    return !goal->targets.failed;
}

ls_vec2 ls_goal_end(const ls_goal *goal, const ls_layer *layer, const ls_path_query *query,
                    ls_cell cell) {
    if (goal->exact) {
        return query->to;
    }
    ls_vec2 end = ls_cell_centre(layer, cell);
    if (has_footprint(query)) {
        /* A body that is smaller than its cell goes to the side of it that faces the footprint. */
        ls_fix radius = ls_fix_max(query->mover.radius, 1);
        ls_fix play = layer->size * LS_FIX_HALF - radius;
        box touching = goal_box(query, radius);
        end.x =
            (ls_fix)clamp(clamp(end.x, touching.left, touching.right), end.x - play, end.x + play);
        end.y =
            (ls_fix)clamp(clamp(end.y, touching.top, touching.bottom), end.y - play, end.y + play);
    }
    return end;
}

ls_cell ls_targets_nearest(const ls_target *targets, uint32_t count, ls_cell from) {
    uint64_t best = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        int32_t distance = ls_cells_distance_squared(from, ls_target_nearest(&targets[i], from));
        uint64_t key = (uint64_t)distance << 32 | i;
        best = key < best ? key : best;
    }
    return ls_target_nearest(&targets[(uint32_t)best], from);
}
