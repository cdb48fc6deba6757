#include "protocol/content/stock.h"

#include "base/error.h"

#include <assert.h>

enum {
    CACHE_SLICE = 2 * 1024 * 1024
};

static_assert(LS_DIGEST_SIZE == LS_CONTENT_HASH_SIZE, "an item's hash is a digest");
static_assert(LS_MAX_CONTENT_ITEMS <= 8 * sizeof(ls_items), "each item has a bit");

static ls_items only(size_t index) {
    return (ls_items)1 << index;
}

static size_t at_most(size_t size, size_t most) {
    return size < most ? size : most;
}

static bool has_cache(const ls_stock *stock) {
    return stock->cache.has != NULL;
}

static bool is_same(const ls_content *a, const ls_content *b) {
    return a->size == b->size && a->check_ == b->check_ &&
           memcmp(a->hash, b->hash, sizeof a->hash) == 0;
}

static bool take_from(const ls_content_list *list, ls_content *item) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].data != NULL && is_same(&list->items[i], item)) {
            ls_content_share(item, &list->items[i]);
            return true;
        }
    }
    return false;
}

static void save_slice(ls_stock *stock) {
    size_t index = (size_t)ls_first_item(stock->unsaved);
    const ls_content *item = &stock->list.items[index];
    size_t size = at_most(item->size - stock->saved, CACHE_SLICE);
    bool goes_on = stock->cache.write(stock->cache.context, item, stock->saved, size);
    stock->saved += size;
    if (!goes_on || stock->saved == item->size) {
        stock->unsaved &= ~only(index);
        stock->saved = 0;
    }
}

static void save_later(ls_stock *stock, size_t index) {
    if (has_cache(stock)) {
        /* The first is the one being written, so one that goes before it starts it afresh. */
        stock->saved = (stock->unsaved & (only(index) - 1)) != 0 ? stock->saved : 0;
        stock->unsaved |= only(index);
    }
}

void ls_stock_free(ls_stock *stock) {
    while (stock->unsaved != 0) {
        save_slice(stock);
    }
    ls_content_free(stock->allocator, &stock->brought);
    ls_content_free(stock->allocator, &stock->list);
    ls_buffer_free(&stock->manifest);
}

ls_result ls_stock_bring(ls_stock *stock, const ls_content *items, size_t count, ls_error *error) {
    ls_content_list brought;
    ls_result result = ls_content_copy(items, count, stock->allocator, &brought, error);
    result = result == LS_OK ? ls_content_require(&brought, error) : result;
    if (result != LS_OK) {
        ls_content_free(stock->allocator, &brought);
        return result;
    }
    /* Also those that have a hash already, since it may have come from a file. */
    for (size_t i = 0; i < count; i++) {
        ls_digest digest;
        ls_digest_begin(&digest);
        ls_digest_add(&digest, (ls_bytes){brought.items[i].data, brought.items[i].size});
        ls_digest_end(&digest, brought.items[i].hash);
    }
    ls_content_free(stock->allocator, &stock->brought);
    stock->brought = brought;
    ls_buffer_clear(&stock->manifest);
    return LS_OK;
}

static ls_result add_missing(ls_stock *stock, size_t index, ls_error *error) {
    const ls_content *item = &stock->list.items[index];
    stock->missing |= only(index);
    stock->download_size += item->size;
    if (stock->download_size <= stock->limit) {
        return LS_OK;
    }
    if (stock->limit == 0) {
        return LS_FAIL(error, LS_ERROR_REFUSED,
                       "The match is played with \"%s\" (%zu bytes), which this peer lacks, and it "
                       "downloads no content.",
                       item->name, item->size);
    }
    return LS_FAIL(error, LS_ERROR_LIMIT,
                   "The match is played with \"%s\" (%zu bytes), which this peer lacks. That takes "
                   "its downloads to %zu bytes, and their limit is %zu.",
                   item->name, item->size, stock->download_size, stock->limit);
}

/* The next `size` bytes of the item have been put in place. LS_FINISHED if that completes it. */
static ls_result fill(ls_stock *stock, ls_content *item, const uint8_t *bytes, size_t size) {
    if (stock->filled == 0) {
        ls_digest_begin(&stock->digest);
    }
    ls_digest_add(&stock->digest, (ls_bytes){bytes + stock->filled, size});
    stock->filled += size;
    if (stock->filled < item->size) {
        return LS_OK;
    }
    uint8_t hash[LS_DIGEST_SIZE];
    ls_digest_end(&stock->digest, hash);
    stock->filled = 0;
    return memcmp(hash, item->hash, sizeof hash) == 0 && ls_content_accept(item) ? LS_FINISHED
                                                                                 : LS_ERROR_DAMAGED;
}

static ls_result malformed(ls_error *error) {
    return LS_FAIL(error, LS_ERROR_DAMAGED, "The match's list of content is malformed.");
}

static ls_result look_for(ls_stock *stock, size_t index, const ls_content_list *before,
                          ls_error *error) {
    ls_content *item = &stock->list.items[index];
    if (item->size == 0) {
        const uint8_t *bytes = ls_content_reserve(item, stock->allocator);
        return bytes == NULL                                ? LS_FAIL_MEMORY(error)
               : fill(stock, item, bytes, 0) != LS_FINISHED ? malformed(error)
                                                            : LS_OK;
    }
    bool is_cached = has_cache(stock) && stock->cache.has(stock->cache.context, item);
    if (take_from(&stock->brought, item) || take_from(before, item)) {
        if (!is_cached) {
            save_later(stock, index);
        }
        return LS_OK;
    }
    if (is_cached) {
        stock->cached |= only(index);
        return LS_OK;
    }
    return add_missing(stock, index, error);
}

ls_result ls_stock_follow(ls_stock *stock, ls_bytes manifest, ls_error *error) {
    ls_content_list before = stock->list;
    ls_reader reader = ls_reader_over(manifest);
    ls_result result = LS_OK;
    stock->list = (ls_content_list){0};
    stock->cached = stock->missing = stock->unsaved = 0;
    stock->download_size = stock->filled = stock->saved = 0;
    stock->id = ls_manifest_id(manifest);
    stock->manifest.allocator = stock->allocator;
    ls_buffer_clear(&stock->manifest);
    ls_write_bytes(&stock->manifest, manifest.data, manifest.size);
    if (stock->manifest.failed ||
        (manifest.size > 0 && !ls_manifest_read(&reader, stock->allocator, &stock->list))) {
        result = LS_FAIL_MEMORY(error);
    } else if (!ls_reader_done(&reader)) {
        result = malformed(error);
    }
    for (size_t i = 0; i < stock->list.count && result == LS_OK; i++) {
        result = look_for(stock, i, &before, error);
    }
    ls_content_free(stock->allocator, &before);
    if (result != LS_OK) {
        ls_content_free(stock->allocator, &stock->list);
        ls_buffer_clear(&stock->manifest);
        stock->id = stock->cached = stock->missing = stock->unsaved = 0;
    }
    return result;
}

ls_inventory ls_stock_inventory(const ls_stock *stock) {
    ls_inventory inventory = {.manifest = stock->id};
    uint64_t total = 0;
    uint64_t held = stock->filled;
    for (size_t i = 0; i < stock->list.count; i++) {
        const ls_content *item = &stock->list.items[i];
        total += item->size;
        held += item->data != NULL ? item->size : 0;
        inventory.items |= item->data != NULL ? only(i) : 0;
    }
    inventory.percent = held >= total ? 100 : held * 100 / total;
    return inventory;
}

ls_result ls_stock_use_cache(ls_stock *stock, ls_error *error) {
    if (stock->cached == 0) {
        if (stock->unsaved != 0) {
            save_slice(stock);
        }
        return LS_OK;
    }
    size_t index = (size_t)ls_first_item(stock->cached);
    ls_content *item = &stock->list.items[index];
    uint8_t *bytes = ls_content_reserve(item, stock->allocator);
    if (bytes == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    size_t size = at_most(item->size - stock->filled, CACHE_SLICE);
    ls_result result =
        stock->cache.read(stock->cache.context, item, stock->filled, bytes + stock->filled, size)
            ? fill(stock, item, bytes, size)
            : LS_ERROR_FILE;
    if (result != LS_OK) {
        stock->cached &= ~only(index);
        stock->filled = 0;
    }
    return result < LS_OK ? add_missing(stock, index, error) : LS_OK;
}

ls_content_request ls_stock_wants(const ls_stock *stock) {
    return stock->cached != 0 ? (ls_content_request){.manifest = stock->id}
                              : (ls_content_request){stock->id, stock->missing, stock->filled};
}

ls_result ls_stock_take(ls_stock *stock, const ls_content_piece *piece) {
    ls_content_request wanted = ls_stock_wants(stock);
    if (piece->manifest != wanted.manifest || wanted.items == 0 ||
        piece->item != ls_first_item(wanted.items) || piece->offset != wanted.offset) {
        return LS_ERROR_STATE;
    }
    size_t index = (size_t)piece->item;
    ls_content *item = &stock->list.items[index];
    if (piece->bytes.size != at_most(item->size - piece->offset, LS_CONTENT_PIECE_SIZE)) {
        return LS_ERROR_STATE;
    }
    uint8_t *bytes = ls_content_reserve(item, stock->allocator);
    if (bytes == NULL) {
        return LS_ERROR_MEMORY;
    }
    memcpy(bytes + piece->offset, piece->bytes.data, piece->bytes.size);
    ls_result result = fill(stock, item, bytes, piece->bytes.size);
    if (result == LS_FINISHED) {
        stock->missing &= ~only(index);
        save_later(stock, index);
    }
    return result < LS_OK ? result : LS_OK;
}

void ls_stock_restart_item(ls_stock *stock) {
    assert(stock->cached == 0);
    stock->filled = 0;
}

bool ls_stock_supply(const ls_stock *stock, ls_content_request *request, ls_buffer *to) {
    while (request->manifest == stock->id && request->items != 0) {
        size_t index = (size_t)ls_first_item(request->items);
        const ls_content *item = index < stock->list.count ? &stock->list.items[index] : NULL;
        if (item != NULL && item->data != NULL && request->offset < item->size) {
            ls_bytes bytes = {(const uint8_t *)item->data + request->offset,
                              at_most(item->size - request->offset, LS_CONTENT_PIECE_SIZE)};
            ls_content_piece_write(
                to, &(ls_content_piece){stock->id, (int32_t)index, request->offset, bytes});
            request->offset += bytes.size;
            return true;
        }
        request->items &= ~only(index);
        request->offset = 0;
    }
    request->items = 0;
    return false;
}
