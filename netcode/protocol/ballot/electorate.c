#include "protocol/ballot/electorate.h"

/* How long a fork waits for the others in reach to decide whether they join it. */
#define FORK_PATIENCE (5 * LS_SECOND)

/* One who has yet to hear that its fork was made is no longer on another side. */
static bool is_on_own_side(const ls_electorate *electorate, const ls_peer_info *peer) {
    bool forks = ls_says(peer, LS_IS_FORKING) && peer->status.epoch >= electorate->forked_in;
    return forks == electorate->forking;
}

ls_seats ls_electors(const ls_electorate *electorate) {
    const ls_peer_table *peers = electorate->peers;
    ls_seats electors = ls_only(peers->self);
    LS_EACH_SEAT (seat, ls_live_others(peers)) {
        electors |= is_on_own_side(electorate, peers->seats[seat]) ? ls_only(seat) : 0;
    }
    return electors;
}

/* The silent players for whom a new process, with the same identity, has come. */
static ls_seats restarted_players(const ls_electorate *electorate) {
    const ls_peer_table *peers = electorate->peers;
    ls_seats restarted = 0;
    for (int32_t i = 0; peers->silent != 0 && i < peers->guest_count; i++) {
        const ls_peer_info *guest = peers->guests[i];
        if (ls_is_in_epoch(guest, electorate->epoch) && !ls_says(guest, LS_SPECTATES)) {
            restarted |= ls_only(ls_epoch_seat_of(electorate->epoch, &guest->id.identity));
        }
    }
    return restarted & peers->silent;
}

/* A process that went on without us could have seated this player, who would outlive it. */
static bool has_room_for_absentee(const ls_epoch *epoch) {
    return (epoch->away | epoch->freed) != 0 ||
           (epoch->rules.late_join && ls_seat_count(epoch->present) < epoch->rules.max_players);
}

bool ls_is_ballot_quorum(const ls_electorate *electorate, ls_seats seats) {
    if (!electorate->forking) {
        /* A restarted peer has forgotten its promises, so it can stand in for nobody. But if all
         * who are missing have been restarted, then no other side is left. */
        return ls_epoch_is_quorum(electorate->epoch, seats) ||
               ((electorate->epoch->present & ~seats & ~restarted_players(electorate)) == 0 &&
                !has_room_for_absentee(electorate->epoch));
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
            is_on_own_side(electorate, other) &&
            (ls_says(other, LS_HAS_QUORUM) || !other->has_status)) {
            return false;
        }
    }
    return true;
}
