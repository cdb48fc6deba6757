/* The core of liblockstep-sim: all that a game's simulation needs, and no network. */
#ifndef LOCKSTEP_SIM_H
#define LOCKSTEP_SIM_H

#include <lockstep/base.h>

#endif
