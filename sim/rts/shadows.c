#include "rts/shadows.h"

#include "base/bits.h"
#include "rts/terrain.h"

#include <string.h>

/* An outlook's low bits hold the level of the eyes. Levels are halves of a height, and a wall
 * stands one level above its ground. */
enum {
    LEVEL_MASK = 0xff,
    HEIGHT_MASK = 0x7f, /* leaves a spare bit in each byte, even of a damaged height */
    SHUT_LEFT = 0x100,
    SHUT_RIGHT = 0x200,
    SHUT_UP = 0x400,
    SHUT_DOWN = 0x800
};

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (uint64_t)(value))

ls_relief ls_relief_read(const ls_world *world, int32_t cell_shift) {
    return (ls_relief){ls_terrain_read(world), ls_tile_bytes(world, &ls_heights_region),
                       cell_shift};
}

static inline int32_t level_of(const ls_relief *relief, int32_t x, int32_t y) {
    const ls_terrain *terrain = &relief->terrain;
    return 2 * (ls_tile_byte(terrain, relief->heights, x, y) & HEIGHT_MASK) +
           (ls_tile_byte(terrain, terrain->tiles, x, y) > LS_MAX_TILE_COST);
}

uint16_t ls_relief_outlook(const ls_relief *relief, ls_vec2 position, uint8_t lift) {
    int32_t x = position.x >> 16;
    int32_t y = position.y >> 16;
    int32_t eyes = ls_fix_min(level_of(relief, x, y) + 2 * lift, 2 * HEIGHT_MASK);
    int32_t last = (1 << relief->cell_shift) - 1;
    int32_t outlook = eyes;
    for (int32_t i = 1; i <= last; i++) {
        int32_t other_x = x ^ i;
        int32_t other_y = y ^ i;
        outlook |= level_of(relief, other_x, y) <= eyes ? 0 : other_x < x ? SHUT_LEFT : SHUT_RIGHT;
        outlook |= level_of(relief, x, other_y) <= eyes ? 0 : other_y < y ? SHUT_UP : SHUT_DOWN;
    }
    return (uint16_t)outlook;
}

/* The square round a viewer, a bit for each cell. */
typedef struct {
    int32_t range;
    uint64_t blocking[LS_VIEW_ROWS];
    uint64_t low[LS_VIEW_ROWS]; /* of those, the ones that have some ground within sight */
    uint64_t lit[LS_VIEW_ROWS];
} window;

static inline uint64_t read_bytes(const uint8_t *bytes, int32_t count) {
    uint64_t word = 0;
    if (count >= 8) {
        memcpy(&word, bytes, 8);
    } else {
        memcpy(&word, bytes, (size_t)count);
    }
    return word;
}

/* From the top bit of each of eight bytes, a bit for each cell that has one set. */
static inline uint64_t cells_of(uint64_t bytes, int32_t cell_shift) {
    switch (cell_shift) {
    case 0:
        return (bytes >> 7) * UINT64_C(0x0102040810204080) >> 56;
    case 1:
        return ((bytes >> 7 | bytes >> 15) & UINT64_C(0x0001000100010001)) *
                   UINT64_C(0x1000200040008000) >>
               60;
    case 2:
        return ((uint32_t)bytes != 0) + 2U * (bytes >> 32 != 0);
    default:
        return bytes != 0;
    }
}

/* Looks at eight tiles at a time, with the answer for each in the top bit of its byte. */
static void read_row(const ls_relief *relief, const ls_viewpoint *from, int32_t row, window *near) {
    const ls_terrain *terrain = &relief->terrain;
    int32_t shift = relief->cell_shift;
    int32_t eyes = from->outlook & LEVEL_MASK;
    int32_t origin = from->x - from->range;
    int32_t top = (from->y - from->range + row) * (1 << shift);
    int32_t bottom = top < 0 ? top : ls_fix_min(top + (1 << shift), terrain->height);
    int32_t right = ls_fix_min((from->x + from->range + 1) << shift, terrain->width);
    uint64_t blocking_cells = 0;
    uint64_t low_cells = 0;
    for (int32_t x = ls_fix_max(origin, 0) << shift; x < right; x += 8) {
        int32_t count = terrain->width - x;
        uint64_t blocking = 0;
        uint64_t low = 0;
        for (int32_t at = top * terrain->width + x; at < bottom * terrain->width;
             at += terrain->width) {
            uint64_t walls =
                (read_bytes(terrain->tiles + at, count) >> 4 & EACH_BYTE(0x0f)) + EACH_BYTE(0x7f);
            uint64_t heights =
                relief->heights == NULL ? 0 : read_bytes(relief->heights + at, count);
            heights &= EACH_BYTE(HEIGHT_MASK);
            uint64_t above = heights + EACH_BYTE(0x7f - eyes / 2);
            blocking |= above | (walls & (heights + EACH_BYTE(0x80 - (eyes + 1) / 2)));
            low |= ~above;
        }
        blocking &= EACH_BYTE(0x80);
        if (blocking != 0) {
            low &= EACH_BYTE(0x80) >> 8 * ls_fix_max(8 - count, 0);
            blocking_cells |= cells_of(blocking, shift) << ((x >> shift) - origin);
            low_cells |= cells_of(low, shift) << ((x >> shift) - origin);
        }
    }
    near->blocking[row] = blocking_cells;
    near->low[row] = blocking_cells & low_cells;
}

/* Cells across for each row away from the viewer. */
typedef struct {
    int32_t across, away;
} slope;

/* The rays strictly between two slopes. */
typedef struct {
    slope left, right;
} beam;

static inline bool is_left_of(slope a, slope b) {
    return a.across * b.away < b.across * a.away;
}

/* The rays that are over a run of cells when they are `halves` half rows from the viewer. */
static inline beam narrow(beam rays, int32_t first, int32_t last, int32_t halves) {
    slope left = {2 * first - 1, halves};
    slope right = {2 * last + 1, halves};
    return (beam){is_left_of(rays.left, left) ? left : rays.left,
                  is_left_of(right, rays.right) ? right : rays.right};
}

static inline int32_t floor_divide(int32_t dividend, int32_t divisor) {
    return (dividend < 0 ? dividend - divisor + 1 : dividend) / divisor;
}

/* The bits of the cells from `first` to `last` across from the viewer, within the window. */
static inline uint64_t span(int32_t range, int32_t first, int32_t last) {
    first = ls_fix_max(first, -range) + range;
    last = ls_fix_min(last, range) + range;
    return first > last ? 0 : (UINT64_C(2) << last) - (UINT64_C(1) << first);
}

/* Lights rows up or down, as `step` says, from the one that is `away` from the viewer. */
static void shine(window *near, beam rays, int32_t away, int32_t step) {
    int32_t range = near->range;
    int32_t row = range + away * step;
    for (uint64_t clear = away > range ? 0 : ~near->blocking[row] & span(range, -range, range);
         clear != 0;) {
        int32_t first;
        int32_t last;
        ls_take_bit_run(&clear, &first, &last);
        first -= range;
        last -= range;
        beam in = narrow(rays, first, last, 2 * away - 1);
        if (!is_left_of(in.left, in.right)) {
            continue;
        }
        near->lit[row] |=
            span(range, ls_fix_max(first, floor_divide(in.left.across * away, in.left.away) + 1),
                 ls_fix_min(last, floor_divide(in.right.across * away - 1, in.right.away)));
        beam out = narrow(in, first, last, 2 * away + 1);
        if (is_left_of(out.left, out.right)) {
            shine(near, out, away + 1, step);
        }
    }
}

static void cast_shadows(window *near) {
    int32_t range = near->range;
    int32_t first = 0;
    int32_t last = 0;
    uint64_t clear = (~near->blocking[range] & span(range, -range, range)) | span(range, 0, 0);
    do {
        ls_take_bit_run(&clear, &first, &last);
    } while (last < range);
    near->lit[range] = span(range, first - range, last - range);
    beam rays = {{2 * (first - range) - 1, 1}, {2 * (last - range) + 1, 1}};
    shine(near, rays, 1, -1);
    shine(near, rays, 1, 1);
}

/* What blocks the viewer within its own cell hides the quarter of the view on that side. */
static uint64_t unshut(const ls_viewpoint *from, int32_t down) {
    int32_t range = from->range;
    int32_t away = down < 0 ? -down : down;
    uint64_t shut = 0;
    if (down != 0 && (from->outlook & (down < 0 ? SHUT_UP : SHUT_DOWN)) != 0) {
        shut = span(range, -away, away);
    }
    shut |= (from->outlook & SHUT_LEFT) != 0 ? span(range, -range, -ls_fix_max(away, 1)) : 0;
    shut |= (from->outlook & SHUT_RIGHT) != 0 ? span(range, ls_fix_max(away, 1), range) : 0;
    return ~shut;
}

/* Light that has left the map must not show the walls along its edge. */
static void trim_light(const ls_relief *relief, const ls_viewpoint *from, window *near) {
    int32_t range = from->range;
    int32_t last_row = (relief->terrain.height - 1) >> relief->cell_shift;
    uint64_t on_map =
        span(range, -from->x, ((relief->terrain.width - 1) >> relief->cell_shift) - from->x);
    for (int32_t down = -range; down <= range; down++) {
        uint64_t kept = from->y + down < 0 || from->y + down > last_row ? 0 : on_map;
        near->lit[range + down] &= from->outlook > LEVEL_MASK ? kept & unshut(from, down) : kept;
    }
}

static void add_blocking_cells(const window *near, uint64_t *rows) {
    for (int32_t row = 0; row <= 2 * near->range; row++) {
        uint64_t lit = near->lit[row] | (row > 0 ? near->lit[row - 1] : 0) |
                       (row < 2 * near->range ? near->lit[row + 1] : 0);
        rows[row] &= near->lit[row] | (near->low[row] & (lit | lit << 1 | lit >> 1));
    }
}

void ls_relief_view(const ls_relief *relief, const ls_viewpoint *from,
                    uint64_t rows[LS_VIEW_ROWS]) {
    int32_t range = from->range;
    for (int32_t down = 0, across = range; down <= range; down++) {
        while (across * across + down * down > range * range) {
            across--;
        }
        rows[range - down] = rows[range + down] = span(range, -across, across);
    }
    window near;
    near.range = range;
    uint64_t any = 0;
    for (int32_t row = 0; row <= 2 * range; row++) {
        read_row(relief, from, row, &near);
        any |= near.blocking[row] & span(range, -range, range);
        near.lit[row] = 0;
    }
    if (any != 0) {
        cast_shadows(&near);
        trim_light(relief, from, &near);
        add_blocking_cells(&near, rows);
    }
}
