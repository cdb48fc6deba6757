/* Tug of war, the smallest whole game: even players pull a rope one way and odd ones the other. */
#ifndef TUG_H
#define TUG_H

#include <lockstep/sim.h>

typedef struct tug_rope {
    ls_fix position;
    int32_t pulls[2];
} tug_rope;

extern const ls_region TUG_ROPE;
/* A command is one byte: how hard to pull. */
extern const ls_game tug_game;

#endif
