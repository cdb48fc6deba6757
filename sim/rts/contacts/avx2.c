/* The operations of lanes_portable.h, sixteen lanes wide. */
#include "rts/contacts/contacts.h"

#ifdef LS_HAS_AVX2_KERNELS

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,popcnt")
#endif

enum {
    LANES = 16
};

typedef __m256i lanes;

#define plus _mm256_add_epi16
#define minus _mm256_sub_epi16
#define times_whole _mm256_mullo_epi16
#define times _mm256_mulhrs_epi16
#define smaller _mm256_min_epi16
#define larger _mm256_max_epi16
#define below(a, b) _mm256_cmpgt_epi16(b, a)
#define equal _mm256_cmpeq_epi16
#define both _mm256_and_si256
#define either _mm256_or_si256
#define unless(a, b) _mm256_andnot_si256(b, a)
#define all_of(value) _mm256_set1_epi16((int16_t)(value))
#define shift_up _mm256_slli_epi16
#define shift_down _mm256_srai_epi16
#define size_of _mm256_abs_epi16
#define choose(mask, yes, no) _mm256_blendv_epi8(no, yes, mask)
#define any(mask) (_mm256_movemask_epi8(mask) != 0)

static inline lanes load_pair(const ls_eight *all, const uint32_t *ranks, size_t stride,
                              size_t lane) {
    __m128i low = _mm_loadu_si128((const void *)&all[ranks[lane * stride]]);
    __m128i high = _mm_loadu_si128((const void *)&all[ranks[(lane + 8) * stride]]);
    return _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
}

/* Each of `pairs` gets two fields of four lanes. */
static inline void gather_four(const ls_eight *all, const uint32_t *ranks, size_t stride,
                               lanes *pairs) {
    lanes a = load_pair(all, ranks, stride, 0);
    lanes b = load_pair(all, ranks, stride, 1);
    lanes c = load_pair(all, ranks, stride, 2);
    lanes d = load_pair(all, ranks, stride, 3);
    pairs[0] = _mm256_unpacklo_epi32(_mm256_unpacklo_epi16(a, b), _mm256_unpacklo_epi16(c, d));
    pairs[1] = _mm256_unpackhi_epi32(_mm256_unpacklo_epi16(a, b), _mm256_unpacklo_epi16(c, d));
    pairs[2] = _mm256_unpacklo_epi32(_mm256_unpackhi_epi16(a, b), _mm256_unpackhi_epi16(c, d));
    pairs[3] = _mm256_unpackhi_epi32(_mm256_unpackhi_epi16(a, b), _mm256_unpackhi_epi16(c, d));
}

static inline void gather(const ls_eight *all, const uint32_t *ranks, size_t stride,
                          lanes *fields) {
    lanes low[4];
    lanes high[4];
    gather_four(all, ranks, stride, low);
    gather_four(all, ranks + 4 * stride, stride, high);
#pragma GCC unroll 4
    for (size_t n = 0; n < 4; n++) {
        fields[2 * n] = _mm256_unpacklo_epi64(low[n], high[n]);
        fields[2 * n + 1] = _mm256_unpackhi_epi64(low[n], high[n]);
    }
}

/* As in neighbours.h, eight at a time. */
#define HAS_SIFT

typedef struct {
    const ls_stride *points;
    const ls_reach *reaches;
    const uint8_t (*set_bits)[8];
    __m256i point, reach, rank;
} sieve;

static inline sieve sieve_for(const ls_contacts *all, uint32_t own, ls_reach reach) {
    int32_t point;
    memcpy(&point, &all->points[own], sizeof point);
    return (sieve){all->points,
                   all->reaches,
                   all->set_bits,
                   _mm256_set1_epi32(point),
                   _mm256_set1_epi32(reach.length - reach.layer * 65536),
                   _mm256_set1_epi32((int32_t)own)};
}

static inline uint32_t *sift(const sieve *own, size_t rank, size_t end, uint32_t *found) {
    const __m256i ends = _mm256_set1_epi32((int32_t)end);
    __m256i ranks = _mm256_add_epi32(_mm256_set1_epi32((int32_t)rank),
                                     _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    do {
        __m256i apart = minus(own->point, _mm256_loadu_si256((const void *)(own->points + rank)));
        /* The high half of each sum is 0 just where the layers are equal. */
        __m256i sums = plus(own->reach, _mm256_loadu_si256((const void *)(own->reaches + rank)));
        __m256i excess =
            _mm256_sub_epi32(_mm256_madd_epi16(apart, apart), _mm256_madd_epi16(sums, sums));
        __m256i others =
            unless(_mm256_sub_epi32(ranks, ends), _mm256_cmpeq_epi32(ranks, own->rank));
        __m256i near = both(both(excess, others), equal(sums, _mm256_setzero_si256()));
        size_t bits = (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(near));
        __m256i picks = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)own->set_bits[bits]));
        _mm256_storeu_si256((void *)found, _mm256_permutevar8x32_epi32(ranks, picks));
        found += _mm_popcnt_u32((uint32_t)bits);
        ranks = _mm256_add_epi32(ranks, _mm256_set1_epi32(8));
        rank += 8;
    } while (rank < end);
    return found;
}

#define CONTACT_KERNEL ls_avx2_contacts
#include "rts/contacts/kernel.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

#endif
