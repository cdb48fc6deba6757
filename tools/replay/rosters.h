/* The rosters that a match stored. They know who sits where when no join has said so: in a save, at
 * the start of a late or resumed recording, and while a newcomer catches up. */
#ifndef TOOLS_REPLAY_ROSTERS_H
#define TOOLS_REPLAY_ROSTERS_H

#include "replay/reader.h"

#include <lockstep/match.h>

typedef struct roster_seat {
    ls_seat seat; /* not `filled` if it is nobody's; its `info` is NULL */
    uint8_t info[LS_MAX_PLAYER_INFO_SIZE];
    bool is_in;        /* and not merely kept for its player */
    bool has_identity; /* resuming takes the player's identity file */
} roster_seat;

/* Starts as {0}, and is read forwards only. */
typedef struct rosters {
    const ls_chunk *chunk; /* that `seats` are from */
    size_t next_chunk;
    roster_seat *seats; /* for each of the setup's players; NULL until a roster is read */
} rosters;

/* False, and nothing changes, unless the bytes are a sound roster. */
bool rosters_read(rosters *all, const ls_setup *setup, ls_bytes bytes, int64_t turns);
/* Goes to the roster of this turn, or else the file's first. */
void rosters_reach(rosters *all, ls_replay_reader *file, int64_t turn);
/* Who has come into the seat by this turn, or NULL if no roster says. */
const roster_seat *rosters_newcomer(rosters *all, ls_replay_reader *file, int32_t seat,
                                    int64_t turn);
void rosters_free(rosters *all);

#endif
