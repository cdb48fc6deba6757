#include "view/contents.h"

#include "base/error.h"

#include <lockstep/rts.h>

static size_t aligned(size_t size) {
    return (size + 15) / 16 * 16;
}

void ls_view_clear(ls_view *view) {
    view->number = 0;
    view->size = 0;
    memset(view->counts, 0, sizeof view->counts);
    ls_buffer_clear(&view->storage);
}

ls_result ls_view_extend(ls_view *view, int32_t kind, size_t count, ls_view_rows *rows) {
    size_t item_size = view->layout->item_sizes[kind];
    if (count > ((size_t)LS_MAX_VIEW_SIZE - view->size) / (item_size + sizeof(uint32_t))) {
        return LS_ERROR_LIMIT;
    }
    size_t size = aligned(count * item_size) + aligned(count * sizeof(uint32_t));
    /* One byte more, so that an empty kind has an address too. */
    if (!ls_buffer_reserve(&view->storage, size + 1)) {
        return LS_ERROR_MEMORY;
    }
    rows->items = memset(view->storage.data + view->storage.size, 0, size);
    rows->ids = (void *)(rows->items + aligned(count * item_size));
    view->counts[kind] = (uint32_t)count;
    view->starts[kind] = (uint32_t)view->storage.size;
    view->storage.size += size;
    view->size += count * (item_size + sizeof(uint32_t));
    return LS_OK;
}

int64_t ls_view_turns(const ls_view *view) {
    return view != NULL ? view->turns : 0;
}

ls_view_list ls_view_items(const ls_view *view, int32_t kind) {
    if (view == NULL || kind < 0 || kind >= view->layout->kinds || view->counts[kind] == 0) {
        return (ls_view_list){0};
    }
    size_t count = view->counts[kind];
    const uint8_t *items = view->storage.data + view->starts[kind];
    const void *ids = items + aligned(count * view->layout->item_sizes[kind]);
    return (ls_view_list){count, ids, items};
}

const void *ls_view_find(const ls_view *view, int32_t kind, uint32_t id) {
    ls_view_list list = ls_view_items(view, kind);
    for (size_t low = 0, high = list.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list.ids[middle] == id) {
            return (const uint8_t *)list.items + middle * view->layout->item_sizes[kind];
        }
        if (list.ids[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

void ls_view_ring_init(ls_view_ring *ring, const ls_layout *layout, const ls_allocator *allocator) {
    for (size_t i = 0; i < LS_KEPT_VIEWS; i++) {
        ring->views[i] = (ls_view){.layout = layout, .storage.allocator = allocator};
    }
}

void ls_view_ring_free(ls_view_ring *ring) {
    const ls_allocator *allocator = ring->views[0].storage.allocator;
    for (size_t i = 0; i < LS_KEPT_VIEWS; i++) {
        ls_buffer_free(&ring->views[i].storage);
    }
    ls_view_ring_init(ring, ring->views[0].layout, allocator);
}

void ls_view_builder_init(ls_view_builder *builder, const ls_layout *layout,
                          const ls_allocator *allocator) {
    *builder = (ls_view_builder){
        .layout = layout, .items.allocator = allocator, .scratch.allocator = allocator};
    for (size_t kind = 0; kind < LS_MAX_VIEW_KINDS; kind++) {
        builder->keys[kind].allocator = allocator;
    }
}

void ls_view_builder_free(ls_view_builder *builder) {
    for (size_t kind = 0; kind < LS_MAX_VIEW_KINDS; kind++) {
        ls_buffer_free(&builder->keys[kind]);
    }
    ls_buffer_free(&builder->items);
    ls_buffer_free(&builder->scratch);
}

void ls_view_add(ls_view_builder *builder, int32_t kind, uint32_t id, const void *item) {
    if (kind < 0 || kind >= builder->layout->kinds || item == NULL) {
        builder->fault = LS_ERROR_ARGUMENT;
    }
    if (builder->fault != LS_OK) {
        return;
    }
    size_t size = builder->layout->item_sizes[kind];
    builder->size += size + sizeof id;
    if (builder->size > (size_t)LS_MAX_VIEW_SIZE) {
        builder->fault = LS_ERROR_LIMIT;
        return;
    }
    ls_sort_item key = {id, builder->items.size};
    ls_write_bytes(&builder->keys[kind], &key, sizeof key);
    ls_write_bytes(&builder->items, item, size);
}

static ls_result gather(ls_view_builder *builder, int32_t kind, ls_view *view) {
    ls_buffer *added = &builder->keys[kind];
    ls_buffer_clear(&builder->scratch);
    if (added->failed || builder->items.failed ||
        !ls_buffer_reserve(&builder->scratch, added->size)) {
        return LS_ERROR_MEMORY;
    }
    ls_sort_item *keys = (void *)added->data;
    size_t total = added->size / sizeof *keys;
    ls_sort(keys, (void *)builder->scratch.data, total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        if (count == 0 || keys[i].key != keys[count - 1].key) {
            keys[count++] = keys[i];
        }
    }
    ls_view_rows rows;
    ls_result result = ls_view_extend(view, kind, count, &rows);
    size_t size = builder->layout->item_sizes[kind];
    for (size_t i = 0; i < count && result == LS_OK; i++) {
        rows.ids[i] = (uint32_t)keys[i].key;
        memcpy(rows.items + i * size, builder->items.data + keys[i].value, size);
    }
    return result;
}

ls_result ls_view_builder_finish(ls_view_builder *builder, ls_view *view, ls_error *error) {
    ls_result result = builder->fault;
    ls_view_clear(view);
    for (int32_t kind = 0; kind < builder->layout->kinds; kind++) {
        result = result != LS_OK ? result : gather(builder, kind, view);
        ls_buffer_clear(&builder->keys[kind]);
    }
    ls_buffer_clear(&builder->items);
    builder->size = 0;
    builder->fault = LS_OK;
    if (result == LS_ERROR_ARGUMENT) {
        return LS_FAIL(error, result, "The game's filter added a NULL item or an unknown kind.");
    }
    if (result == LS_ERROR_LIMIT) {
        return LS_FAIL(error, result, "The game's filter made a view of over %d bytes.",
                       LS_MAX_VIEW_SIZE);
    }
    return result == LS_OK ? LS_OK : LS_FAIL_MEMORY(error);
}
