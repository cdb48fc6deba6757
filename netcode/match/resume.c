#include "match/resume.h"

#include "protocol/node/requests.h"
#include "protocol/roster/lobby.h"
#include "protocol/wire/epoch_codec.h"
#include "save/resume.h"
#include "timeline/setup_codec.h"

/* A player who left this shortly before the save was stopping for the night like the rest. */
#define CLOSING_TIME (300 * LS_SECOND)

enum {
    ROSTER_VERSION = 2
};

/* Who is to have which seat, beyond what the lobby's epoch holds. */
typedef struct seating {
    int32_t writer; /* the seat of the peer that wrote the file, or LS_NO_SEAT */
    ls_seats expected;
    ls_seats present; /* when the file was written */
} seating;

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

static void read_seat(ls_reader *reader, uint8_t version, ls_epoch *epoch, seating *plan) {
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
static void free_outgrown_seats(ls_epoch *epoch, seating *plan) {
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

static ls_result read_roster(ls_bytes roster, ls_epoch *epoch, seating *plan, const char *path,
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

/* The host must sit somewhere, and can then put it right. Where its name does not decide, it is
 * taken for the one who wrote the file. */
static ls_claim claim_of_host(const ls_epoch *lobby, const seating *plan, const ls_key *identity,
                              const char *name) {
    ls_claim claim = ls_claim_kept_seat(lobby, identity, name);
    ls_seats kept = ls_seats_kept_by_name(lobby);
    if (claim.seat == LS_NO_SEAT) {
        ls_seats open = kept != 0 ? kept : lobby->freed;
        return (ls_claim){ls_has(kept, plan->writer) ? plan->writer : ls_lowest_seat(open), true};
    }
    bool writer_fits =
        claim.is_a_guess && ls_has(kept, plan->writer) &&
        strcmp(lobby->seats[plan->writer].profile.name, lobby->seats[claim.seat].profile.name) == 0;
    claim.seat = writer_fits ? plan->writer : claim.seat;
    return claim;
}

static ls_result restore_lobby(ls_epoch *lobby, const ls_save *save, const ls_key *identity,
                               const ls_match_def *def, ls_claim *own, ls_error *error) {
    const char *path = def->resume_path;
    seating plan = {0};
    lobby->floor = save->turns;
    lobby->floor_checksum = save->checksum;
    lobby->settings = (ls_bytes){save->setup->settings, save->setup->settings_size};
    ls_result result = take_rules(&lobby->rules, save, path, error);
    if (result == LS_OK) {
        result = read_roster(ls_buffer_bytes(&save->roster), lobby, &plan, path, error);
    }
    if (result != LS_OK) {
        return result;
    }
    *own = claim_of_host(lobby, &plan, identity, def->name != NULL ? def->name : "");
    if (own->seat == LS_NO_SEAT) {
        return LS_FAIL(error, LS_ERROR_REFUSED,
                       "This peer's identity has no seat in %s; give the identity file that it "
                       "was played with.",
                       path);
    }
    lobby->rules.players = def->players == 0
                               ? ls_seat_count(plan.expected | ls_only(own->seat))
                               : (int32_t)ls_min(def->players, lobby->rules.max_players);
    return LS_OK;
}

ls_result ls_host_resumed(ls_node *node, ls_epoch *lobby, const ls_key *identity,
                          const ls_match_def *def, ls_error *error) {
    const ls_node_def *own = ls_node_settings(node);
    ls_replay_def file = {.game = &own->game,
                          .path = def->resume_path,
                          .context = own->context,
                          .allocator = own->allocator,
                          .content = def->content,
                          .content_count = def->content_count,
                          .content_cache = def->content_cache};
    int64_t turns = def->resume_turn == 0 ? LS_SAVE_AT_END : def->resume_turn;
    ls_save save;
    ls_result result = ls_save_read(&file, turns, &own->allocator, &save, error);
    if (result != LS_OK) {
        return result;
    }
    ls_buffer setup = {.allocator = &own->allocator};
    ls_setup_write(&setup, save.setup);
    lobby->setup = ls_buffer_bytes(&setup);
    ls_claim seat = {0};
    result = setup.failed ? LS_FAIL_MEMORY(error)
                          : restore_lobby(lobby, &save, identity, def, &seat, error);
    if (result == LS_OK) {
        result = ls_node_set_content(node, save.setup->content, save.setup->content_count, error);
    }
    if (result == LS_OK) {
        ls_node_host(node, seat, ls_buffer_bytes(&save.snapshot));
    }
    ls_buffer_free(&setup);
    ls_save_free(&save);
    return result;
}
