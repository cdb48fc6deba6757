#include "save/format.h"

#include "base/error.h"
#include "script/image/image.h"
#include "world/schema_codec.h"

enum {
    MIB = 1024 * 1024,
    MOST_HEAD_SIZE = 4096,
    MOST_SETUP_SIZE = 32 * MIB,
    MOST_SCHEMA_SIZE = 4 * MIB
};

static const struct {
    const char *name;
    size_t limit;
} PARTS[] = {
    [LS_PART_HEAD] = {"head", MOST_HEAD_SIZE},
    [LS_PART_PREVIEW] = {"preview", (size_t)LS_MAX_SAVE_PREVIEW_SIZE},
    [LS_PART_SETUP] = {"setup", MOST_SETUP_SIZE},
    [LS_PART_SEATS] = {"list of seats", LS_MAX_SAVE_SEATS_SIZE},
    [LS_PART_SCRIPT] = {"script", (size_t)MANA_MAX_IMAGE_SIZE},
    [LS_PART_SCHEMA] = {"schema", MOST_SCHEMA_SIZE},
    [LS_PART_BLOCKS] = {"world", LS_SAVE_BLOCK_SIZE + LS_PAGE_SIZE},
};

size_t ls_part_limit(size_t number) {
    return PARTS[number < LS_PART_BLOCKS ? number : LS_PART_BLOCKS].limit;
}

const char *ls_part_name(size_t number) {
    return PARTS[number < LS_PART_BLOCKS ? number : LS_PART_BLOCKS].name;
}

/* With the number, parts cannot change places unnoticed. */
uint64_t ls_part_hash(size_t number, ls_bytes payload) {
    return ls_hash(payload.data, payload.size) + number;
}

size_t ls_part_begin(ls_buffer *to) {
    ls_write_u32(to, 0);
    ls_write_u64(to, 0);
    return to->size;
}

void ls_part_end(ls_buffer *to, size_t start, size_t number) {
    if (!to->failed) {
        ls_bytes payload = {to->data + start, to->size - start};
        ls_buffer header =
            ls_buffer_over(to->data + start - LS_PART_HEADER_SIZE, LS_PART_HEADER_SIZE);
        ls_write_u32(&header, (uint32_t)payload.size);
        ls_write_u64(&header, ls_part_hash(number, payload));
    }
}

void ls_save_head_write(ls_buffer *to, const ls_save_head *head) {
    ls_write_text(to, head->game);
    ls_write_varint(to, head->game_version);
    ls_write_text(to, head->build);
    ls_write_u64(to, head->content_hash);
    ls_write_varint(to, (uint64_t)head->link.turns);
    ls_write_u64(to, head->link.previous);
    ls_write_u64(to, head->link.events);
    ls_write_u64(to, head->link.checksum);
    ls_write_signed(to, head->time);
    ls_write_text(to, head->title);
}

bool ls_save_head_read(ls_bytes payload, ls_save_head *head) {
    ls_reader reader = ls_reader_over(payload);
    ls_read_text(&reader, head->game, sizeof head->game);
    head->game_version = (uint32_t)ls_read_bounded(&reader, UINT32_MAX);
    ls_read_text(&reader, head->build, sizeof head->build);
    head->content_hash = ls_read_u64(&reader);
    head->link.turns = (int64_t)ls_read_bounded(&reader, LS_SAVE_MAX_TURNS);
    head->link.previous = ls_read_u64(&reader);
    head->link.events = ls_read_u64(&reader);
    head->link.checksum = ls_read_u64(&reader);
    head->time = ls_read_signed(&reader);
    ls_read_text(&reader, head->title, sizeof head->title);
    return ls_reader_done(&reader) && head->game[0] != '\0';
}

void ls_save_schema_write(ls_buffer *to, const ls_world *world, const ls_image *image) {
    ls_write_varint(to, world->store_count);
    for (size_t i = 0; i < world->store_count; i++) {
        ls_schema_write(to, &world->stores[i].region);
        ls_write_u8(to, world->stores[i].container);
        ls_write_varint(to, ls_image_count(world, image, i));
    }
}

static ls_result read_store(ls_reader *reader, ls_world *world, ls_error *error) {
    ls_store store = {.page_size = LS_PAGE_SIZE, .first_page = world->page_count};
    const ls_region *region = &store.region;
    ls_result result = ls_schema_read(reader, &world->pool, &store.region, error);
    if (result != LS_OK) {
        return result;
    }
    store.saved_container = ls_read_u8(reader);
    store.count = (size_t)ls_read_bounded(reader, region->max_count);
    store.internal = strncmp(region->name, "ls.", strlen("ls.")) == 0;
    if (ls_world_find(world, region->name) != NULL ||
        region->max_count > ((size_t)LS_MAX_WORLD_SIZE - world->size) / region->item_size) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The save is damaged: its region %s comes twice, or takes the world past "
                       "%d MiB.",
                       region->name, LS_MAX_WORLD_SIZE >> 20);
    }
    store.page_count = ls_store_pages_for(&store, store.count);
    world->size += region->max_count * region->item_size;
    world->page_count += store.page_count;
    world->stores[world->store_count++] = store;
    return LS_OK;
}

ls_result ls_save_schema_read(ls_bytes payload, ls_world *world, ls_error *error) {
    ls_reader reader = ls_reader_over(payload);
    size_t count = (size_t)ls_read_bounded(&reader, LS_MAX_REGIONS);
    world->stores = ls_page_pool_allocate(&world->pool, count * sizeof *world->stores);
    ls_result result = world->stores != NULL ? LS_OK : LS_FAIL_MEMORY(error);
    for (size_t i = 0; i < count && result == LS_OK; i++) {
        result = read_store(&reader, world, error);
    }
    if (result == LS_OK && !ls_reader_done(&reader)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The save is damaged: its schema is malformed.");
    }
    return result;
}
