/* The recent turns of a timeline: for each, its events and the pages that it replaced. */
#ifndef LS_TIMELINE_HISTORY_H
#define LS_TIMELINE_HISTORY_H

#include "base/bytes.h"
#include "world/commit.h"

typedef struct ls_record {
    ls_chain_link before; /* of the world that the turn started from */
    int64_t restorable;   /* the newest count, up to that world's, at which the game saved */
    uint64_t changes;     /* where the turn's own start in each queue */
    uint64_t events;
    size_t size; /* of all that the record keeps alive */
} ls_record;

/* Holds the turns from `oldest` up to, but not including, `turns`. */
typedef struct ls_history {
    int64_t oldest;
    int64_t turns;
    size_t size;
    size_t last_size; /* of the turn run last */
    ls_fifo records;
    ls_fifo changes;
    ls_fifo events;
} ls_history;

ls_history ls_history_empty(const ls_allocator *allocator);
void ls_history_free(ls_history *history, ls_world *world);

static inline ls_record *ls_history_record(const ls_history *history, int64_t turn) {
    uint64_t index = (uint64_t)(turn - history->oldest);
    return ls_fifo_at(&history->records, history->records.start + index * sizeof(ls_record));
}

ls_bytes ls_history_events(const ls_history *history, int64_t turn);

/* Opens the next turn's record; the turn then commits to `changes`. False without memory. */
bool ls_history_begin(ls_history *history, const ls_world *world, int64_t restorable,
                      ls_bytes events);
/* Counts what the newest turn has committed. */
void ls_history_end(ls_history *history, const ls_world *world);
/* Takes back the newest turn, in the world too. Returns its record's `restorable`. */
int64_t ls_history_undo(ls_history *history, ls_world *world);
void ls_history_drop_oldest(ls_history *history, ls_world *world);
/* Drops every turn, and goes on from this count. */
void ls_history_reset(ls_history *history, ls_world *world, int64_t turns);

/* Pins the world at a count in history, given the newest. False without memory. */
bool ls_history_pin(const ls_history *history, ls_world *world, const ls_image *newest,
                    int64_t turns, ls_image *image);
/* The same into an image that exists already. */
void ls_history_wind(const ls_history *history, ls_world *world, int64_t turns, ls_image *image);

#endif
