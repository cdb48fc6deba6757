/* Plain values for the tests of the protocol's parts. */
#ifndef TESTS_NETCODE_PROTOCOL_VALUES_H
#define TESTS_NETCODE_PROTOCOL_VALUES_H

#include "protocol/roster/epoch.h"
#include "support/test.h"

#define MS(count) ((count)*LS_MILLISECOND)

static inline ls_bytes bytes_of(const char *text) {
    return (ls_bytes){(const uint8_t *)text, strlen(text)};
}

/* The first run of peer `number`. */
static inline ls_peer_id peer_id(int32_t number) {
    return (ls_peer_id){.identity.bytes = {(uint8_t)(number + 1)}, .incarnation = 1};
}

static inline void seat_peer(ls_epoch *epoch, int32_t seat, int32_t number, int64_t from) {
    ls_peer_id id = peer_id(number);
    ls_epoch_seat(epoch, seat, &id, &(ls_profile){.ready = true}, from);
}

/* Epoch 1 of a running match of eight seats at 60 turns a second, with peer N in seat N. */
static inline void make_epoch(ls_epoch *epoch, ls_seats players) {
    *epoch = (ls_epoch){.match_id = 77,
                        .number = 1,
                        .started = true,
                        .rules = {.players = 2,
                                  .max_players = 8,
                                  .max_spectators = 1,
                                  .turn_rate = 60,
                                  .late_join = true,
                                  .window = 30,
                                  .silence_ms = 1000,
                                  .alone_ms = 5000,
                                  .slowest_percent = 50,
                                  .loading_ms = 300000},
                        .voters = players,
                        .paused_by = LS_NO_SEAT,
                        .speed = 100};
    LS_EACH_SEAT (seat, players) {
        seat_peer(epoch, seat, seat, 0);
    }
}

static inline void end_tenure(ls_epoch *epoch, int32_t seat, int64_t until, ls_leave_cause cause) {
    ls_seat_record *record = &epoch->seats[seat];
    record->state = cause == LS_LEAVE_AWAY ? LS_SEAT_AWAY : LS_SEAT_EMPTY;
    record->until = until;
    record->cause = cause;
    record->tail = (ls_tail){.sealed = until, .next_turn = until};
    ls_epoch_derive(epoch);
    epoch->voters &= epoch->present;
}

#endif
