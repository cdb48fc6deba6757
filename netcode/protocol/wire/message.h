/* What all messages share. docs/protocol.md gives every layout.
 *
 * A message's writer replaces what the buffer held, and writes the kind. Its reader starts after
 * the kind, which the caller has read, and fails on anything malformed or out of range. */
#ifndef LS_PROTOCOL_WIRE_MESSAGE_H
#define LS_PROTOCOL_WIRE_MESSAGE_H

#include "protocol/roster/epoch.h"

#define LS_LARGEST_NUMBER (UINT64_C(1) << 56) /* of a ballot, or of a byte in a stream */

enum {
    LS_LARGEST_STREAM = 4 * 1024 * 1024
};

/* The first byte of a message in a lane. */
typedef enum ls_message {
    LS_MESSAGE_STATUS,
    LS_MESSAGE_PROFILE,
    LS_MESSAGE_EPOCH,
    LS_MESSAGE_ADDRESSES,
    LS_MESSAGE_PREPARE,
    LS_MESSAGE_PROMISE,
    LS_MESSAGE_PROPOSAL,
    LS_MESSAGE_DISPUTE,
    LS_MESSAGE_OPINION,
    LS_MESSAGE_CATCH_UP,
    LS_MESSAGE_CATCH_UP_STOP,
    LS_MESSAGE_PAGES_WANTED,
    LS_MESSAGE_DESYNC_REPORT,
    LS_MESSAGE_FAILURE,
    LS_MESSAGE_CHAT,
    LS_MESSAGE_ASIDE,
    /* In the bulk lane. */
    LS_MESSAGE_TURN,
    LS_MESSAGE_OFFER,
    LS_MESSAGE_PAGES,
    LS_MESSAGE_UNAVAILABLE,
    LS_MESSAGE_CONTENT,
    /* In the control lane again. */
    LS_MESSAGE_INVENTORY,
    LS_MESSAGE_CONTENT_WANTED
} ls_message;

static inline void ls_message_begin(ls_buffer *to, ls_message kind) {
    ls_buffer_clear(to);
    ls_write_u8(to, (uint8_t)kind);
}

static inline int64_t ls_read_turn(ls_reader *reader) {
    return (int64_t)ls_read_bounded(reader, LS_LARGEST_TURN);
}

static inline ls_bytes ls_read_rest(ls_reader *reader) {
    return ls_read_span(reader, reader->left);
}

#endif
