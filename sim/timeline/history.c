#include "timeline/history.h"

ls_history ls_history_empty(const ls_allocator *allocator) {
    ls_fifo queue = {.allocator = allocator};
    return (ls_history){.records = queue, .changes = queue, .events = queue};
}

void ls_history_free(ls_history *history, ls_world *world) {
    ls_history_reset(history, world, 0);
    ls_fifo_free(&history->records);
    ls_fifo_free(&history->changes);
    ls_fifo_free(&history->events);
}

static uint64_t events_end(const ls_history *history, int64_t turn) {
    return turn + 1 < history->turns ? ls_history_record(history, turn + 1)->events
                                     : history->events.end;
}

ls_bytes ls_history_events(const ls_history *history, int64_t turn) {
    if (turn < history->oldest || turn >= history->turns) {
        return (ls_bytes){0};
    }
    uint64_t start = ls_history_record(history, turn)->events;
    size_t size = (size_t)(events_end(history, turn) - start);
    return (ls_bytes){size == 0 ? NULL : ls_fifo_at(&history->events, start), size};
}

bool ls_history_begin(ls_history *history, const ls_world *world, int64_t restorable,
                      ls_bytes events) {
    ls_record *record = ls_fifo_push(&history->records, sizeof *record);
    if (record == NULL) {
        return false;
    }
    *record = (ls_record){.before = world->kept.link,
                          .restorable = restorable,
                          .changes = history->changes.end,
                          .events = history->events.end,
                          .size = LS_FIFO_SLACK * (sizeof *record + events.size)};
    if (events.size > 0) {
        void *copy = ls_fifo_push(&history->events, events.size);
        if (copy == NULL) {
            ls_fifo_pop_back(&history->records, sizeof *record);
            return false;
        }
        memcpy(copy, events.data, events.size);
    }
    history->size += record->size;
    history->turns++;
    return true;
}

void ls_history_end(ls_history *history, const ls_world *world) {
    ls_record *record = ls_history_record(history, history->turns - 1);
    size_t size = 0;
    for (uint64_t at = record->changes; at < history->changes.end; at += sizeof(ls_change)) {
        const ls_change *change = ls_fifo_at(&history->changes, at);
        size_t page_size = LS_ALIGNMENT + world->stores[change->store].page_size;
        size += LS_FIFO_SLACK * sizeof *change + (change->old.page == NULL ? 0 : page_size);
    }
    record->size += size;
    history->size += size;
    history->last_size = record->size;
}

int64_t ls_history_undo(ls_history *history, ls_world *world) {
    const ls_record *record = ls_fifo_pop_back(&history->records, sizeof *record);
    ls_world_undo(world, &history->changes, record->changes);
    world->kept.link = record->before;
    ls_fifo_truncate(&history->events, record->events);
    history->size -= record->size;
    history->turns--;
    return record->restorable;
}

void ls_history_drop_oldest(ls_history *history, ls_world *world) {
    bool last = history->oldest + 1 == history->turns;
    ls_world_forget(world, &history->changes,
                    last ? history->changes.end
                         : ls_history_record(history, history->oldest + 1)->changes);
    history->events.start = events_end(history, history->oldest);
    const ls_record *record = ls_fifo_pop_front(&history->records, sizeof *record);
    history->size -= record->size;
    history->oldest++;
}

void ls_history_reset(ls_history *history, ls_world *world, int64_t turns) {
    while (history->oldest < history->turns) {
        ls_history_drop_oldest(history, world);
    }
    history->oldest = history->turns = turns;
}

void ls_history_wind(const ls_history *history, ls_world *world, int64_t turns, ls_image *image) {
    if (turns == history->turns) {
        return;
    }
    const ls_record *record = ls_history_record(history, turns);
    for (uint64_t at = history->changes.end; at > record->changes; at -= sizeof(ls_change)) {
        const ls_change *change = ls_fifo_at(&history->changes, at - sizeof *change);
        ls_image_share(world, image, change->slot, change->old);
    }
    image->link = record->before;
}

bool ls_history_pin(const ls_history *history, ls_world *world, const ls_image *newest,
                    int64_t turns, ls_image *image) {
    if (!ls_image_pin(world, newest, image)) {
        return false;
    }
    ls_history_wind(history, world, turns, image);
    return true;
}
