#include "protocol/epoch.h"

#include "base/error.h"

void ls_epoch_derive(ls_epoch *epoch) {
    epoch->present = epoch->away = epoch->bots = epoch->feeding = 0;
    for (int32_t slot = 0; slot < epoch->rules.max_players; slot++) {
        const ls_chair *chair = &epoch->chairs[slot];
        ls_seats seat = ls_only(slot);
        epoch->present |= chair->state == LS_SEAT_PRESENT ? seat : 0;
        epoch->away |= chair->state == LS_SEAT_AWAY ? seat : 0;
        epoch->bots |= chair->state == LS_SEAT_BOT ? seat : 0;
        if (chair->tenure != 0 && chair->state != LS_SEAT_BOT && chair->until >= epoch->floor) {
            epoch->feeding |= seat;
        }
    }
}

void ls_name_of(const ls_epoch *epoch, int32_t slot, char name[LS_NAME_SIZE]) {
    memcpy(name, epoch->chairs[slot].profile.name, LS_NAME_SIZE);
    if (name[0] == '\0') {
        ls_text_format(name, LS_NAME_SIZE, "Player %d", slot);
    }
}

int32_t ls_epoch_seat_of(const ls_epoch *epoch, const ls_key *identity) {
    LS_EACH_SEAT (slot, epoch->present | epoch->away) {
        if (ls_key_equal(&epoch->chairs[slot].identity, identity)) {
            return slot;
        }
    }
    return LS_NO_SLOT;
}

int32_t ls_epoch_free_seat(const ls_epoch *epoch, int64_t floor) {
    for (int32_t slot = 0; slot < epoch->rules.max_players; slot++) {
        const ls_chair *chair = &epoch->chairs[slot];
        if (chair->state == LS_SEAT_EMPTY && (chair->tenure == 0 || chair->until < floor)) {
            return slot;
        }
    }
    return LS_NO_SLOT;
}

int32_t ls_epoch_unowned_seat(const ls_epoch *epoch) {
    LS_EACH_SEAT (slot, epoch->started ? 0 : epoch->away) {
        if (!epoch->chairs[slot].profile.lasting) {
            return slot;
        }
    }
    return LS_NO_SLOT;
}

bool ls_epoch_bans(const ls_epoch *epoch, const ls_key *identity, uint64_t incarnation) {
    for (int32_t i = 0; i < epoch->ban_count; i++) {
        const ls_ban *ban = &epoch->bans[i];
        if (ls_key_equal(&ban->identity, identity) &&
            (ban->incarnation == 0 || ban->incarnation == incarnation)) {
            return true;
        }
    }
    return false;
}

void ls_epoch_ban(ls_epoch *epoch, const ls_chair *chair, bool for_good) {
    if (epoch->ban_count == LS_MAX_BANS) {
        memmove(epoch->bans, epoch->bans + 1, sizeof epoch->bans - sizeof(ls_ban));
        epoch->ban_count--;
    }
    epoch->bans[epoch->ban_count++] = (ls_ban){chair->identity, for_good ? 0 : chair->incarnation};
}

ls_result ls_epoch_check_room(const ls_epoch *epoch, const ls_key *identity, ls_error *refusal) {
    if (ls_epoch_seat_of(epoch, identity) != LS_NO_SLOT ||
        ls_epoch_unowned_seat(epoch) != LS_NO_SLOT) {
        return LS_OK;
    }
    if (ls_epoch_free_seat(epoch, LS_NEVER) == LS_NO_SLOT) {
        return LS_FAIL(
            refusal, LS_ERROR_MATCH_FULL, "The match is full: all %d of its seats are taken%s.",
            epoch->rules.max_players, epoch->away != 0 ? ", or kept for players who are away" : "");
    }
    if (epoch->started && !epoch->rules.late_join) {
        return LS_FAIL(refusal, LS_ERROR_REFUSED,
                       "The match has started, and its host did not allow late joins.");
    }
    return LS_OK;
}

void ls_epoch_seat(ls_epoch *epoch, int32_t slot, const ls_link *link, const ls_profile *profile,
                   int64_t from) {
    epoch->chairs[slot] = (ls_chair){
        .state = LS_SEAT_PRESENT,
        .identity = link->identity,
        .incarnation = link->incarnation,
        .profile = *profile,
        .tenure = epoch->number,
        .from = from,
        .until = LS_NEVER,
    };
    ls_epoch_derive(epoch);
}
