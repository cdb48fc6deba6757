/* Items of content in memory, and their manifest: the names, sizes and hashes without the bytes.
 *
 * An item's bytes lie in a counted block, which lists share, so a map is held once however many
 * setups name it. Beside the cryptographic hash, which only a match can compute, an item has an
 * XXH3 check, by which this library recognises it in a file. */
#ifndef LS_TIMELINE_CONTENT_H
#define LS_TIMELINE_CONTENT_H

#include "base/bytes.h"

#include <lockstep/game.h>

enum {
    LS_LARGEST_MANIFEST = 1 + LS_MAX_CONTENT_ITEMS * (LS_NAME_SIZE + 5 + LS_CONTENT_HASH_SIZE + 8)
};

typedef struct ls_content_list {
    ls_content *items; /* NULL if there are none */
    size_t count;
} ls_content_list;

/* Checks a caller's items and copies them. An item that the library made shares its bytes, or stays
 * without. */
ls_result ls_content_copy(const ls_content *items, size_t count, const ls_allocator *allocator,
                          ls_content_list *list, ls_error *error);
void ls_content_free(const ls_allocator *allocator, ls_content_list *list);
/* LS_ERROR_NOT_FOUND names the first item that lacks its bytes. */
ls_result ls_content_require(const ls_content_list *list, ls_error *error);

/* Room for the bytes of an item that has none, or NULL. The item owns it, but has no `data` until
 * ls_content_accept. */
uint8_t *ls_content_reserve(ls_content *item, const ls_allocator *allocator);
/* Makes those bytes the item's `data`; or, if they fail its check, drops them. */
bool ls_content_accept(ls_content *item);
/* Gives an item without bytes those of another, which the library made. */
void ls_content_share(ls_content *to, const ls_content *from);
/* Leaves the item without bytes. */
void ls_content_drop(ls_content *item);

/* Of one or more items that the library made. */
void ls_manifest_write(ls_buffer *to, const ls_content *items, size_t count);
/* Gives items without bytes. A manifest that is malformed, is past a limit or repeats a name fails
 * the reader. False if there is no memory. */
bool ls_manifest_read(ls_reader *reader, const ls_allocator *allocator, ls_content_list *list);

typedef struct ls_hash_text {
    char text[2 * LS_CONTENT_HASH_SIZE + 1];
} ls_hash_text;

/* In lower-case hexadecimal. */
ls_hash_text ls_content_hash_text(const ls_content *item);

#endif
