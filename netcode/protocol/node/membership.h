/* This peer's place in the match, over its whole life.
 *
 *     ACTIVE --play on--> FORKING --the fork's first epoch--> ACTIVE
 *     either --a goodbye or an error--> LEAVING --> GONE
 *
 * Being alone is none of these. It is only told to the application, while the protocol goes on
 * trying, so that the match resumes whenever the network does. */
#ifndef LS_PROTOCOL_NODE_MEMBERSHIP_H
#define LS_PROTOCOL_NODE_MEMBERSHIP_H

#include "protocol/wire/control.h"

typedef enum ls_membership_state {
    LS_MEMBER_ACTIVE,
    LS_MEMBER_FORKING, /* it has left the old match for good, and has no new one yet */
    LS_MEMBER_LEAVING, /* it stays only until the others can do without it */
    LS_MEMBER_GONE
} ls_membership_state;

/* Starts zeroed. */
typedef struct ls_membership {
    ls_membership_state state;
    bool left_a_fork;
    ls_time leaving_since;
    ls_time forking_since;
    uint64_t fork_id;
    uint64_t forked_in;   /* the first epoch of its last fork */
    ls_leave_cause cause; /* for which it wants to give up its seat, or 0 */
    bool has_surrendered; /* and watches the rest of this round */
    bool is_alone;
    ls_error error; /* why it is alone, or has failed */
} ls_membership;

/* The first failure stands; false if there has been one. */
bool ls_membership_fail(ls_membership *membership, const ls_error *error, ls_time now);
void ls_membership_leave(ls_membership *membership, ls_time now);
void ls_membership_depart(ls_membership *membership);
void ls_membership_begin_fork(ls_membership *membership, uint64_t fork_id, ls_time now);
void ls_membership_end_fork(ls_membership *membership, uint64_t epoch);

void ls_membership_be_alone(ls_membership *membership, const ls_error *why);
void ls_membership_find_company(ls_membership *membership);

/* Giving up the seat while staying in the match. */
void ls_membership_surrender(ls_membership *membership);
void ls_membership_set_too_slow(ls_membership *membership, bool too_slow);
void ls_membership_lose_seat(ls_membership *membership);
void ls_membership_begin_round(ls_membership *membership);

static inline bool ls_membership_has_failed(const ls_membership *membership) {
    return membership->error.code != LS_OK && !membership->is_alone;
}

static inline bool ls_membership_is_forking(const ls_membership *membership) {
    return membership->state == LS_MEMBER_FORKING || membership->left_a_fork;
}

#endif
