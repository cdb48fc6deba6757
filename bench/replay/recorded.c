#include "recorded.h"

#include "replay/recorder.h"
#include "timeline/event_codec.h"

#include <math.h>
#include <stdio.h>

static void write_commands(const recorded_match *played, const ls_timeline *timeline, ls_rng *rng,
                           ls_buffer *events) {
    static uint8_t command[LS_MAX_COMMAND_SIZE];
    ls_buffer_clear(events);
    for (int player = 0; player < played->setup.players; player++) {
        ls_event event = {.kind = LS_EVENT_JOIN, .player = player, .data = command};
        if (ls_timeline_turns(timeline) > 0 && played->game->bot != NULL) {
            event.kind = LS_EVENT_MESSAGE;
            event.size = played->game->bot(ls_timeline_world(timeline), player, rng, command,
                                           sizeof command);
        }
        if (event.kind == LS_EVENT_JOIN ? ls_timeline_turns(timeline) == 0 : event.size > 0) {
            ls_event_write(events, &event);
        }
    }
}

/* As a match does it, with a flush twice a second. */
static void record_turns(recorded_match *played, ls_timeline *timeline, ls_recorder *recorder) {
    ls_buffer events = {0};
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int64_t turn = 0; turn < ls_timeline_end(timeline) && played->error.code == LS_OK;
         turn++) {
        write_commands(played, timeline, &rng, &events);
        ls_timeline_run(timeline, ls_buffer_bytes(&events), LS_RUN_SKIPPING, &played->error);
        double start = played->worst_recording_s > 0 ? bench_cpu_seconds() : 0;
        ls_recorder_add_turn(recorder, turn, ls_buffer_bytes(&events),
                             ls_timeline_checksum(timeline), &played->error);
        if ((turn + 1) % (played->setup.turn_rate / 2) == 0) {
            ls_recorder_flush(recorder, &played->error);
        }
        if (played->worst_recording_s > 0) {
            played->worst_recording_s =
                fmax(played->worst_recording_s, bench_cpu_seconds() - start);
        }
        ls_timeline_settle(timeline, turn + 1);
    }
    ls_buffer_free(&events);
}

bool record_bots(recorded_match *played) {
    ls_timeline *timeline = ls_timeline_create(
        &(ls_timeline_def){.game = played->game, .setup = &played->setup}, &played->error);
    ls_recorder *recorder = NULL;
    if (timeline != NULL &&
        ls_recorder_open(played->path, timeline, NULL, 0, &recorder, &played->error) == LS_OK) {
        record_turns(played, timeline, recorder);
        ls_recorder_close(recorder, &played->error);
    }
    ls_timeline_destroy(timeline);
    if (played->error.code == LS_OK) {
        const ls_replay_def def = {.game = played->game, .path = played->path};
        played->replay = ls_replay_open(&def, &played->error);
    }
    return played->replay != NULL;
}

void finish_recorded(bench_run *run, recorded_match *played) {
    if (played->error.code != LS_OK) {
        bench_fail(run, "%s", played->error.text);
    }
    ls_replay_close(played->replay);
    remove(played->path);
}
