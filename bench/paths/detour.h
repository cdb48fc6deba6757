/* Recast and Detour, as the peer to measure against. A tile is one of their units of length, and
 * our y is their z. */
#ifndef BENCH_PATHS_DETOUR_H
#define BENCH_PATHS_DETOUR_H

#include "paths/tile_map.h"

LS_BEGIN_DECLS

typedef struct detour detour;

/* One mesh of the open tiles, whatever they cost. NULL if it cannot be built. */
detour *detour_build(const tile_map *map);
/* Accepts NULL. */
void detour_destroy(detour *peer);
/* The length of the straightened path; negative if it does not arrive. */
double detour_find(detour *peer, const map_query *query);

LS_END_DECLS

#ifdef __cplusplus
class dtNavMesh;
dtNavMesh *detour_mesh(detour *peer);
#endif

#endif
