/* The whole of liblockstep. base.h has the rules that hold for all of it. */
#ifndef LOCKSTEP_LOCKSTEP_H
#define LOCKSTEP_LOCKSTEP_H

#include <lockstep/lan.h>
#include <lockstep/lobby.h>
#include <lockstep/match.h>
#include <lockstep/prediction.h>
#include <lockstep/sim.h>
#include <lockstep/soak.h>
#include <lockstep/transport.h>
#include <lockstep/view.h>

#endif
