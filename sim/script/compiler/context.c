#include "script/compiler/context.h"

#include "base/memory.h"

#include <xxhash.h>

#define CHUNK_SIZE ((size_t)32 * 1024)
#define MAX_ARENA_SIZE ((size_t)512 * 1024 * 1024)
#define MAX_WORK (32 * 1024 * 1024)
#define FIRST_ROWS 8
#define FIRST_MAP_CAPACITY 256

typedef struct mana_chunk {
    struct mana_chunk *next;
    size_t used, size;
    uint64_t bytes[];
} mana_chunk;

typedef struct mana_entry {
    const void *owner;
    uint64_t key;
    void *value;
} mana_entry;

static _Noreturn void too_large(mana_context *context, int limit, const char *unit) {
    ls_mana_give_up(context, "the program is too large to compile: the limit is %d %s", limit,
                    unit);
}

static mana_chunk *add_chunk(mana_context *context, mana_arena *arena, size_t size) {
    size_t room = size > CHUNK_SIZE ? size : CHUNK_SIZE;
    if (room > MAX_ARENA_SIZE - arena->total && arena == &context->arena) {
        too_large(context, MAX_ARENA_SIZE >> 20, "MiB of memory");
    }
    mana_chunk *chunk = ls_allocate(&context->source.allocator, sizeof *chunk + room);
    if (chunk == NULL) {
        context->out_of_memory = true;
        longjmp(context->escape, 1);
    }
    *chunk = (mana_chunk){.next = arena->chunks, .size = room};
    arena->chunks = chunk;
    arena->total += room;
    return chunk;
}

void *ls_mana_allocate(mana_context *context, mana_arena *arena, size_t size) {
    size = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    mana_chunk *chunk = arena->chunks;
    if (chunk == NULL || size > chunk->size - chunk->used) {
        chunk = add_chunk(context, arena, size);
    }
    chunk->used += size;
    return (uint8_t *)chunk->bytes + chunk->used - size;
}

char *ls_mana_copy_text(mana_context *context, mana_arena *arena, const char *text, size_t size) {
    char *copy = ls_mana_allocate(context, arena, size + 1);
    ls_copy_sized(copy, size + 1, text, size);
    return copy;
}

void ls_mana_arena_free(mana_arena *arena, const ls_allocator *allocator) {
    while (arena->chunks != NULL) {
        mana_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        ls_release(allocator, chunk, sizeof *chunk + chunk->size);
    }
}

static size_t capacity_for(size_t count) {
    size_t capacity = FIRST_ROWS;
    while (capacity < count) {
        capacity *= 2;
    }
    return capacity;
}

static void *resize(mana_context *context, void *rows, size_t count, size_t wanted,
                    size_t row_size) {
    if (rows != NULL && wanted <= capacity_for(count)) {
        return rows;
    }
    void *grown = ls_mana_allocate(context, &context->arena, capacity_for(wanted) * row_size);
    return rows == NULL ? grown : memcpy(grown, rows, count * row_size);
}

void *ls_mana_grow(mana_context *context, void *rows, uint32_t count, size_t row_size) {
    if (count >= MANA_MAX_ROWS) {
        too_large(context, MANA_MAX_ROWS, "instructions, or rows of another table");
    }
    return resize(context, rows, count, count + 1, row_size);
}

void ls_mana_spend(mana_context *context, uint32_t steps) {
    context->work += steps;
    if (context->work > MAX_WORK) {
        too_large(context, MAX_WORK, "steps of work on names, modules and signatures");
    }
}

/* Addresses decide only where an entry lies, and nothing walks the map, so they reach no output. */
static mana_entry *entry_for(const mana_context *context, const void *owner, uint64_t key) {
    const uint64_t pair[] = {(uintptr_t)owner, key};
    for (uint64_t at = XXH3_64bits(pair, sizeof pair);; at++) {
        mana_entry *entry = &context->map[at & (context->map_capacity - 1)];
        if (entry->owner == NULL || (entry->owner == owner && entry->key == key)) {
            return entry;
        }
    }
}

void *ls_mana_get(const mana_context *context, const void *owner, uint64_t key) {
    return context->map == NULL ? NULL : entry_for(context, owner, key)->value;
}

void ls_mana_put(mana_context *context, const void *owner, uint64_t key, void *value) {
    if (context->map_count >= context->map_capacity / 2) {
        const mana_entry *old = context->map;
        uint32_t old_capacity = context->map_capacity;
        uint32_t capacity = old == NULL ? FIRST_MAP_CAPACITY : 2 * old_capacity;
        context->map = ls_mana_allocate(context, &context->arena, capacity * sizeof *old);
        context->map_capacity = capacity;
        for (uint32_t i = 0; old != NULL && i < old_capacity; i++) {
            if (old[i].owner != NULL) {
                *entry_for(context, old[i].owner, old[i].key) = old[i];
            }
        }
    }
    mana_entry *entry = entry_for(context, owner, key);
    context->map_count += entry->owner == NULL;
    *entry = (mana_entry){owner, key, value};
}

mana_name *ls_mana_intern(mana_context *context, const char *text, size_t size) {
    uint64_t hash = XXH3_64bits(text, size);
    mana_name *first = ls_mana_get(context, context, hash);
    for (mana_name *name = first; name != NULL; name = name->next) {
        if (name->size == size && memcmp(name->text, text, size) == 0) {
            return name;
        }
        ls_mana_spend(context, 1);
    }
    mana_name *name = MANA_NEW(context, mana_name);
    name->text = ls_mana_copy_text(context, &context->arena, text, size);
    name->size = (uint32_t)size;
    name->next = first;
    ls_mana_put(context, context, hash, name);
    return name;
}

mana_name *ls_mana_name(mana_context *context, const char *text) {
    return ls_mana_intern(context, text, strlen(text));
}

static char *add_text(mana_context *context, mana_texts *texts, const mana_name *name) {
    texts->bytes = resize(context, texts->bytes, texts->size, texts->size + name->size + 1, 1);
    char *copy = memcpy(texts->bytes + texts->size, name->text, name->size + 1);
    texts->size += name->size + 1;
    texts->count++;
    return copy;
}

uint32_t ls_mana_string(mana_context *context, mana_name *name) {
    if (name->string == 0) {
        add_text(context, &context->image.strings, name);
        name->string = context->image.strings.count;
    }
    return name->string - 1;
}

uint32_t ls_mana_file(mana_context *context, mana_name *name) {
    if (name->file == 0) {
        ls_text_clean(add_text(context, &context->image.files, name));
        name->file = context->image.files.count;
    }
    return name->file - 1;
}
