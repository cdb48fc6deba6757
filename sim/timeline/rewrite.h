/* A timeline's worlds by their bytes, for saved games: reading one that is pinned, and putting a
 * saved one in place of the first. */
#ifndef LS_TIMELINE_REWRITE_H
#define LS_TIMELINE_REWRITE_H

#include "timeline/driver.h"
#include "world/image.h"

/* Refuses a call from inside a callback, or one that this game cannot serve. */
ls_result ls_timeline_require(const ls_timeline *timeline, bool restoring, ls_error *error);

/* Pins the world at a count in history, or says why not. Its pages never change, so another thread
 * may read them while the timeline goes on. */
ls_result ls_timeline_pin(ls_timeline *timeline, int64_t turns, ls_image *image, ls_error *error);
/* Accepts an image that is all zero. */
void ls_timeline_unpin(ls_timeline *timeline, ls_image *image);

/* Opens the world of a new timeline for writing, as in a `step` at the link's count of turns. After
 * a failure of any later call, the timeline can only be destroyed. */
ls_world *ls_timeline_begin_rewrite(ls_timeline *timeline, ls_chain_link link);
/* Has an engine save its objects in its present format, after loading them if `load`. */
ls_result ls_timeline_renew_objects(ls_timeline *timeline, bool load, ls_error *error);
/* Makes what was written the start of history. If `verify`, it must give the link's checksum. */
ls_result ls_timeline_end_rewrite(ls_timeline *timeline, bool verify, ls_error *error);

#endif
