/* Sets of seats, one bit each. */
#ifndef LS_PROTOCOL_SEATS_H
#define LS_PROTOCOL_SEATS_H

#include "link/link.h"

typedef uint64_t ls_seats;

static inline ls_seats ls_only(int32_t slot) {
    return slot == LS_NO_SLOT ? 0 : UINT64_C(1) << slot;
}

static inline bool ls_has(ls_seats seats, int32_t slot) {
    return (seats & ls_only(slot)) != 0;
}

/* The lowest slot, or LS_NO_SLOT. */
static inline int32_t ls_senior(ls_seats seats) {
    return seats == 0 ? LS_NO_SLOT : __builtin_ctzll(seats);
}

static inline int32_t ls_seat_count(ls_seats seats) {
    return __builtin_popcountll(seats);
}

/* Over half, or half with the senior: any two quorums share a seat. */
static inline bool ls_is_quorum(ls_seats some, ls_seats all) {
    int32_t twice = 2 * ls_seat_count(some & all);
    return twice > ls_seat_count(all) ||
           (twice == ls_seat_count(all) && ls_has(some, ls_senior(all)));
}

/* Takes the lowest slot out of the set; false once it is empty. */
static inline bool ls_next_seat(ls_seats *seats, int32_t *slot) {
    if (*seats == 0) {
        return false;
    }
    *slot = __builtin_ctzll(*seats) % LS_SLOTS;
    *seats &= *seats - 1;
    return true;
}

/* Runs the statement that follows with `slot` at each seat in turn, lowest first. */
#define LS_EACH_SEAT(slot, seats)                                                                  \
    for (ls_seats slot##_left = (seats); slot##_left != 0; slot##_left = 0)                        \
        for (int32_t slot = 0; ls_next_seat(&slot##_left, &(slot));)

#endif
