/* The regions behind lockstep/past.h. They can arrive in a snapshot, so nothing in them is trusted
 * to be in range. */
#ifndef LS_WORLD_PAST_H
#define LS_WORLD_PAST_H

#include "world/replica.h"

#include <lockstep/past.h>

/* The past's regions, which are the world's last. */
enum {
    LS_PAST_RING,    /* one ls_ring */
    LS_PAST_STARTS,  /* for each turn in the ring, where its runs start in the journal */
    LS_PAST_JOURNAL, /* the bytes that each turn overwrote */
    LS_PAST_LABELS,  /* one ls_past_labels */
    LS_PAST_COPIES   /* for each checkpoint level, every region's count and bytes */
};

/* Positions count every byte ever written to the journal. */
typedef struct ls_ring {
    uint64_t front;
    uint64_t back;
    int64_t oldest;
} ls_ring;

/* Unused while its name is empty. */
typedef struct ls_past_label {
    char name[LS_NAME_SIZE];
    int64_t turns;
} ls_past_label;

typedef struct ls_past_labels {
    ls_rewind last;
    ls_past_label marks[LS_MAX_MARKS];
    ls_past_label checkpoints[LS_MAX_CHECKPOINT_LEVELS];
} ls_past_labels;

typedef struct ls_past {
    size_t first_store;
    int32_t turns;
    int32_t levels;
    size_t journal_size;
    size_t copy_size; /* of one checkpoint */
    ls_replica *replica;
    bool view_valid;
    uint64_t replica_source; /* the checksum of the world that the replica was wound back from */
} ls_past;

static inline ls_store *ls_past_store(const ls_world *world, size_t which) {
    return &world->stores[world->past->first_store + which];
}

/* Writes the turn that has just run into the ring, from its changes at `start` and after. */
void ls_past_record(ls_world *world, const ls_fifo *changes, uint64_t start);

#endif
