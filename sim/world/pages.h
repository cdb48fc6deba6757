/* Memory that lasts as long as a world, and the pages cut from it. A filled page never changes, so
 * the committed world, its history and pinned images share pages by counting references. */
#ifndef LS_WORLD_PAGES_H
#define LS_WORLD_PAGES_H

#include "world/hash.h"

#define LS_ALIGNMENT 64

/* A region smaller than a page has one page, of the next power of two from 32 bytes up. */
enum {
    LS_SMALLEST_PAGE = 32,
    LS_PAGE_CLASSES = 8
};

/* The page's bytes follow, at LS_ALIGNMENT. */
typedef struct ls_page {
    struct ls_page *next_free;
    uint32_t references;
    uint32_t size_class;
} ls_page;

/* Starts as `{.allocator = allocator}`. */
typedef struct ls_page_pool {
    const ls_allocator *allocator;
    struct ls_block *blocks;
    ls_page *free[LS_PAGE_CLASSES];
    size_t made[LS_PAGE_CLASSES];
    size_t taken[LS_PAGE_CLASSES];
} ls_page_pool;

extern const uint8_t ls_zero_page[LS_PAGE_SIZE];

/* Zeroed and aligned to LS_ALIGNMENT, or NULL. Released with the pool. */
void *ls_page_pool_allocate(ls_page_pool *pool, size_t size);
bool ls_page_pool_grow(ls_page_pool *pool, uint32_t size_class);
void ls_page_pool_free(ls_page_pool *pool);

static inline size_t ls_page_size(uint32_t size_class) {
    return (size_t)LS_SMALLEST_PAGE << size_class;
}

/* What the whole pages in use take. A region has at most one smaller page. */
static inline size_t ls_page_pool_held(const ls_page_pool *pool) {
    return pool->taken[LS_PAGE_CLASSES - 1] * (LS_ALIGNMENT + LS_PAGE_SIZE);
}

/* NULL stands for a page of zeros. */
static inline const uint8_t *ls_page_bytes(const ls_page *page) {
    return page == NULL ? ls_zero_page : (const uint8_t *)page + LS_ALIGNMENT;
}

/* A page with one reference, to be filled through `bytes`; NULL without memory. */
static inline ls_page *ls_page_take(ls_page_pool *pool, uint32_t size_class, uint8_t **bytes) {
    if (pool->free[size_class] == NULL && !ls_page_pool_grow(pool, size_class)) {
        return NULL;
    }
    ls_page *page = pool->free[size_class];
    pool->free[size_class] = page->next_free;
    pool->taken[size_class]++;
    page->references = 1;
    *bytes = (uint8_t *)page + LS_ALIGNMENT;
    return page;
}

static inline void ls_page_hold(ls_page *page) {
    if (page != NULL) {
        page->references++;
    }
}

static inline void ls_page_drop(ls_page_pool *pool, ls_page *page) {
    if (page != NULL && --page->references == 0) {
        page->next_free = pool->free[page->size_class];
        pool->free[page->size_class] = page;
        pool->taken[page->size_class]--;
    }
}

#endif
