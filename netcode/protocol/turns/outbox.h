/* This peer's commands, from ls_match_send until their turn is agreed or they are lost. */
#ifndef LS_PROTOCOL_TURNS_OUTBOX_H
#define LS_PROTOCOL_TURNS_OUTBOX_H

#include "protocol/turns/stream.h"

#include <lockstep/event.h>

/* Ids count from 1, and last_accounted <= last_batched <= last_accepted. */
typedef struct ls_outbox {
    ls_fifo waiting; /* records of an id and an event */
    ls_fifo batches; /* a turn and the last id in it, for each unagreed batch */
    ls_buffer scratch;
    uint64_t last_accepted;
    uint64_t last_batched;
    uint64_t last_accounted; /* it has run, or its loss has been told */
} ls_outbox;

void ls_outbox_init(ls_outbox *outbox, const ls_allocator *allocator);
void ls_outbox_free(ls_outbox *outbox);

bool ls_outbox_is_full(const ls_outbox *outbox);
/* The application's commands get an id; those that a `bot` or `input` writes do not. False if there
 * is no memory. */
bool ls_outbox_add(ls_outbox *outbox, const ls_event *event, bool gets_id);

/* Whether the stream holds so much that is unagreed that it takes no more. */
bool ls_stream_is_full(const ls_stream *own);
/* Moves waiting commands into an open batch, unless one is open or the stream is full. False if
 * there is no memory. */
bool ls_outbox_open_batch(ls_outbox *outbox, ls_stream *own);
/* Whether the open batch would fit in `room` for a receiver that has acknowledged so much. */
bool ls_outbox_batch_fits(const ls_stream *own, uint64_t acked, size_t room);
/* Gives the open batch the first turn that is not sealed. */
void ls_outbox_close_batch(ls_outbox *outbox, ls_stream *own);

/* The commands for turns before this one have run. */
void ls_outbox_account(ls_outbox *outbox, int64_t turn);

typedef struct ls_lost_commands {
    uint64_t first;
    uint64_t count;
} ls_lost_commands;

/* No command runs from this turn on. */
ls_lost_commands ls_outbox_abandon(ls_outbox *outbox, int64_t turn);

#endif
