/* Each target takes any bytes, aborts on a broken promise, and says whether the input was accepted.
 * Its own file says what an input means. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "base/bytes.h"

typedef bool fuzz_target(ls_bytes input);

fuzz_target fuzz_snapshot, fuzz_replay, fuzz_playlog, fuzz_source, fuzz_image, fuzz_map, fuzz_trace;
fuzz_target fuzz_selector;
fuzz_target fuzz_transport, fuzz_handshake, fuzz_content, fuzz_playback, fuzz_rogue;
fuzz_target fuzz_switchboard, fuzz_delta, fuzz_viewer, fuzz_authority, fuzz_roster, fuzz_save;
/* These are linked with mock_network.c. */
fuzz_target fuzz_discovery, fuzz_tunnel, fuzz_small;

typedef struct mutation {
    uint8_t *data;
    size_t size, capacity;
    unsigned seed;
    size_t (*mutate_bytes)(uint8_t *data, size_t size, size_t capacity); /* libFuzzer's own */
} mutation;

/* Changes an input in place, in a way that suits its format, and returns the new size. */
typedef size_t fuzz_mutator(mutation input);

fuzz_mutator mutate_steps, mutate_recording, mutate_acts;

#endif
