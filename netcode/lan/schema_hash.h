/* The hash by which peers, and finders, compare the layout of their worlds before a match. */
#ifndef LS_LAN_SCHEMA_HASH_H
#define LS_LAN_SCHEMA_HASH_H

#include "base/bytes.h"

#include <lockstep/sim.h>

/* The schema is known only once `init` has run, so it is run here on a setup that is the same
 * everywhere. A game that refuses this setup gets 0, and is compared by its first checksum.
 * `outline`, unless NULL, gets the lines by which a handshake names a difference. */
ls_result ls_schema_hash_of(const ls_game *game, void *context, ls_allocator allocator,
                            uint64_t *hash, ls_buffer *outline, ls_error *error);

#endif
