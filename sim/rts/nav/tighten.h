/* Pulls a path tight like a string, so that it turns only at the corners of walls, or where a
 * shorter way would be dearer. */
#ifndef LS_RTS_NAV_TIGHTEN_H
#define LS_RTS_NAV_TIGHTEN_H

#include "rts/nav/graph.h"

/* Takes the ls_cell values off the end of `loose`, where each sees the next, and adds those of the
 * tight path to `tight`. Returns the work. Without memory, one of the three is left failed. */
uint32_t ls_tighten(const ls_graph *graph, ls_buffer *loose, ls_buffer *tight, ls_buffer *scratch);

#endif
