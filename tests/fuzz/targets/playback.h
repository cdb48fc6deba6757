/* One peer alone, to whom a recording of another's datagrams is played. This is far quicker than a
 * whole match, and suits a fuzzer's changes to single bytes.
 *
 * A recording is the listener's machine (0 hosts, 1 joins), then for each datagram a byte of
 * PLAYBACK_ bits and a blob. Any bytes are a recording. */
#ifndef TESTS_FUZZ_TARGETS_PLAYBACK_H
#define TESTS_FUZZ_TARGETS_PLAYBACK_H

#include "base/bytes.h"

#include <lockstep/match.h>

enum {
    PLAYBACK_FRAMES = 7, /* to run first */
    PLAYBACK_SEAL = 8    /* the blob is frames, to be sealed with the listener's session */
};

/* Records a real match with a handshake, chat, ballots and a transfer. Both return the listener's
 * last status. */
ls_status playback_record(int32_t listener, ls_buffer *recording);
/* Aborts on a leak, or if the listener holds too much memory. */
ls_status playback_play(ls_bytes recording);

#endif
