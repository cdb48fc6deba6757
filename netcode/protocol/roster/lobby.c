#include "protocol/roster/lobby.h"

#include "base/error.h"
#include "timeline/setup_codec.h"

#include <assert.h>

enum {
    /* A new round skips this many epoch numbers, in case its host missed the old round's last. */
    ROUND_GAP = 1000
};

static bool is_saved(const ls_seat_record *record) {
    return record->former_name[0] != '\0';
}

ls_claim ls_lobby_seat_for(const ls_epoch *lobby, const ls_key *identity, const char *name) {
    ls_claim claim = ls_claim_kept_seat(lobby, identity, name);
    if (claim.seat == LS_NO_SEAT) {
        claim.seat = ls_lowest_seat(ls_seats_for_newcomer(lobby, name));
    }
    claim.seat = ls_has(lobby->present, claim.seat) ? LS_NO_SEAT : claim.seat;
    return claim;
}

ls_profile ls_lobby_profile(const ls_epoch *lobby, int32_t seat, const ls_profile *own) {
    return is_saved(&lobby->seats[seat]) ? ls_profile_for_seat(&lobby->seats[seat], own) : *own;
}

void ls_lobby_seat(ls_epoch *lobby, ls_claim claim, const ls_peer_id *owner,
                   const ls_profile *profile) {
    assert(!lobby->started && !ls_has(lobby->present, claim.seat));
    ls_profile shown = ls_lobby_profile(lobby, claim.seat, profile);
    ls_epoch_seat(lobby, claim.seat, owner, &shown, 0);
    lobby->seats[claim.seat].guessed = claim.is_a_guess;
}

void ls_lobby_change_settings(ls_epoch *lobby, ls_bytes settings, uint64_t seed) {
    seed = seed != 0 ? seed : lobby->rules.seed;
    lobby->settings_version +=
        seed != lobby->rules.seed || !ls_bytes_equal(settings, lobby->settings);
    lobby->settings = settings;
    lobby->rules.seed = seed;
}

static void end_stay(ls_epoch *lobby, int32_t seat, ls_seat_state state) {
    ls_seat_record *record = &lobby->seats[seat];
    if (is_saved(record)) {
        record->state = state;
        record->freed = state == LS_SEAT_EMPTY;
        record->until = record->until == LS_NEVER ? 0 : record->until;
        record->cause = LS_LEAVE_AWAY;
    } else {
        *record = (ls_seat_record){0};
    }
    ls_epoch_derive(lobby);
}

void ls_lobby_vacate(ls_epoch *lobby, int32_t seat) {
    end_stay(lobby, seat, LS_SEAT_AWAY);
}

void ls_lobby_free(ls_epoch *lobby, int32_t seat) {
    end_stay(lobby, seat, LS_SEAT_EMPTY);
}

static void keep_for_name(ls_epoch *lobby, int32_t seat, const char *name) {
    ls_seat_record *record = &lobby->seats[seat];
    record->owner = (ls_peer_id){0};
    record->profile.lasting = record->guessed = false;
    ls_text_format(record->profile.name, LS_NAME_SIZE, "%s", name);
    ls_lobby_vacate(lobby, seat);
}

/* `holder` is another seat's record. The army keeps its team and its info. */
static void hand_to(ls_epoch *lobby, int32_t seat, const ls_seat_record *holder) {
    ls_seat_record *record = &lobby->seats[seat];
    record->owner = holder->owner;
    record->profile.lasting = holder->profile.lasting;
    record->profile.ready = holder->profile.ready;
    memcpy(record->profile.name, holder->profile.name, LS_NAME_SIZE);
    record->guessed = record->freed = false;
    record->tenure = lobby->number;
    if (holder->state == LS_SEAT_PRESENT) {
        record->state = LS_SEAT_PRESENT;
        record->until = LS_NEVER;
        ls_epoch_derive(lobby);
    } else {
        end_stay(lobby, seat, holder->state);
    }
}

static void change_places(ls_epoch *lobby, int32_t from, int32_t to) {
    const ls_seat_record mover = lobby->seats[from];
    const ls_seat_record other = lobby->seats[to];
    bool was_its_own = ls_seats_named(lobby, ls_only(from), mover.former_name) != 0;
    hand_to(lobby, to, &mover);
    if (other.state == LS_SEAT_PRESENT || was_its_own) {
        hand_to(lobby, from, &other);
    } else {
        keep_for_name(lobby, from, mover.former_name);
    }
    lobby->host = lobby->host == from ? to : lobby->host == to ? from : lobby->host;
}

ls_result ls_lobby_assign(ls_epoch *lobby, int32_t seat, const char *name, ls_error *error) {
    assert(!lobby->started);
    if (seat < 0 || seat >= lobby->rules.max_players || !is_saved(&lobby->seats[seat])) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Seat %d is not one of a save's.", seat);
    }
    ls_seats named = ls_seats_named(lobby, lobby->present | lobby->away, name);
    ls_seats here = named & lobby->present;
    int32_t from = ls_lowest_seat(here != 0 || ls_has(named, seat) ? here : named);
    if (ls_has(here, seat)) {
        return LS_OK;
    }
    if (ls_has(lobby->bots, seat) || (ls_has(lobby->present, seat) && here == 0)) {
        return LS_FAIL(error, LS_ERROR_STATE, "Seat %d is taken; kick whoever is in it first.",
                       seat);
    }
    if (from == LS_NO_SEAT) {
        keep_for_name(lobby, seat, name);
    } else {
        change_places(lobby, from, seat);
    }
    return LS_OK;
}

int32_t ls_lobby_first_unready(const ls_epoch *lobby) {
    LS_EACH_SEAT (seat, lobby->present) {
        if (!lobby->seats[seat].profile.ready) {
            return seat;
        }
    }
    return LS_NO_SEAT;
}

static void write_setup(const ls_epoch *lobby, ls_buffer *to) {
    ls_seat seats[LS_MAX_SEATS] = {{0}};
    LS_EACH_SEAT (seat, lobby->present | lobby->bots) {
        const ls_profile *profile = &lobby->seats[seat].profile;
        seats[seat] = (ls_seat){.filled = true,
                                .bot = ls_has(lobby->bots, seat),
                                .team = profile->team,
                                .info = profile->info,
                                .info_size = profile->info_size};
        ls_name_of(lobby, seat, seats[seat].name);
    }
    ls_setup_write(to, &(ls_setup){.seed = lobby->rules.seed,
                                   .players = ls_seat_count(lobby->present | lobby->bots),
                                   .max_players = lobby->rules.max_players,
                                   .turn_rate = lobby->rules.turn_rate,
                                   .turns = lobby->rules.turns,
                                   .settings = lobby->settings.data,
                                   .settings_size = lobby->settings.size,
                                   .seats = seats});
}

static void begin_tenures(ls_epoch *epoch) {
    LS_EACH_SEAT (seat, epoch->present | epoch->bots | epoch->away | epoch->freed) {
        ls_seat_record *record = &epoch->seats[seat];
        record->tenure = epoch->number;
        record->from = epoch->floor;
        if (ls_has(epoch->away | epoch->freed, seat)) {
            /* Nobody has come. It leaves now, unless it had left before the save. */
            bool leaves_now = record->resumed || epoch->floor == 0;
            record->from = record->until =
                leaves_now ? epoch->floor : ls_min(record->until, epoch->floor - 1);
            record->tail = (ls_tail){.sealed = record->until, .next_turn = record->until};
            record->owner.incarnation = 0;
        }
    }
}

bool ls_lobby_start(ls_epoch *lobby, ls_buffer *setup) {
    assert(!lobby->started);
    if (!ls_lobby_is_resuming(lobby)) {
        write_setup(lobby, setup);
        lobby->setup = ls_buffer_bytes(setup);
    }
    lobby->started = true;
    lobby->settings = (ls_bytes){0};
    lobby->voters = lobby->present;
    begin_tenures(lobby);
    return !setup->failed;
}

void ls_lobby_reopen(ls_epoch *epoch, uint64_t match_id, uint64_t seed, ls_bytes settings) {
    epoch->match_id = match_id;
    epoch->number += ROUND_GAP;
    epoch->round++;
    epoch->started = epoch->paused = false;
    epoch->rules.seed = seed;
    epoch->setup = (ls_bytes){0};
    epoch->settings = settings;
    epoch->floor = epoch->stop = 0;
    epoch->voters = 0;
    epoch->speed = 100;
    for (int32_t seat = 0; seat < LS_MAX_SEATS; seat++) {
        epoch->seats[seat].resumed = false;
        epoch->seats[seat].former_name[0] = '\0';
        if (epoch->seats[seat].state != LS_SEAT_BOT) {
            epoch->seats[seat] = (ls_seat_record){0};
        }
    }
    ls_epoch_derive(epoch);
}
