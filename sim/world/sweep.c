#include "world/sweep.h"

#include "base/text.h"
#include "world/place.h"
#include "world/schema.h"

#include <string.h>

static bool sweep_page(ls_world *world, size_t index, size_t page, ls_difference_visitor *visit,
                       void *context) {
    const ls_store *store = &world->stores[index];
    const ls_slot *slot = &world->kept.slots[store->first_page + page];
    uint8_t *live = ls_store_page(store, page);
    if (ls_world_hash_page(world, store, live) == slot->value) {
        return false;
    }
    const uint8_t *kept = ls_page_bytes(slot->page);
    size_t at = 0;
    while (at + 1 < store->page_size && live[at] == kept[at]) {
        at++;
    }
    ls_place place;
    ls_field_difference field;
    uint64_t value = 0;
    ls_place_at(world, store, page * LS_PAGE_SIZE + at, &place);
    ls_image_read(world, &world->kept, index, place.offset, &value, ls_type_size(place.type));
    ls_text_format(field.place, sizeof field.place, "%s", place.name);
    ls_value_format(place.type, &value, field.ours, sizeof field.ours);
    ls_value_format(place.type, store->live + place.offset, field.theirs, sizeof field.theirs);
    visit(context, &field);
    memcpy(live, kept, store->page_size);
    return true;
}

/* `first` and `end` count the pages of swept regions only. */
static bool sweep_range(ls_world *world, size_t first, size_t end, ls_difference_visitor *visit,
                        void *context) {
    bool found = false;
    size_t passed = 0;
    for (size_t i = 0; i < world->store_count && passed < end; i++) {
        const ls_store *store = &world->stores[i];
        if (!store->swept) {
            continue;
        }
        size_t used = ls_store_pages_for(store, store->count);
        for (size_t page = first > passed ? first - passed : 0; page < used && passed + page < end;
             page++) {
            found = sweep_page(world, i, page, visit, context) || found;
        }
        passed += store->page_count;
    }
    return found;
}

static bool sweep_watched(ls_world *world, ls_difference_visitor *visit, void *context) {
    bool found = false;
    for (size_t i = 0; world->any_watched && i < world->store_count; i++) {
        if (world->stores[i].watched && world->stores[i].count > 0) {
            found = sweep_page(world, i, 0, visit, context) || found;
        }
    }
    return found;
}

bool ls_world_sweep_due(ls_world *world, ls_difference_visitor *visit, void *context) {
    bool found = sweep_watched(world, visit, context);
    if (world->swept_pages == 0) {
        return found;
    }
    size_t share = (world->swept_pages + LS_SWEEP_TURNS - 1) / LS_SWEEP_TURNS;
    size_t shares = (world->swept_pages + share - 1) / share;
    size_t first = (size_t)((uint64_t)ls_world_turns(world) % shares) * share;
    return sweep_range(world, first, first + share, visit, context) || found;
}

bool ls_world_sweep_all(ls_world *world, ls_difference_visitor *visit, void *context) {
    bool found = sweep_watched(world, visit, context);
    return sweep_range(world, 0, world->swept_pages, visit, context) || found;
}
