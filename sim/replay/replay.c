/* The public player: a playhead with a clock. */
#include "base/error.h"
#include "base/memory.h"
#include "replay/playhead.h"
#include "timeline/event_codec.h"

#define TURN_COST INT64_C(100000000) /* microseconds times percent, at one turn a second */

enum {
    LONGEST_UPDATE_US = 250000
};

struct ls_replay {
    ls_allocator allocator;
    ls_playhead head;
    ls_replay_info status;
    int64_t credit; /* towards the next turn, out of TURN_COST */
    size_t next_aside;
    ls_buffer aside;
};

static ls_result after_moving(ls_replay *replay, ls_result result) {
    ls_replay_info *status = &replay->status;
    status->turn = ls_timeline_turns(replay->head.timeline);
    status->time_ms = status->turn * 1000 / status->turn_rate;
    status->checksum = ls_timeline_checksum(replay->head.timeline);
    status->fraction = (ls_fix)(replay->credit * LS_FIX_ONE / TURN_COST);
    if (result != LS_OK) {
        status->paused = true;
        return result;
    }
    return ls_playhead_at_end(&replay->head) ? LS_FINISHED : LS_OK;
}

ls_replay *ls_replay_open_sized(const ls_replay_def *def, ls_error *error, size_t def_size,
                                size_t game_size) {
    ls_replay_def own = {0};
    if (def != NULL) {
        ls_copy_sized(&own, sizeof own, def, def_size);
    }
    ls_replay *replay = ls_allocate(&own.allocator, sizeof *replay);
    if (replay == NULL) {
        (void)LS_FAIL_MEMORY(error);
        return NULL;
    }
    replay->allocator = own.allocator;
    replay->aside.allocator = &replay->allocator;
    if (ls_playhead_open(&replay->head, &own, game_size, error) != LS_OK) {
        ls_replay_close(replay);
        return NULL;
    }
    const ls_replay_reader *file = &replay->head.file;
    replay->status = (ls_replay_info){
        .first_turn = file->first_turns,
        .last_turn = file->last_turns,
        .turn_rate = ls_timeline_setup(replay->head.timeline)->turn_rate,
        .speed_percent = 100,
        .truncated = file->truncated,
        .imported = file->head.imported,
        .snapshots = file->snapshots,
        .snapshot_count = file->snapshot_count,
        .build = file->head.build,
    };
    after_moving(replay, LS_OK);
    return replay;
}

void ls_replay_close(ls_replay *replay) {
    if (replay != NULL) {
        ls_playhead_close(&replay->head);
        ls_buffer_free(&replay->aside);
        ls_release(&replay->allocator, replay, sizeof *replay);
    }
}

void ls_replay_status_sized(const ls_replay *replay, ls_replay_info *status, size_t size) {
    ls_copy_sized(status, size, &replay->status, sizeof replay->status);
}

ls_playhead *ls_replay_playhead(ls_replay *replay) {
    return &replay->head;
}

ls_timeline *ls_replay_timeline(ls_replay *replay) {
    return replay->head.timeline;
}

/* Moves `next_aside` on to one at or after this count. NULL if there is none. */
static const ls_chunk *find_aside(ls_replay *replay, int64_t least_turns) {
    const ls_replay_reader *file = &replay->head.file;
    for (; replay->next_aside < file->chunk_count; replay->next_aside++) {
        const ls_chunk *chunk = &file->chunks[replay->next_aside];
        if (chunk->kind == LS_CHUNK_ASIDE && chunk->turns >= least_turns) {
            return chunk;
        }
    }
    return NULL;
}

bool ls_replay_poll_aside(ls_replay *replay, ls_event *event) {
    for (;;) {
        const ls_chunk *chunk = find_aside(replay, 0);
        if (chunk == NULL || chunk->turns > replay->status.turn) {
            return false;
        }
        replay->next_aside++;
        ls_error error;
        if (ls_replay_read_chunk(&replay->head.file, chunk, &replay->aside, &error) == LS_OK) {
            ls_reader reader = ls_reader_over(ls_buffer_bytes(&replay->aside));
            if (ls_event_read(&reader, event)) {
                return true;
            }
            ls_replay_damaged(chunk, "an event is malformed", &error);
        }
        ls_log(&replay->head.def.logger, LS_LOG_WARNING, "%s", error.text);
    }
}

static ls_result seek(ls_replay *replay, int64_t turns, ls_error *error) {
    ls_result result = ls_playhead_seek(&replay->head, turns, error);
    replay->next_aside = 0;
    find_aside(replay, ls_timeline_turns(replay->head.timeline));
    return after_moving(replay, result);
}

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    return value < least ? least : value > most ? most : value;
}

static ls_result step(ls_replay *replay, int64_t turns, ls_error *error) {
    int64_t target = replay->status.turn + clamp(turns, -LS_REPLAY_MAX_TURNS, LS_REPLAY_MAX_TURNS);
    if (turns < 0) {
        return seek(replay, ls_playhead_at_or_before(&replay->head, target), error);
    }
    return after_moving(replay,
                        turns > 0 ? ls_playhead_play_to(&replay->head, target, 0, error) : LS_OK);
}

ls_result ls_replay_update(ls_replay *replay, int64_t elapsed_us, ls_error *error) {
    const ls_replay_info *status = &replay->status;
    if (!status->paused) {
        int64_t speed = status->speed_percent < 0 ? -status->speed_percent : status->speed_percent;
        replay->credit += clamp(elapsed_us, 0, LONGEST_UPDATE_US) * speed * status->turn_rate;
    }
    int64_t due = replay->credit / TURN_COST;
    replay->credit %= TURN_COST;
    return step(replay, status->speed_percent < 0 ? -due : due, error);
}

void ls_replay_set_paused(ls_replay *replay, bool paused) {
    replay->status.paused = paused;
}

void ls_replay_set_speed(ls_replay *replay, int32_t percent) {
    replay->status.speed_percent =
        (int32_t)clamp(percent, -LS_MAX_REPLAY_SPEED, LS_MAX_REPLAY_SPEED);
}

ls_result ls_replay_step(ls_replay *replay, int64_t turns, ls_error *error) {
    replay->credit = 0;
    return step(replay, turns, error);
}

ls_result ls_replay_seek(ls_replay *replay, int64_t turns, ls_error *error) {
    replay->credit = 0;
    return seek(replay, turns, error);
}

ls_result ls_replay_seek_time(ls_replay *replay, int64_t time_ms, ls_error *error) {
    /* The last position whose time, in whole milliseconds, is not after this one. */
    int64_t rate = replay->status.turn_rate;
    int64_t after = clamp(time_ms, 0, (replay->status.last_turn / rate + 1) * 1000) + 1;
    return ls_replay_seek(replay, (after * rate - 1) / 1000, error);
}

ls_result ls_replay_verify(ls_replay *replay, ls_error *error) {
    replay->credit = 0;
    replay->next_aside = replay->head.file.chunk_count;
    ls_result result = after_moving(replay, ls_playhead_verify(&replay->head, error));
    return result == LS_FINISHED ? LS_OK : result;
}
