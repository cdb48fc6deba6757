/* A query's goal, as the cells at which a path may end. All of them can be reached. */
#ifndef LS_RTS_NAV_GOAL_H
#define LS_RTS_NAV_GOAL_H

#include "rts/nav/graph.h"

typedef struct ls_target {
    ls_cell_run run;
    uint32_t sector;
} ls_target;

typedef struct ls_goal {
    ls_buffer targets; /* of ls_target, in order of sector */
    bool reached;      /* false: the targets are only the nearest cells to it */
    bool exact;        /* the path goes on from its one target to the query's own point */
    ls_cell low, high; /* the box round the targets */
    uint32_t work;
} ls_goal;

/* Whether a body at `point` has no further to go. */
bool ls_goal_is_met(const ls_path_query *query, ls_vec2 point);
/* Finds the targets for a body on an open cell. False without memory. */
bool ls_goal_resolve(ls_goal *goal, const ls_graph *graph, const ls_path_query *query,
                     ls_cell start);
/* Where a path that has reached this target cell should end. */
ls_vec2 ls_goal_end(const ls_goal *goal, const ls_layer *layer, const ls_path_query *query,
                    ls_cell cell);

static inline const ls_target *ls_goal_targets(const ls_goal *goal) {
    return (const void *)goal->targets.data;
}

static inline uint32_t ls_goal_target_count(const ls_goal *goal) {
    return (uint32_t)(goal->targets.size / sizeof(ls_target));
}

/* No target is nearer than this cell. */
static inline ls_cell ls_goal_box_nearest(const ls_goal *goal, ls_cell from) {
    return (ls_cell){ls_fix_clamp(from.x, goal->low.x, goal->high.x),
                     ls_fix_clamp(from.y, goal->low.y, goal->high.y)};
}

static inline ls_cell ls_target_nearest(const ls_target *target, ls_cell from) {
    return (ls_cell){ls_fix_clamp(from.x, target->run.first, target->run.last), target->run.y};
}

/* The nearest cell of `count` targets, which is at least one. */
ls_cell ls_targets_nearest(const ls_target *targets, uint32_t count, ls_cell from);

#endif
