/* Chat and other events that never reach `step`. They travel outside the streams, so they work in
 * the lobby and in a pause. */
#include "protocol/parts.h"

#include "timeline/event_codec.h"

#define ASIDE_COST (100 * LS_MILLISECOND)
#define SENDER_BURST (20 * ASIDE_COST)
/* More than a sender allows itself, as a lane may deliver in bunches. */
#define RECEIVER_BURST (100 * ASIDE_COST)

enum {
    LARGEST_ASIDE = 1024
};

static bool afford(ls_node *node, ls_contact *sender, ls_time burst) {
    ls_time paid = ls_most(sender->asides_paid_until, ls_now(node) - burst) + ASIDE_COST;
    if (paid > ls_now(node)) {
        return false;
    }
    sender->asides_paid_until = paid;
    return true;
}

static void record(ls_node *node, const ls_event *event) {
    if (node->play.recorder != NULL) {
        ls_error error;
        ls_check_recording(node, ls_recorder_add_aside(node->play.recorder, event, &error), &error);
    }
}

static void deliver_chat(ls_node *node, int32_t player, const char *text, bool team_only) {
    ls_notify(
        node,
        (ls_notice){
            .kind = LS_NOTICE_CHAT, .turn = node->play.run, .player = player, .value = team_only},
        "%s", text);
    record(node,
           &(ls_event){.kind = LS_EVENT_MESSAGE,
                       .player = player,
                       .data = text,
                       .size = strlen(text),
                       .flags = team_only ? LS_EVENT_FLAG_TRANSIENT : LS_EVENT_FLAG_IGNORABLE});
}

static void deliver_event(ls_node *node, int32_t player, ls_event event) {
    uint32_t highest = player == LS_NO_SLOT         ? LS_PRIORITY_UNJOINED
                       : player == node->epoch.host ? LS_PRIORITY_SYSTEM
                                                    : LS_PRIORITY_JOINED;
    event.player = player;
    event.priority = event.priority < highest ? event.priority : highest;
    ls_notify(
        node,
        (ls_notice){
            .kind = LS_NOTICE_EVENT, .turn = node->play.run, .player = player, .event = &event},
        "%s has sent an event.", ls_label_of(&node->epoch, player).text);
    record(node, &event);
}

static ls_result check_sending(ls_node *node, ls_error *error) {
    if (node->epoch.number == 0 || node->has_left) {
        return LS_FAIL(error, LS_ERROR_STATE, "This peer is not in a match.");
    }
    if (!afford(node, &node->self, SENDER_BURST)) {
        return LS_FAIL(error, LS_FULL, "Too many messages at once; try again later.");
    }
    return LS_OK;
}

static bool is_teammate(const ls_node *node, int32_t slot) {
    if (slot == LS_NO_SLOT || !ls_is_seated(node)) {
        return false;
    }
    int32_t team = node->epoch.chairs[node->slot].profile.team;
    return team != 0 && node->epoch.chairs[slot].profile.team == team;
}

ls_result ls_send_chat(ls_node *node, const char *text, bool team_only, ls_error *error) {
    size_t size = text == NULL ? 0 : strlen(text);
    if (size > LS_MAX_CHAT_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "A chat message has at most %d bytes, and this %zu.",
                       LS_MAX_CHAT_SIZE, size);
    }
    if (size == 0 || !ls_text_is_clean(text, size)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "A chat message is UTF-8 text without control characters, and not empty.");
    }
    ls_result result = check_sending(node, error);
    if (result != LS_OK) {
        return result;
    }
    ls_buffer *message = ls_begin_message(node, LS_MESSAGE_CHAT);
    ls_write_u8(message, team_only);
    ls_write_text(message, text);
    if (!team_only) {
        ls_post_to_all(node, message);
    }
    for (int32_t i = 0; team_only && i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        if (ls_link_is_open(link) && is_teammate(node, link->slot)) {
            ls_link_post(link, LS_CONTROL, message);
        }
    }
    deliver_chat(node, node->slot, text, team_only);
    return LS_OK;
}

static bool is_aside(const ls_event *event) {
    return (event->flags & (LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE)) != 0 &&
           event->kind != LS_EVENT_JOIN && event->kind != LS_EVENT_LEAVE &&
           event->size + event->extra_size <= LARGEST_ASIDE;
}

ls_result ls_send_aside(ls_node *node, const ls_event *event, ls_error *error) {
    if (!is_aside(event)) {
        return LS_FAIL(error, LS_ERROR_LIMIT,
                       "A transient or ignorable event holds at most %d bytes.", LARGEST_ASIDE);
    }
    ls_result result = check_sending(node, error);
    if (result == LS_OK) {
        ls_buffer *message = ls_begin_message(node, LS_MESSAGE_ASIDE);
        ls_event_write_body(message, event);
        ls_post_to_all(node, message);
        deliver_event(node, node->slot, *event);
    }
    return result;
}

void ls_read_aside(ls_node *node, ls_contact *from, ls_message kind, ls_reader *reader) {
    int32_t player = from->link->slot;
    if (!afford(node, from, RECEIVER_BURST)) {
        node->mesh.drops[LS_DROP_FLOOD]++;
    } else if (kind == LS_MESSAGE_CHAT) {
        char text[LS_MAX_CHAT_SIZE + 1];
        bool team_only = ls_read_u8(reader) != 0;
        ls_read_text(reader, text, sizeof text);
        if (!reader->failed) {
            deliver_chat(node, player, text, team_only);
        }
    } else {
        ls_event event;
        if (ls_event_read_body(reader, &event) && is_aside(&event)) {
            deliver_event(node, player, event);
        } else {
            node->mesh.drops[LS_DROP_FORBIDDEN] += !reader->failed;
        }
    }
}
