#include "protocol/roster/claims.h"

#include "base/error.h"

ls_seats ls_seats_kept_by_name(const ls_epoch *epoch) {
    ls_seats kept = 0;
    LS_EACH_SEAT (seat, epoch->away) {
        const ls_seat_record *record = &epoch->seats[seat];
        /* Once the match runs, a name must not take the seat of one who is in a short outage. */
        bool has_played = epoch->started && record->owner.incarnation != 0;
        kept |= record->profile.lasting || has_played ? 0 : ls_only(seat);
    }
    return kept;
}

ls_claim ls_claim_kept_seat(const ls_epoch *epoch, const ls_key *identity, const char *name) {
    int32_t own = ls_epoch_seat_of(epoch, identity);
    if (own != LS_NO_SEAT) {
        return (ls_claim){own, false};
    }
    ls_seats kept = ls_seats_kept_by_name(epoch);
    ls_seats unnamed = 0;
    LS_EACH_SEAT (seat, kept) {
        unnamed |= epoch->seats[seat].profile.name[0] == '\0' ? ls_only(seat) : 0;
    }
    ls_seats named = ls_seats_named(epoch, kept, name);
    ls_seats fitting = named != 0 ? named : unnamed;
    return (ls_claim){ls_lowest_seat(fitting), ls_seat_count(fitting) > 1};
}

ls_seats ls_seats_for_newcomer(const ls_epoch *epoch, const char *name) {
    ls_seats empty = 0;
    ls_seats formerly_its = 0;
    for (int32_t seat = 0; seat < epoch->rules.max_players; seat++) {
        const ls_seat_record *record = &epoch->seats[seat];
        empty |= record->state == LS_SEAT_EMPTY ? ls_only(seat) : 0;
        formerly_its |= record->freed && strcmp(record->former_name, name) == 0 ? ls_only(seat) : 0;
    }
    if (epoch->freed != 0) {
        return formerly_its != 0 ? formerly_its : epoch->freed;
    }
    /* In a lobby, a mistyped name must not put a player into a spare seat beside its own army. */
    bool is_open = epoch->started ? epoch->rules.late_join : ls_seats_kept_by_name(epoch) == 0;
    return is_open ? empty : 0;
}

ls_result ls_epoch_check_room(const ls_epoch *epoch, const ls_key *identity, const char *name,
                              ls_error *refusal) {
    ls_seats kept = ls_seats_kept_by_name(epoch);
    const char *given = name != NULL ? name : "";
    if (ls_claim_kept_seat(epoch, identity, given).seat != LS_NO_SEAT ||
        ls_seats_for_newcomer(epoch, given) != 0 ||
        (kept != 0 && (name == NULL || !epoch->started))) {
        return LS_OK;
    }
    char names[LS_TEXT_SIZE] = "";
    if (kept != 0) {
        ls_text_format(names, sizeof names, " Seats are kept for these names: ");
        ls_append_names(epoch, kept, names, sizeof names);
        ls_text_append(names, sizeof names, ".");
    }
    if (ls_epoch_free_seat(epoch, LS_NEVER) == LS_NO_SEAT) {
        return LS_FAIL(refusal, LS_ERROR_MATCH_FULL,
                       "The match is full: all %d of its seats are taken%s.%s",
                       epoch->rules.max_players,
                       epoch->away != 0 ? ", or kept for players who are away" : "", names);
    }
    return LS_FAIL(refusal, LS_ERROR_REFUSED,
                   "The match has started, and its host did not allow late joins.%s", names);
}

ls_profile ls_profile_for_seat(const ls_seat_record *record, const ls_profile *own) {
    ls_profile profile = *own;
    if (profile.name[0] == '\0' && !record->freed) {
        memcpy(profile.name, record->profile.name, sizeof profile.name);
    }
    profile.team = profile.team != 0 ? profile.team : record->profile.team;
    if (profile.info_size == 0) {
        profile.info_size = record->profile.info_size;
        memcpy(profile.info, record->profile.info, profile.info_size);
    }
    return profile;
}

void ls_append_names(const ls_epoch *epoch, ls_seats seats, char *text, size_t capacity) {
    const char *separator = "";
    LS_EACH_SEAT (seat, seats) {
        char name[LS_NAME_SIZE];
        ls_name_of(epoch, seat, name);
        ls_text_append(text, capacity, "%s%s", separator, name);
        separator = ", ";
    }
}
