/* Circular functions. Symmetries are folded with masks: angles are hard to predict. */
#include "math/root.h"
#include "math/tables.h"

#include <lockstep/math.h>

static inline int32_t negate_if(int32_t value, int32_t mask) {
    return (value ^ mask) - mask;
}

static inline uint32_t magnitude(int32_t value) {
    uint32_t mask = (uint32_t)(value >> 31);
    return ((uint32_t)value ^ mask) - mask;
}

ls_angle ls_atan2(ls_fix y, ls_fix x) {
    uint32_t across = magnitude(x);
    uint32_t up = magnitude(y);
    if ((across | up) == 0) {
        return 0;
    }
    int32_t steep = -(int32_t)(up > across);
    uint32_t swap = (across ^ up) & (uint32_t)steep;
    uint32_t tangent = (uint32_t)(((uint64_t)(up ^ swap) << 24) / (across ^ swap));
    const uint32_t *sample = &ls_arctangent_table[tangent >> 16];
    uint32_t fine = sample[0] + (((sample[1] - sample[0]) * (tangent & 0xffff)) >> 16);
    int32_t angle = (int32_t)((fine + 128) >> 8);
    angle = negate_if(angle, steep) + (steep & LS_ANGLE_QUARTER);
    angle = negate_if(angle, x >> 31) + ((x >> 31) & LS_ANGLE_HALF);
    return (ls_angle)negate_if(angle, y >> 31);
}

ls_angle ls_atan(ls_fix tangent) {
    return ls_atan2(tangent, LS_FIX_ONE);
}

ls_angle ls_asin(ls_fix sine) {
    /* Both sides of the triangle in Q2.30, since the cosine is tiny near the poles. */
    int64_t opposite = (int64_t)ls_fix_clamp(sine, -LS_FIX_ONE, LS_FIX_ONE) * (1 << 14);
    uint64_t adjacent = ls_root_u64((uint64_t)((INT64_C(1) << 60) - opposite * opposite));
    return ls_atan2((ls_fix)opposite, (ls_fix)adjacent);
}

ls_angle ls_acos(ls_fix cosine) {
    return (ls_angle)(LS_ANGLE_QUARTER - ls_asin(cosine));
}

ls_angle ls_angle_from_degrees(ls_fix degrees) {
    return (ls_angle)(((int64_t)degrees + (degrees < 0 ? -180 : 180)) / 360);
}

ls_angle ls_angle_from_radians(ls_fix radians) {
    /* 2^48 / 2 pi. The product wraps by whole circles. */
    uint64_t circles = (uint64_t)(int64_t)radians * UINT64_C(44798133900177);
    return (ls_angle)((circles + (UINT64_C(1) << 47)) >> 48);
}

ls_fix ls_angle_to_degrees(ls_angle angle) {
    return angle * 360;
}

ls_fix ls_angle_to_radians(ls_angle angle) {
    /* 2 pi * 2^44 */
    return (ls_fix)((angle * UINT64_C(110534964875444) + (UINT64_C(1) << 43)) >> 44);
}
