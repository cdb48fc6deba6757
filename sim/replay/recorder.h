/* Records the agreed turns of a timeline. A thread does the writing, so only those that end it wait
 * for the disk. After any error the recording is over: every later call gives that error again,
 * and the file plays up to where it stopped. */
#ifndef LS_REPLAY_RECORDER_H
#define LS_REPLAY_RECORDER_H

#include "replay/note.h"
#include "timeline/driver.h"

typedef struct ls_recorder ls_recorder;

/* Replaces the file, and starts at the timeline's settled count, whatever that is.
 * `snapshot_interval` is in turns; 0: thirty seconds' worth, or more to keep within the game's
 * budget; negative: none. The timeline must outlive the recorder. */
ls_result ls_recorder_open(const char *path, ls_timeline *timeline, const ls_allocator *allocator,
                           int64_t snapshot_interval, ls_recorder **recorder, ls_error *error);
/* The same, appending to `to`, which must outlive the recorder. */
ls_result ls_recorder_open_memory(ls_buffer *to, ls_timeline *timeline,
                                  const ls_allocator *allocator, int64_t snapshot_interval,
                                  ls_recorder **recorder, ls_error *error);

/* The setup's content goes into the file too: a piece with each turn, and the rest on closing. */
void ls_recorder_embed_content(ls_recorder *recorder);

/* One agreed turn, in order, before the timeline settles it. `checksum` is the chained one after
 * it, at `turn` + 1. A turn that is already recorded is passed over. */
ls_result ls_recorder_add_turn(ls_recorder *recorder, int64_t turn, ls_bytes events,
                               uint64_t checksum, ls_error *error);
/* The timeline has just taken a transferred world (late join, return, repair): the next turn is
 * its settled count. */
ls_result ls_recorder_add_jump(ls_recorder *recorder, ls_error *error);
/* After the last of `turns` turns, on which the peers differed and no side was the larger. The
 * world is kept, since it may be the wrong one that won. */
ls_result ls_recorder_add_verdict(ls_recorder *recorder, int64_t turns, ls_error *error);
/* Before closing a match that is to go on another day, which then has no turn to run again. */
void ls_recorder_add_last_world(ls_recorder *recorder);
/* Opaque bytes that hold from the count `turns` until the next roster. Counts never go down. */
ls_result ls_recorder_add_roster(ls_recorder *recorder, int64_t turns, ls_bytes roster,
                                 ls_error *error);
/* An event from outside the turns, such as chat, which a replay shows after the newest turn
 * recorded. A transient one is left out. */
ls_result ls_recorder_add_aside(ls_recorder *recorder, const ls_event *event, ls_error *error);
/* The recorder notes the match's end by itself. */
ls_result ls_recorder_add_note(ls_recorder *recorder, const ls_note *note, ls_error *error);

/* Sends all that was added on its way to the file. The match calls it twice a second. */
ls_result ls_recorder_flush(ls_recorder *recorder, ls_error *error);
/* Marks the end, and lets go of the timeline. True if the writing is over within the time. Only
 * this and the two below may be called afterwards. */
bool ls_recorder_end(ls_recorder *recorder, int32_t wait_ms);
/* Ends the recording if need be, and frees the recorder whatever happens. What the disk has not
 * taken within the time is lost, with LS_ERROR_FILE. Accepts NULL. */
ls_result ls_recorder_close_within(ls_recorder *recorder, int32_t wait_ms, ls_error *error);
/* The same, however long it takes. */
ls_result ls_recorder_close(ls_recorder *recorder, ls_error *error);

#endif
