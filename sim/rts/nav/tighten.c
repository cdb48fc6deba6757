#include "rts/nav/tighten.h"

enum {
    /* Costs are rounded, so a straight line can seem this much dearer than a slight bend. */
    ROUNDING = 2
};

/* Two legs of a path. `turn` is 1 or -1: the sign of a cross product towards the inside. */
typedef struct {
    ls_cell from, via, to;
    int32_t turn;
} bend;

/* In the order of the LS_WALL bits. */
static const ls_cell DIAGONALS[] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

static inline int32_t cross(ls_cell from, ls_cell to, ls_cell point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

/* The diagonals that point to the inside of a leg, as LS_WALL bits. */
static inline uint32_t inward(ls_cell from, ls_cell to, int32_t turn) {
    int32_t x = (to.x - from.x) * turn;
    int32_t y = (to.y - from.y) * turn;
    return (uint32_t)((x > y) * LS_WALL_DOWN_RIGHT | (x > -y) * LS_WALL_DOWN_LEFT |
                      (-x > y) * LS_WALL_UP_RIGHT | (y > x) * LS_WALL_UP_LEFT);
}

/* Whether a wall inside the bend touches its tip. */
static bool is_taut(const ls_layer *layer, const bend *at) {
    uint32_t walls = inward(at->from, at->via, at->turn) & inward(at->via, at->to, at->turn);
    for (size_t i = 0; walls != 0; i++, walls >>= 1) {
        ls_cell beside = {at->via.x + DIAGONALS[i].x, at->via.y + DIAGONALS[i].y};
        if ((walls & 1) != 0 && !ls_cell_is_open(layer, beside)) {
            return true;
        }
    }
    return false;
}

/* How far inside a side of a triangle a cell is, times the side's length. */
typedef struct {
    int32_t x, y, offset;
} side;

static side side_between(ls_cell from, ls_cell to, int32_t turn) {
    int32_t x = (from.y - to.y) * turn;
    int32_t y = (to.x - from.x) * turn;
    return (side){x, y, -x * from.x - y * from.y};
}

static inline int32_t depth(side of, int32_t x, int32_t y) {
    return of.x * x + of.y * y + of.offset;
}

static inline int32_t deepest_corner(side of, const ls_sector *sector) {
    return depth(of, of.x > 0 ? sector->corners.right : sector->corners.left,
                 of.y > 0 ? sector->corners.bottom : sector->corners.top);
}

/* A corner on a leg counts only if its wall is on the inside. Returns the work. */
static uint32_t find_corners_in(const ls_sector *sector, const bend *at, const side sides[3],
                                ls_buffer *found) {
    const side first = sides[0];
    const side second = sides[1];
    const side base = sides[2];
    if (sector->corner_count == 0 ||
        (deepest_corner(first, sector) | deepest_corner(second, sector) |
         deepest_corner(base, sector)) < 0) {
        return 0;
    }
    const ls_nav_node *corner = sector->nodes + sector->portal_count;
    for (const ls_nav_node *end = corner + sector->corner_count; corner < end; corner++) {
        ls_cell cell = ls_nav_node_cell(corner);
        if ((depth(first, cell.x, cell.y) | depth(second, cell.x, cell.y) |
             (depth(base, cell.x, cell.y) - 1)) < 0) {
            continue;
        }
        if ((depth(first, cell.x, cell.y) > 0 ||
             (corner->walls & inward(at->from, at->via, at->turn)) != 0) &&
            (depth(second, cell.x, cell.y) > 0 ||
             (corner->walls & inward(at->via, at->to, at->turn)) != 0) &&
            !ls_same_cell(cell, at->via)) {
            ls_write_bytes(found, &cell, sizeof cell);
        }
    }
    return 1;
}

/* Any wall that reaches into the bend's triangle has a corner there, as both legs are clear. */
static uint32_t find_corners(const ls_graph *graph, const bend *at, ls_buffer *found) {
    const side sides[] = {side_between(at->from, at->via, at->turn),
                          side_between(at->via, at->to, at->turn),
                          side_between(at->to, at->from, at->turn)};
    int32_t left = ls_fix_min(ls_fix_min(at->from.x, at->via.x), at->to.x) >> LS_SECTOR_SHIFT;
    int32_t top = ls_fix_min(ls_fix_min(at->from.y, at->via.y), at->to.y) >> LS_SECTOR_SHIFT;
    int32_t right = ls_sectors_across(ls_fix_max(ls_fix_max(at->from.x, at->via.x), at->to.x));
    int32_t bottom = ls_sectors_across(ls_fix_max(ls_fix_max(at->from.y, at->via.y), at->to.y));
    uint32_t work = 1;
    for (int32_t row = top; row < bottom; row++) {
        for (int32_t column = left; column < right; column++) {
            work += find_corners_in(graph->entries[row * graph->columns + column].sector, at, sides,
                                    found);
        }
    }
    return work;
}

/* Adds the convex hull of the corners, from the bend's end back to its start, without those two. */
static void wrap(const bend *at, const ls_cell *corners, size_t count, ls_buffer *hull) {
    for (ls_cell last = at->to;;) {
        ls_cell next = at->from;
        for (size_t i = 0; i < count; i++) {
            int32_t outside = cross(last, next, corners[i]) * at->turn;
            if (outside > 0 ||
                (outside == 0 && (corners[i].x - next.x) * (next.x - last.x) +
                                         (corners[i].y - next.y) * (next.y - last.y) >
                                     0)) {
                next = corners[i];
            }
        }
        if (ls_same_cell(next, at->from)) {
            return;
        }
        ls_write_bytes(hull, &next, sizeof next);
        last = next;
    }
}

static ls_cell *cells_of(const ls_buffer *buffer) {
    return (void *)buffer->data;
}

static size_t count_of(const ls_buffer *buffer) {
    return buffer->size / sizeof(ls_cell);
}

/* Whether going by `count` cells, given from the end backwards, costs more than the bend. */
static bool is_dearer(const ls_graph *graph, const bend *at, const ls_cell *cells, size_t count) {
    if (ls_graph_is_even(graph)) {
        return false;
    }
    uint32_t cost = 0;
    ls_cell last = at->to;
    for (size_t i = 0; i < count; last = cells[i++]) {
        cost += ls_cells_cost(graph->layer, cells[i], last);
    }
    cost += ls_cells_cost(graph->layer, at->from, last);
    return cost > ls_cells_cost(graph->layer, at->from, at->via) +
                      ls_cells_cost(graph->layer, at->via, at->to) +
                      ROUNDING * (graph->most_cost + 1U);
}

/* True if the bend's tip can go. What takes its place has then been added to `loose`. */
static bool cut(const ls_graph *graph, bend at, ls_buffer *loose, ls_buffer *corners,
                uint32_t *work) {
    int32_t area = cross(at.from, at.via, at.to);
    if (area == 0) {
        return true;
    }
    at.turn = area > 0 ? 1 : -1;
    if (is_taut(graph->layer, &at)) {
        return false;
    }
    ++*work;
    if (ls_cells_see(graph->layer, at.from, at.to)) {
        return !is_dearer(graph, &at, NULL, 0);
    }
    size_t before = count_of(loose);
    corners->size = 0;
    *work += find_corners(graph, &at, corners);
    wrap(&at, cells_of(corners), count_of(corners), loose);
    if (corners->failed || loose->failed ||
        is_dearer(graph, &at, cells_of(loose) + before, count_of(loose) - before)) {
        loose->size = before * sizeof(ls_cell);
        return false;
    }
    return true;
}

/* It ends, because each cut leaves the path shorter, or as long with fewer cells. */
uint32_t ls_tighten(const ls_graph *graph, ls_buffer *loose, ls_buffer *tight, ls_buffer *scratch) {
    uint32_t work = 0;
    while (loose->size > 0 && !tight->failed) {
        ls_cell next = cells_of(loose)[count_of(loose) - 1];
        size_t count = count_of(tight);
        if (count >= 2 &&
            cut(graph, (bend){cells_of(tight)[count - 2], cells_of(tight)[count - 1], next, 0},
                loose, scratch, &work)) {
            tight->size -= sizeof(ls_cell);
        } else {
            ls_write_bytes(tight, &next, sizeof next);
            loose->size -= sizeof(ls_cell);
        }
    }
    return work;
}
