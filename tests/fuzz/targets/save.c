/* A save of the game in sim/save/realm.h, loaded by the build that made it and by a patched one.
 * The checks of its parts are mended first. Since a change to compressed bytes seldom unpacks, the
 * input starts with edits to the unpacked world: a region, a 16-bit offset and a byte each. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"
#include "save/encoder.h"
#include "save/reader.h"
#include "sim/save/realm.h"
#include "world/place.h"

enum {
    EDITS_SIZE = 8 * 4,
    MOST_MEMORY = 32 * 1024 * 1024
};

static void mend_checks(ls_buffer *file) {
    for (size_t at = LS_SAVE_PREAMBLE_SIZE, part = 0; at + LS_PART_HEADER_SIZE <= file->size;
         part++) {
        ls_reader header = ls_reader_over((ls_bytes){file->data + at, LS_PART_HEADER_SIZE});
        size_t size = ls_read_u32(&header);
        at += LS_PART_HEADER_SIZE;
        size = size < file->size - at ? size : file->size - at;
        ls_part_end(&(ls_buffer){.data = file->data, .size = at + size}, at, part);
        at += size;
    }
}

static void edit_world(const ls_world *world, ls_bytes edits) {
    for (ls_reader reader = ls_reader_over(edits); reader.left > 0 && world->store_count > 0;) {
        const ls_store *store = &world->stores[ls_read_u8(&reader) % world->store_count];
        size_t size = store->count * store->region.item_size;
        size_t offset = ls_read_u16(&reader);
        uint8_t change = ls_read_u8(&reader);
        if (size > 0) {
            ls_place place;
            store->live[offset % size] ^= change;
            ls_place_at(world, store, offset % size, &place);
            require_clean(place.name);
        }
    }
}

static ls_result upgrade(ls_world *world, ls_upgrade *old) {
    (void)world;
    ls_upgrade_rename(old, "pool", "stock");
    size_t count = ls_upgrade_count(old, "rts.position");
    if (ls_upgrade_bytes(old, "rts.position", count - 1, "y", NULL) != NULL) {
        ls_upgrade_value(old, "rts.position", count - 1, "y");
    }
    ls_upgrade_waive(old, "script");
    ls_upgrade_waive(old, "rts");
    return LS_OK;
}

static void require_saves_again(ls_timeline *timeline, const ls_timeline_def *def) {
    ls_buffer bytes = {0};
    ls_save_point point = {.turns = ls_timeline_turns(timeline)};
    require(ls_save_encode(timeline, NULL, point, &bytes, NULL) == LS_OK, "a loaded game saves");
    ls_save_file *file =
        ls_save_file_open(&(ls_save_file_def){.data = bytes.data, .size = bytes.size}, NULL);
    ls_timeline *again = file != NULL ? ls_save_file_load(file, def, NULL) : NULL;
    require(again != NULL && ls_timeline_checksum(again) == ls_timeline_checksum(timeline),
            "what was saved loads as it was");
    ls_timeline_destroy(again);
    ls_save_file_close(file);
    ls_buffer_free(&bytes);
}

static bool load(ls_save_file *file, ls_bytes edits, uint32_t version, const realm *build) {
    ls_game game = realm_game;
    game.version = version;
    ls_timeline_def def = {.game = &game, .context = (void *)build};
    ls_error error;
    const ls_world *saved = NULL;
    ls_timeline *timeline = NULL;
    if (ls_save_file_world(file, &saved, &error) == LS_OK) {
        edit_world(saved, edits);
        timeline = ls_save_file_load(file, &def, &error);
    }
    if (timeline == NULL) {
        require_explained(&error);
        ls_save_file_drop_world(file);
        return false;
    }
    if (version > 1) {
        require_saves_again(timeline, &def);
    }
    ls_timeline_advance(timeline, NULL, 0, NULL);
    ls_timeline_destroy(timeline);
    return true;
}

bool fuzz_save(ls_bytes input) {
    ls_reader reader = ls_reader_over(input);
    ls_bytes edits = ls_read_span(&reader, EDITS_SIZE);
    ls_buffer bytes = {0};
    ls_write_bytes(&bytes, reader.data, reader.left);
    mend_checks(&bytes);
    test_heap heap = {.most_bytes = MOST_MEMORY};
    ls_save_file_def def = {
        .data = bytes.data, .size = bytes.size, .allocator = test_allocator(&heap)};
    ls_error error;
    ls_save_file *file = ls_save_file_open(&def, &error);
    bool accepted = false;
    if (file == NULL) {
        require_explained(&error);
    } else {
        ls_save_info info = ls_save_file_status(file);
        require_clean(info.title);
        require_clean(info.game);
        realm patched = REALM_PATCHED;
        patched.upgrade = upgrade;
        accepted = load(file, edits, 1, &REALM_FIRST);
        accepted &= load(file, edits, 2, &patched);
    }
    ls_save_file_close(file);
    require_returned(&heap, MOST_MEMORY);
    ls_buffer_free(&bytes);
    return accepted;
}
