#include "protocol/ballot/agenda.h"

#include "protocol/roster/claims.h"

enum {
    COMPLAINT_SILENCES = 2
};

/* NULL if the player's latest status is older than its tenure, and so is about an earlier stay. */
static const ls_peer_status *status_in_tenure(const ls_electorate *electorate, int32_t seat) {
    const ls_peer_info *peer = electorate->peers->seats[seat];
    bool current = peer != NULL && peer->status.epoch >= electorate->epoch->seats[seat].tenure;
    return current ? &peer->status : NULL;
}

ls_leave_cause ls_wish_to_leave(const ls_electorate *electorate, int32_t seat) {
    const ls_peer_status *status = status_in_tenure(electorate, seat);
    return (ls_leave_cause)(status != NULL ? status->leaving : 0);
}

const ls_request *ls_open_request(const ls_electorate *electorate, int32_t seat) {
    const ls_peer_status *status = status_in_tenure(electorate, seat);
    bool open =
        status != NULL && status->request.number > electorate->epoch->seats[seat].request_granted;
    return open ? &status->request : NULL;
}

/* When two players reach each other by no route, one must go. It is the one that reaches fewer
 * players, or else the junior. */
static ls_seats settle_complaint(const ls_electorate *electorate, ls_complaints *complaints,
                                 int32_t seat, ls_seats others) {
    const ls_epoch *epoch = electorate->epoch;
    const ls_peer_info *peer = electorate->peers->seats[seat];
    ls_seats unheard = ls_is_in_epoch(peer, epoch) ? peer->status.silent & others : 0;
    if (unheard == 0) {
        complaints->from = ls_without(complaints->from, seat);
        return 0;
    }
    if (!ls_has(complaints->from, seat)) {
        complaints->from |= ls_only(seat);
        complaints->since[seat] = electorate->now;
    }
    if (electorate->now - complaints->since[seat] <
        COMPLAINT_SILENCES * epoch->rules.silence_ms * LS_MILLISECOND) {
        return 0;
    }
    int32_t other = ls_epoch_senior(epoch, unheard);
    int32_t worse = ls_seat_count(peer->status.silent) -
                    ls_seat_count(electorate->peers->seats[other]->status.silent);
    return ls_only(worse > 0 || (worse == 0 && ls_epoch_outranks(epoch, other, seat)) ? seat
                                                                                      : other);
}

ls_seats ls_seats_to_cut(const ls_electorate *electorate, int32_t stuck,
                         ls_complaints *complaints) {
    const ls_epoch *epoch = electorate->epoch;
    const ls_peer_table *peers = electorate->peers;
    ls_seats electors = ls_electors(electorate);
    if (electorate->forking) {
        return epoch->present & ~electors;
    }
    ls_seats cut = peers->silent | (peers->live & ~electors) | ls_only(stuck);
    ls_seats too_slow = 0;
    LS_EACH_SEAT (seat, electors) {
        ls_leave_cause wish = ls_wish_to_leave(electorate, seat);
        too_slow |= wish == LS_LEAVE_AWAY ? ls_only(seat) : 0;
        cut |= wish != 0 && wish != LS_LEAVE_AWAY ? ls_only(seat) : 0;
    }
    int32_t host = ls_epoch_host(epoch);
    const ls_request *request = ls_has(electors, host) ? ls_open_request(electorate, host) : NULL;
    cut |= request != NULL ? ls_without(request->kick, host) : 0;
    /* They step aside for faster players, so they stay if none of those does. */
    cut |= (epoch->present & ~cut & ~too_slow) != 0 ? too_slow : 0;
    ls_seats others = ls_without(electors, peers->self);
    LS_EACH_SEAT (seat, others) {
        cut |=
            ls_has(cut, seat) ? 0 : settle_complaint(electorate, complaints, seat, others & ~cut);
    }
    return cut & epoch->present;
}

/* A seat records one tenure, so the last must be wholly below the floor. But a pause keeps the
 * floor from rising. Then the leave may be kept beside the next tenure, if that is all that is left
 * to run; or an owner who never sealed a turn takes up the join that it had. */
static bool can_begin_tenure(const ls_epoch *epoch, const ls_epoch *next, int32_t seat,
                             int64_t floor) {
    const ls_seat_record *record = &next->seats[seat];
    bool is_unplayed = record->state == LS_SEAT_AWAY && record->until == record->from;
    return record->until < floor || (epoch->paused && !ls_has(epoch->present, seat) &&
                                     (record->from < floor || is_unplayed));
}

static int32_t seat_for_newcomer(const ls_epoch *epoch, const ls_epoch *next, const char *name,
                                 int64_t floor) {
    ls_seats seats = ls_seats_for_newcomer(next, name);
    LS_EACH_SEAT (seat, seats) {
        if (next->seats[seat].tenure == 0 || next->seats[seat].until < floor) {
            return seat;
        }
    }
    int32_t seat = ls_lowest_seat(seats);
    return seat != LS_NO_SEAT && can_begin_tenure(epoch, next, seat, floor) ? seat : LS_NO_SEAT;
}

int32_t ls_seat_for_guest(const ls_electorate *electorate, const ls_epoch *next,
                          const ls_peer_info *guest, int64_t floor) {
    if (!ls_says(guest, LS_WANTS_SEAT) || !ls_is_in_epoch(guest, electorate->epoch) ||
        !guest->has_profile || guest->status.leaving != 0 || electorate->forking ||
        ls_epoch_bans(next, &guest->id)) {
        return LS_NO_SEAT;
    }
    int32_t seat = ls_claim_kept_seat(next, &guest->id.identity, guest->profile.name).seat;
    if (seat == LS_NO_SEAT) {
        return seat_for_newcomer(electorate->epoch, next, guest->profile.name, floor);
    }
    return ls_has(next->away, seat) && can_begin_tenure(electorate->epoch, next, seat, floor)
               ? seat
               : LS_NO_SEAT;
}

ls_seats ls_fit_voters(const ls_electorate *electorate) {
    ls_seats voters = electorate->epoch->voters;
    LS_EACH_SEAT (seat, electorate->peers->live) {
        const ls_peer_info *peer = electorate->peers->seats[seat];
        if (!ls_is_in_epoch(peer, electorate->epoch)) {
            continue;
        }
        if (ls_says(peer, LS_IS_BEHIND)) {
            voters = ls_without(voters, seat);
        } else if (ls_says(peer, LS_CAN_VOTE)) {
            voters |= ls_only(seat);
        }
    }
    return voters;
}

/* The first count of turns that a voter disputes, or LS_NEVER. */
static int64_t first_dispute(const ls_electorate *electorate) {
    int64_t disputed = LS_NEVER;
    LS_EACH_SEAT (seat, electorate->epoch->voters & electorate->peers->live) {
        const ls_peer_info *voter = electorate->peers->seats[seat];
        if (voter->status.disputed != 0 && ls_is_in_epoch(voter, electorate->epoch)) {
            disputed = ls_min(disputed, (int64_t)voter->status.disputed);
        }
    }
    return disputed;
}

bool ls_has_business(const ls_electorate *electorate, int64_t agreed, int64_t all_voted) {
    const ls_epoch *epoch = electorate->epoch;
    const ls_peer_table *peers = electorate->peers;
    int64_t floor = ls_max(agreed, epoch->floor);
    ls_seats voters = ls_fit_voters(electorate);
    /* Wait until every voter has run the disputed turn: with more checksums, a tie is less
     * likely. */
    bool dispute_is_ripe = first_dispute(electorate) <= ls_min(all_voted, LS_LARGEST_TURN);
    if (electorate->forking || dispute_is_ripe ||
        (voters != epoch->voters && ls_epoch_is_quorum(epoch, voters))) {
        return true;
    }
    LS_EACH_SEAT (seat, peers->live) {
        if (ls_open_request(electorate, seat) != NULL) {
            return true;
        }
    }
    for (int32_t i = 0; i < peers->guest_count; i++) {
        if (ls_seat_for_guest(electorate, epoch, peers->guests[i], floor) != LS_NO_SEAT) {
            return true;
        }
    }
    return false;
}
