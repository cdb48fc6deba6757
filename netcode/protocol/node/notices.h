/* The queue of notices for the application. It is bounded: the oldest give way. */
#ifndef LS_PROTOCOL_NODE_NOTICES_H
#define LS_PROTOCOL_NODE_NOTICES_H

#include "base/fifo.h"

#include <lockstep/match.h>

typedef struct ls_notices {
    ls_fifo records;
    int64_t dropped;
    ls_buffer event_bytes; /* of the notice last taken */
    ls_event event;
} ls_notices;

void ls_notices_init(ls_notices *notices, const ls_allocator *allocator);
void ls_notices_free(ls_notices *notices);
void ls_notices_add(ls_notices *notices, const ls_notice *notice);
bool ls_notices_take(ls_notices *notices, ls_notice *notice);

#endif
