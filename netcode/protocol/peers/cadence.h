/* How often a peer sends its turns, so that they fit the budget of its uplink. Second copies are
 * given up first; after that, a datagram carries several turns. Both go by fine steps, so that the
 * traffic follows the budget closely. */
#ifndef LS_PROTOCOL_PEERS_CADENCE_H
#define LS_PROTOCOL_PEERS_CADENCE_H

#include "link/mesh.h"

enum {
    LS_STRIDE_ONE = 32
};

/* Starts zeroed. */
typedef struct ls_cadence {
    int64_t stride;      /* the turns that one datagram to each player takes, times LS_STRIDE_ONE */
    ls_time spacing;     /* the longest between two datagrams on a link; 0 without a budget */
    size_t repeat_room;  /* bytes of commands that the budget can repeat to all; 0 for any */
    int32_t first_link;  /* to be served in this pass, so that each gets a share of what is spare */
    ls_time rotated_for; /* the last large data that moved it on */
    int64_t usual_size;  /* of a datagram's frames, times 32 */
} ls_cadence;

/* Before each pass of sends. `period` is a turn's. */
void ls_cadence_fit(ls_cadence *cadence, const ls_mesh *mesh, ls_time period);

static inline void ls_cadence_count(ls_cadence *cadence, size_t size) {
    cadence->usual_size += (int64_t)size - cadence->usual_size / 32;
}

static inline bool ls_cadence_skips_turns(const ls_cadence *cadence) {
    return cadence->stride > LS_STRIDE_ONE;
}

static inline size_t ls_cadence_limit_repeats(const ls_cadence *cadence, size_t room) {
    return cadence->repeat_room != 0 && cadence->repeat_room < room ? cadence->repeat_room : room;
}

/* Give these two the seals plus the link's seat, so that the links take turns. */
bool ls_cadence_is_due(const ls_cadence *cadence, int64_t told_seal, int64_t seal);
bool ls_cadence_allows_copy(const ls_cadence *cadence, int64_t seal);

/* What the lead must cover: the time between two datagrams that arrive, if one is lost. */
static inline ls_time ls_cadence_longest_gap(const ls_cadence *cadence) {
    return 2 * cadence->spacing;
}

#endif
