/* The input of a target that holds a conversation: one byte of settings, then steps. A step is one
 * byte, whose low three bits are the act and the rest its argument, and a blob. */
#ifndef TESTS_FUZZ_STEPS_H
#define TESTS_FUZZ_STEPS_H

#include "base/bytes.h"
#include "link/scalars.h"

enum {
    LONGEST_STEP = 1500 /* of a blob: more than any datagram may have */
};

typedef struct step {
    uint8_t act;
    uint8_t argument;
    ls_bytes bytes;
} step;

/* Returns the settings. Until the next call, libsodium's random bytes are the same on every run, so
 * that a finding can be replayed. */
uint8_t steps_begin(ls_reader *script, ls_bytes input);
/* False at the end. */
bool steps_next(ls_reader *script, step *next);

/* From a millisecond to half a minute. */
static inline ls_time step_duration(step wait) {
    return LS_MILLISECOND << wait.argument % 16;
}

#endif
