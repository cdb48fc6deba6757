#include "protocol/roster/lobby.h"

#include "base/text.h"
#include "timeline/setup_codec.h"

#include <assert.h>

enum {
    /* A new round skips this many epoch numbers, in case its host missed the old round's last. */
    ROUND_GAP = 1000
};

int32_t ls_lobby_seat_for(const ls_epoch *lobby, const ls_key *identity) {
    int32_t seat = ls_epoch_seat_of(lobby, identity);
    if (seat != LS_NO_SEAT) {
        return ls_has(lobby->away, seat) ? seat : LS_NO_SEAT;
    }
    seat = ls_epoch_unowned_seat(lobby);
    return seat != LS_NO_SEAT ? seat : ls_epoch_free_seat(lobby, LS_NEVER);
}

void ls_lobby_seat(ls_epoch *lobby, int32_t seat, const ls_peer_id *owner,
                   const ls_profile *profile) {
    assert(!lobby->started && !ls_has(lobby->present, seat));
    bool resumed = lobby->seats[seat].resumed;
    ls_epoch_seat(lobby, seat, owner, profile, 0);
    lobby->seats[seat].resumed = resumed;
}

void ls_lobby_seat_bot(ls_epoch *lobby, int32_t seat, const char *name, int32_t team) {
    ls_seat_record *record = &lobby->seats[seat];
    assert(!lobby->started && record->state == LS_SEAT_EMPTY);
    *record = (ls_seat_record){
        .state = LS_SEAT_BOT, .tenure = lobby->number, .profile = {.team = team, .ready = true}};
    ls_text_format(record->profile.name, LS_NAME_SIZE, "%s", name);
    ls_epoch_derive(lobby);
}

void ls_lobby_change_settings(ls_epoch *lobby, ls_bytes settings, uint64_t seed) {
    seed = seed != 0 ? seed : lobby->rules.seed;
    lobby->settings_version +=
        seed != lobby->rules.seed || !ls_bytes_equal(settings, lobby->settings);
    lobby->settings = settings;
    lobby->rules.seed = seed;
}

void ls_lobby_vacate(ls_epoch *lobby, int32_t seat) {
    ls_seat_record *record = &lobby->seats[seat];
    if (ls_lobby_is_resuming(lobby)) {
        record->state = LS_SEAT_AWAY;
        record->until = 0;
        record->cause = LS_LEAVE_AWAY;
    } else {
        *record = (ls_seat_record){0};
    }
    ls_epoch_derive(lobby);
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
    LS_EACH_SEAT (seat, epoch->present | epoch->bots | epoch->away) {
        ls_seat_record *record = &epoch->seats[seat];
        record->tenure = epoch->number;
        record->from = epoch->floor;
        if (record->state == LS_SEAT_AWAY) {
            /* Its owner has not come. It leaves now, unless it had left before the save. */
            record->from = record->until = epoch->floor - (!record->resumed && epoch->floor > 0);
            record->tail = (ls_tail){.sealed = record->until, .next_turn = record->until};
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
        if (epoch->seats[seat].state != LS_SEAT_BOT) {
            epoch->seats[seat] = (ls_seat_record){0};
        }
    }
    ls_epoch_derive(epoch);
}
