#include "replay/format.h"

#include "base/error.h"
#include "timeline/setup_codec.h"

#include <xxhash.h>

enum {
    CHECKED_SIZE = LS_CHUNK_HEADER_SIZE - sizeof(uint32_t),
    MARK_SIZE = sizeof(uint16_t)
};

uint64_t ls_chunk_hash(ls_bytes stored) {
    return XXH3_64bits(stored.data, stored.size);
}

void ls_chunk_write_header(ls_buffer *buffer, const ls_chunk *chunk) {
    uint8_t storage[CHECKED_SIZE];
    ls_buffer header = ls_buffer_over(storage, sizeof storage);
    ls_write_u8(&header, (uint8_t)chunk->kind);
    ls_write_u32(&header, chunk->stored_size);
    ls_write_u32(&header, chunk->size);
    ls_write_u64(&header, (uint64_t)chunk->turns);
    ls_write_u32(&header, chunk->count);
    ls_write_u64(&header, chunk->hash);
    ls_write_bytes(buffer, storage, sizeof storage);
    ls_write_u32(buffer, (uint32_t)ls_chunk_hash(ls_buffer_bytes(&header)));
}

bool ls_chunk_read_header(const uint8_t *bytes, ls_chunk *chunk) {
    ls_reader reader = ls_reader_over((ls_bytes){bytes, LS_CHUNK_HEADER_SIZE});
    chunk->kind = (ls_chunk_kind)ls_read_u8(&reader);
    chunk->stored_size = ls_read_u32(&reader);
    chunk->size = ls_read_u32(&reader);
    uint64_t turns = ls_read_u64(&reader);
    chunk->turns = (int64_t)(turns & INT64_MAX);
    chunk->count = ls_read_u32(&reader);
    chunk->hash = ls_read_u64(&reader);
    return ls_read_u32(&reader) == (uint32_t)ls_chunk_hash((ls_bytes){bytes, CHECKED_SIZE}) &&
           chunk->size >= chunk->stored_size && turns <= INT64_MAX &&
           (chunk->count > 0) == (chunk->kind == LS_CHUNK_TURNS);
}

const char *ls_chunk_excess(const ls_chunk *chunk) {
    if (chunk->size > chunk->stored_size && chunk->size > LS_MAX_CHUNK_SIZE) {
        return "a chunk claims to unpack to over the limit of 256 MiB";
    }
    return chunk->turns > LS_REPLAY_MAX_TURNS - chunk->count
               ? "a chunk goes past the limit of 2^40 turns"
               : NULL;
}

void ls_replay_head_write(ls_buffer *buffer, const ls_replay_head *head, const ls_setup *setup) {
    ls_write_u8(buffer, head->imported);
    ls_write_text(buffer, head->game);
    ls_write_u32(buffer, head->game_version);
    ls_write_u64(buffer, head->content_hash);
    ls_write_u64(buffer, head->schema_hash);
    ls_write_u64(buffer, head->initial_checksum);
    ls_setup_write(buffer, setup);
    ls_write_last_text(buffer, head->build);
}

ls_result ls_replay_head_read(ls_bytes payload, const ls_allocator *allocator, ls_replay_head *head,
                              ls_setup **setup, ls_error *error) {
    ls_reader reader = ls_reader_over(payload);
    head->imported = ls_read_bounded(&reader, 1) == 1;
    ls_read_text(&reader, head->game, sizeof head->game);
    head->game_version = ls_read_u32(&reader);
    head->content_hash = ls_read_u64(&reader);
    head->schema_hash = ls_read_u64(&reader);
    head->initial_checksum = ls_read_u64(&reader);
    *setup = NULL;
    ls_result result = ls_setup_read(&reader, allocator, setup, error);
    if (result == LS_ERROR_MEMORY || result == LS_ERROR_VERSION) {
        return result;
    }
    ls_read_last_text(&reader, head->build, sizeof head->build);
    if (result != LS_OK || !ls_reader_done(&reader)) {
        ls_setup_free(allocator, *setup);
        *setup = NULL;
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The replay is damaged: its setup is malformed or out of range.");
    }
    return LS_OK;
}

void ls_run_restart(ls_run_builder *run, int64_t first) {
    run->first = run->listed = first;
    ls_buffer_clear(&run->events);
    ls_buffer_clear(&run->checks);
}

void ls_run_add_events(ls_run_builder *run, int64_t turn, ls_bytes events) {
    if (events.size > 0) {
        ls_write_varint(&run->events, (uint64_t)(turn - run->listed));
        ls_write_blob(&run->events, events.data, events.size);
        run->listed = turn + 1;
    }
}

void ls_run_add_checksum(ls_run_builder *run, uint64_t checksum, bool is_last) {
    ls_write_bytes(&run->checks, &checksum, is_last ? sizeof checksum : MARK_SIZE);
}

void ls_run_next(ls_run *run) {
    int64_t after = run->listed + 1;
    if (run->rest.left == 0) {
        run->listed = run->end;
        run->events = (ls_bytes){0};
        return;
    }
    uint64_t gap = ls_read_varint(&run->rest);
    run->events = ls_read_blob(&run->rest, LS_MAX_CHUNK_SIZE);
    if (gap >= (uint64_t)(run->end - after) || run->events.size == 0) {
        ls_reader_fail(&run->rest);
        run->listed = run->end;
    } else {
        run->listed = after + (int64_t)gap;
    }
}

bool ls_run_open(ls_run *run, const ls_chunk *chunk, ls_bytes payload, bool has_checks) {
    *run = (ls_run){
        .first = chunk->turns,
        .end = chunk->turns + chunk->count,
        .rest = ls_reader_over(payload),
        .listed = chunk->turns - 1,
    };
    if (has_checks) {
        if (chunk->count > payload.size / MARK_SIZE) {
            return false;
        }
        run->checks =
            ls_read_span(&run->rest, (size_t)(chunk->count - 1) * MARK_SIZE + sizeof(uint64_t));
    }
    ls_run_next(run);
    ls_run ahead = *run;
    while (ahead.listed < ahead.end) {
        ls_run_next(&ahead);
    }
    return !ahead.rest.failed;
}

/* The checksum after the last turn of a run that has checks. */
static uint64_t last_checksum(const ls_run *run) {
    uint64_t checksum;
    memcpy(&checksum, run->checks.data + run->checks.size - sizeof checksum, sizeof checksum);
    return checksum;
}

bool ls_run_agrees(const ls_run *run, int64_t turn, uint64_t checksum) {
    if (run->checks.size == 0) {
        return true;
    }
    if (turn + 1 == run->end) {
        return checksum == last_checksum(run);
    }
    return memcmp(run->checks.data + (turn - run->first) * MARK_SIZE, &checksum, MARK_SIZE) == 0;
}
