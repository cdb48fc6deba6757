/* The messages by which a peer that is behind downloads agreed turns, and perhaps a world.
 *
 *     CATCH_UP       downloader: from which turn, and whether its own world is wrong
 *     OFFER          uploader: the page hashes of a world
 *     PAGES_WANTED   downloader: those that differ from its own
 *     PAGES, TURN    uploader
 *     CATCH_UP_STOP  downloader; UNAVAILABLE from the uploader
 *
 * What follows the headers of OFFER, PAGES_WANTED and PAGES belongs to timeline/transfer.h. */
#ifndef LS_PROTOCOL_WIRE_CATCH_UP_H
#define LS_PROTOCOL_WIRE_CATCH_UP_H

#include "protocol/wire/message.h"

typedef struct ls_catch_up_request {
    uint64_t id; /* from 1; every later message repeats it */
    int64_t turn;
    bool needs_world;
} ls_catch_up_request;

void ls_catch_up_request_write(ls_buffer *to, const ls_catch_up_request *request);
void ls_catch_up_request_read(ls_reader *reader, ls_catch_up_request *request);

/* Starts the downloader's other messages. */
static inline void ls_catch_up_begin_reply(ls_buffer *to, ls_message kind, uint64_t id) {
    ls_message_begin(to, kind);
    ls_write_varint(to, id);
}

/* Starts each of the uploader's messages. */
typedef struct ls_upload_header {
    ls_message kind;
    uint64_t id;
    uint64_t epoch; /* the downloader must reach it before it reads on */
} ls_upload_header;

void ls_upload_header_write(ls_buffer *to, const ls_upload_header *header);
/* Reads the kind too. */
ls_upload_header ls_upload_header_read(ls_reader *reader);

/* The rest of a TURN. */
typedef struct ls_agreed_turn {
    int64_t turn;
    uint64_t checksum; /* after it */
    ls_bytes events;
} ls_agreed_turn;

/* Appends. */
void ls_agreed_turn_write(ls_buffer *to, const ls_agreed_turn *agreed);
void ls_agreed_turn_read(ls_reader *reader, ls_agreed_turn *agreed);

#endif
