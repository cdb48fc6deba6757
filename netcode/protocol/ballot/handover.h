/* Keeping an epoch's floor within reach, whichever quorum of its players survives.
 *
 * Nobody may run streams below the floor, so a peer gets there only from one that is there already.
 * Any two quorums share a player. So it is enough that a quorum of the next epoch has run to its
 * floor, or to where the turns that it carries begin. */
#ifndef LS_PROTOCOL_BALLOT_HANDOVER_H
#define LS_PROTOCOL_BALLOT_HANDOVER_H

#include "protocol/ballot/electorate.h"
#include "protocol/ballot/verdict.h"

typedef enum ls_handover {
    LS_HANDOVER_DONE,
    LS_HANDOVER_NEEDS_EVENTS, /* of the unagreed turns, which these promises leave out */
    LS_HANDOVER_NEEDS_TIME    /* for players to download turns that are agreed */
} ls_handover;

/* Makes a drafted epoch carry turns if it must; it then points into the promises. It may be
 * proposed only after LS_HANDOVER_DONE. */
ls_handover ls_hand_over(const ls_electorate *electorate, const ls_promises *promises,
                         const ls_common_prefix *prefix, ls_epoch *next);

#endif
