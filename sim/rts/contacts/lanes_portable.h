/* Lanes of 16 bits in plain C, which defines what each operation means. A mask is all ones or all
 * zeros in each lane. */
#ifndef LS_RTS_CONTACTS_LANES_PORTABLE_H
#define LS_RTS_CONTACTS_LANES_PORTABLE_H

#include "rts/contacts/contacts.h"

enum {
    LANES = 8
};

typedef struct {
    int16_t of[LANES];
} lanes;

#define EACH_LANE(value)                                                                           \
    lanes result;                                                                                  \
    for (int i = 0; i < LANES; i++) {                                                              \
        result.of[i] = (int16_t)(value);                                                           \
    }                                                                                              \
    return result

#define OPERATION(name, value)                                                                     \
    static inline lanes name(lanes a, lanes b) {                                                   \
        EACH_LANE(value);                                                                          \
    }

/* Sums and whole products wrap. */
OPERATION(plus, a.of[i] + b.of[i])
OPERATION(minus, a.of[i] - b.of[i])
OPERATION(times_whole, (int32_t)a.of[i] * b.of[i])
/* One of the two is in 32768ths, and they are not both INT16_MIN. */
OPERATION(times, (a.of[i] * b.of[i] + 0x4000) >> 15)
OPERATION(smaller, a.of[i] < b.of[i] ? a.of[i] : b.of[i])
OPERATION(larger, a.of[i] > b.of[i] ? a.of[i] : b.of[i])
OPERATION(below, -(a.of[i] < b.of[i]))
OPERATION(equal, -(a.of[i] == b.of[i]))
OPERATION(both, a.of[i] & b.of[i])
OPERATION(either, a.of[i] | b.of[i])
OPERATION(unless, a.of[i] & ~b.of[i])

static inline lanes all_of(int value) {
    EACH_LANE(value);
}

static inline lanes shift_up(lanes a, int bits) {
    EACH_LANE((uint16_t)a.of[i] << bits);
}

static inline lanes shift_down(lanes a, int bits) {
    EACH_LANE(a.of[i] >> bits);
}

static inline lanes size_of(lanes a) {
    return larger(a, minus(all_of(0), a));
}

static inline lanes choose(lanes mask, lanes yes, lanes no) {
    return either(both(yes, mask), unless(no, mask));
}

static inline bool any(lanes mask) {
    uint64_t halves[2];
    memcpy(halves, mask.of, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

/* Field n of the record of rank `ranks[i * stride]` goes to lane i of `fields[n]`. */
static inline void gather(const ls_eight *all, const uint32_t *ranks, size_t stride,
                          lanes *fields) {
    for (size_t i = 0; i < LANES; i++) {
        int16_t values[8];
        memcpy(values, &all[ranks[i * stride]], sizeof values);
        for (int n = 0; n < 8; n++) {
            fields[n].of[i] = values[n];
        }
    }
}

#endif
