/* Each takes any bytes, aborts on a broken promise, and says whether the input was accepted. */
#ifndef TESTS_SIM_REPLAY_FUZZ_TARGETS_H
#define TESTS_SIM_REPLAY_FUZZ_TARGETS_H

#include "base/bytes.h"

/* Mends the chunks' checks first, so that changes get past them. */
bool fuzz_replay(ls_bytes input);
bool fuzz_playlog(ls_bytes input);

#endif
