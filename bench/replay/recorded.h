/* A match that bots play into a file, which is then opened as a replay. */
#ifndef BENCH_REPLAY_RECORDED_H
#define BENCH_REPLAY_RECORDED_H

#include "harness/bench.h"

#include <lockstep/replay.h>

typedef struct recorded_match {
    const ls_game *game;
    ls_setup setup;
    const char *path;
    double worst_recording_s; /* of one turn; measured only if it starts above 0 */
    ls_replay *replay;
    ls_error error;
} recorded_match;

/* Finish it even if this gives false. */
bool record_bots(recorded_match *played);
/* Reports any error, and removes the file. */
void finish_recorded(bench_run *run, recorded_match *played);

#endif
