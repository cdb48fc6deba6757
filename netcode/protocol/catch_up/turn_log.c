#include "protocol/catch_up/turn_log.h"

#include <assert.h>

#define MEMORY (20 * LS_SECOND)

enum {
    LARGEST_LOG = 32 * 1024 * 1024,
    USUAL_RECORD = 32,
    LARGEST_RESERVE = 1024 * 1024
};

static int64_t turns_kept(const ls_epoch *epoch) {
    return ls_turns_in(epoch, MEMORY + epoch->rules.spectator_delay_ms * LS_MILLISECOND);
}

/* Drops one byte past the end, so that even a reader that is up to date finds its place gone. */
static void drop_all(ls_turn_log *log, int64_t first) {
    ls_fifo_drop(&log->records, log->records.end + 1);
    log->first = first;
}

void ls_turn_log_free(ls_turn_log *log) {
    ls_fifo_free(&log->records);
}

void ls_turn_log_restart(ls_turn_log *log, const ls_epoch *epoch, int64_t first) {
    drop_all(log, first);
    (void)ls_fifo_reserve(&log->records,
                          (size_t)ls_min(2 * turns_kept(epoch) * USUAL_RECORD, LARGEST_RESERVE));
}

bool ls_turn_log_add(ls_turn_log *log, ls_bytes events, uint64_t checksum) {
    bool added = ls_fifo_append_record(
        &log->records, (ls_bytes){(const uint8_t *)&checksum, sizeof checksum}, events);
    if (!added) {
        drop_all(log, LS_LARGEST_TURN);
    }
    return added;
}

void ls_turn_log_trim(ls_turn_log *log, const ls_epoch *epoch, int64_t agreed,
                      int64_t needed_from) {
    int64_t keep_from = ls_min(agreed - turns_kept(epoch), needed_from);
    ls_bytes record;
    for (uint64_t next = log->records.start;
         (log->first < keep_from || ls_fifo_size(&log->records) > LARGEST_LOG) &&
         ls_fifo_record_at(&log->records, &next, &record);
         log->first++) {
        ls_fifo_drop(&log->records, next);
    }
}

ls_log_position ls_turn_log_seek(const ls_turn_log *log, int64_t turn) {
    assert(turn >= log->first);
    ls_log_position position = {log->first, log->records.start};
    for (ls_agreed_turn passed;
         position.turn < turn && ls_turn_log_read(log, &position, &passed);) {
    }
    return position;
}

bool ls_turn_log_has_dropped(const ls_turn_log *log, ls_log_position position) {
    return position.offset < log->records.start;
}

bool ls_turn_log_read(const ls_turn_log *log, ls_log_position *position, ls_agreed_turn *turn) {
    assert(!ls_turn_log_has_dropped(log, *position));
    ls_bytes record;
    if (!ls_fifo_record_at(&log->records, &position->offset, &record)) {
        return false;
    }
    ls_reader reader = ls_reader_over(record);
    turn->turn = position->turn++;
    turn->checksum = ls_read_u64(&reader);
    turn->events = ls_read_rest(&reader);
    return true;
}
