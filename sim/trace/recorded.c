#include "trace/recorded.h"

#include "base/error.h"

ls_result ls_recorded_open(ls_recorded *recorded, const ls_trace_def *def, const ls_game *game,
                           ls_error *error) {
    *recorded = (ls_recorded){.payload.allocator = &def->allocator};
    ls_result result = ls_replay_reader_open(&recorded->file, def->replay_path, (ls_bytes){0},
                                             &def->allocator, error);
    const ls_replay_head *head = &recorded->file.head;
    if (result == LS_OK && !head->imported && strcmp(head->game, game->name) != 0) {
        return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                       "The replay is of another game: \"%s\", not \"%s\".", head->game,
                       game->name);
    }
    ls_content_sources sources = ls_trace_content(def);
    return result == LS_OK ? ls_replay_find_content(&recorded->file, &sources, error) : result;
}

void ls_recorded_close(ls_recorded *recorded) {
    ls_replay_reader_close(&recorded->file);
    ls_buffer_free(&recorded->payload);
}

static ls_result take_jump(ls_recorded *recorded, const ls_chunk *chunk, ls_move *move,
                           ls_error *error) {
    ls_result result = ls_replay_read_chunk(&recorded->file, chunk, &recorded->payload, error);
    ls_reader payload = ls_reader_over(ls_buffer_bytes(&recorded->payload));
    ls_read_u64(&payload); /* the checksum, which the snapshot has too */
    *move = (ls_move){true, ls_read_span(&payload, payload.left)};
    recorded->turns = chunk->turns;
    return result;
}

ls_result ls_recorded_next(ls_recorded *recorded, ls_move *move, ls_error *error) {
    ls_replay_reader *file = &recorded->file;
    ls_run *run = &recorded->run;
    while (recorded->turns >= run->end) {
        if (recorded->next_chunk > file->last_move) {
            return LS_FINISHED;
        }
        const ls_chunk *chunk = &file->chunks[recorded->next_chunk++];
        if (chunk->kind == LS_CHUNK_JUMP) {
            return take_jump(recorded, chunk, move, error);
        }
        ls_result result = chunk->kind == LS_CHUNK_TURNS
                               ? ls_replay_read_run(file, chunk, &recorded->payload, run, error)
                               : LS_OK;
        if (result != LS_OK) {
            return result;
        }
    }
    while (run->listed < recorded->turns) {
        ls_run_next(run);
    }
    *move = (ls_move){false, run->listed == recorded->turns ? run->events : (ls_bytes){0}};
    recorded->turns++;
    return LS_OK;
}
