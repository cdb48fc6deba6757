/* The inline functions of lockstep/math.h once more, as symbols for other languages. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define LS_MATH_INLINE LS_API
#include <lockstep/math.h>

_Static_assert((-3 >> 1) == -2 && (INT64_C(-3) >> 1) == -2, "right shifts must keep the sign");
