#include "replay/recorder.h"

#include "base/error.h"
#include "base/memory.h"
#include "replay/allowance.h"
#include "replay/spool.h"
#include "replay/thread.h"
#include "replay/writer.h"
#include "timeline/event_codec.h"

#include <inttypes.h>

enum {
    COMPRESSION_LEVEL = 3,
    SNAPSHOT_SECONDS = 30,
    /* These bound the work of one call, and what a cut file loses. */
    MOST_RUN_TURNS = 128,
    MOST_RUN_BYTES = 64 * 1024,
    SNAPSHOT_SLICES_PER_TURN = 4,
    MOST_BACKLOG_BYTES = 256 * 1024 * 1024
};

struct ls_recorder {
    ls_allocator allocator;
    ls_timeline *timeline;
    ls_spool *spool; /* NULL when recording to memory */
    ls_buffer backlog;
    ls_replay_writer writer;
    ls_error failure;

    int64_t turns;     /* recorded so far */
    uint64_t checksum; /* at that count */
    int64_t snapshot_interval;
    int64_t snapshot_due;
    ls_allowance allowance;
    bool is_rationed; /* the snapshot being made is kept only if the allowance covers it */
    bool embeds_content;

    /* The payload of a snapshot or a jump. A jump is held back until a turn follows it, since
     * another transfer may yet replace it. */
    ls_buffer world;
    int64_t world_turns;
    uint64_t world_checksum;
    ls_saver *saver; /* while a snapshot is being added to it, a few slices on each turn */
    ls_chunk_kind world_kind;
    bool jump_is_waiting;
    /* The others had the world that this peer's `init` made. Until that is known, worlds are stored
     * whole, since a later process may not make the same one. */
    bool base_is_agreed;
};

static bool is_recording(const ls_recorder *recorder) {
    return recorder->failure.code == LS_OK;
}

static ls_result outcome(ls_recorder *recorder, ls_error *error) {
    if (is_recording(recorder)) {
        ls_replay_writer_check(&recorder->writer, &recorder->failure);
    }
    if (!is_recording(recorder) && error != NULL) {
        *error = recorder->failure;
    }
    return recorder->failure.code;
}

static void end_run(ls_recorder *recorder) {
    if (recorder->turns > recorder->writer.run.first) {
        ls_run_add_checksum(&recorder->writer.run, recorder->checksum, true);
        ls_replay_write_run(&recorder->writer, recorder->turns);
    }
}

static void stop_saving(ls_recorder *recorder) {
    if (recorder->saver != NULL) {
        ls_saver_destroy(recorder->saver);
        recorder->saver = NULL;
    }
}

static void start_saving(ls_recorder *recorder, ls_chunk_kind kind, int64_t turns) {
    recorder->world_kind = kind;
    recorder->is_rationed = false;
    recorder->world_turns = turns;
    recorder->world_checksum = ls_timeline_checksum_at(recorder->timeline, turns);
    ls_buffer_clear(&recorder->world);
    ls_write_u64(&recorder->world, recorder->world_checksum);
    ls_saver_create(recorder->timeline, turns, recorder->base_is_agreed, &recorder->saver,
                    &recorder->failure);
}

/* True if this completes the world. */
static bool save_slices(ls_recorder *recorder, size_t count) {
    while (recorder->saver != NULL && is_recording(recorder) && count-- > 0) {
        if (ls_saver_write(recorder->saver, &recorder->world, &recorder->failure) == LS_FINISHED) {
            stop_saving(recorder);
            return true;
        }
    }
    return false;
}

static void write_world(ls_recorder *recorder) {
    end_run(recorder);
    ls_replay_write_chunk(&recorder->writer, recorder->world_kind, recorder->world_turns,
                          ls_buffer_bytes(&recorder->world));
    int64_t interval = recorder->snapshot_interval;
    recorder->snapshot_due =
        interval > 0 ? (recorder->world_turns / interval + 1) * interval : INT64_MAX;
}

static void write_waiting_jump(ls_recorder *recorder) {
    if (recorder->jump_is_waiting) {
        recorder->jump_is_waiting = false;
        write_world(recorder);
        recorder->turns = recorder->world_turns;
        recorder->checksum = recorder->world_checksum;
        ls_run_restart(&recorder->writer.run, recorder->turns);
    }
}

static void continue_snapshot(ls_recorder *recorder, size_t slices) {
    if (!save_slices(recorder, slices)) {
        return;
    }
    if (!recorder->is_rationed ||
        ls_allowance_spend(&recorder->allowance, LS_CHUNK_HEADER_SIZE + recorder->world.size)) {
        write_world(recorder);
    } else {
        recorder->world_turns--; /* so that the last world may still be this one */
    }
}

/* A snapshot may be dropped, but playing depends on the world of a verdict. */
static void clear_the_way(ls_recorder *recorder) {
    if (recorder->world_kind == LS_CHUNK_VERDICT) {
        continue_snapshot(recorder, SIZE_MAX);
    }
    stop_saving(recorder);
}

static void snapshot_if_due(ls_recorder *recorder) {
    int64_t turns = recorder->turns;
    ls_allowance_add_turn(&recorder->allowance);
    if (turns >= recorder->snapshot_due && recorder->saver == NULL &&
        ls_allowance_may_begin(&recorder->allowance) &&
        ls_timeline_restorable(recorder->timeline, turns) == turns) {
        start_saving(recorder, LS_CHUNK_SNAPSHOT, turns);
        recorder->is_rationed = true;
    }
    continue_snapshot(recorder, SNAPSHOT_SLICES_PER_TURN);
}

void ls_recorder_embed_content(ls_recorder *recorder) {
    recorder->embeds_content = true;
}

/* False once there is none left. */
static bool embed_piece(ls_recorder *recorder) {
    return recorder->embeds_content && is_recording(recorder) &&
           ls_replay_write_content(&recorder->writer, ls_timeline_setup(recorder->timeline));
}

ls_result ls_recorder_add_turn(ls_recorder *recorder, int64_t turn, ls_bytes events,
                               uint64_t checksum, ls_error *error) {
    if (!is_recording(recorder) || turn < recorder->turns) {
        return outcome(recorder, error);
    }
    write_waiting_jump(recorder);
    if (turn != recorder->turns) {
        ls_error_set(&recorder->failure, LS_ERROR_STATE,
                     "Turn %" PRId64 " was recorded where turn %" PRId64 " was due.", turn,
                     recorder->turns);
        return outcome(recorder, error);
    }
    ls_run_builder *run = &recorder->writer.run;
    if (turn > run->first) {
        ls_run_add_checksum(run, recorder->checksum, false);
    }
    ls_run_add_events(run, turn, events);
    recorder->base_is_agreed |= turn == 0;
    recorder->turns++;
    recorder->checksum = checksum;
    snapshot_if_due(recorder);
    embed_piece(recorder);
    if (recorder->turns - run->first >= MOST_RUN_TURNS || run->events.size >= MOST_RUN_BYTES) {
        return ls_recorder_flush(recorder, error);
    }
    return outcome(recorder, error);
}

ls_result ls_recorder_add_jump(ls_recorder *recorder, ls_error *error) {
    int64_t turns = ls_timeline_settled(recorder->timeline);
    bool is_new = turns > recorder->turns ||
                  (turns == recorder->turns &&
                   ls_timeline_checksum_at(recorder->timeline, turns) != recorder->checksum);
    recorder->jump_is_waiting = false;
    if (is_new && is_recording(recorder)) {
        clear_the_way(recorder);
        start_saving(recorder, LS_CHUNK_JUMP, turns);
        recorder->jump_is_waiting = save_slices(recorder, SIZE_MAX);
    }
    return outcome(recorder, error);
}

ls_result ls_recorder_add_verdict(ls_recorder *recorder, int64_t turns, ls_error *error) {
    if (!is_recording(recorder) || turns != recorder->turns || recorder->jump_is_waiting ||
        !ls_timeline_can_restore(recorder->timeline)) {
        return outcome(recorder, error);
    }
    recorder->base_is_agreed &= turns > 1;
    /* The last turn of a run has its whole checksum, so a reader cannot miss straying on it. */
    end_run(recorder);
    clear_the_way(recorder);
    if (ls_timeline_restorable(recorder->timeline, turns) == turns) {
        start_saving(recorder, LS_CHUNK_VERDICT, turns);
        continue_snapshot(recorder, SNAPSHOT_SLICES_PER_TURN);
    } else {
        recorder->snapshot_due = turns;
    }
    return outcome(recorder, error);
}

void ls_recorder_add_last_world(ls_recorder *recorder) {
    recorder->is_rationed = false;
    continue_snapshot(recorder, SIZE_MAX);
    if (!is_recording(recorder) || !ls_timeline_can_restore(recorder->timeline) ||
        recorder->turns != ls_timeline_settled(recorder->timeline)) {
        return;
    }
    int64_t turns = ls_timeline_restorable(recorder->timeline, recorder->turns);
    if (turns > recorder->world_turns) {
        start_saving(recorder, LS_CHUNK_SNAPSHOT, turns);
        continue_snapshot(recorder, SIZE_MAX);
        stop_saving(recorder);
        /* The turns are whole without it, and a timeline that has failed may have none to give. */
        recorder->failure = (ls_error){0};
    }
}

ls_result ls_recorder_add_roster(ls_recorder *recorder, int64_t turns, ls_bytes roster,
                                 ls_error *error) {
    if (is_recording(recorder)) {
        ls_replay_write_chunk(&recorder->writer, LS_CHUNK_ROSTER, turns, roster);
    }
    return outcome(recorder, error);
}

ls_result ls_recorder_add_aside(ls_recorder *recorder, const ls_event *event, ls_error *error) {
    if (is_recording(recorder) && (event->flags & LS_EVENT_FLAG_TRANSIENT) == 0 &&
        ls_event_check(event, &recorder->failure) == LS_OK) {
        ls_buffer encoded = {.allocator = &recorder->allocator};
        ls_event_write(&encoded, event);
        recorder->writer.to->failed |= encoded.failed;
        ls_replay_write_chunk(&recorder->writer, LS_CHUNK_ASIDE,
                              recorder->jump_is_waiting ? recorder->world_turns : recorder->turns,
                              ls_buffer_bytes(&encoded));
        ls_buffer_free(&encoded);
    }
    return outcome(recorder, error);
}

ls_result ls_recorder_add_note(ls_recorder *recorder, const ls_note *note, ls_error *error) {
    if (is_recording(recorder)) {
        ls_note_write(&recorder->writer, note);
    }
    return outcome(recorder, error);
}

ls_result ls_recorder_flush(ls_recorder *recorder, ls_error *error) {
    if (is_recording(recorder)) {
        end_run(recorder);
    }
    if (outcome(recorder, NULL) == LS_OK && recorder->spool != NULL &&
        ls_spool_offer(recorder->spool, &recorder->backlog, &recorder->failure) == LS_FULL &&
        recorder->backlog.size > MOST_BACKLOG_BYTES) {
        ls_error_set(&recorder->failure, LS_ERROR_FILE,
                     "The disk has fallen %d MiB behind the replay.", MOST_BACKLOG_BYTES >> 20);
    }
    return outcome(recorder, error);
}

static void write_end(ls_recorder *recorder) {
    continue_snapshot(recorder, SIZE_MAX);
    stop_saving(recorder);
    while (embed_piece(recorder)) {
    }
    if (is_recording(recorder)) {
        write_waiting_jump(recorder);
        end_run(recorder);
        ls_note ending;
        if (ls_note_of_ending(recorder->timeline, &ending) &&
            ls_timeline_checksum(recorder->timeline) == recorder->checksum) {
            ls_note_write(&recorder->writer, &ending);
        }
        ls_replay_write_chunk(&recorder->writer, LS_CHUNK_END, recorder->turns, (ls_bytes){0});
    }
    recorder->timeline = NULL;
}

bool ls_recorder_end(ls_recorder *recorder, int32_t wait_ms) {
    if (recorder->timeline != NULL) {
        write_end(recorder);
    }
    return recorder->spool == NULL ||
           ls_spool_end(recorder->spool, ls_buffer_bytes(&recorder->backlog), wait_ms);
}

ls_result ls_recorder_close_within(ls_recorder *recorder, int32_t wait_ms, ls_error *error) {
    if (recorder == NULL) {
        return LS_OK;
    }
    ls_recorder_end(recorder, wait_ms);
    if (recorder->spool != NULL) {
        ls_spool_close(recorder->spool, is_recording(recorder) ? &recorder->failure : NULL);
    }
    ls_result result = outcome(recorder, error);
    ls_replay_writer_free(&recorder->writer);
    ls_buffer_free(&recorder->backlog);
    ls_buffer_free(&recorder->world);
    ls_release(&recorder->allocator, recorder, sizeof *recorder);
    return result;
}

ls_result ls_recorder_close(ls_recorder *recorder, ls_error *error) {
    return ls_recorder_close_within(recorder, LS_WAIT_FOR_EVER, error);
}

static void write_head(ls_recorder *recorder) {
    const ls_game *game = ls_timeline_game(recorder->timeline);
    ls_replay_head head = {
        .game_version = game->version,
        .content_hash = game->content_hash,
        .schema_hash = ls_timeline_schema_hash(recorder->timeline),
        .initial_checksum = ls_timeline_checksum_at(recorder->timeline, 0),
    };
    ls_text_format(head.game, sizeof head.game, "%s", game->name);
    ls_text_format(head.build, sizeof head.build, "%s", game->build);
    ls_replay_write_head(&recorder->writer, &head, ls_timeline_setup(recorder->timeline));
    recorder->checksum = head.initial_checksum;
}

/* Exactly one of `path` and `to` is given. */
static ls_result open_recorder(const char *path, ls_buffer *to, ls_timeline *timeline,
                               const ls_allocator *allocator, int64_t interval,
                               ls_recorder **recorder, ls_error *error) {
    *recorder = NULL;
    ls_recorder *made = ls_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    if (allocator != NULL) {
        made->allocator = *allocator;
    }
    made->timeline = timeline;
    made->backlog.allocator = made->world.allocator = &made->allocator;
    int32_t turn_rate = ls_timeline_setup(timeline)->turn_rate;
    int64_t budget = interval == 0 ? ls_timeline_game(timeline)->snapshot_budget : INT64_MAX;
    if (interval == 0) {
        interval = budget < 0 ? -1 : (int64_t)SNAPSHOT_SECONDS * turn_rate;
    }
    made->allowance = ls_allowance_of(budget < 0 ? 0 : budget, turn_rate);
    made->snapshot_interval = ls_timeline_can_restore(timeline) ? interval : -1;
    made->snapshot_due = made->snapshot_interval > 0 ? interval : INT64_MAX;
    ls_replay_writer_start(&made->writer, to != NULL ? to : &made->backlog, &made->allocator,
                           COMPRESSION_LEVEL);
    write_head(made);
    if (ls_recorder_add_jump(made, NULL) == LS_OK && path != NULL) {
        ls_spool_open(path, &made->allocator, &made->spool, &made->failure);
    }
    if (ls_recorder_flush(made, NULL) != LS_OK) {
        return ls_recorder_close(made, error);
    }
    *recorder = made;
    return LS_OK;
}

ls_result ls_recorder_open(const char *path, ls_timeline *timeline, const ls_allocator *allocator,
                           int64_t snapshot_interval, ls_recorder **recorder, ls_error *error) {
    return open_recorder(path, NULL, timeline, allocator, snapshot_interval, recorder, error);
}

ls_result ls_recorder_open_memory(ls_buffer *to, ls_timeline *timeline,
                                  const ls_allocator *allocator, int64_t snapshot_interval,
                                  ls_recorder **recorder, ls_error *error) {
    return open_recorder(NULL, to, timeline, allocator, snapshot_interval, recorder, error);
}
