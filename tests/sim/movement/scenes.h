/* Scenes of play. Each varies with the arena's seed. */
#ifndef TESTS_SIM_MOVEMENT_SCENES_H
#define TESTS_SIM_MOVEMENT_SCENES_H

#include "sim/movement/arena.h"

ls_body soldier(uint8_t team);
ls_body rider(uint8_t team);
ls_body engine(uint8_t team);

/* Squad 0 is the one that is tested, unless a scene says otherwise. */

extern const scene open_march;  /* a mixed army to (50, 40) */
extern const scene gap_march;   /* through a gap in a wall at x = 30 to (50, 32) */
extern const scene maze_march;  /* among scattered walls to (56, 56) */
extern const scene crossing;    /* squads 0 and 1 change sides in the open */
extern const scene narrow_pass; /* the same through a pass of 1 to 3 tiles */
extern const scene idle_plug;   /* through a gap that squad 1 stands idle in */
extern const scene held_gap;    /* against squad 1, which holds the only gap, at x = 30 */
extern const scene second_gap;  /* the same, with another gap far off */
extern const scene enemy_pass;  /* squads 0 and 1 are enemies, and meet in a pass */
extern const scene siege;       /* to the footprint (40, 30, 4, 4) */
extern const scene mobbing;     /* to the unit in squad 1, which stands */
extern const scene volley;      /* within 6 tiles of it */
extern const scene rally;       /* one by one to (40, 32) */
extern const scene pile;        /* all are made on one point */
extern const scene errands;     /* workers to and fro while buildings rise and fall */

/* Every kind of body and order at random, wild values among them, on changing terrain. Units are
 * put anywhere, so arena_play would object: advance its timeline directly. */
extern const scene bedlam, great_bedlam;

#endif
