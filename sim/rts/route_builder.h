/* Works out one flow field a few tiles at a time, by fast marching: a wave of travel times spreads
 * from the goal, and each tile points down its slope. Unlike a search over eight neighbours, that
 * gives any angle, so that crowds do not collapse into lines. */
#ifndef LS_RTS_ROUTE_BUILDER_H
#define LS_RTS_ROUTE_BUILDER_H

#include "rts/routes.h"

enum {
    LS_WAVE_BUCKETS = 512,
    LS_SETTLE_WORK = 16 /* of a budget, for one tile */
};

/* The edge of the wave: lists of tiles by time, in a ring. */
typedef struct ls_wave {
    uint32_t bucket;
    uint32_t settled;
    uint32_t heads[LS_WAVE_BUCKETS]; /* tile + 1 */
} ls_wave;

typedef struct ls_route_builder {
    const ls_terrain *terrain;
    ls_wave *wave;
    uint32_t *marks; /* one for each tile */
    ls_flow *flows;
    ls_vec2 goal;
    /* 0 during the goal's own wave. After it, each part of the map that walls cut off gets a wave
     * from its nearest tile, and this is the distance from the goal at which to look for the next.
     * NULL in the first rules, which leave those parts without a flow. */
    uint32_t *searched;
} ls_route_builder;

void ls_route_builder_start(const ls_route_builder *builder);
/* Settles tiles, taking the work from `budget`. True once the field is complete. */
bool ls_route_builder_run(const ls_route_builder *builder, int64_t *budget);

#endif
