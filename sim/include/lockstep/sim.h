/* The core of liblockstep-sim: all that a game's simulation needs, and no network. */
#ifndef LOCKSTEP_SIM_H
#define LOCKSTEP_SIM_H

#include <lockstep/base.h>
#include <lockstep/event.h>
#include <lockstep/game.h>
#include <lockstep/math.h>
#include <lockstep/past.h>
#include <lockstep/schema.h>
#include <lockstep/timeline.h>
#include <lockstep/world.h>

#endif
