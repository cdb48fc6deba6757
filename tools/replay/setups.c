#include "setups.h"

#include "base/text.h"
#include "timeline/content.h"

#include <inttypes.h>

enum {
    SHOWN_BEFORE = 8,  /* bytes, of a value that is too long to show whole */
    LONGEST_SHOWN = 36 /* bytes of text, so that the quotes and both ellipses fit */
};

static void compare_numbers(field_list *parts, const char *owner, const char *name, int64_t first,
                            int64_t second) {
    if (first != second) {
        ls_field_difference part;
        ls_text_format(part.place, sizeof part.place, "%s%s", owner, name);
        ls_text_format(part.ours, sizeof part.ours, "%" PRId64, first);
        ls_text_format(part.theirs, sizeof part.theirs, "%" PRId64, second);
        field_list_add(parts, &part);
    }
}

/* As a string in C, from `start` on. */
static void quote(ls_bytes bytes, size_t start, char *text, size_t capacity) {
    const char *data = (const char *)bytes.data;
    ls_text_format(text, capacity, "%s\"", start > 0 ? "..." : "");
    size_t most = strlen(text) + LONGEST_SHOWN;
    while (start < bytes.size && strlen(text) < most) {
        uint32_t point = 0;
        size_t size = ls_utf8_decode(data + start, bytes.size - start, &point);
        if (size > 0 && point != '"' && point != '\\' && ls_text_is_clean(data + start, size)) {
            ls_text_append(text, capacity, "%.*s", (int)size, data + start);
            start += size;
        } else {
            ls_text_append(text, capacity, "\\x%02x", bytes.data[start++]);
        }
    }
    ls_text_append(text, capacity, "\"%s", start < bytes.size ? "..." : "");
}

static void compare_bytes(field_list *parts, const char *owner, const char *name, ls_bytes first,
                          ls_bytes second) {
    if (ls_bytes_equal(first, second)) {
        return;
    }
    size_t same = 0;
    while (same < first.size && same < second.size && first.data[same] == second.data[same]) {
        same++;
    }
    bool is_text = same > 0 && ls_text_is_clean((const char *)first.data, same);
    size_t start = same <= SHOWN_BEFORE || (is_text && same < LONGEST_SHOWN - SHOWN_BEFORE)
                       ? 0
                       : same - SHOWN_BEFORE;
    ls_field_difference part;
    ls_text_format(part.place, sizeof part.place, "%s%s", owner, name);
    if (start > 0) {
        ls_text_append(part.place, sizeof part.place, "[%zu..]", start);
    }
    quote(first, start, part.ours, sizeof part.ours);
    quote(second, start, part.theirs, sizeof part.theirs);
    field_list_add(parts, &part);
}

static ls_bytes bytes_of(const char *text) {
    return (ls_bytes){(const uint8_t *)text, strlen(text)};
}

static void compare_seat(field_list *parts, int32_t index, const ls_seat *a, const ls_seat *b) {
    char seat[32];
    ls_text_format(seat, sizeof seat, "seats[%" PRId32 "].", index);
    compare_numbers(parts, seat, "filled", a->filled, b->filled);
    compare_numbers(parts, seat, "bot", a->bot, b->bot);
    compare_numbers(parts, seat, "team", a->team, b->team);
    compare_bytes(parts, seat, "name", bytes_of(a->name), bytes_of(b->name));
    compare_bytes(parts, seat, "info", (ls_bytes){a->info, a->info_size},
                  (ls_bytes){b->info, b->info_size});
}

static void describe_content(const ls_content *item, char *text, size_t capacity) {
    if (item == NULL) {
        ls_text_format(text, capacity, "absent");
    } else {
        ls_text_format(text, capacity, "%zu bytes (%.16s...)", item->size,
                       ls_content_hash_text(item).text);
    }
}

static void compare_content(field_list *parts, const ls_content *first, const ls_content *second) {
    ls_field_difference part;
    ls_text_format(part.place, sizeof part.place, "content \"%s\"",
                   (first != NULL ? first : second)->name);
    describe_content(first, part.ours, sizeof part.ours);
    describe_content(second, part.theirs, sizeof part.theirs);
    if (strcmp(part.ours, part.theirs) != 0) {
        field_list_add(parts, &part);
    }
}

void setups_compare(const ls_setup *first, const ls_setup *second, field_list *parts) {
    if (first->seed != second->seed) {
        ls_field_difference part = {.place = "seed"};
        ls_text_format(part.ours, sizeof part.ours, "%" PRIu64, first->seed);
        ls_text_format(part.theirs, sizeof part.theirs, "%" PRIu64, second->seed);
        field_list_add(parts, &part);
    }
    compare_numbers(parts, "", "players", first->players, second->players);
    compare_numbers(parts, "", "max_players", first->max_players, second->max_players);
    compare_numbers(parts, "", "turn_rate", first->turn_rate, second->turn_rate);
    compare_numbers(parts, "", "turns", first->turns, second->turns);
    compare_numbers(parts, "", "rules_version", first->rules_version, second->rules_version);
    compare_bytes(parts, "", "settings", (ls_bytes){first->settings, first->settings_size},
                  (ls_bytes){second->settings, second->settings_size});
    for (size_t i = 0; i < first->content_count; i++) {
        compare_content(parts, &first->content[i],
                        ls_setup_content(second, first->content[i].name));
    }
    for (size_t i = 0; i < second->content_count; i++) {
        if (ls_setup_content(first, second->content[i].name) == NULL) {
            compare_content(parts, NULL, &second->content[i]);
        }
    }
    const ls_seat none = {0};
    for (int32_t i = 0; i < first->max_players && i < second->max_players; i++) {
        compare_seat(parts, i, first->seats != NULL ? &first->seats[i] : &none,
                     second->seats != NULL ? &second->seats[i] : &none);
    }
}
