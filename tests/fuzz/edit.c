#include "edit.h"

#include "base/memory.h"

static uint64_t value_of(edit change) {
    static const uint8_t POWERS[] = {7,  8,  9,  10, 11, 12, 14, 15, 16, 19, 20,
                                     21, 22, 24, 26, 30, 31, 32, 33, 36, 39, 40,
                                     41, 45, 46, 47, 48, 55, 56, 57, 62, 63};
    if (change.value < 128 || change.value == UINT8_MAX) {
        return change.value < 128 ? change.value : UINT64_MAX;
    }
    return (UINT64_C(1) << POWERS[(change.value - 128) / 4]) + change.value % 4 - 2;
}

static uint64_t nudged(uint64_t value, edit change) {
    return value + change.value % 16 - 8;
}

void edit_bytes(edit change, ls_bytes from, ls_buffer *to) {
    ls_reader reader = ls_reader_over(from);
    size_t place = change.place + (size_t)(change.way / 64) * 256;
    ls_bytes head = ls_read_span(&reader, from.size == 0 ? 0 : place % from.size);
    ls_write_bytes(to, head.data, head.size);
    switch (change.way % EDIT_WAYS) {
    case EDIT_VARINT:
        ls_read_varint(&reader);
        ls_write_varint(to, value_of(change));
        break;
    case EDIT_NUDGE:
        ls_write_varint(to, nudged(ls_read_varint(&reader), change));
        break;
    case EDIT_BYTE:
        ls_read_u8(&reader);
        ls_write_u8(to, change.value);
        break;
    case EDIT_INSERT:
        ls_write_varint(to, value_of(change));
        break;
    default:
        return;
    }
    ls_write_bytes(to, reader.data, reader.left);
}

typedef struct member {
    void *at;
    size_t size;
} member;

#define MEMBER(name) ((member){&(name), sizeof(name)})

void edit_epoch(edit change, ls_epoch *epoch) {
    ls_rules *rules = &epoch->rules;
    ls_seat_record *record = &epoch->seats[change.way % 8];
    const member members[] = {
        [MEMBER_MAX_PLAYERS] = MEMBER(rules->max_players),
        MEMBER(rules->turn_rate),
        MEMBER(rules->turns),
        MEMBER(rules->window),
        MEMBER(rules->silence_ms),
        MEMBER(rules->alone_ms),
        MEMBER(rules->spectator_delay_ms),
        MEMBER(epoch->number),
        MEMBER(epoch->round),
        MEMBER(epoch->host),
        MEMBER(epoch->floor),
        MEMBER(epoch->floor_checksum),
        MEMBER(epoch->voters),
        MEMBER(epoch->verdict.winners),
        MEMBER(epoch->verdict.outvoted),
        MEMBER(epoch->speed),
        MEMBER(record->owner.incarnation),
        [MEMBER_TENURE] = MEMBER(record->tenure),
        [MEMBER_FROM] = MEMBER(record->from),
        MEMBER(record->until),
        MEMBER(record->tail.valid_from),
        MEMBER(record->tail.sealed),
        MEMBER(record->tail.next_turn),
    };
    size_t place = change.place % (LS_COUNT(members) + 5);
    if (place < LS_COUNT(members)) {
        uint64_t value = 0;
        memcpy(&value, members[place].at, members[place].size);
        value = change.way >= 128 ? nudged(value, change) : value_of(change);
        memcpy(members[place].at, &value, members[place].size);
    } else if (place == LS_COUNT(members)) {
        epoch->started = !epoch->started;
    } else if (place == LS_COUNT(members) + 1) {
        epoch->paused = !epoch->paused;
    } else if (place == LS_COUNT(members) + 2) {
        ls_seat_record other = epoch->seats[change.value % 8];
        epoch->seats[change.value % 8] = *record;
        *record = other;
    } else {
        record->state = (ls_seat_state)(change.value % 4);
        record->tenure += record->tenure == 0;
        record->until = epoch->floor + change.value / 4;
        record->cause = LS_LEAVE_AWAY;
    }
    /* The writer trusts this one. */
    rules->max_players = (int32_t)ls_clamp(rules->max_players, 1, LS_MAX_SEATS);
    ls_epoch_derive(epoch);
    epoch->voters &= epoch->present;
    if (!ls_epoch_is_quorum(epoch, epoch->voters)) {
        epoch->voters = epoch->present;
    }
}
