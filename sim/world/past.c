/* The ring of recent turns: a journal of the bytes that each one overwrote. */
#include "world/past.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/commit.h"

#include <string.h>

enum {
    WORD = 8,
    LONGEST_GAP = 16, /* unchanged bytes that cost less to keep than a new run's head */
    LARGEST_DEFAULT_JOURNAL = 16 * 1024 * 1024
};

#define COUNT_RUN UINT32_MAX

/* In the journal, `size` old bytes follow. With an offset of COUNT_RUN, `size` is an old count. */
typedef struct run {
    uint32_t store;
    uint32_t offset;
    uint32_t size;
} run;

static const ls_field ring_fields[] = {
    LS_FIELD(ls_ring, front, LS_TYPE_U64),
    LS_FIELD(ls_ring, back, LS_TYPE_U64),
    LS_FIELD(ls_ring, oldest, LS_TYPE_I64),
    {0},
};
static const ls_field start_fields[] = {LS_VALUE_FIELD(LS_TYPE_U64), {0}};
static const ls_field rewind_fields[] = {
    LS_FIELD(ls_rewind, count, LS_TYPE_I64),    LS_FIELD(ls_rewind, from, LS_TYPE_I64),
    LS_FIELD(ls_rewind, to, LS_TYPE_I64),       LS_FIELD(ls_rewind, checkpoint_level, LS_TYPE_I64),
    LS_FIELD(ls_rewind, reserved, LS_TYPE_I64), {0},
};
static const ls_field label_fields[] = {
    LS_FIELD(ls_past_label, name, LS_TYPE_CHAR),
    LS_FIELD(ls_past_label, turns, LS_TYPE_I64),
    {0},
};
static const ls_field labels_fields[] = {
    LS_STRUCT_FIELD(ls_past_labels, last, ls_rewind, rewind_fields),
    LS_STRUCT_FIELD(ls_past_labels, marks, ls_past_label, label_fields),
    LS_STRUCT_FIELD(ls_past_labels, checkpoints, ls_past_label, label_fields),
    {0},
};
static const ls_region past_regions[] = {
    [LS_PAST_RING] = {.name = "ls.past", .item_size = sizeof(ls_ring), .fields = ring_fields},
    [LS_PAST_STARTS] = {.name = "ls.past.starts", .item_size = WORD, .fields = start_fields},
    [LS_PAST_JOURNAL] = {.name = "ls.past.journal", .item_size = 1},
    [LS_PAST_LABELS] = {.name = "ls.past.labels",
                        .item_size = sizeof(ls_past_labels),
                        .fields = labels_fields},
    [LS_PAST_COPIES] = {.name = "ls.past.checkpoints", .item_size = 1},
};

static ls_result check_def(const ls_world *world, const ls_past_def *def, ls_error *error) {
    if (world->past != NULL) {
        return LS_FAIL(error, LS_ERROR_STATE, "The game calls ls_world_keep_past twice.");
    }
    if (world->has_objects) {
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                       "A game with `save` or `checksum` cannot keep a past: only regions can.");
    }
    if (def->turns < 1 || def->turns > LS_MAX_PAST_TURNS || def->checkpoint_levels < 0 ||
        def->checkpoint_levels > LS_MAX_CHECKPOINT_LEVELS) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "A past needs 1 to %d turns and 0 to %d checkpoint levels, not %d and %d.",
                       LS_MAX_PAST_TURNS, LS_MAX_CHECKPOINT_LEVELS, def->turns,
                       def->checkpoint_levels);
    }
    return LS_OK;
}

static ls_past measure(const ls_world *world, const ls_past_def *def) {
    ls_past past = {.first_store = world->store_count,
                    .turns = def->turns,
                    .levels = def->checkpoint_levels,
                    .journal_size = def->bytes};
    uint64_t worst_turn = 0;
    for (size_t i = 0; i < world->store_count; i++) {
        const ls_store *store = &world->stores[i];
        if (!store->region.survives_rewind) {
            past.copy_size += sizeof(uint64_t) + store->region.max_count * store->region.item_size;
            worst_turn += sizeof(run) + store->page_count * (sizeof(run) + store->page_size);
        }
    }
    if (past.journal_size == 0) {
        uint64_t worst = worst_turn * (uint64_t)def->turns;
        past.journal_size =
            worst < LARGEST_DEFAULT_JOURNAL ? (size_t)worst : LARGEST_DEFAULT_JOURNAL;
    }
    return past;
}

ls_result ls_world_keep_past_sized(ls_world *world, const ls_past_def *def, size_t def_size) {
    if (world->phase != LS_PHASE_INIT) {
        return LS_ERROR_STATE;
    }
    ls_past_def wanted;
    ls_error error;
    ls_copy_sized(&wanted, sizeof wanted, def, def == NULL ? 0 : def_size);
    if (check_def(world, &wanted, &error) != LS_OK) {
        return ls_world_refuse(world, &error);
    }
    ls_past past = measure(world, &wanted);
    uint64_t copies = (uint64_t)past.copy_size * (uint64_t)past.levels;
    size_t counts[] = {[LS_PAST_RING] = 1,
                       [LS_PAST_STARTS] = (size_t)past.turns,
                       [LS_PAST_JOURNAL] = past.journal_size,
                       [LS_PAST_LABELS] = 1,
                       [LS_PAST_COPIES] = copies < INT32_MAX ? (size_t)copies : INT32_MAX};
    for (size_t i = 0; i < LS_COUNT(past_regions); i++) {
        ls_region region = past_regions[i];
        region.tracked = region.survives_rewind = true;
        ls_result result = ls_world_add_internal(world, &region, counts[i]);
        if (result != LS_OK) {
            return result;
        }
    }
    /* Made now, so that reading the past cannot fail on one peer alone. */
    past.replica = ls_replica_create(world, past.first_store);
    world->past = past.replica == NULL ? NULL : ls_page_pool_allocate(&world->pool, sizeof past);
    if (world->past == NULL) {
        (void)LS_FAIL_MEMORY(&error);
        return ls_world_refuse(world, &error);
    }
    *world->past = past;
    return LS_OK;
}

static const ls_ring *ring_of(const ls_world *world) {
    return (const void *)ls_past_store(world, LS_PAST_RING)->live;
}

static size_t start_offset(const ls_world *world, int64_t turn) {
    return (size_t)(turn % world->past->turns) * sizeof(uint64_t);
}

/* For a turn from the oldest to the one not yet recorded. */
static uint64_t start_of(const ls_world *world, int64_t turn, int64_t unrecorded) {
    uint64_t start = ring_of(world)->back;
    if (turn < unrecorded) {
        memcpy(&start, ls_past_store(world, LS_PAST_STARTS)->live + start_offset(world, turn),
               sizeof start);
    }
    return start;
}

int64_t ls_world_oldest(const ls_world *world) {
    int64_t now = ls_world_turns(world);
    if (world->past == NULL) {
        return now;
    }
    int64_t oldest = ring_of(world)->oldest;
    return oldest >= 0 && oldest <= now && now - oldest <= world->past->turns ? oldest : now;
}

/* How many of `size` bytes at `position` come before the journal wraps. */
static size_t before_wrap(const ls_past *past, uint64_t position, uint64_t size) {
    size_t room = past->journal_size - (size_t)(position % past->journal_size);
    return size < room ? (size_t)size : room;
}

/* NULL writes zeros. */
static void write_journal(ls_world *world, uint64_t position, const uint8_t *bytes, uint64_t size) {
    ls_store *journal = ls_past_store(world, LS_PAST_JOURNAL);
    for (uint64_t done = 0; done < size;) {
        size_t part = before_wrap(world->past, position + done, size - done);
        size_t offset = (size_t)((position + done) % world->past->journal_size);
        void *to = ls_store_declare(journal, offset, part);
        if (bytes == NULL) {
            memset(to, 0, part);
        } else {
            memcpy(to, bytes + done, part);
        }
        done += part;
    }
}

static void read_journal(const ls_world *world, uint64_t position, void *to, size_t size) {
    const uint8_t *journal = ls_past_store(world, LS_PAST_JOURNAL)->live;
    size_t first = before_wrap(world->past, position, size);
    memcpy(to, journal + position % world->past->journal_size, first);
    memcpy((uint8_t *)to + first, journal, size - first);
}

/* Zeroes what leaves the ring, so that it takes no room in snapshots. */
static void drop_oldest(ls_world *world, ls_ring *ring) {
    uint64_t front = start_of(world, ++ring->oldest, ls_world_turns(world));
    if (front - ring->front <= ring->back - ring->front) {
        write_journal(world, ring->front, NULL, front - ring->front);
        ring->front = front;
    }
}

/* Measures one turn's runs, or writes them if `ring` is given. */
typedef struct recorder {
    ls_world *world;
    ls_ring *ring;
    uint64_t size;
} recorder;

static void add_run(recorder *r, run head, const uint8_t *bytes) {
    size_t size = bytes == NULL ? 0 : head.size;
    if (r->ring != NULL) {
        write_journal(r->world, r->ring->back, (const uint8_t *)&head, sizeof head);
        write_journal(r->world, r->ring->back + sizeof head, bytes, size);
        r->ring->back += sizeof head + size;
    }
    r->size += sizeof head + size;
}

static void add_page_runs(recorder *r, const ls_change *change) {
    const ls_store *store = &r->world->stores[change->store];
    size_t page = change->slot - store->first_page;
    const uint8_t *old = ls_page_bytes(change->old.page);
    const uint8_t *now = ls_store_page(store, page);
    for (size_t first = 0; first < store->page_size; first += WORD) {
        if (memcmp(old + first, now + first, WORD) == 0) {
            continue;
        }
        size_t end = first + WORD;
        for (size_t at = end; at < store->page_size && at - end < LONGEST_GAP; at += WORD) {
            end = memcmp(old + at, now + at, WORD) == 0 ? end : at + WORD;
        }
        uint32_t offset = (uint32_t)(page * LS_PAGE_SIZE + first);
        add_run(r, (run){change->store, offset, (uint32_t)(end - first)}, old + first);
        first = end;
    }
}

static uint64_t add_runs(recorder r, const ls_fifo *changes, uint64_t start) {
    for (uint64_t at = start; at < changes->end; at += sizeof(ls_change)) {
        const ls_change *change = ls_fifo_at(changes, at);
        if (r.world->stores[change->store].region.survives_rewind) {
            continue;
        }
        if (change->slot >= r.world->page_count) {
            add_run(&r, (run){change->store, COUNT_RUN, (uint32_t)change->old.value}, NULL);
        } else {
            add_page_runs(&r, change);
        }
    }
    return r.size;
}

void ls_past_record(ls_world *world, const ls_fifo *changes, uint64_t start) {
    const ls_past *past = world->past;
    int64_t turn = ls_world_turns(world);
    ls_ring *ring = ls_store_declare(ls_past_store(world, LS_PAST_RING), 0, sizeof *ring);
    ring->oldest = ls_world_oldest(world);
    if (ring->back - ring->front > past->journal_size) {
        ring->front = ring->back;
    }
    uint64_t size = add_runs((recorder){.world = world}, changes, start);
    while (ring->oldest < turn && (turn - ring->oldest >= past->turns ||
                                   ring->back - ring->front + size > past->journal_size)) {
        drop_oldest(world, ring);
    }
    if (size > past->journal_size) {
        ring->oldest = turn + 1;
        return;
    }
    memcpy(ls_store_declare(ls_past_store(world, LS_PAST_STARTS), start_offset(world, turn),
                            sizeof ring->back),
           &ring->back, sizeof ring->back);
    add_runs((recorder){.world = world, .ring = ring}, changes, start);
}

/* Takes one turn back in the replica. Stops at a run that makes no sense. */
static void undo_in_view(const ls_world *world, int64_t turn) {
    const ls_past *past = world->past;
    uint64_t at = start_of(world, turn, ls_world_turns(world));
    uint64_t left = start_of(world, turn + 1, ls_world_turns(world)) - at;
    while (left >= sizeof(run) && left <= past->journal_size) {
        run head;
        read_journal(world, at, &head, sizeof head);
        at += sizeof head;
        left -= sizeof head;
        if (head.store >= past->first_store) {
            return;
        }
        ls_store *store = &past->replica->world.stores[head.store];
        if (head.offset == COUNT_RUN && head.size <= store->region.max_count) {
            store->count = head.size;
        } else if (head.offset / LS_PAGE_SIZE < store->page_count && head.size <= left &&
                   (uint64_t)head.offset % LS_PAGE_SIZE + head.size <= store->page_size) {
            read_journal(world, at, ls_replica_edit(past->replica, head.store, head.offset),
                         head.size);
            at += head.size;
            left -= head.size;
        } else {
            return;
        }
    }
}

const ls_world *ls_world_past(const ls_world *world, int64_t turns) {
    ls_past *past = world->past;
    if (past == NULL || world->phase == LS_PHASE_INIT || turns < ls_world_oldest(world) ||
        turns > ls_world_turns(world)) {
        return NULL;
    }
    int64_t *shown = &past->replica->world.kept.link.turns;
    if (!past->view_valid || past->replica_source != world->kept.link.checksum || *shown < turns) {
        ls_replica_show(past->replica, world, &world->kept);
        past->view_valid = true;
        past->replica_source = world->kept.link.checksum;
    }
    while (*shown > turns) {
        undo_in_view(world, --*shown);
    }
    return &past->replica->world;
}
