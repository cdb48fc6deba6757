#include "rts/grid.h"

/* Cells or blocks, both ends included. */
typedef struct {
    int32_t left, top, right, bottom;
} area;

static area area_between(const ls_grid *grid, ls_vec2 low, ls_vec2 high, int shift) {
    low = ls_cells_clamp(&grid->cells, low);
    high = ls_cells_clamp(&grid->cells, high);
    return (area){low.x >> shift, low.y >> shift, high.x >> shift, high.y >> shift};
}

static const uint32_t *row_starts(const ls_grid *grid, int32_t row) {
    return grid->starts + (size_t)(row + 1) * grid->cells.stride + 1;
}

/* The points that are in the box and no further from `centre` than `most` allows. */
static uint32_t collect(const ls_grid *grid, ls_vec2 low, ls_vec2 high, ls_vec2 centre,
                        ls_wide most, uint32_t *found, uint32_t capacity) {
    area cells = area_between(grid, low, high, grid->cells.shift);
    uint32_t count = 0;
    for (int32_t row = cells.top; row <= cells.bottom; row++) {
        const uint32_t *starts = row_starts(grid, row);
        for (uint32_t rank = starts[cells.left]; rank < starts[cells.right + 1]; rank++) {
            ls_vec2 point = grid->points[grid->order[rank]];
            if (point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y &&
                point.x != LS_NOWHERE && ls_vec2_distance_squared(point, centre).raw <= most.raw) {
                if (count < capacity) {
                    found[count] = grid->order[rank];
                }
                count++;
            }
        }
    }
    return count;
}

uint32_t ls_grid_in_box(const ls_grid *grid, ls_vec2 low, ls_vec2 high, uint32_t *found,
                        uint32_t capacity) {
    return collect(grid, low, high, low, (ls_wide){INT64_MAX}, found, capacity);
}

uint32_t ls_grid_in_radius(const ls_grid *grid, ls_vec2 centre, ls_fix radius, uint32_t *found,
                           uint32_t capacity) {
    ls_vec2 reach = {radius, radius};
    return radius < 0 ? 0
                      : collect(grid, ls_vec2_sub(centre, reach), ls_vec2_add(centre, reach),
                                centre, ls_wide_product(radius, radius), found, capacity);
}

typedef struct {
    const ls_grid *grid;
    ls_vec2 centre;
    ls_vec2 inside; /* the centre, clamped as points are, which brings no two further apart */
    uint64_t teams;
    uint32_t effort;
    uint32_t best;
    int64_t distance; /* squared: the best's, or the radius */
} search;

/* From a coordinate to the nearest part of the cell or block with this index. */
static int64_t gap_to(ls_fix from, int32_t index, int shift) {
    return ls_fix_max(ls_fix_max((index << shift) - from, from - ((index + 1) << shift)), 0);
}

static void search_ranks(search *s, uint32_t rank, uint32_t end) {
    const ls_grid *grid = s->grid;
    end = end - rank > s->effort ? rank + s->effort : end;
    s->effort -= end - rank;
    for (; rank < end; rank++) {
        if (grid->has_teams && ((s->teams >> grid->teams[rank]) & 1) == 0) {
            continue;
        }
        uint32_t index = grid->order[rank];
        int64_t distance = ls_vec2_distance_squared(grid->points[index], s->centre).raw;
        if ((distance < s->distance || (distance == s->distance && index < s->best)) &&
            grid->points[index].x != LS_NOWHERE) {
            s->best = index;
            s->distance = distance;
        }
    }
}

static void search_block(search *s, int32_t x, int32_t y) {
    const ls_grid *grid = s->grid;
    if (grid->has_teams && (grid->block_teams[y * grid->block_columns + x] & s->teams) == 0) {
        return;
    }
    const int shift = grid->cells.shift;
    area cells = {x << LS_BLOCK_SHIFT, y << LS_BLOCK_SHIFT,
                  ls_fix_min(((x + 1) << LS_BLOCK_SHIFT) - 1, grid->cells.most.x >> shift),
                  ls_fix_min(((y + 1) << LS_BLOCK_SHIFT) - 1, grid->cells.most.y >> shift)};
    int64_t across = gap_to(s->inside.x, x, shift + LS_BLOCK_SHIFT);
    /* Rows from the nearest outwards, so that a find rules out the rest. */
    int32_t nearest = ls_fix_clamp(s->inside.y >> shift, cells.top, cells.bottom);
    for (int32_t step = -1; step <= 1; step += 2) {
        for (int32_t row = nearest + (step > 0); row >= cells.top && row <= cells.bottom;
             row += step) {
            int64_t down = gap_to(s->inside.y, row, shift);
            if (across * across + down * down > s->distance) {
                break;
            }
            const uint32_t *starts = row_starts(grid, row);
            search_ranks(s, starts[cells.left], starts[cells.right + 1]);
        }
    }
}

static void search_ring(search *s, const area *blocks, int32_t x, int32_t y, int32_t ring) {
    int32_t left = ls_fix_max(x - ring, blocks->left);
    int32_t right = ls_fix_min(x + ring, blocks->right);
    int32_t bottom = ls_fix_min(y + ring, blocks->bottom);
    for (int32_t row = ls_fix_max(y - ring, blocks->top); row <= bottom; row++) {
        bool whole = row == y - ring || row == y + ring;
        for (int32_t column = whole ? left : x - ring; column <= right;
             column += whole ? 1 : 2 * ring) {
            if (column >= left) {
                search_block(s, column, row);
            }
        }
    }
}

/* Most searches for an enemy end here. A wide one is better served by working outwards. */
static bool is_plainly_empty(const ls_grid *grid, const area *blocks, uint64_t teams) {
    if (!grid->has_teams || blocks->right - blocks->left > 8 || blocks->bottom - blocks->top > 8) {
        return false;
    }
    uint64_t present = 0;
    for (int32_t y = blocks->top; y <= blocks->bottom; y++) {
        for (int32_t x = blocks->left; x <= blocks->right; x++) {
            present |= grid->block_teams[y * grid->block_columns + x];
        }
    }
    return (present & teams) == 0;
}

uint32_t ls_grid_nearest(const ls_grid *grid, ls_vec2 centre, ls_fix radius, uint64_t teams,
                         uint32_t effort) {
    if (radius < 0 || (!grid->has_teams && (teams & 1) == 0)) {
        return LS_NO_UNIT_SLOT;
    }
    search s = {.grid = grid,
                .centre = centre,
                .inside = ls_cells_clamp(&grid->cells, centre),
                .teams = teams,
                .effort = effort != 0 ? effort : UINT32_MAX,
                .best = LS_NO_UNIT_SLOT,
                .distance = ls_wide_product(radius, radius).raw};
    const int shift = grid->cells.shift + LS_BLOCK_SHIFT;
    ls_vec2 reach = {radius, radius};
    area blocks = area_between(grid, ls_vec2_sub(centre, reach), ls_vec2_add(centre, reach), shift);
    if (is_plainly_empty(grid, &blocks, teams)) {
        return LS_NO_UNIT_SLOT;
    }
    int32_t x = s.inside.x >> shift;
    int32_t y = s.inside.y >> shift;
    int32_t rings = ls_fix_max(ls_fix_max(x - blocks.left, blocks.right - x),
                               ls_fix_max(y - blocks.top, blocks.bottom - y));
    for (int32_t ring = 0; ring <= rings && s.effort > 0; ring++) {
        search_ring(&s, &blocks, x, y, ring);
        int64_t cleared = (int64_t)ring << shift;
        if (cleared * cleared > s.distance) {
            break;
        }
    }
    return s.best;
}
