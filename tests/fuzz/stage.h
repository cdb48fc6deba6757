/* The arena that `rogue` and `playback` play in. With ROGUE_LOG set, the peers' logs are printed.
 */
#ifndef TESTS_FUZZ_STAGE_H
#define TESTS_FUZZ_STAGE_H

#include "soak/arena.h"

#define STAGE_FRAME (LS_SECOND / 30)

enum {
    STAGE_MACHINES = 5
};

void stage_open(ls_arena *arena, size_t max_datagram, void *context);
ls_arena_peer *stage_start(ls_arena *arena, int32_t machine, const ls_match_def *def, int32_t call);
/* Aborts if a peer leaked, or ever held too much memory. */
void stage_close(ls_arena *arena);

/* The frames in a datagram that this session has just sealed, or none. */
ls_bytes stage_decrypt(const ls_session *sender, ls_bytes datagram, uint8_t *plain);

#endif
