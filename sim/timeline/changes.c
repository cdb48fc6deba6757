/* How much a turn changed, for tools. */
#include "timeline/state.h"

/* By the smallest page, in a loop of fixed length, which compilers turn into vector code. */
static size_t count_different(const uint8_t *a, const uint8_t *b, size_t size) {
    size_t count = 0;
    for (size_t at = 0; at < size; at += LS_SMALLEST_PAGE) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < LS_SMALLEST_PAGE; i++) {
            in_block = (uint8_t)(in_block + (a[at + i] != b[at + i]));
        }
        count += in_block;
    }
    return count;
}

void ls_timeline_count_changes(const ls_timeline *timeline, uint64_t bytes[LS_MAX_REGIONS]) {
    const ls_history *history = &timeline->history;
    const ls_world *world = &timeline->world;
    if (history->turns == history->oldest) {
        return;
    }
    for (uint64_t at = ls_history_record(history, history->turns - 1)->changes;
         at < history->changes.end; at += sizeof(ls_change)) {
        const ls_change *change = ls_fifo_at(&history->changes, at);
        if (change->slot < world->page_count) {
            bytes[change->store] +=
                count_different(ls_page_bytes(change->old.page),
                                ls_page_bytes(world->kept.slots[change->slot].page),
                                world->stores[change->store].page_size);
        }
    }
}
