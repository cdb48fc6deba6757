/* A game whose world is a hash of its content, and which needs an item named "map". */
#ifndef TESTS_NETCODE_PROTOCOL_CONTENT_MAP_GAME_H
#define TESTS_NETCODE_PROTOCOL_CONTENT_MAP_GAME_H

#include <lockstep/sim.h>

extern const ls_game map_game;

uint64_t hash_of_item(const ls_content *item);
/* The hash of the map that this world's `init` read. */
uint64_t map_hash_of(const ls_world *world);

#endif
