#include "words.h"

#include "base/memory.h"

#include <inttypes.h>

enum {
    MOST_HEX_BYTES = 24
};

void words_append_bytes(ls_bytes bytes, char *text, size_t capacity) {
    static const char digits[] = "0123456789abcdef";
    /* Short commands are often printable by chance. */
    if (bytes.size > 2 && ls_text_is_clean((const char *)bytes.data, bytes.size)) {
        size_t used = strlen(text), room = capacity > used + 8 ? capacity - used - 8 : 0;
        size_t shown = bytes.size < room ? bytes.size : room;
        while (shown < bytes.size && shown > 0 && (bytes.data[shown] & 0xc0) == 0x80) {
            shown--;
        }
        ls_text_append(text, capacity, "\"%.*s\"%s", (int)shown, (const char *)bytes.data,
                       shown < bytes.size ? " ..." : "");
        return;
    }
    /* Without printf, since a replay has a command on nearly every turn. */
    char hex[sizeof "hex" + (size_t)MOST_HEX_BYTES * 3] = "hex";
    size_t length = strlen(hex), used = strlen(text);
    for (size_t i = 0; i < bytes.size && i < MOST_HEX_BYTES; i++) {
        hex[length++] = ' ';
        hex[length++] = digits[bytes.data[i] >> 4];
        hex[length++] = digits[bytes.data[i] & 15];
    }
    if (bytes.size == 0 || bytes.size > MOST_HEX_BYTES || used + length >= capacity) {
        ls_text_append(text, capacity, "%zu bytes%s%s%s", bytes.size, bytes.size > 0 ? ", " : "",
                       bytes.size > 0 ? hex : "", bytes.size > 0 ? " ..." : "");
    } else {
        memcpy(text + used, hex, length + 1);
    }
}

const char *words_for_leave(const ls_event *leave) {
    static const char *const CAUSES[] = {"left", "went away", "quit", "surrendered", "was kicked"};
    size_t cause = leave->size == 1 ? *(const uint8_t *)leave->data : 0;
    return CAUSES[cause < LS_COUNT(CAUSES) ? cause : 0];
}

clock_text words_for_time(int64_t turns, int32_t turn_rate) {
    int64_t hundredths = turns * 100 / turn_rate;
    clock_text time;
    ls_text_format(time.text, sizeof time.text, "%" PRId64 ":%02d.%02d", hundredths / 6000,
                   (int)(hundredths / 100 % 60), (int)(hundredths % 100));
    return time;
}

static void words_for_note(const ls_note *note, char *text, size_t capacity) {
    if (note->kind == LS_NOTE_ENDED) {
        ls_text_format(text, capacity,
                       "The match ended after %" PRId64 " turns, with result %" PRId64 ".",
                       note->turn + 1, note->value);
    } else {
        ls_text_format(text, capacity, "%s", note->text);
    }
}

/* The game is promised aligned payloads, as in `step`. */
static void ask_game(const ls_game *game, const ls_world *world, ls_event command, char *text,
                     size_t capacity) {
    size_t extra_at = (command.size + 7) / 8 * 8;
    size_t size = extra_at + command.extra_size + 1;
    uint8_t *payloads = ls_allocate_raw(NULL, size);
    if (payloads == NULL) {
        return;
    }
    command.data = memcpy(payloads, command.size > 0 ? command.data : "", command.size);
    command.extra = memcpy(payloads + extra_at, command.extra_size > 0 ? command.extra : "",
                           command.extra_size);
    game->describe(world, &command, text, capacity);
    text[capacity - 1] = '\0';
    ls_text_clean(text);
    ls_release(NULL, payloads, size);
}

static void words_without_game(const ls_event *event, char *text, size_t capacity) {
    static const char *const POINTER_VERBS[] = {"down", "moved", "up"};
    ls_bytes data = {event->data, event->size};
    switch (event->kind) {
    case LS_EVENT_JOIN:
        ls_text_format(text, capacity, "joined");
        break;
    case LS_EVENT_LEAVE:
        ls_text_format(text, capacity, "%s", words_for_leave(event));
        break;
    case LS_EVENT_TIMESTAMP:
        ls_text_format(text, capacity, "timestamp %" PRId64 " ms", event->time_ms);
        break;
    case LS_EVENT_POINT_DOWN:
    case LS_EVENT_POINT_MOVE:
    case LS_EVENT_POINT_UP:
        ls_text_format(text, capacity, "pointer %" PRId32 " %s at (%g, %g)", event->pointer,
                       POINTER_VERBS[event->kind - LS_EVENT_POINT_DOWN],
                       ls_fix_to_double(event->point.x) + ls_fix_to_double(event->start_delta.x),
                       ls_fix_to_double(event->point.y) + ls_fix_to_double(event->start_delta.y));
        break;
    case LS_EVENT_PLAYER_INFO:
        ls_text_format(text, capacity, "player info, ");
        words_append_bytes((ls_bytes){event->extra, event->extra_size}, text, capacity);
        break;
    case LS_EVENT_OPERATION:
        ls_text_format(text, capacity, "operation %" PRId32 ", ", event->operation);
        words_append_bytes(data, text, capacity);
        break;
    default:
        words_append_bytes(data, text, capacity);
    }
}

void words_for_event(const ls_event *event, const ls_game *game, const ls_world *world, char *text,
                     size_t capacity) {
    text[0] = '\0';
    if (world != NULL && game->describe != NULL &&
        (event->kind == LS_EVENT_MESSAGE || event->kind == LS_EVENT_OPERATION)) {
        ask_game(game, world, *event, text, capacity);
    }
    if (text[0] == '\0') {
        words_without_game(event, text, capacity);
    }
}

void words_for_entry(const entry *what, const ls_game *game, const ls_world *world, char *text,
                     size_t capacity) {
    const ls_event *event = &what->event;
    if (what->note != NULL) {
        words_for_note(what->note, text, capacity);
        return;
    }
    if (what->kind == ENTRY_CHAT) {
        ls_text_format(text, capacity, "%.*s", (int)event->size,
                       event->size > 0 ? (const char *)event->data : "");
        return;
    }
    words_for_event(event, game, what->kind == ENTRY_COMMAND ? world : NULL, text, capacity);
}

void words_for_player(const journal *log, const player_record *record, char *text,
                      size_t capacity) {
    const ls_seat *seat = &record->seat;
    ls_text_format(text, capacity, "%s", seat->name[0] != '\0' ? seat->name : "no name");
    if (seat->filled) {
        ls_text_append(text, capacity, "%s, team %" PRId32, seat->bot ? ", bot" : "", seat->team);
    }
    if (record->joined_at > 0) {
        ls_text_append(text, capacity, ", joined at turn %" PRId64, record->joined_at);
    }
    if (log->file->chunk_count > 0) {
        ls_text_append(text, capacity, ", %" PRId64 " command%s", record->commands,
                       record->commands == 1 ? "" : "s");
    } else if (record->has_identity) {
        ls_text_append(text, capacity, ", needs its identity file");
    }
    if (record->left_at >= 0) {
        ls_text_append(text, capacity, ", %s at turn %" PRId64, record->leave_cause,
                       record->left_at);
    }
}

void words_for_result(const journal *log, char *text, size_t capacity) {
    if (log->ending.kind != 0) {
        words_for_note(&log->ending, text, capacity);
    } else {
        ls_text_format(text, capacity, "None is recorded.");
    }
}
