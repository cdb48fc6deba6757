/* The generator of Akashic Engine 3.10 and later, to the bit, so that a game ported from there can
 * follow its old playlogs. Its floating-point steps are worked in integers. */
#ifndef LOCKSTEP_AKASHIC_H
#define LOCKSTEP_AKASHIC_H

#include <lockstep/base.h>

LS_BEGIN_DECLS

/* Plain bytes: keep it in a region, with `state` as LS_TYPE_U64. A start point's `_state0U` and
 * `_state0L` are the upper and lower halves of state[0]. */
typedef struct ls_xorshift {
    uint64_t state[2];
} ls_xorshift;

/* Only the low 32 bits count. An imported playlog's seed is in ls_setup.seed. */
LS_API void ls_xorshift_seed(ls_xorshift *generator, uint64_t seed);
/* One draw. Akashic's `generate()` is (the result >> 12) / 2^52. */
LS_API uint64_t ls_xorshift_next(ls_xorshift *generator);
/* One draw, as Akashic's `get(low, high)`. Both ends are included, and through rounding so, very
 * rarely, is `high` + 1. Gives `low` if that is above `high`. */
LS_API int64_t ls_xorshift_between(ls_xorshift *generator, int32_t low, int32_t high);
/* One draw, as the usual `Math.floor(generate() * bound)`. */
LS_API uint32_t ls_xorshift_below(ls_xorshift *generator, uint32_t bound);

LS_END_DECLS

#endif
