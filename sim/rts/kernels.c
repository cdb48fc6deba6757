#include "rts/kernels.h"

static const ls_kernels *vector_kernels(ls_simd simd) {
#if defined(LS_HAS_AVX2_KERNELS)
    return simd != LS_SIMD_NEON && __builtin_cpu_supports("avx2") ? &ls_avx2_kernels : NULL;
#elif defined(LS_HAS_NEON_KERNELS)
    return simd != LS_SIMD_AVX2 ? &ls_neon_kernels : NULL;
#else
    (void)simd;
    return NULL;
#endif
}

const ls_kernels *ls_kernels_for(ls_simd simd) {
    switch (simd) {
    case LS_SIMD_BEST:
        return vector_kernels(simd) != NULL ? vector_kernels(simd) : &ls_portable_kernels;
    case LS_SIMD_REFERENCE:
        return &ls_reference_kernels;
    case LS_SIMD_PORTABLE:
        return &ls_portable_kernels;
    case LS_SIMD_AVX2:
    case LS_SIMD_NEON:
        return vector_kernels(simd);
    }
    return NULL;
}

bool ls_simd_available(ls_simd simd) {
    return ls_kernels_for(simd) != NULL;
}
