#include "report/worlds.h"

#include "part.h"

#include <sodium.h>

enum {
    BLOCK = 32,          /* bytes that are compared at once */
    SHORTEST_SKIP = 6,   /* so that a patch is never much larger than its region */
    MOST_NAMED = 2000,   /* places in one world */
    TEXT_PER_1000 = 1350 /* bytes of a patch in base 64, at worst, for 1,000 of a region */
};

typedef struct naming {
    const ls_world *world;
    json_writer *json;
    size_t *left;
} naming;

static bool is_patched(const ls_region *region) {
    return region->name_place == NULL;
}

static size_t shown_size(const ls_world *world, const ls_region *region, size_t most) {
    size_t size = is_patched(region) ? ls_world_count(world, region) * region->item_size : 0;
    return size <= most ? size : most / region->item_size * region->item_size;
}

static size_t total_shown(const ls_world *world, size_t most) {
    size_t total = 0;
    const ls_region *region;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        total += shown_size(world, region, most);
    }
    return total;
}

/* The most bytes of any one region with which all of them fit. */
static size_t most_for_a_region(const ls_world *world, size_t room) {
    size_t fits = 0;
    if (total_shown(world, SIZE_MAX) <= room) {
        return SIZE_MAX;
    }
    for (size_t too_many = room + 1; too_many - fits > 1;) {
        size_t middle = fits + (too_many - fits) / 2;
        *(total_shown(world, middle) <= room ? &fits : &too_many) = middle;
    }
    return fits;
}

static void write_patch(ls_buffer *patch, const uint8_t *before, const uint8_t *now, size_t size) {
    for (size_t at = 0, written = 0; at < size;) {
        if (size - at >= BLOCK && memcmp(before + at, now + at, BLOCK) == 0) {
            at += BLOCK;
            continue;
        }
        while (at < size && before[at] == now[at]) {
            at++;
        }
        size_t start = at, end = at;
        for (; at < size && at - end < SHORTEST_SKIP; at++) {
            end = before[at] != now[at] ? at + 1 : end;
        }
        if (end > start) {
            ls_write_varint(patch, start - written);
            ls_write_blob(patch, now + start, end - start);
            written = end;
        }
    }
}

static void write_region(worlds *all, json_writer *json, const ls_world *world, size_t index,
                         size_t most) {
    const ls_region *region = ls_world_region(world, index);
    ls_buffer *before = &all->shown[index];
    size_t size = shown_size(world, region, most);
    ls_buffer_clear(&all->patch);
    ls_buffer_clear(&all->text);
    if (size > before->size && ls_buffer_reserve(before, size - before->size)) {
        memset(before->data + before->size, 0, size - before->size);
    }
    if (!before->failed) {
        write_patch(&all->patch, before->data, ls_world_read(world, region), size);
    }
    size_t room = sodium_base64_encoded_len(all->patch.size, sodium_base64_VARIANT_ORIGINAL);
    if (before->failed || all->patch.failed || !ls_buffer_reserve(&all->text, room + 1)) {
        all->list.failed = true;
        return;
    }
    /* Base 64 needs no escapes, so it only has to be quoted. */
    char *text = (char *)all->text.data;
    sodium_bin2base64(text + 1, room, all->patch.size > 0 ? all->patch.data : all->text.data,
                      all->patch.size, sodium_base64_VARIANT_ORIGINAL);
    text[0] = text[room] = '"';
    json_begin_array(json, NULL);
    json_unsigned(json, NULL, ls_world_count(world, region));
    json_unsigned(json, NULL, size / region->item_size);
    json_raw(json, NULL, text, room + 1);
    json_end_array(json);
}

static bool write_named(void *context, const part *piece) {
    naming *names = context;
    if (!part_is_single(piece) || *names->left == 0) {
        return *names->left > 0;
    }
    uint64_t count;
    part named = part_as_named(names->world, piece);
    const uint8_t *bytes = part_find(names->world, piece, &count);
    if (part_is_worth_listing(&named, bytes)) {
        char value[PART_TEXT_SIZE];
        part_format(&named, bytes, value);
        json_begin_array(names->json, NULL);
        json_text(names->json, NULL, named.name);
        json_text(names->json, NULL, value);
        json_end_array(names->json);
        --*names->left;
    }
    return false;
}

/* False if some of it is left out. */
static bool write_world(worlds *all, const ls_world *world, size_t most) {
    json_writer json = {.buffer = &all->list,
                        .like_javascript = true,
                        .in_page = true,
                        .needs_comma = all->kept > 0};
    const ls_region *region;
    json_begin_object(&json, NULL);
    json_integer(&json, "turn", ls_world_turns(world));
    json_begin_array(&json, "regions");
    for (size_t i = 0; ls_world_region(world, i) != NULL; i++) {
        write_region(all, &json, world, i, most);
    }
    json_end_array(&json);
    json_begin_object(&json, "named");
    size_t left = MOST_NAMED;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        if (!is_patched(region)) {
            part whole = part_of_region(region, ls_world_count(world, region));
            json_begin_array(&json, region->name);
            part_walk(&whole, write_named, &(naming){world, &json, &left});
            json_end_array(&json);
        }
    }
    json_end_object(&json);
    json_end_object(&json);
    return most == SIZE_MAX && left > 0;
}

static void remember(worlds *all, const ls_world *world, size_t most) {
    const ls_region *region;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        all->shown[i].size = 0;
        ls_write_bytes(&all->shown[i], ls_world_read(world, region),
                       shown_size(world, region, most));
    }
}

void worlds_offer(worlds *all, const ls_world *world, double share) {
    size_t used = all->list.size, room = all->budget / 3;
    bool is_optional = all->kept > 0 && share < 1;
    if (share >= 1 && used + room > all->budget) {
        room = used < all->budget ? all->budget - used : 0;
    }
    size_t most = most_for_a_region(world, room / TEXT_PER_1000 * 1000);
    size_t for_the_last = total_shown(world, most) / 1000 * TEXT_PER_1000 + TEXT_PER_1000;
    double spare = (double)all->budget - (double)all->first_size - (double)for_the_last;
    double allowed = (double)all->first_size + spare * share;
    all->offered++;
    /* Writing one only to take it back is costly, so the one before serves as a guess. */
    if (is_optional && (double)(used + all->last_size) > allowed) {
        return;
    }
    bool is_whole = write_world(all, world, most);
    all->last_size = all->kept > 0 ? all->list.size - used : 0;
    if (is_optional && (double)all->list.size > allowed) {
        all->list.size = used;
        return;
    }
    remember(all, world, most);
    all->any_cut |= !is_whole;
    all->first_size = all->kept++ == 0 ? all->list.size : all->first_size;
}

void worlds_free(worlds *all) {
    for (size_t i = 0; i < LS_MAX_REGIONS; i++) {
        ls_buffer_free(&all->shown[i]);
    }
    ls_buffer_free(&all->list);
    ls_buffer_free(&all->patch);
    ls_buffer_free(&all->text);
}

static void write_fields(json_writer *json, const ls_field *fields) {
    if (fields == NULL) {
        return;
    }
    json_begin_array(json, "fields");
    for (const ls_field *field = fields; field->name != NULL; field++) {
        json_begin_object(json, NULL);
        json_text(json, "name", field->name);
        json_integer(json, "type", field->type);
        json_unsigned(json, "offset", field->offset);
        json_unsigned(json, "size", field->size);
        json_unsigned(json, "element", field->element_size);
        json_unsigned(json, "row", field->row_size);
        write_fields(json, field->fields);
        json_end_object(json);
    }
    json_end_array(json);
}

void worlds_write_json(const worlds *all, const ls_world *world, json_writer *json) {
    const ls_region *region;
    json_begin_array(json, "regions");
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", region->name);
        json_unsigned(json, "size", region->item_size);
        write_fields(json, region->fields);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "worlds");
    json_raw(json, NULL, (const char *)all->list.data, all->list.size);
    json_end_array(json);
}
