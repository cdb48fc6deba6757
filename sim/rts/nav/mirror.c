#include "rts/nav/mirror.h"

#include "base/memory.h"
#include "world/state.h"

#include <string.h>

enum {
    STRETCH = 32, /* tiles compared at a time */
    /* Stands for the hash of a page that is being written, and has none yet. */
    NO_HASH = 1
};

static size_t page_count(const ls_mirror *mirror) {
    return ((size_t)mirror->size + LS_PAGE_SIZE - 1) / LS_PAGE_SIZE;
}

bool ls_mirror_open(ls_mirror *mirror, const ls_world *world, const ls_region *region,
                    int32_t width, int32_t height) {
    const ls_allocator *allocator = ls_world_allocator(world);
    *mirror = (ls_mirror){.store = (size_t)(ls_world_find(world, region->name) - world->stores),
                          .width = width,
                          .size = width * height,
                          .counts = {(uint32_t)(width * height)}};
    mirror->bytes = ls_allocate(allocator, (size_t)mirror->size);
    mirror->hashes = ls_allocate_array(allocator, page_count(mirror), sizeof *mirror->hashes);
    return mirror->bytes != NULL && mirror->hashes != NULL;
}

void ls_mirror_free(ls_mirror *mirror, const ls_allocator *allocator) {
    ls_release(allocator, mirror->bytes, (size_t)mirror->size);
    ls_release(allocator, mirror->hashes, page_count(mirror) * sizeof *mirror->hashes);
}

/* Takes in a stretch of one row that differs somewhere, and returns the part that did. */
static ls_rect copy_stretch(ls_mirror *mirror, int32_t first, const uint8_t *from, int32_t count) {
    uint8_t *to = mirror->bytes + first;
    int32_t low = count;
    int32_t high = 0;
    for (int32_t i = 0; i < count; i++) {
        if (to[i] != from[i]) {
            mirror->counts[to[i]]--;
            mirror->counts[from[i]]++;
            to[i] = from[i];
            low = ls_fix_min(low, i);
            high = i;
        }
    }
    return (ls_rect){first % mirror->width + low, first / mirror->width, high - low + 1, 1};
}

static void copy_page(ls_mirror *mirror, size_t page, const uint8_t *from, ls_mirror_visitor *visit,
                      void *context) {
    int32_t at = (int32_t)(page * LS_PAGE_SIZE);
    int32_t end = ls_fix_min(at + LS_PAGE_SIZE, mirror->size);
    if (memcmp(mirror->bytes + at, from, (size_t)(end - at)) == 0) {
        return;
    }
    for (int32_t x = at % mirror->width; at < end;) {
        int32_t count = ls_fix_min(ls_fix_min(STRETCH, mirror->width - x), end - at);
        if (memcmp(mirror->bytes + at, from, (size_t)count) != 0) {
            visit(context, copy_stretch(mirror, at, from, count));
        }
        at += count;
        from += count;
        x = x + count == mirror->width ? 0 : x + count;
    }
}

void ls_mirror_follow(ls_mirror *mirror, const ls_world *world, ls_mirror_visitor *visit,
                      void *context) {
    const ls_store *store = &world->stores[mirror->store];
    bool all_written = world->phase == LS_PHASE_INIT;
    bool written = all_written || store->any_declared;
    if (!written && world->kept.sum == mirror->world_sum) {
        return;
    }
    mirror->world_sum = written ? NO_HASH : world->kept.sum;
    for (size_t page = 0, pages = page_count(mirror); page < pages; page++) {
        if (all_written || (store->declared[page / 64] >> (page % 64) & 1) != 0) {
            copy_page(mirror, page, ls_store_page(store, page), visit, context);
            mirror->hashes[page] = NO_HASH;
            continue;
        }
        /* The kept page, since a stray write to the live one is reverted with no change of hash. */
        const ls_slot *slot = &world->kept.slots[store->first_page + page];
        if (slot->value != mirror->hashes[page]) {
            copy_page(mirror, page, ls_page_bytes(slot->page), visit, context);
            mirror->hashes[page] = slot->value;
        }
    }
}
