/* Input that no writer of the library would make, with every checksum right. Each call appends. */
#ifndef TESTS_LIMITS_FORGE_H
#define TESTS_LIMITS_FORGE_H

#include "replay/format.h"
#include "timeline/driver.h"

#define FORGED_PAGE_SIZE 4096

/* A zstd frame of `size` equal bytes. Its header asks for a window of 2^`window_log` bytes, and
 * claims a size unless `claim` is 0. */
void forge_frame(ls_buffer *to, uint64_t size, uint64_t claim, int window_log);

/* One of the things that must not pass for a frame of `size` bytes, which is at most 64 KiB. False
 * past the last. */
bool forge_bad_frame(ls_buffer *to, int which, size_t size);

/* The last chunk of a snapshot or a transfer, with `frame` for the first page of the game's first
 * region. */
void forge_pages(ls_buffer *to, ls_bytes frame);
/* The same in a snapshot, for a timeline that has run no turn. */
void forge_snapshot(ls_buffer *to, ls_timeline *timeline, ls_bytes frame);

/* The start of an imported replay, which suits any game. With no setup it has no head. */
void forge_replay(ls_buffer *to, const ls_setup *setup);
/* A `size` of 0 means that it is stored plain. */
void forge_chunk(ls_buffer *to, ls_chunk chunk, ls_bytes stored);

void forge_repeats(ls_buffer *to, const char *piece, size_t times);

#endif
