/* The system's XXH3, compiled for AVX512 whatever the rest of the build targets. */
#include "world/hash.h"

#if LS_HASH_WIDE
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f"))), apply_to = function)
#else
#pragma GCC target("avx512f")
#endif

#define XXH_PREFETCH_DIST 2048 /* pages follow each other, and are mostly out of the cache */
#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_AVX512
#include <xxhash.h>

__attribute__((flatten)) uint64_t ls_hash_page_avx512(const void *page) {
    return XXH3_64bits(page, LS_PAGE_SIZE);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
