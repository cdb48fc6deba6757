/* A layer says where bodies of one size and class fit. Its cell (x, y) is open if they can stand on
 * the square of `size` tiles a side that starts at tile (x, y). Paths run between cells. */
#ifndef LS_RTS_NAV_LAYER_H
#define LS_RTS_NAV_LAYER_H

#include <lockstep/paths.h>

#include <string.h>

enum {
    LS_SECTOR_SHIFT = 5,
    LS_SECTOR_SIZE = 1 << LS_SECTOR_SHIFT,
    /* Costs are in these parts of the time to cross a tile of cost 0. */
    LS_COST_ONE = 64
};

typedef struct ls_cell {
    int32_t x, y;
} ls_cell;

/* Lines of bits, with clear ones after the end of each and a clear line after the last. */
typedef struct ls_bitmap {
    uint8_t *bytes;
    size_t stride;
} ls_bitmap;

typedef struct ls_layer {
    int32_t width, height; /* of the map */
    int32_t size;
    ls_bitmap rows, columns; /* the open cells, and the same transposed */
    const uint8_t *costs;    /* cell (x, y) costs costs[y * width + x]; NULL for air */
} ls_layer;

/* At least 57 bits of a line, from `first` on. */
static inline uint64_t ls_bitmap_read(const ls_bitmap *bitmap, int32_t line, int32_t first) {
    uint64_t bits;
    memcpy(&bits, bitmap->bytes + (size_t)line * bitmap->stride + (size_t)(first >> 3),
           sizeof bits);
    return bits >> (first & 7);
}

static inline bool ls_cell_is_open(const ls_layer *layer, ls_cell cell) {
    return (uint32_t)cell.x < (uint32_t)layer->width &&
           (uint32_t)cell.y < (uint32_t)layer->height &&
           (ls_bitmap_read(&layer->rows, cell.y, cell.x) & 1) != 0;
}

static inline bool ls_same_cell(ls_cell a, ls_cell b) {
    return a.x == b.x && a.y == b.y;
}

static inline int32_t ls_cells_distance_squared(ls_cell a, ls_cell b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Where the centre of a body on that cell is. */
static inline ls_vec2 ls_cell_centre(const ls_layer *layer, ls_cell cell) {
    return (ls_vec2){(2 * cell.x + layer->size) * LS_FIX_HALF,
                     (2 * cell.y + layer->size) * LS_FIX_HALF};
}

/* It is open if the body fits at `point`, and the body can go straight to its centre. */
static inline ls_cell ls_nearest_cell(const ls_layer *layer, ls_vec2 point) {
    int64_t inset = (int64_t)(layer->size - 1) * LS_FIX_HALF;
    return (ls_cell){(int32_t)((point.x - inset) >> 16), (int32_t)((point.y - inset) >> 16)};
}

/* From 0 to LS_MAX_TILE_COST, for an open cell. */
static inline uint32_t ls_cell_cost(const ls_layer *layer, ls_cell cell) {
    return layer->costs == NULL ? 0 : layer->costs[cell.y * layer->width + cell.x];
}

static inline int32_t ls_size_of_radius(ls_fix radius) {
    return radius <= 0 ? 1 : (radius + LS_FIX_HALF - 1) / LS_FIX_HALF;
}

/* Whether a body fits at any point at all. Its radius must be of the layer's size. */
static inline bool ls_layer_fits(const ls_layer *layer, ls_vec2 point, ls_fix radius) {
    int64_t half = radius < 1 ? 1 : radius;
    int64_t left = (point.x - half) >> 16;
    int64_t top = (point.y - half) >> 16;
    int64_t right = ((point.x + half - 1) >> 16) - (layer->size - 1);
    int64_t bottom = ((point.y + half - 1) >> 16) - (layer->size - 1);
    if ((left | top) < 0 || right >= layer->width || bottom >= layer->height) {
        return false;
    }
    uint64_t both = ls_bitmap_read(&layer->rows, (int32_t)top, (int32_t)left) &
                    ls_bitmap_read(&layer->rows, (int32_t)bottom, (int32_t)left);
    return (both & (both >> (right - left)) & 1) != 0;
}

/* Whether such a body can go straight between any two points. Exact. */
bool ls_layer_is_clear(const ls_layer *layer, ls_vec2 from, ls_vec2 to, ls_fix radius);
/* The same, faster, for a body of the layer's full size between two cells on the map. */
bool ls_cells_see(const ls_layer *layer, ls_cell from, ls_cell to);

/* In LS_COST_ONE to a tile, rounded. */
uint32_t ls_cells_distance(ls_cell from, ls_cell to);
/* The cost of going straight between two cells that see each other. */
uint32_t ls_cells_cost(const ls_layer *layer, ls_cell from, ls_cell to);

#endif
