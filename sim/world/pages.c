#include "world/pages.h"

#include "base/memory.h"

enum {
    FEWEST_PAGES_AT_ONCE = 8,
    MOST_PAGES_AT_ONCE = 64
};

struct ls_block {
    struct ls_block *next;
    size_t size;
};

const uint8_t ls_zero_page[LS_PAGE_SIZE] = {0};

static uint8_t *add_block(ls_page_pool *pool, size_t size, bool zeroed) {
    size += sizeof(struct ls_block) + LS_ALIGNMENT;
    struct ls_block *block =
        zeroed ? ls_allocate(pool->allocator, size) : ls_allocate_raw(pool->allocator, size);
    if (block == NULL) {
        return NULL;
    }
    *block = (struct ls_block){.next = pool->blocks, .size = size};
    pool->blocks = block;
    uint8_t *start = (uint8_t *)(block + 1);
    return start + (LS_ALIGNMENT - (uintptr_t)start % LS_ALIGNMENT) % LS_ALIGNMENT;
}

void *ls_page_pool_allocate(ls_page_pool *pool, size_t size) {
    return add_block(pool, size, true);
}

bool ls_page_pool_grow(ls_page_pool *pool, uint32_t size_class) {
    size_t count = FEWEST_PAGES_AT_ONCE + pool->made[size_class] / 2;
    if (count > MOST_PAGES_AT_ONCE) {
        count = MOST_PAGES_AT_ONCE;
    }
    size_t stride = LS_ALIGNMENT + ls_page_size(size_class);
    uint8_t *memory = add_block(pool, count * stride, false);
    if (memory == NULL) {
        return false;
    }
    for (size_t i = count; i-- > 0;) {
        ls_page *page = (void *)(memory + i * stride);
        *page = (ls_page){.next_free = pool->free[size_class], .size_class = size_class};
        pool->free[size_class] = page;
    }
    pool->made[size_class] += count;
    return true;
}

void ls_page_pool_free(ls_page_pool *pool) {
    while (pool->blocks != NULL) {
        struct ls_block *block = pool->blocks;
        pool->blocks = block->next;
        ls_release(pool->allocator, block, block->size);
    }
    *pool = (ls_page_pool){.allocator = pool->allocator};
}
