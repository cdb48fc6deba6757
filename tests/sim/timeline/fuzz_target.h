/* Feeds untrusted bytes to the readers of a timeline. The first byte picks the reader. */
#ifndef TESTS_SIM_TIMELINE_FUZZ_TARGET_H
#define TESTS_SIM_TIMELINE_FUZZ_TARGET_H

#include "timeline/driver.h"

enum {
    FUZZ_SNAPSHOT,
    FUZZ_RECEIVER, /* blobs: an offer, then chunks */
    FUZZ_SENDER,   /* a reply */
    FUZZ_BUNDLE,
    FUZZ_EVENTS,
    FUZZ_SETUP,
    FUZZ_PAST, /* bytes for the regions of the game's past, as a forged snapshot could bring */
    FUZZ_READERS
};

/* The game that all of them use, after this many turns. */
ls_timeline *fuzz_timeline(int turns);
/* What the reader said. Aborts if a refusal has changed the world. */
ls_result fuzz_read(ls_bytes input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
