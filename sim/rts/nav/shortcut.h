/* Portals are some way apart, which can send a short path round the wrong side of something. Such a
 * path is checked by an exact search among the few nodes that a quicker one could turn at. */
#ifndef LS_RTS_NAV_SHORTCUT_H
#define LS_RTS_NAV_SHORTCUT_H

#include "rts/nav/goal.h"

/* Replaces the path in `cells`, of two or more, if it finds a quicker one. Returns the work. */
uint32_t ls_shortcut(const ls_graph *graph, const ls_goal *goal, ls_buffer *cells);

#endif
