/* A small game, and a way to record matches of it. */
#ifndef TESTS_SIM_REPLAY_FIXTURE_H
#define TESTS_SIM_REPLAY_FIXTURE_H

#include "ledger.h"
#include "replay/recorder.h"

#include <lockstep/replay.h>

enum {
    MOST_TURNS = 1024
};

/* One peer. `checksums` has every count that it has been at. */
typedef struct recording {
    ls_timeline *timeline;
    ls_recorder *recorder; /* NULL: it plays without recording */
    ls_buffer file;
    uint64_t checksums[MOST_TURNS + 1];
    int64_t odd_turn; /* above 0: this turn has a command that other peers lack */
} recording;

/* Records to `file` unless `snapshot_interval` is NOT_RECORDED. `rules` may be NULL. */
#define NOT_RECORDED INT64_MIN
void recording_start(recording *peer, const ls_game *game, ledger_rules *rules,
                     int64_t snapshot_interval);
/* Plays seeded events of all nine kinds. Returns the recorder's first error. */
ls_result recording_play_to(recording *peer, int64_t turns, ls_error *error);
/* Takes the other's newest world, as a repair would. */
void recording_take_world(recording *peer, recording *from);
/* Leaves only `file` to be freed. */
void recording_stop(recording *peer);
/* All of the above, with nothing unusual. */
void record_match(recording *peer, int64_t turns, int64_t snapshot_interval);

ls_replay *open_recording(const recording *peer);

#endif
