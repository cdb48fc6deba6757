/* A game that trusts what the library promises of its events, and aborts if a promise is broken. */
#ifndef TESTS_FUZZ_STRICT_GAME_H
#define TESTS_FUZZ_STRICT_GAME_H

#include <lockstep/game.h>

extern const ls_game strict_game;

#endif
