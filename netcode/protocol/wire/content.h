/* The messages by which peers pass a match's content on. Each names the manifest that it speaks of,
 * and items by their places in that. */
#ifndef LS_PROTOCOL_WIRE_CONTENT_H
#define LS_PROTOCOL_WIRE_CONTENT_H

#include "protocol/wire/message.h"
#include "world/hash.h"

enum {
    LS_CONTENT_PIECE_SIZE = 16 * 1024
};

/* A bit for each item of a manifest. */
typedef uint64_t ls_items;

/* 0 for an empty manifest, and for no other. */
static inline uint64_t ls_manifest_id(ls_bytes manifest) {
    return manifest.size == 0 ? 0 : ls_hash(manifest.data, manifest.size) | 1;
}

/* What a peer has, sent whole whenever it changes. */
typedef struct ls_inventory {
    uint64_t manifest;
    ls_items items;   /* whole, and checked */
    uint64_t percent; /* of the bytes; 100 only with every item */
} ls_inventory;

static inline int32_t ls_percent_held(const ls_inventory *inventory, ls_bytes manifest) {
    return manifest.size == 0                                ? 100
           : inventory->manifest == ls_manifest_id(manifest) ? (int32_t)inventory->percent
                                                             : 0;
}

void ls_inventory_write(ls_buffer *to, const ls_inventory *inventory);
void ls_inventory_read(ls_reader *reader, ls_inventory *inventory);

/* Asks for items in order, and replaces the request before. Without items it stops that one. */
typedef struct ls_content_request {
    uint64_t manifest;
    ls_items items;
    size_t offset; /* in the first */
} ls_content_request;

void ls_content_request_write(ls_buffer *to, const ls_content_request *request);
void ls_content_request_read(ls_reader *reader, ls_content_request *request);

/* LS_CONTENT_PIECE_SIZE bytes of an item, or all that are left of it. */
typedef struct ls_content_piece {
    uint64_t manifest;
    int32_t item;
    size_t offset;
    ls_bytes bytes;
} ls_content_piece;

void ls_content_piece_write(ls_buffer *to, const ls_content_piece *piece);
/* Reads a whole message of the bulk lane. False if it is of another kind, or fails the reader. */
bool ls_content_piece_read(ls_reader *reader, ls_content_piece *piece);

#endif
