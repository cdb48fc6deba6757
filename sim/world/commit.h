/* Moving bytes between a world's live regions and its kept image. */
#ifndef LS_WORLD_COMMIT_H
#define LS_WORLD_COMMIT_H

#include "world/state.h"

/* What one slot of the kept image held before a commit. It owns a reference to the page. */
typedef struct ls_change {
    ls_slot old;
    uint32_t slot;
    uint32_t store;
} ls_change;

/* Brings the kept image's slots up to date, adding an ls_change for each to `changes`. The link is
 * the caller's to set. False without memory: then undo those changes, and revert. */
bool ls_world_commit(ls_world *world, ls_fifo *changes);
/* Takes back the newest changes, down to `position`, in the kept image and the live bytes. */
void ls_world_undo(ls_world *world, ls_fifo *changes, uint64_t position);
/* Lets go of the oldest changes, up to `position`. */
void ls_world_forget(ls_world *world, ls_fifo *changes, uint64_t position);

/* Discards whatever has been written since the last commit. */
void ls_world_revert(ls_world *world);
/* Makes `image` the world, which must have no uncommitted writes. */
void ls_world_install(ls_world *world, const ls_image *image);

#endif
