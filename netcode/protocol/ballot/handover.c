#include "protocol/ballot/handover.h"

#include <assert.h>

/* Whether a quorum of the next epoch is known to have run so many turns. */
static bool is_held(const ls_electorate *electorate, const ls_promises *promises,
                    const ls_epoch *next, int64_t turns) {
    const ls_peer_table *peers = electorate->peers;
    ls_seats holders = 0;
    LS_EACH_SEAT (seat, electorate->epoch->present) {
        const ls_peer_info *player = peers->seats[seat];
        bool has_run = ls_has(promises->from, seat) && promises->of[seat].holdings.last >= turns;
        bool has_agreed = player != NULL && player->pulse.agreed >= turns;
        holders |= has_run || has_agreed ? ls_only(seat) : 0;
    }
    for (int32_t i = 0; i < peers->guest_count; i++) {
        const ls_peer_info *guest = peers->guests[i];
        holders |=
            guest->pulse.agreed >= turns ? ls_only(ls_epoch_seat_held_by(next, &guest->id)) : 0;
    }
    return next->present == 0 || ls_epoch_is_quorum(next, holders);
}

ls_handover ls_hand_over(const ls_electorate *electorate, const ls_promises *promises,
                         const ls_common_prefix *prefix, ls_epoch *next) {
    if (is_held(electorate, promises, next, next->floor)) {
        return LS_HANDOVER_DONE;
    }
    if (prefix->agreed == next->floor) {
        return LS_HANDOVER_NEEDS_TIME;
    }
    /* Until the epoch is decided nobody can download these turns, so they go with it. */
    ls_seats sources = next->verdict.winners != 0 ? next->verdict.winners : prefix->voters;
    assert(sources != 0);
    const ls_holdings *source = &promises->of[ls_lowest_seat(sources) % LS_MAX_SEATS].holdings;
    if (source->events.size == 0) {
        return LS_HANDOVER_NEEDS_EVENTS;
    }
    next->carried = ls_holdings_turns(source, prefix->agreed, next->floor);
    return is_held(electorate, promises, next, prefix->agreed) ? LS_HANDOVER_DONE
                                                               : LS_HANDOVER_NEEDS_TIME;
}
