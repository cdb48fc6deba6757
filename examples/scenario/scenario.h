/* Skirmish with one more army, the raiders, whom raiders.mn commands. */
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include <lockstep/game.h>
#include <lockstep/script.h>

extern const ls_game scenario_game;

/* For inspecting the actors of a world of this game. */
const ls_script *scenario_script(const ls_world *world);

#endif
