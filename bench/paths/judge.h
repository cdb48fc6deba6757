/* Checks paths by the slowest and plainest means. It shares no code with the pathfinder. */
#ifndef BENCH_PATHS_JUDGE_H
#define BENCH_PATHS_JUDGE_H

#include "paths/tile_map.h"

/* Whether a square of that half-side overlaps no wall on its way from one point to the other. */
bool judge_leg(const tile_map *map, ls_vec2 from, ls_vec2 to, ls_fix radius);
/* The length of a leg, with each part of it weighed by the cost of the tile that it is on. */
double judge_leg_time(const tile_map *map, ls_vec2 from, ls_vec2 to);
/* The quickest time on the grid from tile (x, y) to every tile, for a square of `size` tiles that
 * is known by its first. Diagonal steps cut no corner. INFINITY where there is no way. The caller
 * frees the array; NULL without memory. */
double *judge_grid_times(const tile_map *map, int32_t size, int32_t x, int32_t y);

#endif
