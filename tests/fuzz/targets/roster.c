/* The input is a blob of acts, and then a save's roster. An act is two bytes: what happens in the
 * resumed lobby, and to whom. Caller N has the Nth letter as its name. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"

#include "match/roster.h"
#include "protocol/roster/lobby.h"
#include "protocol/wire/epoch_codec.h"

#include <stdlib.h>

enum {
    SEATS = 8
};

typedef enum act {
    CALL,
    LEAVE,
    KICK,
    ASSIGN,
    ADD_BOT,
    ACTS
} act;

static ls_peer_id id_of(int32_t caller) {
    return (ls_peer_id){.identity.bytes = {(uint8_t)(caller + 1)}, .incarnation = 1};
}

static ls_profile profile_of(int32_t caller) {
    return (ls_profile){.name = {(char)('A' + caller)}};
}

/* Returns the seat, or LS_NO_SEAT. */
static int32_t call(ls_epoch *lobby, int32_t caller) {
    ls_peer_id id = id_of(caller);
    ls_profile profile = profile_of(caller);
    ls_claim claim = ls_lobby_seat_for(lobby, &id.identity, profile.name);
    if (claim.seat != LS_NO_SEAT) {
        ls_lobby_seat(lobby, claim, &id, &profile);
    }
    return claim.seat;
}

static void perform(ls_epoch *lobby, act kind, uint8_t detail) {
    int32_t seat = (detail >> 4) % SEATS;
    int32_t caller = detail & 15;
    bool is_guests = seat != lobby->host;
    ls_error error;
    if (kind == CALL) {
        call(lobby, caller);
    } else if (kind == LEAVE && is_guests && ls_has(lobby->present, seat)) {
        ls_lobby_vacate(lobby, seat);
    } else if (kind == KICK && is_guests) {
        ls_lobby_free(lobby, seat);
    } else if (kind == ADD_BOT && ls_has(lobby->freed, seat)) {
        ls_epoch_seat_bot(lobby, seat, "Bot", 0, 0);
    } else if (kind == ASSIGN &&
               ls_lobby_assign(lobby, seat, profile_of(caller).name, &error) != LS_OK) {
        require_explained(&error);
    }
}

/* As a host commits it. */
static void commit(ls_epoch *lobby) {
    ls_buffer bytes = {0};
    ls_epoch_write(&bytes, lobby);
    require(ls_epoch_read(ls_buffer_bytes(&bytes), lobby), "Peers accept each epoch.");
    lobby->setup = (ls_bytes){(const uint8_t *)"saved", 5};
    lobby->number++;
    ls_buffer_free(&bytes);
}

static void play(ls_epoch *lobby, ls_bytes acts) {
    ls_peer_id host = id_of(0);
    commit(lobby);
    for (size_t i = 0; i + 1 < acts.size; i += 2) {
        perform(lobby, (act)(acts.data[i] % ACTS), acts.data[i + 1]);
        commit(lobby);
        require(ls_has(lobby->present, lobby->host) &&
                    ls_key_equal(&lobby->seats[lobby->host].owner.identity, &host.identity),
                "The host keeps a seat.");
    }
    require(ls_lobby_start(lobby, &(ls_buffer){0}), "A resumed lobby starts.");
    commit(lobby);
}

bool fuzz_roster(ls_bytes input) {
    ls_reader reader = ls_reader_over(input);
    ls_bytes acts = ls_read_blob(&reader, 200);
    ls_epoch *lobby = malloc(sizeof *lobby);
    require(lobby != NULL, "There is memory.");
    *lobby = (ls_epoch){.number = 1,
                        .floor = 100,
                        .speed = 100,
                        .rules = {.players = 2,
                                  .max_players = SEATS,
                                  .turn_rate = 60,
                                  .window = 30,
                                  .silence_ms = 1000,
                                  .alone_ms = 1000,
                                  .slowest_percent = 50,
                                  .loading_ms = 1000}};
    ls_error error;
    ls_bytes roster = ls_read_span(&reader, reader.left);
    bool accepted = ls_roster_read(roster, lobby, &(ls_seating){0}, "The file", &error) == LS_OK;
    if (!accepted) {
        require_explained(&error);
    } else if ((lobby->host = call(lobby, 0)) != LS_NO_SEAT) {
        play(lobby, acts);
    }
    free(lobby);
    return accepted;
}
