/* What a peer says of itself and tells the others, apart from ballots and catching up. */
#ifndef LS_PROTOCOL_WIRE_CONTROL_H
#define LS_PROTOCOL_WIRE_CONTROL_H

#include "protocol/wire/message.h"
#include "world/difference.h"

/* Lines of a schema that a refused caller asks about; see peers/outline.h. */
typedef struct ls_schema_question {
    uint64_t first;
    uint64_t count; /* 0: no question */
} ls_schema_question;

/* Appends. */
void ls_schema_question_write(ls_buffer *to, const ls_schema_question *question);
void ls_schema_question_read(ls_reader *reader, ls_schema_question *question);

/* The caller's part of a handshake. */
typedef struct ls_introduction {
    char game[LS_NAME_SIZE];
    uint32_t version;
    uint64_t schema_hash;
    uint64_t content_hash;
    uint64_t match_id; /* 0 from a newcomer */
    bool spectates;
    char build[LS_NAME_SIZE];
    ls_schema_question question;
} ls_introduction;

/* Appends. */
void ls_introduction_write(ls_buffer *to, const ls_introduction *introduction);
void ls_introduction_read(ls_reader *reader, ls_introduction *introduction);

/* Flags of a peer's status. */
enum {
    LS_WANTS_SEAT = 1,
    LS_SPECTATES = 2,
    LS_HAS_QUORUM = 4,
    LS_IS_BEHIND = 8, /* a player: agreement should not wait for it. A guest: it is catching up */
    LS_CAN_VOTE = 16,
    LS_IS_FORKING = 32,
    LS_WANTS_LOBBY = 64,
    LS_HAS_NARROW_UPLINK = 128 /* so a world is better had from someone else */
};

typedef enum ls_pause_request {
    LS_REQUEST_PAUSE = 1,
    LS_REQUEST_RESUME = 2
} ls_pause_request;

/* What a player asks of the next ballot. It stands until an epoch records its number. */
typedef struct ls_request {
    uint64_t number;
    uint64_t pause; /* an ls_pause_request, or 0 */
    uint64_t speed; /* percent, or 0 */
    ls_seats kick;
    ls_seats ban;
    ls_seats to_free; /* for a newcomer or a bot, once they are empty */
    ls_seats bot;     /* one freed seat to give to a bot, or none */
    uint64_t bot_name[LS_NAME_SIZE / sizeof(uint64_t)]; /* text, filled up with zeros */
} ls_request;

/* A peer's own state, sent whole whenever it changes. Decisions follow from these states and never
 * from their history, so a link that starts afresh loses nothing. All members have one type, which
 * lets the codec treat them as an array. */
typedef struct ls_peer_status {
    uint64_t epoch;
    uint64_t round;
    uint64_t flags;
    uint64_t loaded;   /* percent */
    uint64_t leaving;  /* an ls_leave_cause, or 0 */
    ls_seats direct;   /* the seats that it reaches without a router */
    ls_seats silent;   /* the seats that it has given up on */
    uint64_t promised; /* ballot numbers, within its epoch */
    uint64_t accepted;
    uint64_t disputed; /* a count of turns at which another voter's checksum differs, or 0 */
    ls_request request;
} ls_peer_status;

void ls_peer_status_write(ls_buffer *to, const ls_peer_status *status);
void ls_peer_status_read(ls_reader *reader, ls_peer_status *status);

/* Where a player was last reached. A list of these ends EPOCH and ADDRESSES. */
typedef struct ls_seat_address {
    int32_t seat;
    ls_address address;
} ls_seat_address;

/* Appends. */
void ls_seat_address_write(ls_buffer *to, const ls_seat_address *entry);
void ls_seat_address_read(ls_reader *reader, ls_seat_address *entry);

/* Only the outvoted peer sees both worlds, so it tells the others what differed. */
typedef struct ls_desync_report {
    int64_t turn;
    ls_seats winners;
    bool events_differ;
    bool repeated; /* this field has already been named in this run of repairs */
    bool repaired;
    ls_time took;
    int64_t bytes; /* 0: healed by a rerun */
    ls_difference difference;
} ls_desync_report;

void ls_desync_report_write(ls_buffer *to, const ls_desync_report *report);
void ls_desync_report_read(ls_reader *reader, ls_desync_report *report);

/* The error that has ended the match for the sender. */
void ls_failure_write(ls_buffer *to, const ls_error *failure);
void ls_failure_read(ls_reader *reader, ls_error *failure);

typedef struct ls_chat_line {
    bool team_only;
    char text[LS_MAX_CHAT_SIZE + 1];
} ls_chat_line;

void ls_chat_line_write(ls_buffer *to, const ls_chat_line *line);
void ls_chat_line_read(ls_reader *reader, ls_chat_line *line);

#endif
