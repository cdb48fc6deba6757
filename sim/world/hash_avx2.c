/* The system's XXH3, compiled for AVX2 whatever the rest of the build targets. */
#include "world/hash.h"

#if LS_HASH_WIDE
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define XXH_PREFETCH_DIST 2048 /* pages follow each other, and are mostly out of the cache */
#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_AVX2
#include <xxhash.h>

__attribute__((flatten)) uint64_t ls_hash_page_avx2(const void *page) {
    return XXH3_64bits(page, LS_PAGE_SIZE);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
