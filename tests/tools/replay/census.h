/* A game with every shape of region, whose values at each turn are easy to work out. It ends after
 * 200 turns, with the result 7. Each byte of settings gives it 100 KiB of noise. */
#ifndef TESTS_TOOLS_REPLAY_CENSUS_H
#define TESTS_TOOLS_REPLAY_CENSUS_H

#include <lockstep/game.h>

extern const ls_game census_game;

#endif
