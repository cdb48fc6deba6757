#include "protocol/peers/chat.h"

#include "base/error.h"

#define MESSAGE_COST (100 * LS_MILLISECOND)
#define SENDER_BURST (20 * MESSAGE_COST)
/* More than a sender allows itself, as a lane may deliver in bunches. */
#define RECEIVER_BURST (100 * MESSAGE_COST)

bool ls_chat_may_send(ls_rate_limit *own, ls_time now) {
    return ls_rate_limit_take(own, now, MESSAGE_COST, SENDER_BURST);
}

bool ls_chat_may_receive(ls_peer *from, ls_time now) {
    return ls_rate_limit_take(&from->chat, now, MESSAGE_COST, RECEIVER_BURST);
}

ls_result ls_chat_line_from(const char *text, bool team_only, ls_chat_line *line, ls_error *error) {
    size_t size = text == NULL ? 0 : strlen(text);
    if (size > LS_MAX_CHAT_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "A chat message has at most %d bytes, and this %zu.",
                       LS_MAX_CHAT_SIZE, size);
    }
    if (size == 0 || !ls_text_is_clean(text, size)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "A chat message is UTF-8 text without control characters, and not empty.");
    }
    line->team_only = team_only;
    memcpy(line->text, text, size + 1);
    return LS_OK;
}

void ls_chat_post(const ls_mesh *mesh, const ls_epoch *epoch, int32_t self,
                  const ls_chat_line *line, ls_buffer *scratch) {
    ls_chat_line_write(scratch, line);
    if (!line->team_only) {
        ls_post_to_all(mesh, scratch);
        return;
    }
    int32_t team = self != LS_NO_SEAT ? epoch->seats[self].profile.team : 0;
    LS_EACH_SEAT (seat, team != 0 ? epoch->present : 0) {
        ls_link *link = mesh->seats[seat];
        if (link != NULL && ls_link_is_open(link) && epoch->seats[seat].profile.team == team) {
            ls_link_post(link, LS_CONTROL, scratch);
        }
    }
}

bool ls_is_aside(const ls_event *event) {
    return (event->flags & (LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE)) != 0 &&
           event->kind != LS_EVENT_JOIN && event->kind != LS_EVENT_LEAVE &&
           event->size + event->extra_size <= LS_LARGEST_ASIDE;
}

ls_event ls_aside_from(const ls_epoch *epoch, int32_t sender, ls_event event) {
    uint32_t highest = sender == LS_NO_SEAT    ? LS_PRIORITY_UNJOINED
                       : sender == epoch->host ? LS_PRIORITY_SYSTEM
                                               : LS_PRIORITY_JOINED;
    event.player = sender;
    event.priority = event.priority < highest ? event.priority : highest;
    return event;
}
