/* Gets a unit out of a wall that was built over it, without taking it through an older one. */
#ifndef LS_RTS_RESCUE_H
#define LS_RTS_RESCUE_H

#include "rts/terrain.h"

/* The old walls are a bit for each tile: what was wall when the units last moved. */
ls_result ls_old_walls_add(ls_world *world, const ls_terrain *terrain);
/* NULL if they were not added. */
const uint8_t *ls_old_walls_read(const ls_world *world);
void ls_old_walls_update(ls_world *world, const ls_terrain *terrain);

/* Moves a point to open ground within 32 tiles. Without `old_walls`, or if they leave no way out,
 * that is simply the nearest. False if there is none. */
bool ls_rescue(const ls_terrain *terrain, const uint8_t *old_walls, ls_vec2 *point);

#endif
