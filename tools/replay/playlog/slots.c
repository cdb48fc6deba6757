#include "playlog/slots.h"

#include "base/error.h"

#include <math.h>

enum {
    FIRST_OWN_SLOT = 3,
    MOST_SLOTS = 13,
    PRIORITY_BITS = 0x03,
    FLAG_BITS = LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE
};

/* The slot after a kind's own, which marks an event as local. 0 if there is no such kind. */
static size_t local_slot(int64_t kind) {
    switch (kind) {
    case LS_EVENT_LEAVE:
        return 3;
    case LS_EVENT_TIMESTAMP:
    case LS_EVENT_MESSAGE:
        return 4;
    case LS_EVENT_JOIN:
    case LS_EVENT_PLAYER_INFO:
    case LS_EVENT_OPERATION:
        return 5;
    case LS_EVENT_POINT_DOWN:
        return 8;
    case LS_EVENT_POINT_MOVE:
    case LS_EVENT_POINT_UP:
        return 12;
    default:
        return 0;
    }
}

size_t playlog_coordinates(const ls_event *event, ls_fix coordinates[PLAYLOG_MOST_COORDINATES]) {
    const ls_vec2 pairs[] = {event->point, event->start_delta, event->previous_delta};
    for (size_t i = 0; i < PLAYLOG_MOST_COORDINATES; i++) {
        coordinates[i] = i % 2 == 0 ? pairs[i / 2].x : pairs[i / 2].y;
    }
    bool has_deltas = event->kind == LS_EVENT_POINT_MOVE || event->kind == LS_EVENT_POINT_UP;
    return has_deltas ? 6 : event->kind == LS_EVENT_POINT_DOWN ? 2 : 0;
}

const json_node *playlog_appendix(const json_node *node, ls_event_kind kind) {
    return json_item(node, local_slot(kind) + 1);
}

ls_result playlog_check_event(const json_document *json, const json_node *node, ls_error *error) {
    int64_t kind, flags;
    if (!json_to_integer(json, json_item(node, 0), INT32_MIN, INT32_MAX, &kind)) {
        return json_fail(json, node, error, "an event must be [code, flags, playerId, ...]");
    }
    if (local_slot(kind) == 0) {
        return json_fail(json, node + 1, error, "Akashic has no event with the code %d", (int)kind);
    }
    const json_node *slot = json_item(node, 1);
    if (!json_is(slot, JSON_NULL) &&
        !json_to_integer(json, slot, -PLAYLOG_MAX_INTEGER, PLAYLOG_MAX_INTEGER, &flags)) {
        return json_fail(json, slot, error, "an event's flags must be a whole number or null");
    }
    slot = json_item(node, FIRST_OWN_SLOT);
    if ((kind == LS_EVENT_TIMESTAMP || kind == LS_EVENT_OPERATION) && !json_is(slot, JSON_NUMBER)) {
        return json_fail(json, slot != NULL ? slot : node, error, "%s must be a number",
                         kind == LS_EVENT_TIMESTAMP ? "a timestamp" : "an operation's code");
    }
    return LS_OK;
}

typedef struct slot_reader {
    playlog_event *to;
    const json_document *json;
    const json_node *slots[MOST_SLOTS];
    size_t next;
} slot_reader;

static int64_t read_integer(slot_reader *reader, int64_t least, int64_t most) {
    const json_node *slot = reader->slots[reader->next++];
    double number = json_to_number(reader->json, slot);
    double nearest = fmin(fmax(floor(number), (double)least), (double)most);
    reader->to->is_exact &= json_is(slot, JSON_NUMBER) && nearest == number;
    return (int64_t)nearest;
}

static int32_t read_int32(slot_reader *reader) {
    return (int32_t)read_integer(reader, INT32_MIN, INT32_MAX);
}

static int32_t read_optional(slot_reader *reader, uint32_t flag) {
    if (json_is(reader->slots[reader->next], JSON_NULL)) {
        reader->next++;
        return 0;
    }
    reader->to->event.flags |= flag;
    return read_int32(reader);
}

static ls_vec2 read_pair(slot_reader *reader, double *exact) {
    for (size_t i = 0; i < 2; i++) {
        const json_node *slot = reader->slots[reader->next++];
        reader->to->is_exact &= json_is(slot, JSON_NUMBER);
        exact[i] = json_to_number(reader->json, slot);
    }
    return (ls_vec2){ls_fix_from_double(exact[0]), ls_fix_from_double(exact[1])};
}

static void read_json(slot_reader *reader, ls_buffer *to) {
    const json_node *slot = reader->slots[reader->next++];
    if (!json_is(slot, JSON_NULL)) {
        json_write_canonical(to, reader->json, slot);
    }
}

static void read_name(slot_reader *reader) {
    const json_node *slot = reader->slots[reader->next++];
    if (json_is(slot, JSON_STRING)) {
        json_to_text(reader->json, slot, &reader->to->data);
    } else {
        reader->to->is_exact = false;
    }
}

static void read_own_slots(slot_reader *reader) {
    playlog_event *to = reader->to;
    ls_event *event = &to->event;
    switch (event->kind) {
    case LS_EVENT_LEAVE:
        break;
    case LS_EVENT_JOIN:
    case LS_EVENT_PLAYER_INFO:
        read_name(reader);
        read_json(reader, &to->extra);
        break;
    case LS_EVENT_TIMESTAMP:
        event->time_ms = read_integer(reader, -PLAYLOG_MAX_INTEGER, PLAYLOG_MAX_INTEGER);
        break;
    case LS_EVENT_OPERATION:
        event->operation = read_int32(reader);
        read_json(reader, &to->data);
        break;
    case LS_EVENT_MESSAGE:
        read_json(reader, &to->data);
        break;
    default:
        event->pointer = read_int32(reader);
        event->point = read_pair(reader, to->coordinates);
        if (event->kind != LS_EVENT_POINT_DOWN) {
            event->start_delta = read_pair(reader, to->coordinates + 2);
            event->previous_delta = read_pair(reader, to->coordinates + 4);
        }
        event->entity = read_optional(reader, LS_EVENT_FLAG_HAS_ENTITY);
        event->button = read_optional(reader, LS_EVENT_FLAG_HAS_BUTTON);
    }
}

ls_result playlog_read_event(playlog_event *to, const json_document *json, const json_node *node,
                             ls_error *error) {
    slot_reader reader = {.to = to, .json = json, .next = FIRST_OWN_SLOT};
    size_t count = 0;
    JSON_FOR_EACH(slot, node) {
        if (count < MOST_SLOTS) {
            reader.slots[count++] = slot;
        }
    }
    uint64_t flags = (uint64_t)(int64_t)json_to_number(json, reader.slots[1]);
    to->event = (ls_event){
        .kind = (ls_event_kind)json_to_number(json, reader.slots[0]),
        .player = LS_NO_PLAYER,
        .priority = (uint32_t)(flags & PRIORITY_BITS),
        .flags = (uint32_t)(flags & FLAG_BITS),
    };
    size_t local = local_slot(to->event.kind);
    to->is_exact =
        flags == (to->event.priority | to->event.flags) && node->count <= local + 1 &&
        (json_is(reader.slots[local], JSON_NULL) || json_is(reader.slots[local], JSON_FALSE));
    ls_buffer_clear(&to->data);
    ls_buffer_clear(&to->extra);
    read_own_slots(&reader);
    to->event.data = to->data.data;
    to->event.size = to->data.size;
    to->event.extra = to->extra.data;
    to->event.extra_size = to->extra.size;
    return to->data.failed || to->extra.failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

void playlog_event_free(playlog_event *event) {
    ls_buffer_free(&event->data);
    ls_buffer_free(&event->extra);
}

/* Nulls are held back, so that those at the end are left out. */
typedef struct slot_writer {
    json_writer *to;
    size_t nulls;
} slot_writer;

static json_writer *begin_slot(slot_writer *writer) {
    for (; writer->nulls > 0; writer->nulls--) {
        json_null(writer->to, NULL);
    }
    return writer->to;
}

static void write_json(slot_writer *writer, const void *text, size_t size) {
    if (size > 0) {
        json_raw(begin_slot(writer), NULL, text, size);
    } else {
        writer->nulls++;
    }
}

static void write_optional(slot_writer *writer, bool present, int32_t value) {
    if (present) {
        json_integer(begin_slot(writer), NULL, value);
    } else {
        writer->nulls++;
    }
}

static void write_own_slots(slot_writer *writer, const ls_event *event, const double *coordinates) {
    ls_fix rounded[PLAYLOG_MOST_COORDINATES];
    switch (event->kind) {
    case LS_EVENT_LEAVE:
        break;
    case LS_EVENT_JOIN:
    case LS_EVENT_PLAYER_INFO:
        json_text_sized(begin_slot(writer), NULL, event->data, event->size);
        write_json(writer, event->extra, event->extra_size);
        break;
    case LS_EVENT_TIMESTAMP:
        json_integer(begin_slot(writer), NULL, event->time_ms);
        break;
    case LS_EVENT_OPERATION:
        json_integer(begin_slot(writer), NULL, event->operation);
        write_json(writer, event->data, event->size);
        break;
    case LS_EVENT_MESSAGE:
        json_raw(begin_slot(writer), NULL, event->size > 0 ? event->data : "null",
                 event->size > 0 ? event->size : strlen("null"));
        break;
    default:
        json_integer(begin_slot(writer), NULL, event->pointer);
        for (size_t i = 0, count = playlog_coordinates(event, rounded); i < count; i++) {
            json_number(begin_slot(writer), NULL,
                        coordinates != NULL ? coordinates[i] : ls_fix_to_double(rounded[i]));
        }
        write_optional(writer, event->flags & LS_EVENT_FLAG_HAS_ENTITY, event->entity);
        write_optional(writer, event->flags & LS_EVENT_FLAG_HAS_BUTTON, event->button);
    }
}

void playlog_write_event(json_writer *to, const ls_event *event, ls_bytes player,
                         const double *coordinates, ls_bytes appendix) {
    slot_writer writer = {.to = to};
    json_begin_array(to, NULL);
    json_integer(to, NULL, event->kind);
    json_integer(begin_slot(&writer), NULL, event->priority | (event->flags & FLAG_BITS));
    json_raw(to, NULL, (const char *)player.data, player.size);
    write_own_slots(&writer, event, coordinates);
    writer.nulls++; /* the local slot */
    write_json(&writer, appendix.data, appendix.size);
    json_end_array(to);
}
