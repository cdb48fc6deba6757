#include "base/error.h"
#include "replay/playhead.h"

#include <inttypes.h>

static size_t next_snapshot(const ls_replay_reader *file, size_t from, int64_t least_turns) {
    while (from < file->chunk_count && (file->chunks[from].kind != LS_CHUNK_SNAPSHOT ||
                                        file->chunks[from].turns < least_turns)) {
        from++;
    }
    return from;
}

/* Plays up to a snapshot, which must then be of the world that was reached; or to the end. */
static ls_result play_to_snapshot(ls_playhead *head, size_t index, ls_error *error) {
    if (index == head->file.chunk_count) {
        return ls_playhead_play_to(head, INT64_MAX, LS_RUN_SKIPPING, error);
    }
    const ls_chunk *chunk = &head->file.chunks[index];
    ls_result result = ls_playhead_play_to(head, chunk->turns, LS_RUN_SKIPPING, error);
    if (result == LS_OK) {
        result = ls_replay_read_chunk(&head->file, chunk, &head->world_payload, error);
    }
    ls_reader payload = ls_reader_over(ls_buffer_bytes(&head->world_payload));
    bool replaced = head->next_chunk > index + 1 && head->run.end == 0; /* by a later jump */
    if (result == LS_OK && !replaced &&
        ls_read_u64(&payload) != ls_timeline_checksum(head->timeline)) {
        return LS_FAIL(error, LS_ERROR_DESYNC,
                       "The snapshot at turn %" PRId64 " is not the world that playing reaches.",
                       chunk->turns);
    }
    return result;
}

/* Each snapshot leads to the next, so each leads to the end. */
static ls_result play_from_each_snapshot(ls_playhead *head, int64_t from, ls_error *error) {
    const ls_replay_reader *file = &head->file;
    for (size_t index = next_snapshot(file, 0, from); index < file->chunk_count;) {
        size_t next = next_snapshot(file, index + 1, from);
        ls_error failure;
        ls_result result = ls_playhead_load(head, index, &failure);
        if (result == LS_OK) {
            result = play_to_snapshot(head, next, &failure);
        }
        if (result != LS_OK) {
            return LS_FAIL(error, result, "Starting from the snapshot at turn %" PRId64 ": %s",
                           file->chunks[index].turns, failure.text);
        }
        index = next;
    }
    return LS_OK;
}

ls_result ls_playhead_verify(ls_playhead *head, ls_error *error) {
    int64_t from = ls_timeline_turns(head->timeline);
    ls_result result = ls_playhead_play_to(head, INT64_MAX, LS_RUN_SKIPPING, error);
    if (result == LS_OK) {
        result = play_from_each_snapshot(head, from, error);
    }
    return result == LS_OK ? ls_replay_read_all(&head->file, error) : result;
}

/* A world that the playhead would put in on the way hides the difference. */
static bool is_replaced_between(const ls_replay_reader *file, int64_t from, int64_t to) {
    for (const ls_chunk *chunk = file->chunks; chunk < file->chunks + file->chunk_count; chunk++) {
        bool replaces = chunk->kind == LS_CHUNK_JUMP || chunk->kind == LS_CHUNK_VERDICT;
        if (replaces && chunk->turns >= from && chunk->turns <= to) {
            return true;
        }
    }
    return false;
}

bool ls_playhead_compare_ahead(ls_playhead *head, int64_t *turns, ls_difference_visitor *visit,
                               void *context) {
    int64_t position = ls_timeline_turns(head->timeline);
    size_t index = next_snapshot(&head->file, 0, position);
    if (index == head->file.chunk_count ||
        is_replaced_between(&head->file, position, head->file.chunks[index].turns)) {
        return false;
    }
    *turns = head->file.chunks[index].turns;
    while (position < *turns && ls_timeline_turns(head->timeline) == position) {
        head->strayed_at = INT64_MAX;
        ls_playhead_play_to(head, ++position, LS_RUN_SKIPPING, NULL);
    }
    head->strayed_at = 0;
    if (ls_timeline_turns(head->timeline) != *turns ||
        ls_replay_read_chunk(&head->file, &head->file.chunks[index], &head->world_payload, NULL) !=
            LS_OK) {
        return false;
    }
    ls_reader payload = ls_reader_over(ls_buffer_bytes(&head->world_payload));
    ls_read_u64(&payload);
    return ls_timeline_compare(head->timeline, (ls_bytes){0}, ls_read_span(&payload, payload.left),
                               NULL, visit, context, NULL) == LS_OK;
}
