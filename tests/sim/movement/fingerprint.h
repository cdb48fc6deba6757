#ifndef TESTS_SIM_MOVEMENT_FINGERPRINT_H
#define TESTS_SIM_MOVEMENT_FINGERPRINT_H

#include <lockstep/rts.h>

/* Recorded games depend on these results, so they can change only with the rules' version. */
#define MOVEMENT_FINGERPRINT UINT64_C(0xd22049864b3d418c)

/* A hash of several scenes, which must be the same on every platform. 0 if one could not be played.
 */
uint64_t movement_fingerprint(ls_simd simd);

#endif
