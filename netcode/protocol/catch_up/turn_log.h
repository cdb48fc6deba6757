/* The latest agreed turns, kept for peers that are behind. */
#ifndef LS_PROTOCOL_CATCH_UP_TURN_LOG_H
#define LS_PROTOCOL_CATCH_UP_TURN_LOG_H

#include "base/fifo.h"
#include "protocol/wire/catch_up.h"

/* Starts as `{.records.allocator = allocator}`. */
typedef struct ls_turn_log {
    ls_fifo records; /* of a checksum and events */
    int64_t first;
} ls_turn_log;

/* A reader's place. It goes stale when its turn is dropped. */
typedef struct ls_log_position {
    int64_t turn;
    uint64_t offset;
} ls_log_position;

void ls_turn_log_free(ls_turn_log *log);
/* Empties the log, whose next turn is then `first`. */
void ls_turn_log_restart(ls_turn_log *log, const ls_epoch *epoch, int64_t first);
/* False if there is no memory; the log can then serve no turn until it is restarted. */
bool ls_turn_log_add(ls_turn_log *log, ls_bytes events, uint64_t checksum);
/* Drops what is too old, but keeps the turns from `needed_from` on while there is room. */
void ls_turn_log_trim(ls_turn_log *log, const ls_epoch *epoch, int64_t agreed, int64_t needed_from);

ls_log_position ls_turn_log_seek(const ls_turn_log *log, int64_t turn);
bool ls_turn_log_has_dropped(const ls_turn_log *log, ls_log_position position);
/* Reads a turn, if there is one, and moves past it. */
bool ls_turn_log_read(const ls_turn_log *log, ls_log_position *position, ls_agreed_turn *turn);

#endif
