/* What one viewer sees when walls and high ground are in the way. A cell of vision blocks sight if
 * any of its tiles does. A clear cell is seen if the line between its middle and that of the
 * viewer's cell touches no cell that blocks. A cell that blocks is seen if it lies beside one of
 * those, unless all its ground is above the viewer's eyes. */
#ifndef LS_RTS_SHADOWS_H
#define LS_RTS_SHADOWS_H

#include <lockstep/rts.h>

enum {
    LS_VIEW_ROWS = 2 * LS_MAX_SIGHT + 1
};

typedef struct ls_relief {
    ls_terrain terrain;
    const uint8_t *heights; /* may be NULL */
    int32_t cell_shift;
} ls_relief;

typedef struct ls_viewpoint {
    int32_t x, y, range; /* cells */
    uint16_t outlook;
} ls_viewpoint;

ls_relief ls_relief_read(const ls_world *world, int32_t cell_shift);
/* All that a view depends on but its cell and range: the height of the eyes, and the sides on which
 * something in the viewer's own cell blocks it. The position is not negative. */
uint16_t ls_relief_outlook(const ls_relief *relief, ls_vec2 position, uint8_t lift);
/* Writes a row of bits for each row of the square within range, in which the viewer has bit `range`
 * of row `range`. */
void ls_relief_view(const ls_relief *relief, const ls_viewpoint *from, uint64_t rows[LS_VIEW_ROWS]);

#endif
