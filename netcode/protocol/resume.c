/* Rosters in replays, and lobbies made from them.
 *
 * A roster is a version byte, then for each seat that has had a tenure: slot, state, identity,
 * profile, and the turns of its join and its leave. */
#include "protocol/parts.h"

#include "replay/save.h"
#include "timeline/setup_codec.h"

enum {
    ROSTER_VERSION = 1
};

void ls_record_roster(ls_node *node) {
    ls_play *play = &node->play;
    if (play->recorder == NULL || play->recorded_epoch == node->epoch.number) {
        return;
    }
    play->recorded_epoch = node->epoch.number;
    ls_buffer *roster = &node->message;
    ls_buffer_clear(roster);
    ls_write_u8(roster, ROSTER_VERSION);
    for (int32_t slot = 0; slot < node->epoch.rules.max_players; slot++) {
        const ls_chair *chair = &node->epoch.chairs[slot];
        if (chair->tenure != 0) {
            ls_write_u8(roster, (uint8_t)slot);
            ls_write_u8(roster, (uint8_t)chair->state);
            ls_write_bytes(roster, &chair->identity, LS_KEY_SIZE);
            ls_profile_write(roster, &chair->profile);
            ls_write_varint(roster, (uint64_t)(chair->resumed ? 0 : chair->from));
            ls_write_varint(roster, (uint64_t)ls_least(chair->until, LS_LARGEST_TURN));
        }
    }
    ls_error error;
    ls_result result = roster->failed ? LS_FAIL_MEMORY(&error)
                                      : ls_recorder_add_roster(play->recorder, play->agreed,
                                                               ls_buffer_bytes(roster), &error);
    ls_check_recording(node, result, &error);
}

static void read_seat(ls_reader *reader, ls_epoch *epoch) {
    int32_t slot = (int32_t)ls_read_bounded(reader, (uint64_t)epoch->rules.max_players - 1);
    ls_seat_state state = (ls_seat_state)ls_read_bounded(reader, LS_SEAT_BOT);
    ls_chair chair = {.tenure = epoch->number, .cause = LS_LEAVE_AWAY};
    ls_read_bytes(reader, &chair.identity, LS_KEY_SIZE);
    ls_profile_read(reader, &chair.profile);
    int64_t from = ls_read_turn(reader);
    int64_t until = ls_read_turn(reader);
    chair.resumed = from < epoch->floor && until >= epoch->floor;
    chair.state = state == LS_SEAT_BOT ? LS_SEAT_BOT : LS_SEAT_AWAY;
    /* Whoever had quit by then has no claim; whoever quit later had not yet. */
    if (state != LS_SEAT_EMPTY || until >= epoch->floor) {
        epoch->chairs[slot] = chair;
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
    if (setup->max_players < 1 || setup->max_players > LS_SLOTS ||
        setup->turn_rate > LS_MAX_TURN_RATE || setup->settings_size > LS_MAX_MATCH_SETTINGS_SIZE ||
        ls_most(setup->turns, save->turns) > LS_LARGEST_TURN / 2) {
        return LS_FAIL(error, LS_ERROR_LIMIT,
                       "A match has 1 to %d seats, and up to %d turns a second, %d bytes of "
                       "settings and 2^39 turns; %s is beyond that.",
                       LS_SLOTS, LS_MAX_TURN_RATE, LS_MAX_MATCH_SETTINGS_SIZE, path);
    }
    rules->max_players = setup->max_players;
    rules->turn_rate = setup->turn_rate;
    rules->turns = setup->turns;
    rules->seed = setup->seed;
    return LS_OK;
}

static ls_result draft_lobby(ls_node *node, ls_epoch *epoch, const ls_save *save, const char *path,
                             ls_error *error) {
    epoch->match_id = ls_entropy_id(&node->mesh.credentials.entropy);
    epoch->paused_by = LS_NO_SLOT;
    epoch->speed = 100;
    epoch->floor = save->turns;
    epoch->floor_checksum = save->checksum;
    epoch->settings = (ls_bytes){save->setup->settings, save->setup->settings_size};
    ls_result result = take_rules(&epoch->rules, save, path, error);
    if (result == LS_OK) {
        result = read_roster(ls_buffer_bytes(&save->roster), epoch, path, error);
    }
    if (result != LS_OK) {
        return result;
    }
    int32_t slot = ls_epoch_seat_of(epoch, &node->mesh.credentials.identity.public_key);
    slot = slot != LS_NO_SLOT ? slot : ls_epoch_unowned_seat(epoch);
    if (slot == LS_NO_SLOT) {
        return LS_FAIL(error, LS_ERROR_REFUSED,
                       "This peer's identity has no seat in %s; give the identity file that it "
                       "was played with.",
                       path);
    }
    int32_t expected = 0;
    LS_EACH_SEAT (seat, epoch->away | epoch->bots) {
        expected += epoch->chairs[seat].resumed || epoch->floor == 0 || seat == slot;
    }
    epoch->rules.players = epoch->rules.players == 0
                               ? expected
                               : (int32_t)ls_least(epoch->rules.players, epoch->rules.max_players);
    ls_lobby_seat_self(node, epoch, slot);
    return LS_OK;
}

ls_result ls_lobby_open_saved(ls_node *node, const ls_rules *rules, const char *path, int64_t turns,
                              ls_error *error) {
    ls_replay_def def = {.game = &node->def.game,
                         .path = path,
                         .context = node->def.context,
                         .allocator = node->def.allocator};
    ls_save save;
    ls_result result =
        ls_save_read(&def, turns == 0 ? LS_SAVE_AT_END : turns, node->allocator, &save, error);
    if (result != LS_OK) {
        return result;
    }
    ls_buffer setup = {.allocator = node->allocator};
    ls_setup_write(&setup, save.setup);
    ls_write_bytes(&node->resumed_world, save.snapshot.data, save.snapshot.size);
    ls_epoch *epoch = ls_draft_epoch(node);
    epoch->rules = *rules;
    epoch->setup = ls_buffer_bytes(&setup);
    result = setup.failed || node->resumed_world.failed
                 ? LS_FAIL_MEMORY(error)
                 : draft_lobby(node, epoch, &save, path, error);
    if (result == LS_OK) {
        ls_decree(node, epoch);
    }
    ls_buffer_free(&setup);
    ls_save_free(&save);
    return result;
}
