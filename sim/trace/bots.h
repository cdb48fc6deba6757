/* The events of a match between a game's bots, with no network. The last of several players is away
 * for a tenth of `setup->turns`. */
#ifndef LS_TRACE_BOTS_H
#define LS_TRACE_BOTS_H

#include "timeline/driver.h"

typedef struct ls_bots {
    ls_rng rng;
    ls_buffer command;
    ls_buffer events;
} ls_bots;

ls_bots ls_bots_start(uint64_t seed, const ls_allocator *allocator);
void ls_bots_free(ls_bots *bots);

/* The events for the timeline's next turn, valid until the next call. */
ls_result ls_bots_ask(ls_bots *bots, const ls_timeline *timeline, ls_bytes *events,
                      ls_error *error);

#endif
