#ifndef BENCH_NETWORK_GAMES_H
#define BENCH_NETWORK_GAMES_H

#include <lockstep/sim.h>

/* The baselines' game: 16 bytes of state, and for each player 4 bytes of input that change on one
 * turn in twelve. Its bot makes those changes. */
extern const ls_game input_game;
/* The same, beside 16 MiB of random bytes. `init` leaves them zero and turn 0 fills them, so a
 * joiner has to be sent them all. */
extern const ls_game large_game;
/* The same, and every page of those bytes changes on every turn. */
extern const ls_game churning_game;

/* Only counts the commands that it is given. It has no bot. */
extern const ls_game counting_game;
uint32_t commands_counted(const ls_world *world);

#endif
