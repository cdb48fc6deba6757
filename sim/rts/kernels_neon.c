/* Four units at a time, and a whole window in one vector; the reference finishes what is left. */
#include "rts/kernels.h"

#ifdef LS_HAS_NEON_KERNELS

#include <arm_neon.h>

static inline int32x4_t clamp(int32x4_t value, int32_t low, int32_t high) {
    return vmaxq_s32(vminq_s32(value, vdupq_n_s32(high)), vdupq_n_s32(low));
}

static inline uint32x4_t equals(int32x4_t value, int32_t wanted) {
    return vceqq_s32(value, vdupq_n_s32(wanted));
}

static inline int32x4_t unless(uint32x4_t mask, int32x4_t value) {
    return vbicq_s32(value, vreinterpretq_s32_u32(mask));
}

/* Through unsigned lanes, since compilers take a signed overflow here as undefined. */
static inline int32x4_t add_wrapping(int32x4_t a, int32x4_t b) {
    return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}

static void locate(const ls_cells *cells, const ls_vec2 *points, uint32_t *found, uint32_t first,
                   uint32_t end) {
    const ls_cells shape = *cells;
    const int32x4_t shift = vdupq_n_s32(-shape.shift);
    for (; first + 4 <= end; first += 4) {
        int32x4x2_t point = vld2q_s32(&points[first].x);
        int32x4_t column = vshlq_s32(clamp(point.val[0], 0, shape.most.x), shift);
        int32x4_t row = vshlq_s32(clamp(point.val[1], 0, shape.most.y), shift);
        uint32x4_t cell = vreinterpretq_u32_s32(vmlaq_n_s32(column, row, (int32_t)shape.stride));
        cell = vaddq_u32(cell, vdupq_n_u32(shape.stride + 1));
        vst1q_u32(found + first,
                  vbslq_u32(equals(point.val[0], LS_NOWHERE), vdupq_n_u32(shape.count), cell));
    }
    ls_plain_locate(cells, points, found, first, end);
}

static void accumulate(uint32_t *counts, uint32_t first, uint32_t end) {
    const uint32x4_t zero = vdupq_n_u32(0);
    uint32x4_t before = vdupq_n_u32(counts[first - 1]);
    for (; first + 4 <= end; first += 4) {
        uint32x4_t sums = vld1q_u32(counts + first);
        sums = vaddq_u32(sums, vextq_u32(zero, sums, 3));
        sums = vaddq_u32(sums, vextq_u32(zero, sums, 2));
        vst1q_u32(counts + first, vaddq_u32(sums, before));
        before = vaddq_u32(before, vdupq_laneq_u32(sums, 3));
    }
    ls_plain_accumulate(counts, first, end);
}

static inline int16x8_t offsets(const uint16_t *coordinates, uint32_t rank, uint32_t first) {
    return vreinterpretq_s16_u16(
        vsubq_u16(vld1q_dup_u16(coordinates + rank), vld1q_u16(coordinates + first)));
}

/* The doubling multiply saturates only at -32768, which is far out of touch either way. */
static inline uint16x8_t high_square(int16x8_t value) {
    return vshrq_n_u16(vreinterpretq_u16_s16(vqdmulhq_s16(value, value)), 1);
}

static inline int32x4_t add_products(int32x4_t sum, int16x8_t a, int16x8_t b) {
    return vmlal_high_s16(vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b)), a, b);
}

static void separate(const ls_neighbours *neighbours, uint32_t first, uint32_t end) {
    const ls_neighbours all = *neighbours; /* a copy, which no store can alias */
    for (uint32_t rank = first; rank < end; rank++) {
        int32x4_t x = vdupq_n_s32(0);
        int32x4_t y = x;
        int32x4_t weights = x;
        for (int row = -1; row <= 1; row++) {
            ls_window window = ls_window_of(&all, rank, row);
            int16x8_t across = offsets(all.x, rank, window.first);
            int16x8_t down = offsets(all.y, rank, window.first);
            uint16x8_t squared = vaddq_u16(high_square(across), high_square(down));
            uint16x8_t core = vshlq_n_u16(vqsubq_u16(vdupq_n_u16(LS_CORE), squared), LS_CORE_SHIFT);
            uint16x8_t touch = vqsubq_u16(vdupq_n_u16(LS_TOUCH), squared);
            int16x8_t weight = vandq_s16(vreinterpretq_s16_u16(vmaxq_u16(touch, core)),
                                         vld1q_s16(ls_window_mask(window.count)));
            x = add_products(x, across, weight);
            y = add_products(y, down, weight);
            weights = vpadalq_s16(weights, weight);
        }
        all.pushes[all.slots[rank]] =
            ls_push_from(vaddvq_s32(x), vaddvq_s32(y), vaddvq_s32(weights), rank + all.salt);
    }
}

/* ls_walk_target, less the position. */
static inline int32x4x2_t steps_of(const ls_walkers *all, uint32_t slot) {
    uint32x4_t push = vld1q_u32(all->pushes + slot);
    int16x4x2_t stride = vld2_s16(&all->strides[slot].x);
    int32x4_t parts[2] = {vshrq_n_s32(vreinterpretq_s32_u32(vshlq_n_u32(push, 20)), 20),
                          vshrq_n_s32(vreinterpretq_s32_u32(vshlq_n_u32(push, 8)), 20)};
    int32x4_t drive =
        vsubq_s32(vdupq_n_s32(LS_FULL_DRIVE), vreinterpretq_s32_u32(vshrq_n_u32(push, 24)));
    int32x4_t size = vaddq_s32(vabsq_s32(parts[0]), vabsq_s32(parts[1]));
    uint32x4_t still = vandq_u32(equals(vmovl_s16(vorr_s16(stride.val[0], stride.val[1])), 0),
                                 vcltq_s32(size, vdupq_n_s32(LS_LEAST_PUSH)));
    int32x4x2_t step;
    for (int axis = 0; axis < 2; axis++) {
        int32x4_t pushed = vshlq_s32(unless(still, parts[axis]), vdupq_n_s32(all->push_shift));
        step.val[axis] = vrsraq_n_s32(pushed, vmulq_s32(vmovl_s16(stride.val[axis]), drive), 7);
    }
    return step;
}

static uint32_t walk(const ls_walkers *walkers, uint32_t first, uint32_t end, uint32_t *listed) {
    const ls_walkers all = *walkers;
    uint32_t count = 0;
    /* Eight motions are loaded for every four units. */
    for (; first + 8 <= end; first += 4) {
        int32x4x2_t point = vld2q_s32(&all.positions[first].x);
        int32x4x2_t step = steps_of(&all, first);
        int32x4_t motion =
            vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(all.motions + first)))));
        uint32x4_t skipped =
            vorrq_u32(equals(point.val[0], LS_NOWHERE), equals(motion, LS_MOTION_FIXED));
        int32x4_t changed =
            vorrq_s32(veorq_s32(point.val[0], add_wrapping(point.val[0], step.val[0])),
                      veorq_s32(point.val[1], add_wrapping(point.val[1], step.val[1])));
        uint32x4_t hard = vorrq_u32(vtstq_s32(changed, vdupq_n_s32(-LS_FIX_ONE)),
                                    equals(motion, LS_MOTION_CLOSING));
        uint32x4_t held = vorrq_u32(skipped, hard);
        point.val[0] = add_wrapping(point.val[0], unless(held, step.val[0]));
        point.val[1] = add_wrapping(point.val[1], unless(held, step.val[1]));
        vst2q_s32(&all.positions[first].x, point);

        uint32_t wanted[4];
        vst1q_u32(wanted, vbicq_u32(hard, skipped));
        for (uint32_t lane = 0; lane < 4; lane++) {
            listed[count] = first + lane;
            count += wanted[lane] & 1;
        }
    }
    return count + ls_plain_walk(walkers, first, end, listed + count);
}

const ls_kernels ls_neon_kernels = {locate, accumulate, ls_plain_line_up, separate, walk};

#endif
