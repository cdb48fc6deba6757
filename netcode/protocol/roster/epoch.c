#include "protocol/roster/epoch.h"

#include "base/text.h"

bool ls_profile_equal(const ls_profile *a, const ls_profile *b) {
    return strcmp(a->name, b->name) == 0 && a->team == b->team && a->ready == b->ready &&
           ls_bytes_equal((ls_bytes){a->info, a->info_size}, (ls_bytes){b->info, b->info_size});
}

void ls_epoch_derive(ls_epoch *epoch) {
    epoch->present = epoch->away = epoch->bots = epoch->freed = 0;
    epoch->latecomers = epoch->feeding = 0;
    for (int32_t seat = 0; seat < epoch->rules.max_players; seat++) {
        const ls_seat_record *record = &epoch->seats[seat];
        ls_seats bit = ls_only(seat);
        epoch->present |= record->state == LS_SEAT_PRESENT ? bit : 0;
        epoch->away |= record->state == LS_SEAT_AWAY ? bit : 0;
        epoch->bots |= record->state == LS_SEAT_BOT ? bit : 0;
        epoch->freed |= record->freed ? bit : 0;
        epoch->latecomers |= record->arrival != 0 ? bit : 0;
        if (record->tenure != 0 && record->state != LS_SEAT_BOT && record->until >= epoch->floor) {
            epoch->feeding |= bit;
        }
    }
}

void ls_epoch_draft(const ls_epoch *epoch, ls_epoch *next) {
    *next = *epoch;
    next->number++;
    next->verdict = (ls_verdict){0};
    next->carried = (ls_carried_turns){0};
}

bool ls_epoch_is_quorum(const ls_epoch *epoch, ls_seats seats) {
    int32_t twice = 2 * ls_seat_count(seats & epoch->present);
    int32_t all = ls_seat_count(epoch->present);
    return twice > all || (twice == all && ls_has(seats, ls_epoch_senior(epoch, epoch->present)));
}

int32_t ls_epoch_host(const ls_epoch *epoch) {
    return epoch->started || epoch->number == 0 ? ls_epoch_senior(epoch, epoch->present)
                                                : epoch->host;
}

void ls_name_of(const ls_epoch *epoch, int32_t seat, char name[LS_NAME_SIZE]) {
    memcpy(name, epoch->seats[seat].profile.name, LS_NAME_SIZE);
    if (name[0] == '\0') {
        ls_text_format(name, LS_NAME_SIZE, "Player %d", seat);
    }
}

ls_seats ls_seats_named(const ls_epoch *epoch, ls_seats seats, const char *name) {
    ls_seats named = 0;
    LS_EACH_SEAT (seat, seats) {
        char own[LS_NAME_SIZE];
        ls_name_of(epoch, seat, own);
        named |= strcmp(own, name) == 0 ? ls_only(seat) : 0;
    }
    return named;
}

int32_t ls_epoch_seat_of(const ls_epoch *epoch, const ls_key *identity) {
    LS_EACH_SEAT (seat, epoch->present | epoch->away) {
        if (ls_key_equal(&epoch->seats[seat].owner.identity, identity)) {
            return seat;
        }
    }
    return LS_NO_SEAT;
}

int32_t ls_epoch_seat_held_by(const ls_epoch *epoch, const ls_peer_id *peer) {
    int32_t seat = ls_epoch_seat_of(epoch, &peer->identity);
    bool holds = seat != LS_NO_SEAT && ls_has(epoch->present, seat) &&
                 epoch->seats[seat].owner.incarnation == peer->incarnation;
    return holds ? seat : LS_NO_SEAT;
}

int32_t ls_epoch_free_seat(const ls_epoch *epoch, int64_t floor) {
    for (int32_t seat = 0; seat < epoch->rules.max_players; seat++) {
        const ls_seat_record *record = &epoch->seats[seat];
        if (record->state == LS_SEAT_EMPTY && (record->tenure == 0 || record->until < floor)) {
            return seat;
        }
    }
    return LS_NO_SEAT;
}

bool ls_epoch_bans(const ls_epoch *epoch, const ls_peer_id *peer) {
    for (int32_t i = 0; i < epoch->ban_count; i++) {
        const ls_peer_id *ban = &epoch->bans[i];
        if (ls_key_equal(&ban->identity, &peer->identity) &&
            (ban->incarnation == 0 || ban->incarnation == peer->incarnation)) {
            return true;
        }
    }
    return false;
}

void ls_epoch_ban(ls_epoch *epoch, const ls_peer_id *peer, bool for_good) {
    if (epoch->ban_count == LS_MAX_BANS) {
        memmove(epoch->bans, epoch->bans + 1, sizeof epoch->bans - sizeof(ls_peer_id));
        epoch->ban_count--;
    }
    epoch->bans[epoch->ban_count++] =
        (ls_peer_id){peer->identity, for_good ? 0 : peer->incarnation};
}

void ls_epoch_seat(ls_epoch *epoch, int32_t seat, const ls_peer_id *owner,
                   const ls_profile *profile, int64_t from) {
    int64_t arrival = ls_has(epoch->away, seat) ? epoch->seats[seat].arrival : from;
    const ls_seat_record *former = &epoch->seats[seat];
    ls_seat_record record = {
        .state = LS_SEAT_PRESENT,
        .owner = *owner,
        .profile = *profile,
        .arrival = arrival,
        .tenure = epoch->number,
        .from = from,
        .until = LS_NEVER,
        .former_tenure = former->tenure,
        .former_until = former->until,
    };
    if (former->freed || former->state == LS_SEAT_AWAY) {
        memcpy(record.former_name, former->former_name, LS_NAME_SIZE);
    }
    /* A lobby changes who plays an army, and the game sees nobody leave or join. */
    record.resumed = former->resumed && !epoch->started;
    epoch->seats[seat] = record;
    ls_epoch_derive(epoch);
}

void ls_epoch_seat_bot(ls_epoch *epoch, int32_t seat, const char *name, int32_t team,
                       int64_t from) {
    ls_seat_record *record = &epoch->seats[seat];
    ls_profile profile = {.team = record->freed ? record->profile.team : team, .ready = true};
    ls_text_format(profile.name, LS_NAME_SIZE, "%s", name);
    ls_epoch_seat(epoch, seat, &(ls_peer_id){0}, &profile, from);
    record->state = LS_SEAT_BOT;
    ls_epoch_derive(epoch);
}
