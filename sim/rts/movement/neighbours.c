#include "rts/movement/neighbours.h"

#include <string.h>

#ifdef LS_HAS_AVX2_KERNELS
#include <immintrin.h>
#endif

void ls_lineup_init(ls_lineup *all) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        for (uint8_t bit = 0, count = 0; bit < LS_LANES; bit++) {
            all->set_bits[byte][count] = bit;
            count += (byte >> bit) & 1;
        }
    }
}

/* A crowded row is sampled around the body itself, or at a place that differs from body to body. */
static inline ls_window window_in_row(const ls_neighbour_query *query, uint32_t row) {
    const uint32_t *starts = query->starts + (size_t)row * query->stride;
    ls_window window = {starts[0], starts[query->columns] - starts[0]};
    if (window.count > LS_MOST_IN_ROW) {
        uint32_t spare = window.count - LS_MOST_IN_ROW;
        uint32_t own = query->rank - window.first;
        window.first +=
            own < window.count
                ? (uint32_t)ls_fix_clamp((int32_t)own - LS_MOST_IN_ROW / 2, 0, (int32_t)spare)
                : ls_shake(query->rank) % (spare + 1);
        window.count = LS_MOST_IN_ROW;
    }
    return window;
}

/* It defines the result. */
static uint32_t find_plainly(const ls_lineup *all, const ls_neighbour_query *query,
                             uint32_t *found) {
    const ls_stride own = all->points[query->rank];
    const ls_reach reach = query->reach;
    uint32_t count = 0;
    for (uint32_t row = 0; row < query->rows && count <= LS_MOST_NEIGHBOURS; row++) {
        ls_window window = window_in_row(query, row);
        for (uint32_t rank = window.first; rank < window.first + window.count; rank++) {
            int32_t x = (int16_t)(all->points[rank].x - own.x);
            int32_t y = (int16_t)(all->points[rank].y - own.y);
            int32_t length = all->reaches[rank].length + reach.length;
            found[count] = rank;
            count += ((uint32_t)(x * x) + (uint32_t)(y * y) < (uint32_t)(length * length)) &
                     (all->reaches[rank].layer == reach.layer);
        }
    }
    return count;
}

#ifdef LS_HAS_AVX2_KERNELS
__attribute__((target("avx2,popcnt"))) static uint32_t
find_with_avx2(const ls_lineup *all, const ls_neighbour_query *query, uint32_t *found) {
    int32_t point;
    int32_t reach;
    memcpy(&point, &all->points[query->rank], sizeof point);
    memcpy(&reach, &(ls_reach){query->reach.length, (int16_t)-query->reach.layer}, sizeof reach);
    const __m256i own_point = _mm256_set1_epi32(point);
    const __m256i own_reach = _mm256_set1_epi32(reach);
    const ls_stride *points = all->points;
    const ls_reach *reaches = all->reaches;
    uint32_t count = 0;
    for (uint32_t row = 0; row < query->rows && count <= LS_MOST_NEIGHBOURS; row++) {
        ls_window window = window_in_row(query, row);
        uint32_t rank = window.first;
        uint64_t left = window.count == 0 ? 0 : UINT64_MAX >> (64 - window.count);
        do {
            __m256i apart =
                _mm256_sub_epi16(_mm256_loadu_si256((const void *)(points + rank)), own_point);
            /* The high half of each sum is 0 just where the layers are equal. */
            __m256i sums =
                _mm256_add_epi16(_mm256_loadu_si256((const void *)(reaches + rank)), own_reach);
            __m256i excess =
                _mm256_sub_epi32(_mm256_madd_epi16(apart, apart), _mm256_madd_epi16(sums, sums));
            __m256i meet = _mm256_cmpeq_epi16(sums, _mm256_setzero_si256());
            uint32_t bits =
                (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_and_si256(excess, meet))) &
                (uint32_t)left;
            __m256i lanes =
                _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)all->set_bits[bits]));
            _mm256_storeu_si256((void *)(found + count),
                                _mm256_add_epi32(lanes, _mm256_set1_epi32((int32_t)rank)));
            count += (uint32_t)__builtin_popcount(bits);
            rank += LS_LANES;
            left >>= LS_LANES;
        } while (left != 0);
    }
    return count;
}
#endif

ls_neighbour_kernel *ls_neighbour_kernel_for(ls_simd simd) {
#ifdef LS_HAS_AVX2_KERNELS
    if (ls_kernels_for(simd) == &ls_avx2_kernels) {
        return find_with_avx2;
    }
#else
    (void)simd;
#endif
    return find_plainly;
}
