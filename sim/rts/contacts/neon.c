/* The operations of lanes_portable.h, for NEON. */
#include "rts/contacts/contacts.h"

#ifdef LS_HAS_NEON_KERNELS

#include <arm_neon.h>

enum {
    LANES = 8
};

typedef int16x8_t lanes;

#define UNSIGNED vreinterpretq_u16_s16
#define SIGNED vreinterpretq_s16_u16
/* The signed forms are plain C operators in some headers, where wrapping is undefined. */
#define plus(a, b) SIGNED(vaddq_u16(UNSIGNED(a), UNSIGNED(b)))
#define minus(a, b) SIGNED(vsubq_u16(UNSIGNED(a), UNSIGNED(b)))
#define times_whole(a, b) SIGNED(vmulq_u16(UNSIGNED(a), UNSIGNED(b)))
#define times vqrdmulhq_s16
#define smaller vminq_s16
#define larger vmaxq_s16
#define below(a, b) SIGNED(vcltq_s16(a, b))
#define equal(a, b) SIGNED(vceqq_s16(a, b))
#define both vandq_s16
#define either vorrq_s16
#define unless vbicq_s16
#define all_of(value) vdupq_n_s16((int16_t)(value))
#define shift_up(a, bits) SIGNED(vshlq_u16(UNSIGNED(a), all_of(bits)))
#define shift_down(a, bits) vshlq_s16(a, all_of(-(bits)))
#define size_of vabsq_s16
#define choose(mask, yes, no) vbslq_s16(UNSIGNED(mask), yes, no)
#define any(mask) (vmaxvq_u16(UNSIGNED(mask)) != 0)

/* Three rounds of interleaving transpose eight rows of eight. */
static inline void gather(const ls_eight *all, const uint32_t *ranks, size_t stride,
                          lanes *fields) {
    lanes rows[LANES];
    for (size_t i = 0; i < LANES; i++) {
        memcpy(&fields[i], &all[ranks[i * stride]], sizeof(lanes));
    }
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
        memcpy(rows, fields, sizeof rows);
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES / 2; i++) {
            fields[2 * i] = vzip1q_s16(rows[i], rows[i + LANES / 2]);
            fields[2 * i + 1] = vzip2q_s16(rows[i], rows[i + LANES / 2]);
        }
    }
}

#define CONTACT_KERNEL ls_neon_contacts
#include "rts/contacts/kernel.h"

#endif
