/* A body against the walls. Part of kernel.h. */
#ifndef LS_RTS_CONTACTS_WALLS_H
#define LS_RTS_CONTACTS_WALLS_H

#include "rts/contacts/turning.h"

/* How much of a step along one axis stays on the tiles that the body already covers. */
static inline int32_t within_tiles(ls_fix at, int32_t step, ls_fix radius) {
    return ls_fix_clamp(step, -((at - radius) & 0xffff), -(at + radius) & 0xffff);
}

static inline bool fits_after(const ls_footing *self, int32_t x, int32_t y) {
    return ls_layer_fits(self->layer, (ls_vec2){self->position.x + x, self->position.y + y},
                         self->wall_radius);
}

/* An axis at a time, so the body slides along walls and cannot slip between two at a corner. */
static ls_vec2 slide_along_walls(const ls_footing *self, ls_vec2 step) {
    const ls_vec2 safe = {within_tiles(self->position.x, step.x, self->wall_radius),
                          within_tiles(self->position.y, step.y, self->wall_radius)};
    if (safe.x == step.x && safe.y == step.y) {
        return step;
    }
    if (fits_after(self, step.x, 0)) {
        return (ls_vec2){step.x, fits_after(self, step.x, step.y) ? step.y : safe.y};
    }
    if (!fits_after(self, safe.x, step.y)) {
        return safe;
    }
    return (ls_vec2){fits_after(self, step.x, step.y) ? step.x : safe.x, step.y};
}

typedef struct {
    int32_t pace;    /* slowed by the cost of the tiles */
    bool near_walls; /* if not, no step can meet one */
} ground;

static inline ground ground_under(const ls_footing *self, int32_t pace) {
    const ls_layer *layer = self->layer;
    const int32_t inset = (layer->size - 1) * LS_FIX_HALF;
    const ls_cell cell = {(self->position.x - inset) >> 16, (self->position.y - inset) >> 16};
    const int32_t cost = (int32_t)ls_cell_cost(layer, cell);
    ground under = {cost == 0 ? pace : (pace + cost) / (cost + 1), true};
    if (cell.x > 0 && cell.y > 0) {
        uint64_t open = ls_bitmap_read(&layer->rows, cell.y - 1, cell.x - 1) &
                        ls_bitmap_read(&layer->rows, cell.y, cell.x - 1) &
                        ls_bitmap_read(&layer->rows, cell.y + 1, cell.x - 1);
        under.near_walls = (open & 7) != 7;
    }
    return under;
}

static inline bool touches(const ls_footing *self, int32_t x, int32_t y) {
    return (within_tiles(self->position.x, x, self->wall_radius) != x ||
            within_tiles(self->position.y, y, self->wall_radius) != y) &&
           !fits_after(self, x, y);
}

static int walls_touched(const ls_footing *self) {
    const int32_t near = LS_FIX_ONE / 16;
    return WALL_NEAR | (touches(self, near, 0) ? WALL_RIGHT : 0) |
           (touches(self, -near, 0) ? WALL_LEFT : 0) | (touches(self, 0, near) ? WALL_BELOW : 0) |
           (touches(self, 0, -near) ? WALL_ABOVE : 0);
}

#endif
