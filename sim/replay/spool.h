/* Writes a file from a thread of its own, so that a slow disk holds up nobody. The thread never
 * allocates, and never calls the application. */
#ifndef LS_REPLAY_SPOOL_H
#define LS_REPLAY_SPOOL_H

#include "base/bytes.h"

typedef struct ls_spool ls_spool;

ls_result ls_spool_open(const char *path, const ls_allocator *allocator, ls_spool **spool,
                        ls_error *error);
/* Exchanges `pending`, which has the same allocator, for an empty buffer. LS_FULL, with nothing
 * changed, while the last bytes are still being written; an error if they could not be. */
ls_result ls_spool_offer(ls_spool *spool, ls_buffer *pending, ls_error *error);
/* Has `rest` written last, which must stay until the spool is closed. True if the thread has ended
 * within the time; it may be called again. */
bool ls_spool_end(ls_spool *spool, ls_bytes rest, int32_t wait_ms);
/* After ls_spool_end. Frees the spool, and gives up what the disk has not taken by now. */
ls_result ls_spool_close(ls_spool *spool, ls_error *error);

#endif
