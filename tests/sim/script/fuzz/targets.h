/* What the fuzzers do with one input. Each aborts if a promise is broken, and returns whether the
 * input got as far as running. */
#ifndef TESTS_SIM_SCRIPT_FUZZ_TARGETS_H
#define TESTS_SIM_SCRIPT_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any text gives an image or an error; its image always loads, and runs without a fault. */
bool fuzz_source(const uint8_t *data, size_t size);
/* Any image is refused or runs safely, also on a damaged world. The checksum is made right first,
 * or hardly any input would reach the verifier. */
bool fuzz_image(const uint8_t *data, size_t size);

#endif
