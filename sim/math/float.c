/* The only floating point in the maths, apart so that a build can leave it out. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define LS_FLOAT_INLINE LS_API
#include <lockstep/math.h>

ls_fix ls_fix_from_double(double value) {
    if (value > -32768.0 && value < 32768.0) {
        int64_t halves = (int64_t)(value * 131072.0);
        return ls_fix_saturate((halves + (halves < 0 ? -1 : 1)) / 2);
    }
    if (value < 0) {
        return LS_FIX_MIN;
    }
    return value > 0 ? LS_FIX_MAX : 0;
}
