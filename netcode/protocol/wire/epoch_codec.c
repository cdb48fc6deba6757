#include "protocol/wire/epoch_codec.h"

#include "timeline/content.h"

enum {
    LARGEST_SETUP = 2 * 1024 * 1024
};

static bool read_flag(ls_reader *reader) {
    return ls_read_bounded(reader, 1) == 1;
}

static void write_number(ls_buffer *to, int64_t value) {
    ls_write_varint(to, (uint64_t)value);
}

static int32_t read_between(ls_reader *reader, int32_t least, int32_t most) {
    int32_t value = (int32_t)ls_read_bounded(reader, (uint64_t)most);
    if (value < least) {
        ls_reader_fail(reader);
    }
    return value;
}

void ls_profile_write(ls_buffer *to, const ls_profile *profile) {
    ls_write_text(to, profile->name);
    write_number(to, profile->team);
    ls_write_u8(to, profile->ready);
    ls_write_u8(to, profile->lasting);
    ls_write_blob(to, profile->info, profile->info_size);
}

void ls_profile_read(ls_reader *reader, ls_profile *profile) {
    ls_read_text(reader, profile->name, sizeof profile->name);
    profile->team = read_between(reader, 0, LS_MAX_TEAM);
    profile->ready = read_flag(reader);
    profile->lasting = read_flag(reader);
    profile->info_size = (size_t)ls_read_bounded(reader, LS_MAX_PLAYER_INFO_SIZE);
    ls_read_bytes(reader, profile->info, profile->info_size);
}

static void write_peer_id(ls_buffer *to, const ls_peer_id *peer) {
    ls_write_bytes(to, &peer->identity, LS_KEY_SIZE);
    ls_write_u64(to, peer->incarnation);
}

static void read_peer_id(ls_reader *reader, ls_peer_id *peer) {
    ls_read_bytes(reader, &peer->identity, LS_KEY_SIZE);
    peer->incarnation = ls_read_u64(reader);
}

void ls_tail_write(ls_buffer *to, const ls_tail *tail) {
    write_number(to, tail->valid_from);
    write_number(to, tail->sealed);
    write_number(to, tail->next_turn);
    ls_write_blob(to, tail->batches.data, tail->batches.size);
}

ls_tail ls_tail_read(ls_reader *reader) {
    ls_tail tail;
    tail.valid_from = ls_read_turn(reader);
    tail.sealed = ls_read_turn(reader);
    tail.next_turn = ls_read_turn(reader);
    tail.batches = ls_read_blob(reader, LS_LARGEST_STREAM);
    return tail;
}

ls_bytes ls_read_blobs(ls_reader *reader, int64_t count) {
    ls_reader start = *reader;
    for (; count > 0; count--) {
        ls_read_blob(reader, reader->left);
    }
    return ls_read_span(&start, reader->failed ? 0 : start.left - reader->left);
}

static void write_carried(ls_buffer *to, const ls_carried_turns *carried) {
    write_number(to, carried->count);
    ls_write_bytes(to, carried->checksums.data, carried->checksums.size);
    ls_write_bytes(to, carried->events.data, carried->events.size);
}

static void read_carried(ls_reader *reader, int64_t floor, ls_carried_turns *carried) {
    carried->count = read_between(reader, 0, (int32_t)ls_min(floor, LS_MOST_UNAGREED_TURNS));
    if (carried->count > 0) {
        carried->first = floor - carried->count;
        carried->checksums = ls_read_span(reader, (size_t)(carried->count + 1) * sizeof(uint64_t));
        carried->events = ls_read_blobs(reader, carried->count);
    }
}

static void write_rules(ls_buffer *to, const ls_rules *rules) {
    write_number(to, rules->max_players);
    write_number(to, rules->players);
    write_number(to, rules->max_spectators);
    write_number(to, rules->turn_rate);
    write_number(to, rules->turns);
    ls_write_u64(to, rules->seed);
    ls_write_u8(to, rules->manual_start);
    ls_write_u8(to, rules->late_join);
    ls_write_u8(to, rules->equalise_delay);
    ls_write_u8(to, rules->wait_for_away);
    write_number(to, rules->window);
    write_number(to, rules->silence_ms);
    write_number(to, rules->alone_ms);
    write_number(to, rules->slowest_percent);
    write_number(to, rules->spectator_delay_ms);
    write_number(to, rules->loading_ms);
    ls_write_u8(to, rules->announced);
    ls_write_text(to, rules->title);
}

static void read_rules(ls_reader *reader, ls_rules *rules) {
    rules->max_players = read_between(reader, 1, LS_MAX_SEATS);
    rules->players = read_between(reader, 1, rules->max_players);
    rules->max_spectators = read_between(reader, 0, LS_MAX_SPECTATORS);
    rules->turn_rate = read_between(reader, 1, LS_MAX_TURN_RATE);
    rules->turns = ls_read_turn(reader);
    rules->seed = ls_read_u64(reader);
    rules->manual_start = read_flag(reader);
    rules->late_join = read_flag(reader);
    rules->equalise_delay = read_flag(reader);
    rules->wait_for_away = read_flag(reader);
    rules->window = read_between(reader, 1, LS_MAX_WINDOW);
    rules->silence_ms = read_between(reader, 1, LS_MAX_WAIT_MS);
    rules->alone_ms = read_between(reader, 1, LS_MAX_WAIT_MS);
    rules->slowest_percent = read_between(reader, 1, 100);
    rules->spectator_delay_ms = read_between(reader, 0, LS_MAX_SPECTATOR_DELAY_MS);
    rules->loading_ms = read_between(reader, 1, LS_MAX_WAIT_MS);
    rules->announced = read_flag(reader);
    ls_read_text(reader, rules->title, sizeof rules->title);
}

static void write_seat(ls_buffer *to, const ls_seat_record *record) {
    ls_write_u8(to, (uint8_t)record->state);
    ls_write_varint(to, record->tenure);
    if (record->tenure == 0) {
        return;
    }
    write_peer_id(to, &record->owner);
    ls_profile_write(to, &record->profile);
    write_number(to, record->arrival);
    write_number(to, record->from);
    ls_write_u8(to, record->resumed);
    ls_write_text(to, record->former_name);
    ls_write_u8(to, record->guessed);
    ls_write_varint(to, record->request_granted);
    ls_write_varint(to, record->former_tenure);
    write_number(to, record->former_until);
    ls_write_u8(to, (uint8_t)record->earlier.cause);
    if (record->earlier.cause != 0) {
        ls_tail_write(to, &record->earlier.tail);
    }
    if (record->state == LS_SEAT_EMPTY || record->state == LS_SEAT_AWAY) {
        write_number(to, record->until);
        ls_write_u8(to, (uint8_t)record->cause);
        ls_tail_write(to, &record->tail);
    }
    if (record->state == LS_SEAT_EMPTY) {
        ls_write_u8(to, record->freed);
    }
}

static void read_seat(ls_reader *reader, ls_seat_record *record) {
    record->state = (ls_seat_state)ls_read_bounded(reader, LS_SEAT_BOT);
    record->tenure = ls_read_varint(reader);
    if (record->tenure == 0) {
        if (record->state != LS_SEAT_EMPTY) {
            ls_reader_fail(reader);
        }
        return;
    }
    read_peer_id(reader, &record->owner);
    ls_profile_read(reader, &record->profile);
    record->arrival = ls_read_turn(reader);
    record->from = ls_read_turn(reader);
    record->resumed = read_flag(reader);
    ls_read_text(reader, record->former_name, sizeof record->former_name);
    record->guessed = read_flag(reader);
    record->request_granted = ls_read_varint(reader);
    record->former_tenure = ls_read_varint(reader);
    record->former_until = ls_read_turn(reader);
    record->earlier.cause = (ls_leave_cause)read_between(reader, 0, LS_LEAVE_KICKED);
    if (record->earlier.cause != 0) {
        record->earlier.tail = ls_tail_read(reader);
    }
    record->until = LS_NEVER;
    if (record->state == LS_SEAT_EMPTY || record->state == LS_SEAT_AWAY) {
        record->until = ls_read_turn(reader);
        record->cause = (ls_leave_cause)read_between(reader, LS_LEAVE_AWAY, LS_LEAVE_KICKED);
        record->tail = ls_tail_read(reader);
    }
    record->freed = record->state == LS_SEAT_EMPTY && read_flag(reader);
}

void ls_epoch_write(ls_buffer *to, const ls_epoch *epoch) {
    ls_write_u64(to, epoch->match_id);
    ls_write_varint(to, epoch->number);
    ls_write_varint(to, epoch->round);
    ls_write_u8(to, epoch->started);
    write_number(to, epoch->host);
    write_rules(to, &epoch->rules);
    ls_write_blob(to, epoch->settings.data, epoch->settings.size);
    ls_write_varint(to, epoch->settings_version);
    ls_write_blob(to, epoch->setup.data, epoch->setup.size);
    write_number(to, epoch->floor);
    ls_write_u64(to, epoch->floor_checksum);
    write_carried(to, &epoch->carried);
    ls_write_varint(to, epoch->voters);
    ls_write_varint(to, epoch->verdict.winners);
    ls_write_varint(to, epoch->verdict.outvoted);
    ls_write_u8(to, epoch->verdict.events_differ);
    ls_write_u8(to, epoch->paused);
    write_number(to, epoch->paused_by + 1);
    write_number(to, epoch->stop);
    write_number(to, epoch->speed);
    write_number(to, epoch->ban_count);
    for (int32_t i = 0; i < epoch->ban_count; i++) {
        write_peer_id(to, &epoch->bans[i]);
    }
    for (int32_t seat = 0; seat < epoch->rules.max_players; seat++) {
        write_seat(to, &epoch->seats[seat]);
    }
    if (epoch->content.size > 0) {
        ls_write_blob(to, epoch->content.data, epoch->content.size);
    }
}

bool ls_epoch_read(ls_bytes bytes, ls_epoch *epoch) {
    ls_reader from = ls_reader_over(bytes);
    ls_reader *reader = &from;
    memset(epoch, 0, sizeof *epoch);
    epoch->match_id = ls_read_u64(reader);
    epoch->number = (uint64_t)ls_read_turn(reader);
    epoch->round = (uint64_t)ls_read_turn(reader);
    epoch->started = read_flag(reader);
    epoch->host = read_between(reader, 0, LS_MAX_SEATS - 1);
    read_rules(reader, &epoch->rules);
    epoch->settings = ls_read_blob(reader, LS_MAX_MATCH_SETTINGS_SIZE);
    epoch->settings_version = (uint64_t)ls_read_turn(reader);
    epoch->setup = ls_read_blob(reader, LARGEST_SETUP);
    epoch->floor = ls_read_turn(reader);
    epoch->floor_checksum = ls_read_u64(reader);
    read_carried(reader, epoch->floor, &epoch->carried);
    epoch->voters = ls_read_varint(reader);
    epoch->verdict.winners = ls_read_varint(reader);
    epoch->verdict.outvoted = ls_read_varint(reader);
    epoch->verdict.events_differ = read_flag(reader);
    epoch->paused = read_flag(reader);
    epoch->paused_by = read_between(reader, 0, LS_MAX_SEATS) - 1;
    epoch->stop = ls_read_turn(reader);
    epoch->speed = read_between(reader, LS_SLOWEST_SPEED, LS_FASTEST_SPEED);
    epoch->ban_count = read_between(reader, 0, LS_MAX_BANS);
    for (int32_t i = 0; i < epoch->ban_count; i++) {
        read_peer_id(reader, &epoch->bans[i]);
    }
    for (int32_t seat = 0; seat < epoch->rules.max_players; seat++) {
        read_seat(reader, &epoch->seats[seat]);
    }
    if (reader->left > 1) {
        epoch->content = ls_read_blob(reader, LS_LARGEST_MANIFEST);
    }
    ls_epoch_derive(epoch);
    bool has_voters =
        !epoch->started || epoch->present == 0 || ls_epoch_is_quorum(epoch, epoch->voters);
    return ls_reader_done(reader) && epoch->number > 0 && has_voters &&
           (epoch->voters & ~epoch->present) == 0;
}

bool ls_epoch_read_successor(ls_bytes bytes, const ls_epoch *present, bool forking,
                             ls_epoch *next) {
    return ls_epoch_read(bytes, next) && next->started && next->number == present->number + 1 &&
           next->round == present->round && next->rules.max_players == present->rules.max_players &&
           (next->match_id != present->match_id) == forking;
}
