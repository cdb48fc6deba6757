/* Chat, and asides: the transient and ignorable events, which never reach `step`. Both travel
 * outside the streams, so they work in the lobby and in a pause. */
#ifndef LS_PROTOCOL_PEERS_CHAT_H
#define LS_PROTOCOL_PEERS_CHAT_H

#include "protocol/peers/table.h"

enum {
    LS_LARGEST_ASIDE = 1024
};

/* These count one message against a peer's allowance. */
bool ls_chat_may_send(ls_rate_limit *own, ls_time now);
bool ls_chat_may_receive(ls_peer *from, ls_time now);

/* Fills `line` from the application's text. */
ls_result ls_chat_line_from(const char *text, bool team_only, ls_chat_line *line, ls_error *error);
void ls_chat_post(const ls_mesh *mesh, const ls_epoch *epoch, int32_t self,
                  const ls_chat_line *line, ls_buffer *scratch);

bool ls_is_aside(const ls_event *event);
/* The event as everyone sees it: with its true sender, and no higher priority than that may use. */
ls_event ls_aside_from(const ls_epoch *epoch, int32_t sender, ls_event event);

#endif
