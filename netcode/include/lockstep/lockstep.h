/* The whole of liblockstep. */
#ifndef LOCKSTEP_LOCKSTEP_H
#define LOCKSTEP_LOCKSTEP_H

#include <lockstep/lan.h>
#include <lockstep/latency.h>
#include <lockstep/lobby.h>
#include <lockstep/match.h>
#include <lockstep/prediction.h>
#include <lockstep/replay.h>
#include <lockstep/sim.h>
#include <lockstep/soak.h>
#include <lockstep/transport.h>
#include <lockstep/view.h>

LS_BEGIN_DECLS

/* The version of the library that is running, such as "0.1.0". */
LS_API const char *ls_version(void);

LS_END_DECLS

#endif
