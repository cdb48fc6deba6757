#include "match/resume.h"

#include "protocol/wire/epoch_codec.h"
#include "replay/save.h"
#include "timeline/setup_codec.h"

enum {
    ROSTER_VERSION = 1
};

void ls_roster_write(ls_buffer *to, const ls_epoch *epoch) {
    ls_write_u8(to, ROSTER_VERSION);
    for (int32_t seat = 0; seat < epoch->rules.max_players; seat++) {
        const ls_seat_record *record = &epoch->seats[seat];
        if (record->tenure != 0) {
            ls_write_u8(to, (uint8_t)seat);
            ls_write_u8(to, (uint8_t)record->state);
            ls_write_bytes(to, &record->owner.identity, LS_KEY_SIZE);
            ls_profile_write(to, &record->profile);
            bool is_in_world = record->resumed || record->earlier.cause != 0;
            ls_write_varint(to, (uint64_t)(is_in_world ? 0 : record->from));
            ls_write_varint(to, (uint64_t)ls_min(record->until, LS_LARGEST_TURN));
        }
    }
}

static void read_seat(ls_reader *reader, ls_epoch *epoch) {
    int32_t seat = (int32_t)ls_read_bounded(reader, (uint64_t)epoch->rules.max_players - 1);
    ls_seat_state state = (ls_seat_state)ls_read_bounded(reader, LS_SEAT_BOT);
    ls_seat_record record = {.tenure = epoch->number, .cause = LS_LEAVE_AWAY};
    ls_read_bytes(reader, &record.owner.identity, LS_KEY_SIZE);
    ls_profile_read(reader, &record.profile);
    int64_t from = ls_read_turn(reader);
    int64_t until = ls_read_turn(reader);
    record.resumed = from < epoch->floor && until >= epoch->floor;
    record.state = state == LS_SEAT_BOT ? LS_SEAT_BOT : LS_SEAT_AWAY;
    /* Whoever had quit by then has no claim; whoever quit later had not yet. */
    if (state != LS_SEAT_EMPTY || until >= epoch->floor) {
        epoch->seats[seat] = record;
    }
}

static ls_result read_roster(ls_bytes roster, ls_epoch *epoch, const char *path, ls_error *error) {
    if (roster.size == 0) {
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                       "%s was not recorded in a match, so it has no seats to resume.", path);
    }
    ls_reader reader = ls_reader_over(roster);
    uint8_t version = ls_read_u8(&reader);
    if (version != ROSTER_VERSION) {
        return LS_FAIL(error, LS_ERROR_VERSION,
                       "The seats in %s have format %d; this library reads format %d.", path,
                       version, ROSTER_VERSION);
    }
    while (reader.left > 0) {
        read_seat(&reader, epoch);
    }
    ls_epoch_derive(epoch);
    if (reader.failed) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The seats in %s are damaged.", path);
    }
    return LS_OK;
}

static ls_result take_rules(ls_rules *rules, const ls_save *save, const char *path,
                            ls_error *error) {
    const ls_setup *setup = save->setup;
    if (setup->max_players < 1 || setup->max_players > LS_MAX_SEATS ||
        setup->turn_rate > LS_MAX_TURN_RATE || setup->settings_size > LS_MAX_MATCH_SETTINGS_SIZE ||
        ls_max(setup->turns, save->turns) > LS_LARGEST_TURN / 2) {
        return LS_FAIL(error, LS_ERROR_LIMIT,
                       "A match has 1 to %d seats, and up to %d turns a second, %d bytes of "
                       "settings and 2^39 turns; %s is beyond that.",
                       LS_MAX_SEATS, LS_MAX_TURN_RATE, LS_MAX_MATCH_SETTINGS_SIZE, path);
    }
    rules->max_players = setup->max_players;
    rules->turn_rate = setup->turn_rate;
    rules->turns = setup->turns;
    rules->seed = setup->seed;
    return LS_OK;
}

static ls_result restore_lobby(ls_epoch *lobby, const ls_save *save, const ls_key *identity,
                               const char *path, int32_t *own_seat, ls_error *error) {
    lobby->floor = save->turns;
    lobby->floor_checksum = save->checksum;
    lobby->settings = (ls_bytes){save->setup->settings, save->setup->settings_size};
    ls_result result = take_rules(&lobby->rules, save, path, error);
    if (result == LS_OK) {
        result = read_roster(ls_buffer_bytes(&save->roster), lobby, path, error);
    }
    if (result != LS_OK) {
        return result;
    }
    *own_seat = ls_epoch_seat_of(lobby, identity);
    *own_seat = *own_seat != LS_NO_SEAT ? *own_seat : ls_epoch_unowned_seat(lobby);
    if (*own_seat == LS_NO_SEAT) {
        return LS_FAIL(error, LS_ERROR_REFUSED,
                       "This peer's identity has no seat in %s; give the identity file that it "
                       "was played with.",
                       path);
    }
    int32_t expected = 0;
    LS_EACH_SEAT (seat, lobby->away | lobby->bots) {
        expected += lobby->seats[seat].resumed || lobby->floor == 0 || seat == *own_seat;
    }
    lobby->rules.players = lobby->rules.players == 0
                               ? expected
                               : (int32_t)ls_min(lobby->rules.players, lobby->rules.max_players);
    return LS_OK;
}

ls_result ls_host_resumed(ls_node *node, ls_epoch *lobby, const ls_key *identity, const char *path,
                          int64_t turns, ls_error *error) {
    const ls_node_def *own = ls_node_settings(node);
    ls_replay_def def = {
        .game = &own->game, .path = path, .context = own->context, .allocator = own->allocator};
    ls_save save;
    ls_result result =
        ls_save_read(&def, turns == 0 ? LS_SAVE_AT_END : turns, &own->allocator, &save, error);
    if (result != LS_OK) {
        return result;
    }
    ls_buffer setup = {.allocator = &own->allocator};
    ls_setup_write(&setup, save.setup);
    lobby->setup = ls_buffer_bytes(&setup);
    int32_t seat = LS_NO_SEAT;
    result = setup.failed ? LS_FAIL_MEMORY(error)
                          : restore_lobby(lobby, &save, identity, path, &seat, error);
    if (result == LS_OK) {
        ls_node_host(node, seat, ls_buffer_bytes(&save.snapshot));
    }
    ls_buffer_free(&setup);
    ls_save_free(&save);
    return result;
}
