/* Where to put a body that does not fit where it is. */
#ifndef LS_RTS_NAV_ROOM_H
#define LS_RTS_NAV_ROOM_H

#include "rts/nav/layer.h"

/* Finds an open cell of `layer` near the point, as ls_paths_find_room describes. `tiles` is the
 * layer of size 1 for the same class. */
bool ls_room_find(const ls_world *world, const ls_layer *layer, const ls_layer *tiles,
                  ls_vec2 point, ls_cell *found, uint32_t *work);

#endif
