#include "protocol/ballot/proposal.h"

#include "protocol/ballot/agenda.h"
#include "protocol/roster/claims.h"

#include <assert.h>

/* Moves the floor past every turn that anyone can hold as agreed, and past a disputed one. Returns
 * the players who cannot vote on what follows. */
static ls_seats raise_floor(const ls_epoch *epoch, const ls_promises *promises, ls_epoch *next) {
    ls_common_prefix prefix = ls_find_common_prefix(epoch, promises);
    ls_judgement judgement = {.result = prefix.end};
    if (prefix.differ_next) {
        judgement = ls_judge(epoch, promises, &prefix);
    }
    next->floor = judgement.result.turns;
    next->floor_checksum = judgement.result.checksum;
    next->verdict = judgement.verdict;
    assert(next->floor >= epoch->floor);
    return judgement.unhealed;
}

static ls_tail longest_tail(const ls_promises *promises, ls_seats holders, ls_seats cut,
                            int32_t seat, const ls_epoch *next) {
    int64_t earliest = ls_max(next->floor, next->seats[seat].from);
    ls_tail longest = {.valid_from = next->floor, .sealed = earliest, .next_turn = earliest};
    LS_EACH_SEAT (holder, holders) {
        ls_tail tail = ls_holdings_tail(&promises->of[holder].holdings, cut, seat);
        if (tail.valid_from <= next->floor && tail.sealed > longest.sealed) {
            longest = tail;
        }
    }
    return longest;
}

static bool has_anyone_run(const ls_promises *promises, int64_t turn) {
    LS_EACH_SEAT (seat, promises->from) {
        if (promises->of[seat].holdings.last > turn) {
            return true;
        }
    }
    return false;
}

static void cut_seats(const ls_electorate *electorate, const ls_promises *promises, ls_seats cut,
                      ls_epoch *next) {
    LS_EACH_SEAT (seat, cut) {
        ls_seat_record *record = &next->seats[seat];
        ls_leave_cause wish = ls_wish_to_leave(electorate, seat);
        /* A pause could stop the others short of this join. The seat could then not be taken again,
         * unless nothing was played in it. */
        bool is_unplayed = (next->paused || next->rules.wait_for_away) && record->from > 0 &&
                           record->from >= next->floor && !has_anyone_run(promises, record->from);
        record->tail = longest_tail(promises, is_unplayed ? 0 : promises->from, cut, seat, next);
        record->until = record->tail.sealed;
        record->cause = wish != 0 ? wish : LS_LEAVE_AWAY;
        record->state = record->cause == LS_LEAVE_AWAY ? LS_SEAT_AWAY : LS_SEAT_EMPTY;
    }
    for (int32_t seat = 0; seat < next->rules.max_players; seat++) {
        if (next->seats[seat].until < next->floor) {
            next->seats[seat].tail = (ls_tail){0};
        }
        if (next->seats[seat].earlier.tail.sealed < next->floor) {
            next->seats[seat].earlier = (ls_earlier_tenure){0};
        }
    }
    ls_epoch_derive(next);
}

static void kick(const ls_epoch *epoch, const ls_request *request, ls_epoch *next) {
    LS_EACH_SEAT (seat, request->kick & (epoch->present | epoch->away) & ~next->present) {
        ls_seat_record *record = &next->seats[seat];
        record->state = LS_SEAT_EMPTY;
        /* A leave that is already on its way keeps its cause, which is part of the event. */
        record->cause = ls_has(epoch->present, seat) ? LS_LEAVE_KICKED : record->cause;
        /* The owner of a saved seat that never came has no process to put out. */
        if (record->owner.incarnation != 0 || ls_has(request->ban, seat)) {
            ls_epoch_ban(next, &record->owner, ls_has(request->ban, seat));
        }
    }
    LS_EACH_SEAT (seat, request->to_free) {
        ls_seat_record *record = &next->seats[seat];
        if (record->state == LS_SEAT_EMPTY && record->tenure != 0) {
            record->freed = true;
            ls_name_of(next, seat, record->former_name);
        }
    }
    ls_epoch_derive(next);
}

/* A bot has no stream, so the seat's last one must be wholly below the floor. */
static void seat_bot(const ls_request *request, int64_t from, ls_epoch *next) {
    int32_t seat = ls_lowest_seat(request->bot & next->freed);
    if (seat != LS_NO_SEAT && next->seats[seat].until < next->floor) {
        ls_epoch_seat_bot(next, seat, (const char *)request->bot_name, 0, from);
    }
}

static void grant_requests(const ls_electorate *electorate, int64_t joins_at, ls_epoch *next) {
    LS_EACH_SEAT (seat, electorate->peers->live) {
        const ls_request *request = ls_open_request(electorate, seat);
        if (request == NULL) {
            continue;
        }
        if (seat == ls_epoch_host(electorate->epoch)) {
            /* A kick that came after this ballot opened waits for the next. */
            if (ls_without(request->kick & next->present, seat) != 0) {
                continue;
            }
            kick(electorate->epoch, request, next);
            seat_bot(request, joins_at, next);
        }
        if (request->pause != 0) {
            next->paused = request->pause == LS_REQUEST_PAUSE;
            next->paused_by = seat;
        }
        if (request->speed >= LS_SLOWEST_SPEED) {
            next->speed = (int32_t)request->speed;
        }
        next->seats[seat].request_granted = request->number;
    }
}

/* A join on this turn undoes none. Nobody has run past the floor plus the window; nor, in a pause,
 * past its stop or any player's seal. Turn 0 is for those who begin the match. */
static int64_t first_unrun_turn(const ls_epoch *epoch, int64_t sealed, int64_t floor) {
    int64_t turn = floor + epoch->rules.window;
    if (epoch->paused) {
        turn = ls_min(turn, epoch->stop != 0 ? ls_min(sealed, epoch->stop) : sealed);
    }
    return ls_max(turn, ls_max(floor, 1));
}

static void begin_tenure(ls_epoch *next, int32_t seat, const ls_peer_id *owner,
                         const ls_profile *profile, int64_t from) {
    ls_seat_record *record = &next->seats[seat];
    const ls_seat_record last = *record;
    if (last.tenure == 0 || last.until < next->floor) {
        ls_epoch_seat(next, seat, owner, profile, from);
    } else if (last.from < next->floor) {
        ls_epoch_seat(next, seat, owner, profile, ls_max(from, last.until + 1));
        record->earlier = (ls_earlier_tenure){last.cause, last.tail};
    } else {
        assert(last.until == last.from);
        ls_epoch_seat(next, seat, owner, profile, last.from);
        record->earlier = last.earlier;
        record->resumed = last.resumed;
    }
}

static ls_seats seat_guests(const ls_electorate *electorate, int64_t from, ls_epoch *next) {
    ls_seats seated = 0;
    for (int32_t i = 0; i < electorate->peers->guest_count; i++) {
        const ls_peer_info *guest = electorate->peers->guests[i];
        int32_t seat = ls_seat_for_guest(electorate, next, guest, next->floor);
        if (seat == LS_NO_SEAT) {
            continue;
        }
        /* An army keeps its team and info, and one who returns its name unless it gives another. */
        ls_profile profile = guest->profile;
        if (ls_has(next->away | next->freed, seat)) {
            ls_profile own = {.ready = profile.ready, .lasting = profile.lasting};
            memcpy(own.name, profile.name, sizeof own.name);
            profile = ls_profile_for_seat(&next->seats[seat], &own);
        }
        bool guessed =
            ls_claim_kept_seat(next, &guest->id.identity, guest->profile.name).is_a_guess;
        begin_tenure(next, seat, &guest->id, &profile, from);
        next->seats[seat].guessed = guessed;
        next->seats[seat].request_granted = guest->status.request.number;
        seated |= ls_only(seat);
    }
    return seated;
}

/* The match stops after the turn of the leave, and goes on when nobody is away. A player's own
 * pause stays that player's to end. */
static void wait_for_the_away(ls_epoch *next, ls_seats cut) {
    LS_EACH_SEAT (seat, next->rules.wait_for_away ? cut & next->away : 0) {
        int64_t stop = next->seats[seat].until + 1;
        next->stop = next->paused && next->stop != 0 ? ls_min(next->stop, stop) : stop;
        next->paused_by = next->paused ? next->paused_by : LS_NO_SEAT;
        next->paused = true;
    }
    if (next->paused_by == LS_NO_SEAT && next->away == 0) {
        next->paused = false;
    }
    next->stop = next->paused ? next->stop : 0;
}

static void fork_match(ls_epoch *next, uint64_t match_id) {
    next->match_id = match_id;
    LS_EACH_SEAT (seat, next->away) {
        next->seats[seat].state = LS_SEAT_EMPTY;
    }
    ls_epoch_derive(next);
}

void ls_draft_proposal(const ls_electorate *electorate, const ls_promises *promises,
                       const ls_proposal_terms *terms, ls_epoch *next) {
    ls_epoch_draft(electorate->epoch, next);
    ls_seats voters = ls_fit_voters(electorate) & ~raise_floor(electorate->epoch, promises, next);
    cut_seats(electorate, promises, terms->cut, next);
    int64_t joins_at = first_unrun_turn(electorate->epoch, terms->sealed, next->floor);
    grant_requests(electorate, joins_at, next);
    if (electorate->forking) {
        fork_match(next, terms->fork_id);
    }
    voters &= next->present;
    voters |= seat_guests(electorate, joins_at, next);
    wait_for_the_away(next, terms->cut);
    next->voters = ls_epoch_is_quorum(next, voters) ? voters : next->present;
}
