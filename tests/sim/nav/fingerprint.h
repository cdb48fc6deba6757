#ifndef TESTS_SIM_NAV_FINGERPRINT_H
#define TESTS_SIM_NAV_FINGERPRINT_H

#include <stdint.h>

/* Covers the paths, work and sight that random questions give on terrain that keeps changing. 0 if
 * it could not run. */
uint64_t paths_fingerprint(void);

#endif
