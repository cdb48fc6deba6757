/* One change to a real message or epoch. Most of the wire is varints, which flipping bits seldom
 * takes to their limits, so an edit can put a whole value in place of one. */
#ifndef TESTS_FUZZ_EDIT_H
#define TESTS_FUZZ_EDIT_H

#include "protocol/roster/epoch.h"

typedef enum edit_way {
    EDIT_VARINT,
    EDIT_NUDGE, /* the varint, by a little */
    EDIT_BYTE,
    EDIT_INSERT,
    EDIT_CUT,
    EDIT_WAYS
} edit_way;

typedef struct edit {
    uint8_t way;
    uint8_t place;
    uint8_t value; /* below 128 itself, and above that a number beside a power of two */
} edit;

/* The places in an epoch that tests name. The fuzzer reaches more. */
enum {
    MEMBER_MAX_PLAYERS = 0,
    MEMBER_TENURE = 17,
    MEMBER_FROM = 18,
    MEMBER_STATE = 26
};

void edit_bytes(edit change, ls_bytes from, ls_buffer *to);
/* `way` picks the chair, and `place` the member. */
void edit_epoch(edit change, ls_epoch *epoch);

#endif
