/* The seats as replays and saves store them. docs/replay-format.md has the bytes. */
#ifndef LS_MATCH_ROSTER_H
#define LS_MATCH_ROSTER_H

#include "protocol/node/node.h"

/* What a roster says beyond what a lobby's epoch holds. Starts as zero. */
typedef struct ls_seating {
    int32_t writer; /* the seat of the peer that wrote the file, or LS_NO_SEAT */
    ls_seats expected;
    ls_seats present; /* when the file was written */
} ls_seating;

/* The seats as they stand from the agreed turn on. */
void ls_roster_write(ls_buffer *to, const ls_node *node);
/* Fills the seats of a drafted lobby that has its rules and its floor. `path` is for errors. */
ls_result ls_roster_read(ls_bytes roster, ls_epoch *epoch, ls_seating *plan, const char *path,
                         ls_error *error);

#endif
