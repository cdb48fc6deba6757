/* The content that this peer has of the match's manifest.
 *
 * An item comes from what the application brought, from the manifest before, from the cache, or
 * from a peer. The last two fill one item at a time, front to back, and hash it on the way. It has
 * `data` only once all of it has matched the manifest's hash. */
#ifndef LS_PROTOCOL_CONTENT_STOCK_H
#define LS_PROTOCOL_CONTENT_STOCK_H

#include "protocol/wire/content.h"
#include "secure/digest.h"
#include "timeline/content.h"

/* The owner's store of items, which it knows by their hashes. All zero for none. */
typedef struct ls_cache_hooks {
    void *context;
    bool (*has)(void *context, const ls_content *item);
    bool (*read)(void *context, const ls_content *item, size_t offset, uint8_t *to, size_t size);
    /* In order from 0, which abandons any earlier item. False if it wants no more of this one. */
    bool (*write)(void *context, const ls_content *item, size_t offset, size_t size);
} ls_cache_hooks;

/* Starts as zero, apart from the first three members. */
typedef struct ls_stock {
    const ls_allocator *allocator;
    ls_cache_hooks cache;
    size_t limit; /* of the bytes to download for one manifest */

    ls_content_list brought;
    ls_buffer manifest;
    uint64_t id;
    ls_content_list list;
    ls_items cached;  /* yet to be read from the cache */
    ls_items missing; /* yet to be downloaded */
    ls_items unsaved; /* yet to be written to the cache */
    size_t download_size;

    size_t filled; /* of the first cached item, or else of the first missing one */
    ls_digest digest;
    size_t saved; /* of the first unsaved item */
} ls_stock;

/* Writes the rest to the cache first. */
void ls_stock_free(ls_stock *stock);

/* Copies and hashes the application's items, in place of those before. If this fails nothing has
 * changed; otherwise the manifest has to be followed again. */
ls_result ls_stock_bring(ls_stock *stock, const ls_content *items, size_t count, ls_error *error);
/* Turns to another manifest. An error says why this peer cannot have that content. */
ls_result ls_stock_follow(ls_stock *stock, ls_bytes manifest, ls_error *error);

static inline bool ls_stock_follows(const ls_stock *stock, ls_bytes manifest) {
    return manifest.size == 0 ? stock->id == 0
                              : ls_bytes_equal(ls_buffer_bytes(&stock->manifest), manifest);
}

static inline bool ls_stock_has_all(const ls_stock *stock, ls_bytes manifest) {
    return ls_stock_follows(stock, manifest) && (stock->cached | stock->missing) == 0;
}

ls_inventory ls_stock_inventory(const ls_stock *stock);

static inline bool ls_stock_has_cache_work(const ls_stock *stock) {
    return (stock->cached | stock->unsaved) != 0;
}

/* Reads or writes a few milliseconds' worth. An item that proves altered becomes missing, so this
 * fails as ls_stock_follow does. */
ls_result ls_stock_use_cache(ls_stock *stock, ls_error *error);

/* What to ask peers for: no items until the cache has been read. */
ls_content_request ls_stock_wants(const ls_stock *stock);
/* LS_ERROR_STATE: it is not the piece that comes next, and nothing has changed. LS_ERROR_DAMAGED:
 * it ended an item that fails its hash, which starts again. Or LS_ERROR_MEMORY. */
ls_result ls_stock_take(ls_stock *stock, const ls_content_piece *piece);
/* Forgets what has arrived of the item being downloaded. */
void ls_stock_restart_item(ls_stock *stock);

/* Writes the next piece that a peer has asked for, and takes it off the request. False when none is
 * left; what this peer lacks is passed over. */
bool ls_stock_supply(const ls_stock *stock, ls_content_request *request, ls_buffer *to);

static inline int32_t ls_first_item(ls_items items) {
    return ls_lowest_seat(items);
}

#endif
