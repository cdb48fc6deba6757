#include "match/roster.h"

#include "protocol/roster/lobby.h"
#include "protocol/wire/epoch_codec.h"

/* A player who left this shortly before the save was stopping for the night like the rest. */
#define CLOSING_TIME (300 * LS_SECOND)

enum {
    ROSTER_VERSION = 2
};

/* The turn on which the tenure before this one leaves, or -1. */
static int64_t earlier_leave(const ls_seat_record *record) {
    if (record->earlier.cause != 0) {
        return record->earlier.tail.sealed;
    }
    return record->former_tenure != 0 && record->former_until < record->from ? record->former_until
                                                                             : -1;
}

void ls_roster_write(ls_buffer *to, const ls_node *node) {
    const ls_epoch *epoch = ls_node_epoch(node);
    ls_write_u8(to, ROSTER_VERSION);
    ls_write_u8(to, (uint8_t)(ls_node_last_seat(node) + 1));
    for (int32_t seat = 0; seat < epoch->rules.max_players; seat++) {
        const ls_seat_record *record = &epoch->seats[seat];
        if (record->tenure != 0) {
            ls_write_u8(to, (uint8_t)seat);
            ls_write_u8(to, (uint8_t)record->state);
            ls_write_bytes(to, &record->owner.identity, LS_KEY_SIZE);
            ls_profile_write(to, &record->profile);
            ls_write_varint(to, (uint64_t)(record->resumed ? 0 : record->from));
            ls_write_varint(to, (uint64_t)ls_min(record->until, LS_LARGEST_TURN));
            ls_write_varint(to, (uint64_t)(earlier_leave(record) + 1));
            ls_write_u8(to, (uint8_t)record->cause);
            ls_write_u8(to, record->freed);
        }
    }
}

static void read_seat(ls_reader *reader, uint8_t version, ls_epoch *epoch, ls_seating *plan) {
    int32_t seat = (int32_t)ls_read_bounded(reader, (uint64_t)epoch->rules.max_players - 1);
    ls_seat_state state = (ls_seat_state)ls_read_bounded(reader, LS_SEAT_BOT);
    ls_seat_record record = {.tenure = epoch->number, .cause = LS_LEAVE_AWAY};
    ls_read_bytes(reader, &record.owner.identity, LS_KEY_SIZE);
    ls_profile_read(reader, &record.profile);
    int64_t from = ls_read_turn(reader);
    int64_t until = ls_read_turn(reader);
    int64_t earlier_end = version > 1 ? ls_read_turn(reader) : 0;
    uint64_t cause = version > 1 ? ls_read_bounded(reader, LS_LEAVE_KICKED) : 0;
    record.freed = version > 1 && ls_read_bounded(reader, 1) == 1 && state == LS_SEAT_EMPTY;

    bool stays = until >= epoch->floor;
    bool has_just_closed = (state == LS_SEAT_AWAY || cause == LS_LEAVE_QUIT) &&
                           epoch->floor - until <= ls_turns_in(epoch, CLOSING_TIME);
    bool is_expected = !record.freed && (stays || has_just_closed);
    if (state == LS_SEAT_EMPTY && !is_expected && !record.freed) {
        return;
    }
    record.resumed = (from < epoch->floor && stays) || earlier_end > epoch->floor;
    record.until = ls_min(until, epoch->floor);
    record.state = state == LS_SEAT_BOT || record.freed ? state : LS_SEAT_AWAY;
    epoch->seats[seat] = record;
    ls_name_of(epoch, seat, epoch->seats[seat].former_name);
    plan->expected |= is_expected ? ls_only(seat) : 0;
    plan->present |= state == LS_SEAT_PRESENT ? ls_only(seat) : 0;
}

static bool is_same_player(const ls_seat_record *a, const ls_seat_record *b) {
    bool goes_by_name = !a->profile.lasting && a->profile.name[0] != '\0';
    return ls_key_equal(&a->owner.identity, &b->owner.identity) ||
           (goes_by_name && strcmp(a->profile.name, b->profile.name) == 0);
}

/* One who left and came back as a newcomer cannot come for both seats, and keeps the later. */
static void free_outgrown_seats(ls_epoch *epoch, ls_seating *plan) {
    LS_EACH_SEAT (seat, epoch->away & ~plan->present) {
        LS_EACH_SEAT (other, ls_without(epoch->away, seat)) {
            bool is_later = ls_has(plan->present, other) ||
                            epoch->seats[other].until >= epoch->seats[seat].until;
            if (is_later && is_same_player(&epoch->seats[seat], &epoch->seats[other])) {
                ls_lobby_free(epoch, seat);
                plan->expected = ls_without(plan->expected, seat);
            }
        }
    }
}

ls_result ls_roster_read(ls_bytes roster, ls_epoch *epoch, ls_seating *plan, const char *path,
                         ls_error *error) {
    if (roster.size == 0) {
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                       "%s was not recorded in a match, so it has no seats to resume.", path);
    }
    ls_reader reader = ls_reader_over(roster);
    uint8_t version = ls_read_u8(&reader);
    if (version < 1 || version > ROSTER_VERSION) {
        return LS_FAIL(error, LS_ERROR_VERSION,
                       "The seats in %s have format %d; this library reads up to format %d.", path,
                       version, ROSTER_VERSION);
    }
    plan->writer = version > 1 ? (int32_t)ls_read_bounded(&reader, LS_MAX_SEATS) - 1 : LS_NO_SEAT;
    while (reader.left > 0) {
        read_seat(&reader, version, epoch, plan);
    }
    ls_epoch_derive(epoch);
    if (reader.failed) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The seats in %s are damaged.", path);
    }
    free_outgrown_seats(epoch, plan);
    return LS_OK;
}
