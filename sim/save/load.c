/* From a save to a timeline: `init` makes the regions, and the saved world replaces its items. */
#include "base/error.h"
#include "base/memory.h"
#include "replay/save.h"
#include "save/migrate.h"
#include "save/reader.h"
#include "timeline/rewrite.h"
#include "timeline/setup_codec.h"

#include <inttypes.h>

static ls_result check_game(const ls_save_head *head, const ls_game *game, ls_error *error) {
    bool migrates = game->oldest_save_version != 0;
    uint32_t oldest = migrates ? game->oldest_save_version : game->version;
    if (strcmp(head->game, game->name) != 0) {
        return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                       "The save is of another game: \"%s\", not \"%s\".", head->game, game->name);
    }
    if (head->game_version < oldest || head->game_version > game->version) {
        char versions[64];
        ls_text_format(versions, sizeof versions, "%" PRIu32, oldest);
        if (oldest < game->version) {
            ls_text_append(versions, sizeof versions, " to %" PRIu32, game->version);
        }
        return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                       "The save is of version %" PRIu32
                       " of \"%s\", and this build loads those of version %s.",
                       head->game_version, game->name, versions);
    }
    if (!migrates && head->content_hash != game->content_hash) {
        return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                       "The save is of \"%s\" with other content: hash %016" PRIx64
                       ", not %016" PRIx64 ". The game sets no oldest_save_version.",
                       game->name, head->content_hash, game->content_hash);
    }
    return LS_OK;
}

/* Whole pages, since the checksum also covers any stray bytes after the last item. */
static ls_result copy_exactly(ls_world *world, const ls_world *saved, ls_error *error) {
    for (size_t i = 0; i < world->store_count; i++) {
        ls_store *store = &world->stores[i];
        const ls_store *from = &saved->stores[i];
        if (store->fixed && from->count != store->count) {
            return LS_FAIL(error, LS_ERROR_DAMAGED,
                           "The save is damaged: its region %s lacks items.", store->region.name);
        }
        size_t size = from->page_count * store->page_size;
        ls_store_resize(store, from->count);
        memcpy(ls_store_declare(store, 0, size), from->live, size);
    }
    return LS_OK;
}

static ls_result take_world(ls_timeline *timeline, ls_save_file *file, const ls_world *saved,
                            ls_error *error) {
    const ls_save_head *head = &file->head;
    const ls_game *game = ls_timeline_game(timeline);
    ls_world *world = ls_timeline_begin_rewrite(timeline, head->link);
    ls_error difference;
    bool same_layout = ls_layouts_match(world, saved, &difference);
    bool exact = same_layout && head->game_version == game->version &&
                 head->content_hash == game->content_hash;
    if (!exact && game->oldest_save_version == 0) {
        return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                       "The save has another schema, and \"%s\" sets no oldest_save_version: %s",
                       game->name, difference.text);
    }
    ls_result result = exact ? copy_exactly(world, saved, error)
                             : ls_migrate(timeline, world, saved, head->game_version, error);
    /* Before the world is committed, which copies it once more. */
    ls_save_file_drop_world(file);
    return result == LS_OK ? ls_timeline_end_rewrite(timeline, exact, error) : result;
}

/* The saved setup with its content's bytes. A patch's items replace those of their names. */
static ls_result complete_setup(const ls_save_file *file, const ls_game *game, ls_setup **setup,
                                ls_error *error) {
    ls_content_list given = {0};
    ls_result result = LS_OK;
    if (file->head.game_version < game->version && file->setup->content_count > 0) {
        result = ls_content_copy(file->content.items, file->content.count, &file->allocator, &given,
                                 error);
    }
    ls_setup patched = *file->setup;
    ls_content items[LS_MAX_CONTENT_ITEMS];
    for (size_t i = 0; i < patched.content_count; i++) {
        const ls_content *newer =
            ls_setup_content(&(ls_setup){.content = given.items, .content_count = given.count},
                             patched.content[i].name);
        items[i] = newer != NULL ? *newer : patched.content[i];
    }
    patched.content = items;
    result = result == LS_OK ? ls_setup_copy(&patched, &file->allocator, setup, error) : result;
    ls_content_free(&file->allocator, &given);
    return result == LS_OK ? ls_setup_find_content(*setup, &file->content, &file->allocator, error)
                           : result;
}

static ls_result create(ls_timeline_def def, const ls_setup *setup, ls_timeline **timeline,
                        ls_error *error) {
    def.setup = setup;
    *timeline = ls_timeline_create(&def, error);
    return *timeline != NULL ? ls_timeline_require(*timeline, true, error) : error->code;
}

static ls_result load_save(ls_save_file *file, const ls_timeline_def *def, ls_timeline **timeline,
                           ls_error *error) {
    const ls_world *saved = NULL;
    ls_setup *setup = NULL;
    ls_result result = check_game(&file->head, def->game, error);
    result = result == LS_OK ? ls_save_file_world(file, &saved, error) : result;
    result = result == LS_OK ? complete_setup(file, def->game, &setup, error) : result;
    result = result == LS_OK ? create(*def, setup, timeline, error) : result;
    result = result == LS_OK ? take_world(*timeline, file, saved, error) : result;
    ls_setup_free(&file->allocator, setup);
    ls_save_file_drop_world(file);
    return result;
}

static ls_result load_replay(const ls_save_file *file, const ls_timeline_def *def,
                             ls_timeline **timeline, ls_error *error) {
    ls_replay_def replay = {.game = def->game,
                            .path = (const char *)file->path.data,
                            .data = file->memory.data,
                            .size = file->memory.size,
                            .context = def->context,
                            .allocator = def->allocator,
                            .logger = def->logger,
                            .content = file->content.items,
                            .content_count = file->content.count,
                            .content_cache = file->content.cache};
    ls_save save;
    ls_result result = ls_save_read_replay(&replay, LS_SAVE_AT_END, &def->allocator, &save, error);
    if (result != LS_OK) {
        return result;
    }
    result = create(*def, save.setup, timeline, error);
    if (result == LS_OK) {
        result = ls_timeline_load(*timeline, ls_buffer_bytes(&save.snapshot), error);
    }
    ls_save_free(&save);
    return result;
}

ls_timeline *ls_save_file_load_sized(ls_save_file *file, const ls_timeline_def *def,
                                     ls_error *error, size_t def_size, size_t game_size) {
    ls_timeline_def given;
    ls_copy_sized(&given, sizeof given, def, def == NULL ? 0 : def_size);
    ls_game game;
    ls_error failure = {0};
    ls_timeline *timeline = NULL;
    ls_result result = ls_game_adopt(&game, given.game, game_size, &failure);
    given.game = &game;
    if (result == LS_OK) {
        result = file->is_replay ? load_replay(file, &given, &timeline, &failure)
                                 : load_save(file, &given, &timeline, &failure);
    }
    if (result != LS_OK) {
        ls_error_set(error, result, "%s", failure.text);
        ls_timeline_destroy(timeline);
        return NULL;
    }
    return timeline;
}
