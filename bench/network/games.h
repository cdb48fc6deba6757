#ifndef BENCH_NETWORK_GAMES_H
#define BENCH_NETWORK_GAMES_H

#include <lockstep/sim.h>

/* The baselines' game: 16 bytes of state, and for each player 4 bytes of input that change on one
 * turn in twelve. Its bot makes those changes. */
extern const ls_game input_game;
/* The same, beside 16 MiB of random bytes. `init` leaves them zero and turn 0 fills them, so a
 * joiner has to be sent them all. */
extern const ls_game large_game;

#endif
