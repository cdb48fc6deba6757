#include "source.h"

#include "cli/games.h"
#include "cli/input.h"
#include "save/reader.h"

#include <inttypes.h>

enum {
    MOST_LOADED_MIB = 16, /* from a file, each of its many small chunks costs a system call */
    MOST_DAMAGED_MIB = 2047,
    MOST_STEPPED = 64 /* turns; a seek looks through the whole index, so it is for going further */
};

static void note_warning(void *context, ls_log_level level, const char *text) {
    (void)context;
    if (level <= LS_LOG_WARNING) {
        fprintf(stderr, "%s\n", text);
    }
}

const cli_option *source_options(source *from) {
    cli_content_init(&from->content);
    return from->content.table;
}

bool source_load_game(source *from) {
    ls_error error;
    if (from->game_name != NULL && from->def.game == NULL) {
        from->def.game = cli_load_game(from->game_name, &error);
        if (from->def.game == NULL) {
            cli_fail("%s", error.text);
            return false;
        }
    }
    return true;
}

static bool may_be_replay(ls_bytes start) {
    return start.size < LS_REPLAY_MAGIC_SIZE ||
           memcmp(start.data, LS_REPLAY_MAGIC, LS_REPLAY_MAGIC_SIZE) == 0;
}

/* Makes `def` name the file's bytes in memory, if there are not too many. */
static bool load_bytes(source *from, ls_replay_def *def, size_t most_mib) {
    if (def->path != NULL &&
        cli_read_file(def->path, most_mib, may_be_replay, &from->bytes, NULL) == LS_OK &&
        from->bytes.size > 0) {
        def->path = NULL;
        def->data = from->bytes.data;
        def->size = from->bytes.size;
    }
    return def->path == NULL;
}

static ls_result open_index(source *from, const ls_replay_def *def, ls_error *error) {
    ls_replay_reader_close(&from->file);
    return ls_replay_reader_open(&from->file, def->path, (ls_bytes){def->data, def->size}, NULL,
                                 error);
}

/* The chunks before a broken header are a replay that is merely cut short. */
static ls_result open_sound_part(source *from, ls_replay_def *def, ls_error *error) {
    const ls_chunk *last = &from->file.chunks[from->file.chunk_count - 1];
    size_t size = (size_t)last->offset + LS_CHUNK_HEADER_SIZE + last->stored_size;
    if (!load_bytes(from, def, MOST_DAMAGED_MIB) || def->size < size) {
        return error->code;
    }
    ls_error damage = *error;
    def->size = size;
    ls_result result = open_index(from, def, error);
    if (result == LS_OK) {
        ls_text_append(damage.text, sizeof damage.text, " Nothing after that can be read.");
        problems_add(&from->problems, from->file.last_turns, damage.text);
    }
    return result;
}

static bool open_save(source *from) {
    const ls_replay_def *def = &from->def;
    if (!from->takes_saves) {
        cli_fail("%s is a save, which has one world and no turns. `replay dump` and `replay info` "
                 "read it.",
                 def->path);
        return false;
    }
    ls_error error;
    from->save = ls_save_file_open(&(ls_save_file_def){.path = def->path,
                                                       .content = def->content,
                                                       .content_count = def->content_count,
                                                       .content_cache = def->content_cache},
                                   &error);
    if (from->save == NULL) {
        cli_fail("%s", error.text);
        return false;
    }
    from->setup = ls_save_file_status(from->save).setup;
    return true;
}

const ls_world *source_saved_world(source *from) {
    ls_error error;
    const ls_world *world = NULL;
    if (from->def.game != NULL) {
        from->loaded =
            ls_save_file_load(from->save, &(ls_timeline_def){.game = from->def.game}, &error);
        world = from->loaded != NULL ? ls_timeline_world(from->loaded) : NULL;
    } else if (ls_save_file_world(from->save, &world, &error) != LS_OK) {
        world = NULL;
    }
    if (world == NULL) {
        problems_add(&from->problems, 0, error.text);
    }
    return world;
}

bool source_open(source *from) {
    if (!source_load_game(from)) {
        return false;
    }
    ls_error error;
    if (cli_content_read(&from->content, &error) != LS_OK) {
        cli_fail("%s", error.text);
        return false;
    }
    from->def.content = from->content.sources.items;
    from->def.content_count = from->content.sources.count;
    from->def.content_cache = from->content.sources.cache;
    ls_replay_def def = from->def;
    def.logger.write = note_warning;
    /* Loading comes first, since a pipe can be read only once. */
    bool is_replay =
        load_bytes(from, &def, MOST_LOADED_MIB) && may_be_replay(ls_buffer_bytes(&from->bytes));
    if (!is_replay && ls_is_save(from->def.path)) {
        return open_save(from);
    }
    ls_result result = open_index(from, &def, &error);
    from->size = from->file.size;
    if (result == LS_ERROR_DAMAGED && from->file.chunk_count > 0) {
        result = open_sound_part(from, &def, &error);
    } else if (result == LS_OK && from->file.truncated) {
        fprintf(stderr, "The replay is truncated; it plays to its last whole turn, %" PRId64 ".\n",
                from->file.last_turns);
    }
    if (result == LS_OK && def.game != NULL) {
        from->replay = ls_replay_open(&def, &error);
        result = from->replay != NULL ? LS_OK : error.code;
    }
    if (result != LS_OK) {
        cli_fail("%s", error.text);
    }
    from->setup = from->file.setup;
    return result == LS_OK;
}

int source_close(source *from, int status) {
    ls_timeline_destroy(from->loaded);
    ls_save_file_close(from->save);
    ls_replay_close(from->replay);
    ls_replay_reader_close(&from->file);
    ls_buffer_free(&from->bytes);
    cli_content_free(&from->content);
    return status == CLI_OK && from->problems.count > 0 ? CLI_FAILED : status;
}

const ls_world *source_world(const source *from) {
    return ls_timeline_world(ls_replay_timeline(from->replay));
}

int64_t source_position(const source *from) {
    return ls_timeline_turns(ls_replay_timeline(from->replay));
}

void source_find_ending(const source *from, ls_note *ending) {
    ls_note found;
    if (ls_note_of_ending(ls_replay_timeline(from->replay), &found)) {
        *ending = found;
    }
}

static int64_t snapshot_after(const source *from, int64_t turns) {
    for (size_t i = 0; i < from->file.snapshot_count; i++) {
        if (from->file.snapshots[i] > turns) {
            return from->file.snapshots[i];
        }
    }
    return -1;
}

/* After a move to `wanted` has failed: goes on at a snapshot, or stays at the last sound world. */
static bool recover(source *from, int64_t wanted, ls_error *error) {
    int64_t sound = source_position(from) - (error->code == LS_ERROR_DESYNC);
    problems_add(&from->problems, sound, error->text);
    for (int64_t next = snapshot_after(from, sound); next >= 0; next = snapshot_after(from, next)) {
        if (ls_replay_seek(from->replay, next > wanted ? next : wanted, error) >= 0) {
            return source_position(from) >= wanted;
        }
        problems_add(&from->problems, source_position(from), error->text);
    }
    ls_replay_seek(from->replay, sound, NULL);
    from->is_stuck = true;
    return false;
}

static bool move(source *from, int64_t turns, bool seeks) {
    ls_error error;
    ls_result result = seeks ? ls_replay_seek(from->replay, turns, &error)
                             : ls_replay_step(from->replay, turns - source_position(from), &error);
    for (ls_effect effect; ls_timeline_poll_effect(ls_replay_timeline(from->replay), &effect);) {
    }
    return result >= 0 ? source_position(from) >= turns : recover(from, turns, &error);
}

bool source_reach(source *from, int64_t turns) {
    int64_t distance = turns - source_position(from);
    return distance <= 0 || (!from->is_stuck && move(from, turns, distance > MOST_STEPPED));
}

bool source_play_to(source *from, int64_t turns) {
    return !from->is_stuck && move(from, turns, false);
}

bool source_go_to(source *from, int64_t turns) {
    const ls_replay_reader *file = &from->file;
    if (turns < 0) {
        if (!move(from, file->last_turns, true)) {
            fprintf(stderr, "The last world that can be had is at turn %" PRId64 ".\n",
                    source_position(from));
        }
        return true;
    }
    if (turns < file->first_turns || turns > file->last_turns) {
        cli_fail("The replay does not hold turn %" PRId64 "; it runs from %" PRId64 " to %" PRId64
                 ".",
                 turns, file->first_turns, file->last_turns);
        return false;
    }
    move(from, turns, true);
    int64_t reached = source_position(from);
    if (reached != turns) {
        cli_fail("The replay does not hold turn %" PRId64 "; it %s at %" PRId64 ".", turns,
                 reached > turns ? "has a gap there, and goes on" : "ends", reached);
    }
    return reached == turns;
}
