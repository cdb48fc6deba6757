/* Keeps a timeline at a position in a replay file, and moves it. */
#ifndef LS_REPLAY_PLAYHEAD_H
#define LS_REPLAY_PLAYHEAD_H

#include "replay/reader.h"
#include "timeline/driver.h"

#include <lockstep/replay.h>

/* Must not move once it is open. */
typedef struct ls_playhead {
    ls_game game;
    char game_name[LS_NAME_SIZE];
    ls_timeline_def def;
    ls_replay_reader file;
    ls_timeline *timeline;

    size_t next_chunk; /* where to look for turns once `run` has none */
    ls_run run;
    ls_buffer run_payload, world_payload;
    int64_t strayed_at; /* the count at which the world left the recording, or INT64_MAX */
} ls_playhead;

/* Goes to the first position. Close the playhead even if this fails. */
ls_result ls_playhead_open(ls_playhead *head, const ls_replay_def *def, size_t game_size,
                           ls_error *error);
void ls_playhead_close(ls_playhead *head);

bool ls_playhead_at_end(const ls_playhead *head);
/* Runs every turn until the count is at least `turns`, or the end. `flags` are LS_RUN_ flags. */
ls_result ls_playhead_play_to(ls_playhead *head, int64_t turns, uint32_t flags, ls_error *error);
/* The same from the nearest kept world, in either direction. */
ls_result ls_playhead_seek(ls_playhead *head, int64_t turns, ls_error *error);
/* Puts in the world of a snapshot or a jump. */
ls_result ls_playhead_load(ls_playhead *head, size_t chunk_index, ls_error *error);
/* The highest position that the file holds at or below `turns`, or else its first. */
int64_t ls_playhead_at_or_before(const ls_playhead *head, int64_t turns);
/* See ls_replay_verify. */
ls_result ls_playhead_verify(ls_playhead *head, ls_error *error);
/* After a mismatch: plays on regardless to the next snapshot, whose count goes to `turns`, and
 * visits the fields in which it differs, as theirs. False if that cannot be done. */
bool ls_playhead_compare_ahead(ls_playhead *head, int64_t *turns, ls_difference_visitor *visit,
                               void *context);

/* The one inside a player, whose status does not follow it. */
ls_playhead *ls_replay_playhead(ls_replay *replay);

#endif
