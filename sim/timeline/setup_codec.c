#include "timeline/setup_codec.h"

#include "base/error.h"
#include "base/memory.h"
#include "timeline/content.h"

#include <inttypes.h>

enum {
    MOST_TURN_RATE = 1000000,
    SMALLEST_STORED_SEAT = 4,
    SEAT_FILLED = 1,
    SEAT_BOT = 2,
    HAS_SEATS = 1,
    HAS_RULES_VERSION = 2, /* the first release stored none, and its rules are version 1 */
    HAS_CONTENT = 4
};

/* One allocation: this, the seats, then each payload aligned for any type. */
typedef struct owned_setup {
    ls_setup setup;
    ls_content_list content;
    uint64_t size;
} owned_setup;

static size_t padded(size_t size) {
    return (size + 15) / 16 * 16;
}

static ls_result check_seat(const ls_seat *seat, int32_t index, ls_error *error) {
    if (!ls_text_fits(seat->name, sizeof seat->name)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "The name of seat %d is not terminated UTF-8 without control characters.",
                       index);
    }
    if (seat->info_size > LS_MAX_SEAT_INFO_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "Seat %d has %zu bytes of info; the limit is %d.",
                       index, seat->info_size, LS_MAX_SEAT_INFO_SIZE);
    }
    if (seat->info == NULL && seat->info_size > 0) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Seat %d has an info_size but no info.", index);
    }
    return LS_OK;
}

static ls_result check_rules_version(int64_t version, ls_error *error) {
    if (version < 1 || version > LS_RULES_VERSION) {
        return LS_FAIL(error, version < 1 ? LS_ERROR_ARGUMENT : LS_ERROR_VERSION,
                       "The match is played by version %" PRId64
                       " of the library's rules; this library has versions 1 to %d.",
                       version, LS_RULES_VERSION);
    }
    return LS_OK;
}

static int64_t rules_version_of(const ls_setup *setup) {
    return setup->rules_version == 0 ? LS_RULES_VERSION : setup->rules_version;
}

static ls_result check(const ls_setup *setup, ls_error *error) {
    if (setup->players < 0 || setup->players > setup->max_players ||
        setup->max_players > LS_MAX_PLAYERS) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "A setup cannot have %d players in %d seats; there are %d seats at most.",
                       setup->players, setup->max_players, LS_MAX_PLAYERS);
    }
    if (setup->turn_rate < 0 || setup->turn_rate > MOST_TURN_RATE || setup->turns < 0) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "A setup cannot have %" PRId64
                       " turns at %d a second; it runs %d a second at most.",
                       setup->turns, setup->turn_rate, MOST_TURN_RATE);
    }
    if (setup->settings_size > (size_t)LS_MAX_SETTINGS_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "The settings have %zu bytes; the limit is %d.",
                       setup->settings_size, LS_MAX_SETTINGS_SIZE);
    }
    if (setup->settings == NULL && setup->settings_size > 0) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "The setup has a settings_size but no settings.");
    }
    ls_result result = check_rules_version(setup->rules_version, error);
    for (int32_t i = 0; setup->seats != NULL && i < setup->max_players && result == LS_OK; i++) {
        result = check_seat(&setup->seats[i], i, error);
    }
    return result;
}

static const void *keep(uint8_t **room, const void *bytes, size_t size) {
    if (size == 0) {
        return NULL;
    }
    const void *copy = memcpy(*room, bytes, size);
    *room += padded(size);
    return copy;
}

ls_result ls_setup_copy(const ls_setup *from, const ls_allocator *allocator, ls_setup **setup,
                        ls_error *error) {
    ls_setup given = *from;
    given.max_players = given.max_players == 0 ? given.players : given.max_players;
    given.turn_rate = given.turn_rate == 0 ? LS_DEFAULT_TURN_RATE : given.turn_rate;
    given.rules_version = rules_version_of(from);
    *setup = NULL;
    ls_result result = check(&given, error);
    if (result != LS_OK) {
        return result;
    }
    size_t seat_count = given.seats == NULL ? 0 : (size_t)given.max_players;
    size_t head_size = padded(sizeof(owned_setup) + seat_count * sizeof(ls_seat));
    size_t size = head_size + padded(given.settings_size);
    for (size_t i = 0; i < seat_count; i++) {
        size += padded(given.seats[i].info_size);
    }
    owned_setup *owned = ls_allocate(allocator, size);
    if (owned == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    uint8_t *room = (uint8_t *)owned + head_size;
    ls_seat *seats = (void *)(owned + 1);
    for (size_t i = 0; i < seat_count; i++) {
        /* Member by member, so that nothing after a name's terminator can reach a world. */
        const ls_seat *seat = &given.seats[i];
        seats[i].filled = seat->filled;
        seats[i].bot = seat->bot;
        seats[i].team = seat->team;
        memcpy(seats[i].name, seat->name, strlen(seat->name) + 1);
        seats[i].info = keep(&room, seat->info, seat->info_size);
        seats[i].info_size = seat->info_size;
    }
    given.seats = seat_count == 0 ? NULL : seats;
    given.settings = keep(&room, given.settings, given.settings_size);
    *owned = (owned_setup){.setup = given, .size = size};
    result = ls_content_copy(given.content, given.content_count, allocator, &owned->content, error);
    if (result != LS_OK) {
        ls_release(allocator, owned, size);
        return result;
    }
    owned->setup.content = owned->content.items;
    *setup = &owned->setup;
    return LS_OK;
}

ls_content_list *ls_setup_content_list(ls_setup *setup) {
    return &((owned_setup *)setup)->content;
}

void ls_setup_free(const ls_allocator *allocator, ls_setup *setup) {
    if (setup != NULL) {
        ls_content_free(allocator, ls_setup_content_list(setup));
        ls_release(allocator, setup, (size_t)((owned_setup *)setup)->size);
    }
}

void ls_setup_write(ls_buffer *buffer, const ls_setup *setup) {
    int32_t seats = setup->max_players == 0 ? setup->players : setup->max_players;
    ls_write_u64(buffer, setup->seed);
    ls_write_varint(buffer, (uint64_t)setup->players);
    ls_write_varint(buffer, (uint64_t)seats);
    ls_write_varint(buffer, (uint64_t)setup->turn_rate);
    ls_write_varint(buffer, (uint64_t)setup->turns);
    ls_write_blob(buffer, setup->settings, setup->settings_size);
    ls_write_u8(buffer, HAS_RULES_VERSION | (setup->seats != NULL ? HAS_SEATS : 0) |
                            (setup->content_count > 0 ? HAS_CONTENT : 0));
    ls_write_varint(buffer, (uint64_t)rules_version_of(setup));
    if (setup->content_count > 0) {
        ls_manifest_write(buffer, setup->content, setup->content_count);
    }
    for (int32_t i = 0; setup->seats != NULL && i < seats; i++) {
        const ls_seat *seat = &setup->seats[i];
        ls_write_u8(buffer,
                    (uint8_t)((seat->filled ? SEAT_FILLED : 0) | (seat->bot ? SEAT_BOT : 0)));
        ls_write_signed(buffer, seat->team);
        ls_write_text(buffer, seat->name);
        ls_write_blob(buffer, seat->info, seat->info_size);
    }
}

static void read_seat(ls_reader *reader, ls_seat *seat) {
    uint64_t flags = ls_read_bounded(reader, SEAT_FILLED | SEAT_BOT);
    int64_t team = ls_read_signed(reader);
    if (team < INT32_MIN || team > INT32_MAX) {
        ls_reader_fail(reader);
        return;
    }
    seat->filled = (flags & SEAT_FILLED) != 0;
    seat->bot = (flags & SEAT_BOT) != 0;
    seat->team = (int32_t)team;
    ls_read_text(reader, seat->name, sizeof seat->name);
    ls_bytes info = ls_read_blob(reader, LS_MAX_SEAT_INFO_SIZE);
    seat->info = info.data;
    seat->info_size = info.size;
}

ls_result ls_setup_read(ls_reader *reader, const ls_allocator *allocator, ls_setup **setup,
                        ls_error *error) {
    *setup = NULL;
    ls_setup found = {.seed = ls_read_u64(reader)};
    found.players = (int32_t)ls_read_bounded(reader, LS_MAX_PLAYERS);
    found.max_players = (int32_t)ls_read_bounded(reader, LS_MAX_PLAYERS);
    found.turn_rate = (int32_t)ls_read_bounded(reader, MOST_TURN_RATE);
    found.turns = (int64_t)ls_read_bounded(reader, INT64_MAX);
    ls_bytes settings = ls_read_blob(reader, (size_t)LS_MAX_SETTINGS_SIZE);
    found.settings = settings.data;
    found.settings_size = settings.size;
    uint64_t parts = ls_read_bounded(reader, HAS_SEATS | HAS_RULES_VERSION | HAS_CONTENT);
    found.rules_version =
        (parts & HAS_RULES_VERSION) != 0 ? (int64_t)ls_read_bounded(reader, INT64_MAX) : 1;
    ls_content_list content = {0};
    if ((parts & HAS_CONTENT) != 0 && !ls_manifest_read(reader, allocator, &content)) {
        return LS_FAIL_MEMORY(error);
    }
    found.content = content.items;
    found.content_count = content.count;
    size_t seat_count = (parts & HAS_SEATS) != 0 ? (size_t)found.max_players : 0;
    if (found.rules_version == 0 || found.players > found.max_players ||
        seat_count > reader->left / SMALLEST_STORED_SEAT) {
        ls_reader_fail(reader);
        seat_count = 0;
    }
    ls_seat *seats =
        seat_count == 0 ? NULL : ls_allocate_array(allocator, seat_count, sizeof *seats);
    if (seat_count > 0 && seats == NULL) {
        ls_content_free(allocator, &content);
        return LS_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < seat_count; i++) {
        read_seat(reader, &seats[i]);
    }
    found.seats = seats;
    ls_result result = reader->failed ? LS_FAIL(error, LS_ERROR_DAMAGED,
                                                "The match's setup is cut short or out of range.")
                                      : ls_setup_copy(&found, allocator, setup, error);
    ls_release(allocator, seats, seat_count * sizeof *seats);
    ls_content_free(allocator, &content);
    return result;
}
