#include "timeline/content.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/hash.h"

#include <assert.h>
#include <stdalign.h>
#include <stdatomic.h>

typedef struct block {
    ls_allocator allocator;
    atomic_size_t owners; /* timelines on different threads may share one */
    alignas(max_align_t) uint8_t bytes[];
} block;

/* Never 0, which marks an item as a caller's. */
static uint64_t check_of(const void *data, size_t size) {
    return ls_hash(data, size) | 1;
}

uint8_t *ls_content_reserve(ls_content *item, const ls_allocator *allocator) {
    assert(item->data == NULL);
    block *made = item->owner_;
    if (made == NULL) {
        made = ls_allocate_raw(allocator, sizeof *made + item->size);
        if (made == NULL) {
            return NULL;
        }
        made->allocator = allocator != NULL ? *allocator : (ls_allocator){0};
        atomic_init(&made->owners, 1);
        item->owner_ = made;
    }
    return made->bytes;
}

bool ls_content_accept(ls_content *item) {
    const block *filled = item->owner_;
    if (check_of(filled->bytes, item->size) != item->check_) {
        ls_content_drop(item);
        return false;
    }
    item->data = filled->bytes;
    return true;
}

void ls_content_share(ls_content *to, const ls_content *from) {
    assert(to->owner_ == NULL && from->data != NULL && to->size == from->size);
    block *shared = from->owner_;
    atomic_fetch_add(&shared->owners, 1);
    to->owner_ = shared;
    to->data = shared->bytes;
}

void ls_content_drop(ls_content *item) {
    block *held = item->owner_;
    if (held != NULL && atomic_fetch_sub(&held->owners, 1) == 1) {
        ls_release(&held->allocator, held, sizeof *held + item->size);
    }
    item->owner_ = NULL;
    item->data = NULL;
}

void ls_content_free(const ls_allocator *allocator, ls_content_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        ls_content_drop(&list->items[i]);
    }
    ls_release(allocator, list->items, list->count * sizeof *list->items);
    *list = (ls_content_list){0};
}

static const ls_content *find(const ls_content *items, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(items[i].name, name) == 0) {
            return &items[i];
        }
    }
    return NULL;
}

const ls_content *ls_setup_content(const ls_setup *setup, const char *name) {
    return setup->schema_only ? NULL : find(setup->content, setup->content_count, name);
}

static ls_result check(const ls_content *items, size_t count, ls_error *error) {
    if (count > LS_MAX_CONTENT_ITEMS) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "There are %zu items of content; the limit is %d.",
                       count, LS_MAX_CONTENT_ITEMS);
    }
    if (items == NULL && count > 0) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "There is a content_count but no content.");
    }
    size_t room = (size_t)LS_MAX_CONTENT_SIZE;
    for (size_t i = 0; i < count; i++) {
        const ls_content *item = &items[i];
        if (!ls_text_fits(item->name, sizeof item->name) || item->name[0] == '\0') {
            return LS_FAIL(error, LS_ERROR_ARGUMENT,
                           "Item %zu of the content needs a name: 1 to %d bytes of UTF-8 without "
                           "control characters.",
                           i, LS_NAME_SIZE - 1);
        }
        if (find(items, i, item->name) != NULL) {
            return LS_FAIL(error, LS_ERROR_ARGUMENT, "Two items of content are named \"%s\".",
                           item->name);
        }
        if (item->data == NULL && item->size > 0 && item->check_ == 0) {
            return LS_FAIL(error, LS_ERROR_ARGUMENT, "The content \"%s\" has a size but no data.",
                           item->name);
        }
        if (item->size > room) {
            return LS_FAIL(error, LS_ERROR_LIMIT,
                           "With \"%s\", the content is past the limit of %d MiB in all.",
                           item->name, LS_MAX_CONTENT_SIZE >> 20);
        }
        room -= item->size;
    }
    return LS_OK;
}

static bool copy_item(ls_content *to, const ls_content *from, const ls_allocator *allocator) {
    const block *owner = from->owner_;
    memcpy(to->name, from->name, strlen(from->name) + 1);
    to->size = from->size;
    if (from->check_ != 0 &&
        (from->data == NULL || (owner != NULL && from->data == owner->bytes))) {
        memcpy(to->hash, from->hash, sizeof to->hash);
        to->check_ = from->check_;
        if (from->data != NULL) {
            ls_content_share(to, from);
        }
        return true;
    }
    uint8_t *bytes = ls_content_reserve(to, allocator);
    if (bytes == NULL) {
        return false;
    }
    if (from->data != NULL) {
        memcpy(bytes, from->data, from->size);
    }
    to->data = bytes;
    to->check_ = check_of(bytes, to->size);
    return true;
}

static bool make_list(size_t count, const ls_allocator *allocator, ls_content_list *list) {
    list->items = count == 0 ? NULL : ls_allocate_array(allocator, count, sizeof *list->items);
    list->count = list->items == NULL ? 0 : count;
    return list->count == count;
}

ls_result ls_content_copy(const ls_content *items, size_t count, const ls_allocator *allocator,
                          ls_content_list *list, ls_error *error) {
    *list = (ls_content_list){0};
    ls_result result = check(items, count, error);
    if (result != LS_OK) {
        return result;
    }
    bool has_memory = make_list(count, allocator, list);
    for (size_t i = 0; i < list->count && has_memory; i++) {
        has_memory = copy_item(&list->items[i], &items[i], allocator);
    }
    if (!has_memory) {
        ls_content_free(allocator, list);
        return LS_FAIL_MEMORY(error);
    }
    return LS_OK;
}

ls_result ls_content_require(const ls_content_list *list, ls_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        const ls_content *item = &list->items[i];
        if (item->data == NULL) {
            return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                           "The match was played with the content \"%s\" (%zu bytes), which is "
                           "neither among the items given nor in the cache.",
                           item->name, item->size);
        }
    }
    return LS_OK;
}

void ls_manifest_write(ls_buffer *to, const ls_content *items, size_t count) {
    ls_write_varint(to, count);
    for (size_t i = 0; i < count; i++) {
        ls_write_text(to, items[i].name);
        ls_write_varint(to, items[i].size);
        ls_write_bytes(to, items[i].hash, sizeof items[i].hash);
        ls_write_u64(to, items[i].check_);
    }
}

bool ls_manifest_read(ls_reader *reader, const ls_allocator *allocator, ls_content_list *list) {
    if (!make_list((size_t)ls_read_bounded(reader, LS_MAX_CONTENT_ITEMS), allocator, list)) {
        return false;
    }
    bool is_sound = list->count > 0;
    for (size_t i = 0; i < list->count; i++) {
        ls_content *item = &list->items[i];
        ls_read_text(reader, item->name, sizeof item->name);
        item->size = (size_t)ls_read_bounded(reader, (uint64_t)LS_MAX_CONTENT_SIZE);
        ls_read_bytes(reader, item->hash, sizeof item->hash);
        item->check_ = ls_read_u64(reader);
        is_sound &= item->check_ != 0;
    }
    if (!is_sound || reader->failed || check(list->items, list->count, NULL) != LS_OK) {
        ls_reader_fail(reader);
        ls_content_free(allocator, list);
    }
    return true;
}

ls_hash_text ls_content_hash_text(const ls_content *item) {
    ls_hash_text hash = {""};
    for (size_t i = 0; i < sizeof item->hash; i++) {
        ls_text_append(hash.text, sizeof hash.text, "%02x", item->hash[i]);
    }
    return hash;
}
