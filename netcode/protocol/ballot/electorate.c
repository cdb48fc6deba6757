#include "protocol/ballot/electorate.h"

/* How long a fork waits for the others in reach to decide whether they join it. */
#define FORK_PATIENCE (5 * LS_SECOND)

ls_seats ls_electors(const ls_electorate *electorate) {
    const ls_peer_table *peers = electorate->peers;
    uint64_t side = electorate->forking ? LS_IS_FORKING : 0;
    ls_seats electors = ls_only(peers->self);
    LS_EACH_SEAT (seat, ls_live_others(peers)) {
        uint64_t flags = peers->seats[seat]->status.flags;
        electors |= (flags & LS_IS_FORKING) == side ? ls_only(seat) : 0;
    }
    return electors;
}

bool ls_is_ballot_quorum(const ls_electorate *electorate, ls_seats seats) {
    if (!electorate->forking) {
        return ls_epoch_is_quorum(electorate->epoch, seats);
    }
    /* A fork has no earlier decisions to respect, so its quorum is all who are in it. */
    ls_seats side = ls_electors(electorate);
    bool settled = side == electorate->peers->live ||
                   electorate->now - electorate->forking_since > FORK_PATIENCE;
    return settled && (seats & side) == side;
}

bool ls_is_first_in_line(const ls_electorate *electorate) {
    const ls_peer_table *peers = electorate->peers;
    LS_EACH_SEAT (seat, ls_live_others(peers)) {
        const ls_peer_info *other = peers->seats[seat];
        if (ls_epoch_outranks(electorate->epoch, seat, peers->self) &&
            ls_says(other, LS_IS_FORKING) == electorate->forking &&
            (ls_says(other, LS_HAS_QUORUM) || !other->has_status)) {
            return false;
        }
    }
    return true;
}
