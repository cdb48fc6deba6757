/* View clients in a soak. One peer of the arena is their authority: one viewer plays that peer's
 * seat, and one watches. Their links suffer whatever the arena's do. When the peer dies, another
 * takes over. Invariant 6: every view equals what the filter chose from the authority's world at
 * that turn, enters and leaves add up to it, and views keep coming once the faults have stopped. */
#ifndef LS_SOAK_VIEWERS_H
#define LS_SOAK_VIEWERS_H

#include "soak/arena.h"

typedef struct ls_viewers ls_viewers;

/* NULL if there is no memory. */
ls_viewers *ls_viewers_start(ls_arena *arena, uint64_t seed);
/* From the arena's `on_update`, for every peer. A fault is reported with ls_arena_violate. */
void ls_viewers_update(ls_viewers *viewers, ls_arena_peer *peer, bool is_calm);
/* Returns how many views were checked. Accepts NULL, and may follow the death of any peer. */
int64_t ls_viewers_stop(ls_viewers *viewers);

#endif
